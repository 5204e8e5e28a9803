"""What each change does, once it is allowed. An operation checks all that it can before it writes."""

from memvet.errors import RuleError
from memvet.memory.ids import new_uid, short_id
from memvet.memory.ledger import Ledger
from memvet.memory.verdicts import BRINGS_TEXT
from memvet.memory.wording import clean, worded
from memvet.model import (
    STARTING_SALIENCE,
    TEAM,
    Action,
    Change,
    Effect,
    Entry,
    Kind,
    Outcome,
    Role,
    Scope,
    Status,
    canonical,
)

CONFIDENCE = {"successor": 0.7, "harsh": 0.5}

_RETIRED = (Status.TOMBSTONED, Status.SUPERSEDED, Status.REJECTED)
_SUBJECTS = {
    Action.RESTORE: _RETIRED,
    Action.ACCEPT: (Status.PENDING,),
    Action.REJECT: (Status.PENDING,),
    Action.AMEND: (Status.PENDING,),
    Action.WITHDRAW: (Status.PENDING,),
    Action.UNPIN: tuple(Status),
    Action.UNSHARE: tuple(Status),
}


def perform(ledger: Ledger, change: Change, source: str) -> Outcome:
    """`source` wrote the change's words: the batch's author, or whoever proposed what is being accepted."""
    if change.action is Action.ADD:
        return _add(ledger, change, source)
    entry = subject(ledger, change)
    why = clean("reason", change.why)[0]
    match change.action:
        case Action.REPLACE:
            after = _replaced(ledger, entry, change, source)
        case Action.SUPERSEDE:
            return _supersede(ledger, entry, change, source)
        case Action.REMOVE:
            after = entry._replace(status=Status.TOMBSTONED)
        case Action.RESTORE if entry.status is not Status.REJECTED:
            after = _replaced(ledger, entry, change._replace(why=None, quote=None, file=None), source)
            vetted = entry.vetted or _human(ledger)
            after = after._replace(status=Status.ACTIVE, superseded_by=None, vetted=vetted)
        case Action.ACCEPT | Action.RESTORE:
            return _accept(ledger, entry, change)
        case Action.REJECT:
            after = entry._replace(status=Status.REJECTED)
        case Action.AMEND:
            after = _amended(entry, change)
        case Action.PIN | Action.UNPIN:
            after = entry._replace(pinned=change.action is Action.PIN)
        case Action.SHARE if entry.scope is Scope.GLOBAL:
            raise RuleError(f"[{entry.id}] is global, and only a project's entries can be shared.")
        case Action.SHARE:
            after = entry._replace(shared=True, vetted=True)
        case Action.UNSHARE:
            after = entry._replace(shared=False)
        case _:
            raise RuleError(f"{change.action} is not a change that can be asked for.")
    if after.shared and after.scope is Scope.GLOBAL:
        raise RuleError(f"[{entry.id}] cannot be both global and shared: a team shares a project's entries.")
    if after == entry:
        return Outcome(Effect.UNCHANGED, entry)
    return Outcome(Effect.APPLIED, ledger.put(change.action, entry, after, why))


def subject(ledger: Ledger, change: Change) -> Entry:
    """The entry that a change is about, if its status allows the change."""
    entry = ledger.workspace.get(change.uid)
    if entry is None:
        raise RuleError("The entry is no longer here.")
    if entry.status not in _SUBJECTS.get(change.action, (Status.ACTIVE,)):
        raise RuleError(f"[{entry.id}] is {entry.status}, so there is nothing to {change.action}.")
    return entry


def fresh(ledger: Ledger, like: Entry, source: str) -> Entry:
    """A new row with another's words and place, and none of its lineage."""
    uid = new_uid()
    return Entry(
        uid=uid,
        id=short_id(ledger.store, uid),
        text=like.text,
        scope=like.scope,
        target=like.target,
        kind=like.kind,
        created_at=ledger.at,
        salience=STARTING_SALIENCE[like.kind],
        flags=like.flags,
        expect=like.expect,
        source=source,
        why=like.why,
        file=like.file,
        quote=like.quote,
        vetted=_human(ledger),
    )


def keep_one_overview(ledger: Ledger) -> None:
    """The overview that a batch wrote last supersedes the others of its scope."""
    steps = sorted(ledger.steps.values(), key=lambda step: step.position)
    newest = {
        step.active.project: step for step in steps if step.active and step.active.kind is Kind.OVERVIEW
    }
    for place, step in newest.items():
        ledger.position, new = step.position, step.active
        assert new
        for old in ledger.store.entries.overviews(place):
            if old.uid != new.uid:
                if not step.was_active and step.action in (Action.ADD, Action.ACCEPT):
                    new = new._replace(confidence=CONFIDENCE["successor"])
                new = _succeed(ledger, step.action, old, new, stored=True)


def _add(ledger: Ledger, change: Change, source: str) -> Outcome:
    wanted = worded(Entry("", "", ""), change)
    if outcome := _held_already(ledger, wanted):
        return outcome
    proposed = ledger.twins(wanted.text, Status.PENDING) if _human(ledger) else []
    if change.queue and _human(ledger):  # a note that the human leaves to decide on later
        if proposed:
            return Outcome(Effect.DUPLICATE, proposed[0])
        note = fresh(ledger, wanted, source)._replace(status=Status.PENDING, action=Action.ADD)
        return Outcome(Effect.QUEUED, ledger.put(Action.PROPOSE, None, note))
    for proposal in proposed:
        about = ledger.workspace.get(proposal.about)
        if proposal.action is Action.ADD:
            return _accept(ledger, proposal, change._replace(scope=wanted.scope))
        if about and about.version == proposal.basis and about.scope is wanted.scope:
            return _accept(
                ledger, proposal, change._replace(text=None) if proposal.text == wanted.text else change
            )
    return Outcome(Effect.APPLIED, ledger.put(Action.ADD, None, fresh(ledger, wanted, source), wanted.why))


def _held_already(ledger: Ledger, wanted: Entry) -> Outcome | None:
    """Adding an active text adds nothing, though the human can make it global that way."""
    twins = ledger.twins(wanted.text, Status.ACTIVE)
    if not twins:
        return None
    if _human(ledger) and wanted.scope is Scope.GLOBAL and all(twin.scope is Scope.PROJECT for twin in twins):
        return perform(ledger, Change(Action.REPLACE, twins[0].uid, scope=Scope.GLOBAL), wanted.source)
    return Outcome(Effect.DUPLICATE, twins[0])


def _replaced(ledger: Ledger, entry: Entry, change: Change, source: str) -> Entry:
    """The same row, with its lineage."""
    after = _of_kind(worded(entry, change), entry.kind)
    if after.text == entry.text:
        return after
    after = after._replace(source=source, vetted=_human(ledger))
    # The human's rewording keeps its evidence. Anyone else's words need their own.
    return after if _human(ledger) and source == ledger.author.source else _own_evidence(after, change)


def _own_evidence(entry: Entry, change: Change) -> Entry:
    return entry._replace(
        quote=entry.quote if change.quote else None, file=entry.file if change.file else None
    )


def _of_kind(entry: Entry, former: Kind) -> Entry:
    if entry.kind is former:
        return entry
    return entry._replace(salience=STARTING_SALIENCE[entry.kind], success_count=0, failure_count=0)


def _supersede(ledger: Ledger, old: Entry, change: Change, source: str) -> Outcome:
    wanted = worded(old._replace(why=None, quote=None, file=None, expect=None), change)
    if canonical(wanted.text) == canonical(old.text):
        return Outcome(Effect.DUPLICATE, old)
    new = fresh(ledger, wanted, source)._replace(
        confidence=CONFIDENCE["harsh" if change.harsh else "successor"]
    )
    return Outcome(Effect.APPLIED, _succeed(ledger, Action.ADD, old, new, stored=False))


def _succeed(ledger: Ledger, action: Action, old: Entry, new: Entry, *, stored: bool) -> Entry:
    if old.shared and new.scope is Scope.GLOBAL:
        raise RuleError(f"[{old.id}] is shared, so its successor cannot be global.")
    retired = old._replace(status=Status.SUPERSEDED, superseded_by=new.uid, pinned=False, shared=False)
    ledger.put(Action.SUPERSEDE, old, retired, new.why)
    heir = new._replace(pinned=new.pinned or old.pinned, shared=new.shared or old.shared)
    return ledger.put(action, new if stored else None, heir, new.why)


def _amended(proposal: Entry, change: Change) -> Entry:
    after = _of_kind(worded(proposal, change), proposal.kind)
    if after.version == proposal.version:
        return proposal
    if proposal.action is Action.REMOVE:
        raise RuleError(f"[{proposal.id}] proposes to forget an entry, so it cannot be reworded or moved.")
    return after._replace(vetted=True, shared=after.shared and after.scope is Scope.PROJECT)


def _accept(ledger: Ledger, proposal: Entry, change: Change) -> Outcome:
    """Run the change that a proposal stands for, as the human has reworded it."""
    wanted = _amended(proposal, change)
    if proposal.about is None:
        if outcome := _held_already(ledger, wanted):
            ledger.drop(Action.WITHDRAW, proposal)
            return outcome
        accepted = wanted._replace(status=Status.ACTIVE, action=None, vetted=True)
        return Outcome(Effect.APPLIED, ledger.put(Action.ACCEPT, proposal, accepted))

    assert proposal.action
    ordinary = Change(
        proposal.action, proposal.about, why=proposal.why, quote=proposal.quote, file=proposal.file
    )
    rewording = ordinary._replace(
        text=wanted.text,
        kind=wanted.kind,
        scope=wanted.scope,
        target=wanted.target,
        expect=(wanted.expect or "") if wanted.kind is Kind.PROCEDURAL else None,
        harsh=proposal.confidence == CONFIDENCE["harsh"],
    )
    as_worded = proposal.action in BRINGS_TEXT or wanted is not proposal
    try:
        outcome = perform(ledger, rewording if as_worded else ordinary, proposal.source)
    except RuleError as error:
        raise RuleError(f"Cannot accept [{proposal.id}]. {error} Reject it instead.") from None
    ledger.drop(Action.ACCEPT, proposal)
    if proposal.source == TEAM.source and proposal.action is Action.REMOVE:  # its file is gone
        private = outcome.entry._replace(shared=False)
        return Outcome(Effect.APPLIED, ledger.put(Action.REMOVE, outcome.entry, private))
    return outcome


def _human(ledger: Ledger) -> bool:
    return ledger.author.role is Role.HUMAN
