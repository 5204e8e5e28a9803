"""Destroying entries for good."""

from collections.abc import Sequence

from memvet.memory import shelving
from memvet.memory.workspace import Workspace
from memvet.model import Entry, Scope, Status, digest
from memvet.store import drafts, erasure
from memvet.store.locks import sole_keeper


def purge(workspace: Workspace, entries: Sequence[Entry]) -> list[Entry]:
    """Erase the entries, every text that they ever had, and the proposals and retired rows that repeat them.

    Returns the other entries that still contain one of the texts: purging those is the human's decision.
    """
    store = workspace.store
    with sole_keeper(workspace.home, store.database.patience):
        # The store comes last, so that a purge that was cut short can be run again.
        erasure.erase_in_backups(workspace.home, *_traces(workspace, entries))
        with store.writing():
            uids, texts = _traces(workspace, entries)
            drafts.scrub(workspace.home, uids, texts)
            erasure.erase(store.database, uids, texts)
            for scope in Scope:
                shelving.settle(store, workspace.place(scope), workspace.settings.budget(scope))
        erasure.wipe(store.database)
    return list({other: None for entry in entries for other in erasure.mentions(store.database, entry.text)})


def _traces(workspace: Workspace, entries: Sequence[Entry]) -> tuple[set[str], set[str]]:
    repeats = [
        twin
        for entry in entries
        for twin in workspace.store.entries.equal(workspace.places, digest(entry.text))
        if twin.status is not Status.ACTIVE
    ]
    return erasure.traces(workspace.store.database, {entry.uid for entry in (*entries, *repeats)})
