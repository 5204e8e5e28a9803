"""Taking in an entry that was made elsewhere, with its lineage and history."""

from memvet.errors import RuleError
from memvet.memory.ids import new_uid, short_id, uid_in
from memvet.memory.ledger import Ledger
from memvet.memory.lines import size
from memvet.memory.verdicts import BRINGS_TEXT
from memvet.memory.wording import clean, worded
from memvet.model import (
    IMPORTED,
    Action,
    Change,
    Effect,
    Entry,
    Event,
    Kind,
    Outcome,
    Scope,
    Status,
    Tier,
    digest,
)


def adopt(ledger: Ledger, change: Change) -> Outcome:
    """Store `change.entry`, or with `change.queue` propose it. What is retired stays retired."""
    assert change.entry
    entry = _localised(ledger, _screened(change.entry))
    existing = ledger.workspace.get(entry.uid)
    if known := _known(ledger, change, entry, existing):
        return known
    past = tuple(_localised_event(ledger, event, entry) for event in change.past)

    entry = entry._replace(
        created_at=entry.created_at or ledger.at,
        updated_at=entry.updated_at or entry.created_at or ledger.at,
        tier=entry.tier if past else Tier.BREADCRUMB,
        shared=entry.shared and entry.scope is Scope.PROJECT,
        vetted=entry.vetted or not (past or entry.status is Status.PENDING),
    )
    too_long = entry.kind is Kind.OVERVIEW and size(entry) > ledger.workspace.settings.budget(entry.scope)
    if change.queue or entry.flagged or (too_long and entry.status is Status.ACTIVE):
        status = Status.PENDING if entry.status is Status.ACTIVE else entry.status
        entry = entry._replace(status=status, source=IMPORTED, pinned=False, shared=False, vetted=False)
    entry = _with_action(ledger, entry)
    if past and not existing:
        ledger.pasts[entry.uid] = past
    entry = ledger.put(Action.IMPORT, existing, entry)
    return Outcome(Effect.QUEUED if entry.status is Status.PENDING else Effect.APPLIED, entry)


def _screened(entry: Entry) -> Entry:
    source = clean("source", entry.source)[0] or IMPORTED
    return worded(entry._replace(source=source), Change(Action.IMPORT))


def _localised(ledger: Ledger, entry: Entry) -> Entry:
    """The entry under uids that no other project holds."""

    def local(uid: str) -> str:
        holder = ledger.store.entries.get(uid)
        taken = holder and holder.project not in ledger.workspace.places
        return uid_in(ledger.workspace.project.id, uid) if taken else uid

    uid = local(entry.uid) if entry.uid else new_uid()
    return entry._replace(
        uid=uid,
        id=short_id(ledger.store, uid),
        about=entry.about and local(entry.about),
        superseded_by=entry.superseded_by and local(entry.superseded_by),
    )


def _localised_event(ledger: Ledger, event: Event, entry: Entry) -> Event:
    def local(state: Entry) -> Entry:
        return _screened(state)._replace(
            uid=entry.uid, id=entry.id, project=ledger.workspace.place(state.scope)
        )

    return event._replace(
        batch=0,
        source=clean("source", event.source)[0] or IMPORTED,
        why=clean("reason", event.why)[0],
        before=event.before and local(event.before),
        after=event.after and local(event.after),
    )


def _known(ledger: Ledger, change: Change, entry: Entry, existing: Entry | None) -> Outcome | None:
    """Importing adds nothing twice, and brings back nothing that has been dealt with. An undo resets that."""
    assert change.entry
    history, live = ledger.store.history, (Status.ACTIVE, Status.PENDING)
    if existing and (existing.status in live or existing.uid in ledger.steps or history.stands(existing.uid)):
        return Outcome(Effect.DUPLICATE, existing)
    if entry.about or (entry.status not in live and change.entry.uid):
        return None
    equal = ledger.store.entries.equal(ledger.workspace.places, digest(entry.text))
    for twin in equal:
        # A store can hold one text in both scopes, or both active and proposed, and so can its export.
        apart = twin.uid in ledger.pasts and (twin.scope, twin.status) != (entry.scope, entry.status)
        if twin.status in (live if entry.status in live else (entry.status,)) and not apart:
            return Outcome(Effect.DUPLICATE, twin)
    if entry.status in live and history.welcome(ledger.workspace.places, digest(entry.text)) is not None:
        return Outcome(Effect.DUPLICATE, equal[0] if equal else entry._replace(status=Status.TOMBSTONED))
    return None


def _with_action(ledger: Ledger, entry: Entry) -> Entry:
    """Only a proposal, waiting or rejected, has an action and an entry that it is about."""
    if entry.status not in (Status.PENDING, Status.REJECTED):
        return entry._replace(action=None, about=None, basis=None)
    action = entry.action or Action.ADD
    if action not in (*BRINGS_TEXT, Action.REMOVE, Action.RESTORE) or (action is Action.ADD) == bool(
        entry.about
    ):
        raise RuleError(
            "A proposal either adds, or names in `about` the entry that it changes. Correct its `action`."
        )
    about = ledger.workspace.get(entry.about)
    applies = about and about.status is (Status.TOMBSTONED if action is Action.RESTORE else Status.ACTIVE)
    current = about and applies and about.updated_at <= entry.created_at
    return entry._replace(action=action, basis=about.version if about and current else None)
