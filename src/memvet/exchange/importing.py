"""What every import format gives, and how that reaches the write path."""

from collections.abc import Sequence
from typing import NamedTuple

from memvet.memory.workspace import Workspace
from memvet.memory.writes import apply_valid
from memvet.model import Action, Change, Entry, Event, Receipt


class Found(NamedTuple):
    """An entry that was read from a file."""

    where: str  # the file and the line, for messages
    entry: Entry
    past: tuple[Event, ...] = ()
    unread: frozenset[str] = frozenset()  # keys that stood beside it and mean nothing to memvet


def bring_in(
    workspace: Workspace, found: Sequence[Found], *, accept: bool, rehearse: bool
) -> tuple[Receipt, list[str]]:
    """Import as one batch. What is refused is left out, and named by file and line."""
    changes = [Change(Action.IMPORT, entry=each.entry, past=each.past, queue=not accept) for each in found]
    receipt, problems = apply_valid(workspace, changes, rehearse=rehearse)
    return receipt, [f"{found[position].where}: {message}" for position, message in sorted(problems)]
