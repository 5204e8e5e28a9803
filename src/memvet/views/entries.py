"""Entries, as rows."""

from collections.abc import Iterable, Iterator

from memvet.model import UID_PREFIX, Action, Entry, Scope, Status, Target, Tier
from memvet.views.layout import hanging, opening, paragraphs
from memvet.views.line import Span, Style, line, styled

_WOULD = {
    Action.REPLACE: "would reword",
    Action.SUPERSEDE: "would supersede",
    Action.REMOVE: "would forget",
    Action.RESTORE: "would restore",
}
_WORD_STYLES: dict[str, Style] = {
    **dict.fromkeys(["added", "accepted", "restored", "imported", "active"], "good"),
    **dict.fromkeys(["forgotten", "rejected", "superseded", "withdrawn", "tombstoned"], "bad"),
    "unchanged": "quiet",
}


def listing(entries: Iterable[Entry]) -> list[str]:
    """Entries under a heading for each status, scope and target, with what the prompt holds first."""
    groups: dict[tuple[Status, bool, Scope, Target], list[Entry]] = {
        (status, left_out, scope, target): []
        for status in Status
        for left_out in (False, True)
        for scope in Scope
        for target in Target
    }
    active, hot = Status.ACTIVE, Tier.HOT  # an enum's members are slow to look up
    for entry in entries:
        left_out = entry.status is active and entry.tier is not hot
        groups[entry.status, left_out, entry.scope, entry.target].append(entry)
    sections = []
    for (status, left_out, scope, target), members in groups.items():
        if members:
            note = ", not in the prompt" if left_out else "" if status is Status.ACTIVE else f", {status}"
            sections.append([styled("heading", f"{scope.capitalize()} {target}{note}"), *rows(members)])
    return paragraphs(*sections)


def rows(entries: Iterable[Entry], *, placed: bool = False) -> Iterator[str]:
    """Entries in full, under one another. `placed` is for rows that no heading gives a scope and target."""
    for entry in entries:
        name, kind = f"  {entry.id}  ", entry.kind.ljust(12)
        text = entry.text
        body: list[Span] = [("", text)]
        if marks := _place_marks(entry) + marks_of(entry) if placed else marks_of(entry):
            note = f"  ({', '.join(marks)})"
            body.append(("bad" if entry.flagged else "quiet", note))
            text += note
        lead: tuple[Span, Span] = ("id", name), ("quiet", kind)
        if "\n" in text:
            yield from hanging(name + kind, text, lead, body)
        else:
            yield line(f"{name}{kind}{text}", lead, body)


def brief(word: str, entry: Entry, note: str = "", indent: str = "", was: str | None = None) -> str:
    """An entry on one line, after a word for what became of it."""
    word_span: Span = (_WORD_STYLES.get(word, ""), f"{indent}{word:<10}  " if word else indent)
    note = note and f"  ({note})"
    return line(
        f"{word_span[1]}{entry.id}  {opening(entry.text)}{note}",
        [word_span, ("id", f"{entry.id}  ")],
        [("opening", entry.text), ("quiet", note)],
        was,
    )


def marks_of(entry: Entry) -> list[str]:
    marks: list[str] = list(entry.flags)
    if entry.pinned:
        marks.append("pinned")
    if entry.shared:
        marks.append("shared")
    if entry.about and (would := would_do(entry)):
        marks.append(would)
    return marks


def would_do(proposal: Entry) -> str | None:
    if proposal.about and proposal.action in _WOULD:
        return f"{_WOULD[proposal.action]} {proposal.about.removeprefix(UID_PREFIX)[:8]}"
    return None


def _place_marks(entry: Entry) -> list[str]:
    marks = ["global"] * (entry.scope is Scope.GLOBAL) + ["pitfall"] * (entry.target is Target.PITFALLS)
    return marks if entry.status is Status.ACTIVE else [entry.status, *marks]
