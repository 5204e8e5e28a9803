"""Carrying one project's memory into another, when two turn out to be one or one becomes two."""

from pathlib import Path

from memvet.config import inherit_settings, load_settings
from memvet.memory import shelving
from memvet.memory.ids import short_id, uid_in
from memvet.model import Action, Entry, Event, Kind, Project, Status, Tier, digest, now
from memvet.store import Store
from memvet.store.team import Team


def merge_project(store: Store, home: Path, old: Project, new: Project) -> None:
    """Move the rows, with their ids and history, and end the old project."""
    _land(store, home, old, new, store.entries.listed((old.number, old.number), Status))
    Team(store.database, old.number).copy(new.number, {})
    store.projects.dissolve(old.number, into=new.number)


def copy_project(store: Store, home: Path, old: Project, new: Project) -> None:
    """Give the new project entries of its own, with the history that they have so far."""
    places = (old.number, old.number)
    originals = store.entries.listed(places, Status)
    uids = {entry.uid: uid_in(new.id, entry.uid) for entry in originals}

    def copy(entry: Entry) -> Entry:
        return entry._replace(
            uid=uids[entry.uid],
            id=short_id(store, uids[entry.uid]),
            about=uids.get(entry.about or "", entry.about),
            superseded_by=uids.get(entry.superseded_by or "", entry.superseded_by),
        )

    originals = [entry for entry in originals if not store.entries.get(uids[entry.uid])]
    history = store.history.of_all(places)
    store.history.append(
        event._replace(
            batch=0, before=event.before and copy(event.before), after=event.after and copy(event.after)
        )
        for entry in originals
        for event in history[entry.uid]
    )
    store.projects.copy_verdicts(old.number, to=new.number)
    Team(store.database, old.number).copy(new.number, uids)
    _land(store, home, old, new, list(map(copy, originals)))


def _land(store: Store, home: Path, old: Project, new: Project, entries: list[Entry]) -> None:
    """Save entries in the new project. One that repeats a text or the overview there gives way to it."""
    landed = []
    for entry in entries:
        entry = entry._replace(project=new.number)
        rivals = store.entries.equal((new.number, new.number), digest(entry.text))
        rivals += store.entries.overviews(new.number) if entry.kind is Kind.OVERVIEW else []
        rival = next((rival for rival in rivals if rival.status is Status.ACTIVE), None)
        if rival and entry.status is Status.ACTIVE:
            before = entry
            entry = entry._replace(status=Status.SUPERSEDED, superseded_by=rival.uid, tier=Tier.BREADCRUMB)
            store.history.append(
                [Event(0, now(), "memvet", Action.SUPERSEDE, "two projects were joined", before, entry)]
            )
        shelving.save(store, entry)
        landed.append(entry)
    shelving.index(store, landed)
    inherit_settings(home, old.id, new.id)
    shelving.settle(store, new.number, load_settings(home, new.id).project_budget)
