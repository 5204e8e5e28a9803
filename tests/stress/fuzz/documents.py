"""The document of `edit` and `review`, and search terms."""

from memvet.editing import document, shown
from memvet.editing.document import Heading, Item, Mistake
from memvet.editing.plan import plan
from memvet.model import UID_PREFIX, Entry, Status, normalise
from memvet.search.terms import query_terms, terms

ENTRY = Entry(UID_PREFIX + "abcd2345" + "a" * 18, "abcd2345", "Run make test")


def check_document(data):
    text = data.decode("utf-8-sig", "surrogateescape")
    if mistakes := document.undecodable(text):
        document.mark(text, mistakes)
        return
    parsed = document.parse(text, Heading)
    for entry in (ENTRY, ENTRY._replace(status=Status.PENDING)):
        records = [shown.record(entry, Heading.PROJECT_MEMORY)]
        planned = plan(parsed, records, {entry.uid: entry}.get, reviewing=entry is not ENTRY)
    assert all(line <= len(document.split(text)) for line, _ in planned.mistakes[-3:])

    marks = [*planned.mistakes, Mistake(0, "Nothing changed")]
    for saved in (document.mark(text, marks), "\r\n".join(f"{line} " for line in document.split(text))):
        assert _said(document.parse(saved, Heading)) == _said(parsed)

    if text := normalise(text):
        item = Item(ENTRY._replace(text=text), Heading.LATER, [text])
        again = document.parse(document.render("", [item], Heading), Heading)
        assert (_said(again), again.mistakes) == ([(Heading.LATER, ENTRY.id, ENTRY.kind, text)], [])


def _said(parsed):
    return [block[1:] for block in parsed.blocks]


def check_terms(data):
    text = data.decode(errors="replace")
    indexed = terms(text)
    assert all(term.split() == [term] for term in indexed)
    assert set(query_terms(text)) <= set(indexed), "an entry is not found by its own words"


DOCUMENTS = [
    "# memvet edit\n\n## project · memory\n# used\n[abcd2345] [working] Run make test\n  twice\n  .\n  ..\n",
    "## Global - Pitfalls\n[Identity] Ann\nB\n\n[WIP] bare\n# ! old mark\n## later\n[abcd] [forget] x\n",
    "above\n\n  stray\n## nowhere\n[todo] a\n[abcd2345]\n[abcd2345] [purged]\n",
]
QUERIES = [
    "pre-commit getUserByID src/a_b.py --force -R .env a::b C++ C# PLAT-22 #45 v1.2",
    "café 备份 किताब ǅ ½",
]
TARGETS = {"document": (check_document, DOCUMENTS), "terms": (check_terms, QUERIES)}
