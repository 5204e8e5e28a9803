"""Reverting a batch, as a new batch."""

from memvet.errors import RuleError
from memvet.memory.ledger import Ledger
from memvet.memory.workspace import Workspace
from memvet.model import HUMAN, Action, Batch, Effect, Entry, Event, Outcome, Receipt, Status
from memvet.store.erasure import ERASED

# What becomes of a row that the batch made. It is never destroyed.
_RETIRED = {Status.ACTIVE: Status.TOMBSTONED, Status.PENDING: Status.REJECTED}


def latest(workspace: Workspace) -> Batch:
    """The batch that `undo` takes when none is named."""
    batch = workspace.store.history.latest_standing(workspace.project.number)
    if batch is None:
        raise RuleError("There is nothing to undo here.")
    return batch


def undo(workspace: Workspace, number: int) -> Receipt:
    history = workspace.store.history
    with workspace.store.writing():
        batch = history.batch(workspace.places, number) if 0 < number < 2**63 else None
        if batch is None:
            raise RuleError(f"There is no batch {number} here. `memvet log` lists them.")
        if batch.undone:
            raise RuleError(f"Batch {number} has been undone already.")
        ledger = Ledger(workspace, HUMAN)
        for ledger.position, event in enumerate(history.events(number)):
            _revert(ledger, event)
        for breach in ledger.breaches():
            raise _obstructed(workspace, number, breach.obstacle, breach.message)
        new, events, demoted = ledger.close(always=True)
        assert new
        history.mark_undone(number, by=new)
        return Receipt(new, [Outcome(Effect.APPLIED, event.entry) for event in events], events, demoted)


def _revert(ledger: Ledger, event: Event) -> None:
    before, after = event.before, event.after
    current = ledger.workspace.get(event.entry.uid)
    if before and before.text == ERASED:
        raise RuleError(f"Cannot undo batch {event.batch}: the text that [{before.id}] had has been purged.")
    if (current and current.version) != (after and after.version):
        raise _obstructed(
            ledger.workspace, event.batch, event.entry, f"[{event.entry.id}] has changed since."
        )
    if before is None:
        assert current
        ledger.put(
            Action.UNDO, current, current._replace(status=_RETIRED.get(current.status, current.status))
        )
    elif current is None or after is None:
        ledger.put(Action.UNDO, None, before)
    else:
        # Only what the batch changed goes back: uses and outcomes since then are kept.
        fields = zip(before, after, current, strict=True)
        reverted = Entry._make(now if old == new else old for old, new, now in fields)
        ledger.put(Action.UNDO, current, reverted)


def _obstructed(workspace: Workspace, number: int, obstacle: Entry, reason: str) -> RuleError:
    later = [
        event.batch for event in workspace.store.history.of(obstacle.uid) if event.batch not in (0, number)
    ]
    advice = f" Batch {later[-1]} is in the way: undo that first." if later else ""
    return RuleError(f"Cannot undo batch {number}. {reason}{advice}")
