import pytest

from memvet.editing.workflow import edit
from memvet.errors import InputError
from memvet.memory.finding import search
from memvet.model import Kind, Scope, Target


def test_saving_an_untouched_edit_changes_nothing(workspace, remember, editor, drafted):
    remember("Steps:\n\n## later\n# not a comment\n[abcd] x\n.\n\tmake  # all", "[WIP] a\u2028b", "#1 bug")
    before = workspace.entries()
    editor()

    assert edit(workspace).batch is None
    assert workspace.entries() == before
    assert drafted() == b""


def test_the_first_entry_can_be_typed_into_an_empty_store(workspace, editor):
    editor(
        "text = under('global · pitfalls', '[Identity] I am Ann')", "text = under('project · memory', 'Bare')"
    )

    edit(workspace)

    assert {(e.text, e.kind, e.scope, e.target) for e in workspace.active()} == {
        ("I am Ann", Kind.IDENTITY, Scope.GLOBAL, Target.PITFALLS),
        ("Bare", Kind.PROCEDURAL, Scope.PROJECT, Target.MEMORY),
    }


def test_moving_a_block_moves_the_same_entry(workspace, remember, editor):
    (entry,) = remember("Use tabs")
    editor("text = moved('Use tabs', 'global · pitfalls')")

    edit(workspace)

    assert [(e.uid, e.scope, e.target) for e in workspace.active()] == [(entry.uid, "global", "pitfalls")]


def test_two_texts_can_be_swapped(workspace, remember, editor):
    left, right = remember("Left one", "Right one")
    editor("text = text.replace('Left', '@').replace('Right', 'Left').replace('@', 'Right')")

    edit(workspace)

    assert (workspace.get(left.uid).text, workspace.get(right.uid).text) == ("Right one", "Left one")


def test_retyping_a_deleted_entry_keeps_its_row(workspace, remember, editor):
    (entry,) = remember("Use tabs", kind=Kind.SEMANTIC)
    editor("text = without('Use tabs')", "text = under('project · memory', 'use tabs.')")

    edit(workspace)

    assert [(e.uid, e.text, e.kind) for e in workspace.entries()] == [(entry.uid, "use tabs.", "semantic")]


def test_a_deleted_overview_gives_way_to_a_typed_one(workspace, remember, editor, texts):
    remember("Old view", kind=Kind.OVERVIEW)
    editor("text = without('Old view')", "text = under('project · memory', '[overview] New view')")

    edit(workspace)

    assert (texts(), texts("tombstoned")) == (["New view"], ["Old view"])


def test_a_query_limits_what_can_be_affected(workspace, remember, editor, texts):
    remember(*(f"Deploy step {number}" for number in range(12)), "Use tabs")
    editor("text = ''")

    edit(workspace, "deploy")

    assert texts() == ["Use tabs"]
    assert search(workspace, "deploy") == []


def test_an_id_opens_that_entry_alone(workspace, remember, editor, texts):
    entry, _ = remember("Use tabs", "Use make")
    editor("text = ''")

    edit(workspace, entry.id)

    assert texts() == ["Use make"]


def test_an_entry_outside_the_prompt_says_so(workspace, remember, editor):
    remember(*(f"Note {number} " + "word " * 200 for number in range(7)))
    editor()

    edit(workspace)

    left_out = [entry for entry in workspace.active() if entry.tier == "breadcrumb"]
    assert editor.seen.count("# not in the prompt") == len(left_out) > 0


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("text = under('project · memory', '[todo] Write docs')", "put a kind in front"),
        ("text = under('project · memory', f'[{id_of(\"tabs\")}] Copy')", "used twice"),
        ("text = text.replace('[procedural] Use', '[procedurl] Use')", "is not a kind"),
        ("text = text.replace('[procedural] Use', '[forget] Use')", "delete the block"),
        ("text = text.replace('Use tabs', '')", "has no text"),
        ("text += '## later'", "Unknown heading"),
        ("text = 'Stray\\n' + text", "needs a heading"),
        ("text += '  dangling'", "belongs to no block"),
        ("text = text.replace('## project · memory', '## global · memory')", "is gone"),
        ("text += 'x' * 8001", "8,000"),
        ("text += 'bell \\a'", "control character"),
        ("text += 'caf\\udce9'", "not UTF-8"),
    ],
)
def test_a_mistake_applies_nothing_and_keeps_the_typing(workspace, remember, editor, drafted, step, message):
    remember("Use tabs", "Doomed")
    before = workspace.entries()
    editor("text = without('Doomed')", "text = under('global · memory', 'Typed with care')", step)

    with pytest.raises(InputError, match=message):
        edit(workspace)

    assert workspace.entries() == before
    assert b"Typed with care" in drafted()


def test_errors_of_grammar_guard_and_conflict_are_named_together(memvet, remember, editor):
    remember("Use tabs")
    editor(
        "memvet('pin', id_of('tabs'))",
        "text = f'## project · memory\\n[{id_of(\"tabs\")}] Use spaces\\n\\n[todo] a\\n\\nbell \\a\\n'",
    )

    errors = memvet("edit", code=1).stderr

    for expected in ("line 2", "Conflict", "line 4", "[todo]", "line 6", "control character", "--resume"):
        assert expected in errors
    assert "\a" not in errors


def test_what_changes_meanwhile_is_left_alone_unless_it_was_touched(workspace, remember, editor, texts):
    remember("Use tabs", "Use make")
    editor(
        "memvet('add', 'Arrived')", "memvet('forget', id_of('make'))", "text = text.replace('tabs', 'spaces')"
    )

    edit(workspace)

    assert texts() == ["Arrived", "Use spaces"]


def test_a_conflict_shows_both_and_resuming_is_judged_against_what_it_showed(
    workspace, remember, editor, texts
):
    def elsewhere(old, new):
        other = editor(f"text = text.replace({old!r}, {new!r})")
        return f"subprocess.run(['env', {'EDITOR=' + other!r}, 'memvet', 'edit'], check=True)"

    remember("Use tabs")
    editor(elsewhere("tabs", "theirs"), "text = text.replace('tabs', 'mine')")
    with pytest.raises(InputError, match=r"(?s)Conflict.*Use theirs.*Use mine"):
        edit(workspace)

    editor(elsewhere("theirs", "newer"))
    with pytest.raises(InputError, match=r"(?s)Conflict.*Use newer.*Use mine"):
        edit(workspace, resume=True)

    editor()
    edit(workspace, resume=True)
    assert "Use newer" in editor.seen and "Use theirs" not in editor.seen
    assert texts() == ["Use mine"]


def test_insisting_on_rewording_an_entry_forgotten_meanwhile_brings_it_back(
    workspace, remember, editor, texts
):
    remember("Use tabs")
    editor("memvet('forget', id_of('tabs'))", "text = text.replace('tabs', 'spaces')")
    with pytest.raises(InputError, match="tombstoned"):
        edit(workspace)

    editor()
    edit(workspace, resume=True)

    assert (texts(), texts("tombstoned")) == (["Use spaces"], [])


def test_deleting_an_entry_that_changed_meanwhile_is_a_conflict(workspace, remember, editor, texts):
    remember("Use tabs")
    editor("memvet('pin', id_of('tabs'))", "text = without('tabs')")

    with pytest.raises(InputError, match=r"(?s)pinned.*yours: deleted"):
        edit(workspace)

    assert texts() == ["Use tabs"]
