"""Searching the entries that this project sees."""

from memvet.memory.workspace import Workspace
from memvet.model import Entry
from memvet.search.terms import terms

_MAX_TERMS = 64


def search(workspace: Workspace, query: str, limit: int = 10) -> list[Entry]:
    """Active entries, best first."""
    wanted = list(dict.fromkeys(terms(query)))[:_MAX_TERMS]
    return workspace.store.words.matching(workspace.places, wanted, limit)


def nearest(workspace: Workspace, text: str, limit: int = 1) -> list[Entry]:
    """The active entries most like a text."""
    return search(workspace, text, limit)


def similar(workspace: Workspace, entry: Entry, limit: int = 2) -> list[Entry]:
    """Other active entries that share much of an entry's wording. Quick enough to run with every write."""
    own = set(terms(entry.text))
    found = [other for other in search(workspace, entry.text, limit + 1) if other.uid != entry.uid]
    return [other for other in found if 3 * len(own.intersection(terms(other.text))) >= len(own)][:limit]
