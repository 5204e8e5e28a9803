"""The view's calls to the write path. Each checks, under the write lock, that it acts on what was shown."""

from collections.abc import Callable, Sequence

from memvet.errors import RuleError
from memvet.memory import undo, writes
from memvet.memory.workspace import Workspace
from memvet.model import Change, Entry, Event, Receipt

Job = Callable[[Workspace], Receipt]


def checked(shown: Sequence[Entry], job: Job) -> Job:
    def run(workspace: Workspace) -> Receipt:
        with workspace.store.writing():
            for entry in shown:
                current = workspace.get(entry.uid)
                if not current or current.version != entry.version:
                    raise RuleError(f"Nothing was done: {entry.id} has changed since you saw it.")
            return job(workspace)

    return run


def applying(changes: Sequence[Change], shown: Sequence[Entry] = ()) -> Job:
    return checked(shown, lambda workspace: writes.apply(workspace, changes))


def undoing(first: Event) -> Job:
    """Undo the batch that opens with this event. In a restored store, its number may be another's."""

    def run(workspace: Workspace) -> Receipt:
        with workspace.store.writing():
            found, _ = workspace.store.history.first_events(first.batch, 1)
            if [(event.at, event.entry.uid) for event in found] != [(first.at, first.entry.uid)]:
                raise RuleError(f"Batch {first.batch} is no longer in the store.")
            return undo.undo(workspace, first.batch)

    return run
