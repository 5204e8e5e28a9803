"""Entries, as rows."""

from collections.abc import Iterable, Iterator

from memvet.model import UID_PREFIX, Action, Entry, Scope, Status, Target, Tier
from memvet.views.layout import hang, opening, paragraphs

_WOULD = {
    Action.REPLACE: "would reword",
    Action.SUPERSEDE: "would supersede",
    Action.REMOVE: "would forget",
    Action.RESTORE: "would restore",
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
    for entry in entries:
        groups[entry.status, _left_out(entry), entry.scope, entry.target].append(entry)
    sections = []
    for (status, left_out, scope, target), members in groups.items():
        if members:
            note = ", not in the prompt" if left_out else "" if status is Status.ACTIVE else f", {status}"
            sections.append([f"{scope.capitalize()} {target}{note}", *rows(members)])
    return paragraphs(*sections)


def rows(entries: Iterable[Entry], *, placed: bool = False) -> Iterator[str]:
    """Entries in full, under one another. `placed` is for rows that no heading gives a scope and target."""
    for entry in entries:
        lead = f"  {entry.id}  {entry.kind:<10}  "
        marks = [*(_place_marks(entry) if placed else ()), *marks_of(entry)]
        yield from hang(lead, f"{entry.text}  ({', '.join(marks)})" if marks else entry.text)


def brief(word: str, entry: Entry) -> str:
    return f"{word:<10}  {entry.id}  {opening(entry.text)}"


def marks_of(entry: Entry) -> list[str]:
    marks: list[str] = list(entry.flags)
    if entry.pinned:
        marks.append("pinned")
    if entry.shared:
        marks.append("shared")
    if would := would_do(entry):
        marks.append(would)
    return marks


def would_do(proposal: Entry) -> str | None:
    if proposal.about and proposal.action in _WOULD:
        return f"{_WOULD[proposal.action]} {proposal.about.removeprefix(UID_PREFIX)[:8]}"
    return None


def _place_marks(entry: Entry) -> list[str]:
    marks = ["global"] * (entry.scope is Scope.GLOBAL) + ["pitfall"] * (entry.target is Target.PITFALLS)
    return marks if entry.status is Status.ACTIVE else [entry.status, *marks]


def _left_out(entry: Entry) -> bool:
    return entry.status is Status.ACTIVE and entry.tier is not Tier.HOT
