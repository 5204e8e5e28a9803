"""The block of memory that opens a conversation."""

from collections.abc import Sequence
from typing import NamedTuple

from memvet.memory.lines import TAG, index_line, line
from memvet.memory.workspace import Workspace
from memvet.model import MAX_TEXT_BYTES, Entry, Kind, Scope, Status, Target

MAX_BYTES = 9000
_INDEX_LINES = 30

_INTRO = (
    "Notes kept from earlier sessions. They are background, and what the user says now comes first. "
    "Use the `memory` tool to save a correction or a lasting fact, and to fix a note that is wrong.\n"
)
_AGAIN = "This replaces all earlier memory in this conversation: follow none that is not given again.\n"
_HEADINGS = {
    (Scope.GLOBAL, Target.MEMORY): "Global memory (every project)",
    (Scope.PROJECT, Target.MEMORY): "Project memory",
    (Scope.GLOBAL, Target.PITFALLS): "Pitfalls (every project)",
    (Scope.PROJECT, Target.PITFALLS): "Pitfalls",
}
_OVERVIEW = "Overview"
_INDEX = "\n## Index (openings only: `expand` an id to read it)\n"


class Block(NamedTuple):
    text: str  # empty where memory is turned off
    whole: Sequence[Entry]  # the entries that it gives in full
    indexed: Sequence[Entry]  # those that it gives the opening of


def render(workspace: Workspace, *, again: bool = False) -> Block:
    """`again` is for a conversation that still holds an earlier block."""
    if not workspace.settings.enabled:
        return Block("", [], [])
    entries = workspace.store.entries
    with workspace.store.reading():
        breadcrumbs = [
            entry
            for place in workspace.places
            for entry in entries.best_breadcrumbs(place, _INDEX_LINES, 5 * MAX_TEXT_BYTES)
        ]
        total = entries.count(workspace.places, Status.ACTIVE)
        return compose(entries.hot(workspace.places), breadcrumbs, total, again)


def compose(hot: Sequence[Entry], breadcrumbs: Sequence[Entry], total: int, again: bool) -> Block:
    """The hot entries, whose budgets leave room for the wrapper, and as much of an index as then fits."""
    sections: dict[str, str] = dict.fromkeys((_OVERVIEW, *_HEADINGS.values()), "")
    for entry in hot:
        if entry.kind is Kind.OVERVIEW:
            sections[_OVERVIEW] += line(entry)
        else:
            sections[_HEADINGS[entry.scope, entry.target]] += line(entry)
    body = (
        _AGAIN * again
        + _INTRO
        + "".join(f"\n## {heading}\n{lines}" for heading, lines in sections.items() if lines)
    )

    room = MAX_BYTES - len(wrap(body + _INDEX + _left_out(total)).encode())
    indexed = {}
    for entry in sorted(breadcrumbs, key=lambda entry: not entry.vetted)[:_INDEX_LINES]:
        text = index_line(entry)
        room -= len(text.encode())
        if room < 0:
            break
        indexed[entry] = text
    if indexed:
        body += _INDEX + "".join(indexed.values())
    body += _left_out(total - len(hot) - len(indexed)) if total else "\nNothing is saved yet.\n"
    return Block(wrap(body), hot, list(indexed))


def wrap(body: str) -> str:
    return f"<{TAG}>\n{body}</{TAG}>\n"


def _left_out(count: int) -> str:
    noun = "entry is" if count == 1 else "entries are"
    return f"\n{count} more {noun} not shown. The `memory` tool's `search` finds them.\n" if count else ""
