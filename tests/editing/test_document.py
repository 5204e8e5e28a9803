import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.editing import shown
from memvet.editing.document import PLACES, Heading, Item, Mistake, heading_of, mark, parse, render
from memvet.editing.plan import plan
from memvet.model import UID_PREFIX, Entry, Kind, Scope, Target, normalise

AWKWARD = ["\n", "\n\n", " ", "  ", "\t", ".", "..", "#", "# ", "  # ", "## later", "## global · memory"]
AWKWARD += ["[identity] ", "[forget] ", "[abcd2345] ", "[ ]", "# ! ", "\u2028", "\u2029", "\xa0", "\ufeff"]
pieces = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=12).map("".join)
texts = pieces.map(normalise).filter(bool)
names = st.text("abcdefghijklmnopqrstuvwxyz234567", min_size=8, max_size=8).map(lambda name: name[:7] + "2")


@st.composite
def items(draw):
    made = []
    for name in draw(st.lists(names, unique=True, max_size=6)):
        scope, target, kind = (draw(st.sampled_from(choices)) for choices in (Scope, Target, Kind))
        entry = Entry(UID_PREFIX + name + "a" * 18, name, draw(texts), scope, target, kind)
        made.append(Item(entry, heading_of(entry), draw(st.lists(pieces, max_size=2))))
    return made


SAVES = {
    "as it was": lambda text: text,
    "with CRLF": lambda text: text.replace("\n", "\r\n"),
    "with a BOM": lambda text: "\ufeff" + text,
    "with trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "without a last line end": lambda text: text.rstrip("\n"),
}


@given(items(), st.sampled_from(list(SAVES)))
def test_rendering_then_parsing_gives_back_any_entries(items, save):
    parsed = parse(SAVES[save](render("header", items, PLACES)), PLACES)

    assert parsed.mistakes == []
    assert sorted(block[1:] for block in parsed.blocks) == sorted(
        (heading, entry.id, entry.kind, entry.text) for entry, heading, _ in items
    )


@given(items(), st.sampled_from(list(SAVES)))
def test_an_untouched_edit_plans_nothing(items, save):
    parsed = parse(SAVES[save](render("header", items, PLACES)), PLACES)
    records = [shown.record(entry, heading) for entry, heading, _ in items]

    planned = plan(parsed, records, {item.entry.uid: item.entry for item in items}.get, reviewing=False)

    assert (planned.changes, planned.mistakes) == ([], [])


@given(pieces, pieces)
def test_marking_mistakes_and_taking_the_marks_out_change_no_block(typed, message):
    text = f"## later\n{typed}"
    blocks = parse(text, Heading).blocks
    marked = mark(text, [Mistake(0, message), *(Mistake(block.line, message) for block in blocks)])

    for version in (marked, mark(marked, [])):
        assert [block[1:] for block in parse(version, Heading).blocks] == [block[1:] for block in blocks]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("[Identity] Ann", [(None, "identity", "Ann")]),
        ("[WIP] a\n[ ] b", [(None, None, "[WIP] a\n[ ] b")]),
        ("[docs](a.md) say so", [(None, None, "[docs](a.md) say so")]),
        ("#123 is fixed  # really", [(None, None, "#123 is fixed  # really")]),
        ("[semantic] [todo] later", [(None, "semantic", "[todo] later")]),
        ("[abcd] [WIP] a", [("abcd", None, "[WIP] a")]),
        ("[abcd] a line\nwrapped", [("abcd", None, "a line\nwrapped")]),
        ("a\n  .\n  ...\n    b", [(None, None, "a\n\n..\n  b")]),
        ("a\n#\nb\n[working] c", [(None, None, "a"), (None, None, "b"), (None, "working", "c")]),
    ],
)
def test_what_people_type_is_read_as_they_meant_it(typed, expected):
    parsed = parse(f"## project · memory\n{typed}", PLACES)

    assert ([block[2:] for block in parsed.blocks], parsed.mistakes) == (expected, [])


@pytest.mark.parametrize("heading", ["Global - Pitfalls", "global/pitfalls", "GLOBAL: pitfalls"])
def test_a_heading_can_be_typed_on_any_keyboard(heading):
    assert parse(f"## {heading}\ntext", PLACES).blocks[0].heading is Heading.GLOBAL_PITFALLS
