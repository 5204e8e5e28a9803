"""Whether a change that is not the human's is applied, queued or refused."""

from memvet.errors import RuleError
from memvet.memory import guard
from memvet.memory.ids import short_id
from memvet.memory.ledger import Ledger
from memvet.memory.operations import CONFIDENCE, fresh, keep_one_overview, perform, subject
from memvet.memory.verdicts import BRINGS_TEXT, signature
from memvet.memory.wording import worded
from memvet.model import (
    GUARD_FLAGS,
    IMPORTED,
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
    digest,
)

MAX_WAITING = 200

_OPEN = (*BRINGS_TEXT, Action.REMOVE, Action.RESTORE)


def admit(ledger: Ledger, change: Change) -> Outcome:
    from_team = ledger.author.role is Role.TEAM
    if from_team and change.action is Action.WITHDRAW:
        return _withdraw(ledger, change)
    if change.action not in _OPEN:
        raise RuleError(f"Only the user can {change.action}.")
    if not ledger.workspace.settings.enabled and not from_team:
        raise RuleError("The user has turned memory off for this project, so nothing was saved.")
    entry = None if change.action is Action.ADD else subject(ledger, change)
    if entry and change.action is Action.RESTORE and entry.status is not Status.TOMBSTONED:
        raise RuleError("Only the user can restore that entry.")
    if change.action not in BRINGS_TEXT:
        change = change._replace(text=None, kind=None, scope=None, target=None, expect=None)
    proposal = _as_proposal(ledger, entry, change)
    if from_team:
        proposal = _as_the_teams(ledger, proposal, change)
    if entry and change.action is Action.REPLACE and _words(proposal) == _words(entry):
        return Outcome(Effect.UNCHANGED, entry)

    if change.action is Action.RESTORE or _brings_new_text(proposal, entry):
        for twin in ledger.twins(proposal.text, Status.ACTIVE) + ledger.twins(proposal.text, Status.PENDING):
            if (
                not entry
                or twin.about != entry.uid
                or (twin.basis == proposal.basis and twin.action is change.action)
            ):
                return Outcome(Effect.DUPLICATE, twin)
    if ledger.author.role is Role.AGENT:
        _heed_verdicts(ledger, proposal, entry)
    if reason := _reason_to_queue(ledger, change, proposal, entry):
        return Outcome(Effect.QUEUED, _propose(ledger, change, proposal), reason)
    return perform(ledger, change, ledger.author.source)


def _as_proposal(ledger: Ledger, entry: Entry | None, change: Change) -> Entry:
    """The row that would stand for the change in the queue."""
    base = entry._replace(why=None, quote=None, file=None) if entry else Entry("", "", "")
    if change.action is Action.SUPERSEDE:
        base = base._replace(expect=None)
    proposal = fresh(ledger, worded(base, change), ledger.author.source)
    return proposal._replace(
        status=Status.PENDING,
        action=change.action,
        about=entry and entry.uid,
        basis=entry and entry.version,
        confidence=CONFIDENCE["harsh"] if change.harsh and entry else proposal.confidence,
    )


def _as_the_teams(ledger: Ledger, proposal: Entry, change: Change) -> Entry:
    """A new entry may ask for its uid. `queue` says that the change was not made to the human's wording."""
    if change.action is Action.ADD and change.uid and not ledger.store.entries.get(change.uid):
        proposal = proposal._replace(uid=change.uid, id=short_id(ledger.store, change.uid))
    return proposal._replace(shared=True, basis=None if change.queue else proposal.basis)


def _withdraw(ledger: Ledger, change: Change) -> Outcome:
    proposal = subject(ledger, change)
    if proposal.source != TEAM.source:
        raise RuleError(f"[{proposal.id}] is not the team's to withdraw.")
    ledger.drop(Action.WITHDRAW, proposal)
    return Outcome(Effect.APPLIED, proposal)


def _words(entry: Entry) -> tuple[object, ...]:
    return entry.text, entry.kind, entry.scope, entry.target, entry.expect


def _brings_new_text(proposal: Entry, entry: Entry | None) -> bool:
    if entry and proposal.action is Action.REPLACE:
        return digest(proposal.text) != digest(entry.text)
    return proposal.action in BRINGS_TEXT


def _unwelcome(ledger: Ledger, key: int) -> bool:
    return ledger.store.history.welcome(ledger.workspace.places, key) is False


def _heed_verdicts(ledger: Ledger, proposal: Entry, entry: Entry | None) -> None:
    if _brings_new_text(proposal, entry) and _unwelcome(ledger, digest(proposal.text)):
        raise RuleError(
            "Not saved: the user has rejected, removed or reworded this text before. Do not offer it again."
        )
    if entry and _unwelcome(ledger, signature(proposal)):
        raise RuleError(
            f"Not done: the user has rejected this change to [{entry.id}] before. Do not offer it again."
        )


def _reason_to_queue(ledger: Ledger, change: Change, proposal: Entry, entry: Entry | None) -> str | None:
    settings = ledger.workspace.settings
    touched = [entry] if entry else []
    if proposal.kind is Kind.OVERVIEW:
        touched += ledger.store.entries.overviews(ledger.workspace.place(proposal.scope))
    if proposal.flagged:
        return guard.explain(min(GUARD_FLAGS.intersection(proposal.flags)))
    if ledger.author.role is Role.TEAM:
        return "it comes from the repository"
    if any(other.pinned or other.shared for other in touched):
        return "it changes a pinned or shared entry"
    if settings.confirm_global and any(other.scope is Scope.GLOBAL for other in (proposal, *touched)):
        return "global memory reaches every project"
    if entry and change.action is Action.RESTORE:
        if _unwelcome(ledger, digest(entry.text)):
            return "the user removed it"
        if entry.flagged or (entry.source == IMPORTED and not entry.vetted):
            return "the user has not approved it"
    if settings.confirm_writes == "all" or (settings.confirm_writes and change.action is Action.ADD):
        return "the user reviews what agents save"
    return "it needs the user's judgement" if change.queue else None


def _propose(ledger: Ledger, change: Change, proposal: Entry) -> Entry:
    entries = ledger.store.entries
    if proposal.about or proposal.kind is Kind.OVERVIEW:
        _rehearse(ledger, change)
    from_team = ledger.author.role is Role.TEAM
    older = [
        other
        for other in (entries.proposals_about(proposal.about) if proposal.about else ())
        if (other.source == TEAM.source) == from_team
        and not other.vetted
        and other.project in ledger.workspace.places
    ]
    places = ledger.workspace.places
    waiting = 0 if from_team else entries.count_proposals(places, not_from=(TEAM.source, IMPORTED))
    if waiting - len(older) >= MAX_WAITING:
        raise RuleError(
            f"Not saved: {waiting} proposals already wait here. Ask the user to run `memvet review`."
        )
    for other in older:
        ledger.drop(Action.WITHDRAW, other)
    return ledger.put(Action.PROPOSE, None, proposal, proposal.why)


def _rehearse(ledger: Ledger, change: Change) -> None:
    """A change that could not be applied is refused, not queued."""
    trial = Ledger(ledger.workspace, ledger.author)
    with ledger.store.writing(keep=False):
        perform(trial, change, ledger.author.source)
        keep_one_overview(trial)
        for breach in trial.breaches():
            raise RuleError(breach.message)
