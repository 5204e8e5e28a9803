"""What the human's changes say of a text: welcome, or not to be taken from an agent again."""

from collections.abc import Iterable, Iterator

from memvet.model import HUMAN, Action, Entry, Event, Status, digest
from memvet.store.history import Verdict

BRINGS_TEXT = (Action.ADD, Action.REPLACE, Action.SUPERSEDE)


def signature(proposal: Entry) -> int:
    """A key for one change to one version of an entry."""
    fields = proposal.action, proposal.about, proposal.basis, proposal.kind, proposal.scope, proposal.target
    return digest(" ".join(map(str, (*fields, proposal.expect, proposal.text))))


def verdicts(past: Iterable[Event], events: Iterable[Event]) -> list[Verdict]:
    """Those of imported history, then those of a batch by the human. A later one overrules an earlier."""
    earlier = [verdict for event in past if event.source == HUMAN.source for verdict in _judge(event)]
    latest = [verdict for event in events for verdict in _judge(event)]
    return earlier + sorted(latest, key=lambda verdict: verdict.welcome)


def _judge(event: Event) -> Iterator[Verdict]:
    before, after = event.before, event.after
    if event.action in (Action.UNDO, Action.WITHDRAW):
        return
    if before and after and after.status is Status.REJECTED:
        yield Verdict(before.uid, before.project, signature(before), False)
    if before and _offers(before) and not (after and _offers(after) == _offers(before)):
        # A change that was accepted as proposed is overruled by its entry's event.
        yield Verdict(before.uid, before.project, digest(before.text), False)
    if after and (after.status is Status.ACTIVE or (event.action is Action.IMPORT and _offers(after))):
        yield Verdict(after.uid, after.project, digest(after.text), True)


def _offers(entry: Entry) -> int | None:
    """The text that an entry has in the prompt, or asks to have there."""
    live = entry.status is Status.ACTIVE or (entry.status is Status.PENDING and entry.action in BRINGS_TEXT)
    return digest(entry.text) if live else None
