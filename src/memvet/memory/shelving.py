"""Saving an entry with what is derived from it: its sort keys, its search terms and its tier."""

from collections.abc import Collection, Iterable

from memvet.memory import tiers
from memvet.memory.lines import size
from memvet.model import Entry, Status, Tier, digest
from memvet.search.terms import terms
from memvet.store import Store

_REFILL_STEP = 64
_SHORTEST_LINE = len("- [12345678] x\n")


def save(store: Store, entry: Entry) -> None:
    store.entries.save(entry, digest(entry.text), size(entry), tiers.score(entry))


def index(store: Store, entries: Collection[Entry]) -> None:
    """Bring the search index into line with entries that were just saved."""
    active = [entry for entry in entries if entry.status is Status.ACTIVE]
    store.words.drop(entry.uid for entry in entries if entry.status is not Status.ACTIVE)
    store.words.put((entry, terms(f"{entry.text}\n{entry.why or ''}")) for entry in active)


def reindex(store: Store) -> None:
    """Rebuild every project's index of words, and have their vectors made afresh."""
    with store.writing():
        store.words.clear()
        store.vectors.clear()
        index(store, store.entries.everywhere())


def settle(
    store: Store, place: int, budget: int, contenders: Iterable[Entry] = (), written: Collection[str] = ()
) -> list[Entry]:
    """Let saved entries contend with the hot ones of a scope, then fill any free room. Returns the losers."""
    field = {entry.uid: entry for entry in (*store.entries.hot((place, place)), *contenders)}
    winners = {entry.uid: entry for entry in tiers.arrange(field.values(), written, budget)}
    for entry in field.values():
        tier = Tier.HOT if entry.uid in winners else Tier.BREADCRUMB
        if entry.tier is not tier:
            save(store, entry._replace(tier=tier))
    room = budget - sum(map(size, winners.values()))
    while room >= _SHORTEST_LINE:
        risen = tiers.fill(store.entries.best_breadcrumbs(place, _REFILL_STEP, room), room)
        if not risen:
            break
        for entry in risen:
            save(store, entry._replace(tier=Tier.HOT))
            room -= size(entry)
    store.projects.note_budget(place, budget)
    return [entry for entry in field.values() if entry.tier is Tier.HOT and entry.uid not in winners]
