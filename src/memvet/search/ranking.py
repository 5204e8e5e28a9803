"""The one ranking: how much of a query's wording an entry holds, and how close it is in meaning."""

import heapq
from collections.abc import Callable, Collection, Mapping
from math import log, log2
from typing import TYPE_CHECKING, NamedTuple

from memvet.model import Entry, Status
from memvet.store import Store
from memvet.store.rows import Places

if TYPE_CHECKING:
    from memvet.search.meaning import Meaning

_WORDS, _IDENTIFIERS = 0.4, 0.5  # what each is worth beside a cosine
_MAX_TERMS = 48
_CANDIDATES = 2000  # past this, a common word only reorders the entries that rarer ones brought
_USUAL_SIZE = 300  # bytes; a longer entry holds more words by chance
_RARE = 3  # entries


class Match(NamedTuple):
    """The evidence for one entry."""

    row: int
    score: float
    terms: int  # how many of the query's it holds
    share: float  # of their weight
    named: bool  # it holds an identifier from the query that few others do
    closeness: float  # in meaning; at 1, as close as the best entry of a store this size gets by chance


Sieve = Callable[[list[Match]], list[Match]]


class Ranking:
    """Good for one state of the store, so use it inside a transaction."""

    def __init__(self, store: Store, places: Places, meaning: "Meaning | None") -> None:
        self._store, self._places, self._meaning = store, places, meaning
        self._holders: dict[str, set[int]] = {}
        if meaning is not None:
            meaning.refresh()
        self._size = store.entries.count(places, Status.ACTIVE) if meaning is None else len(meaning)

    def best(self, text: str, terms: Mapping[str, bool], limit: int, sift: Sieve) -> list[Entry]:
        """`terms` are the text's, each with whether it is an identifier."""
        matches = sorted(sift(self._matches(text, terms, limit)), key=lambda m: (-m.score, -m.row))
        return self._store.entries.at(self._places, [match.row for match in matches[:limit]])

    def _matches(self, text: str, terms: Mapping[str, bool], limit: int) -> list[Match]:
        wanted = list(terms)[:_MAX_TERMS]
        new = [term for term in wanted if term not in self._holders]
        self._holders.update(zip(new, map(set, self._store.words.holders(self._places, new)), strict=True))
        holders = {term: self._holders[term] for term in wanted}
        weights = {term: self._rarity(len(rows)) for term, rows in holders.items()}
        field = limit + min(2 * limit, 40)  # by words, and as many by meaning
        finalists = _by_words(holders, weights, field)

        near, trust = {}, 0.0
        if self._meaning is not None:
            vector, trust = self._meaning.embedder.query(text, weights)
            near = self._meaning.near(vector, field, finalists)
        sizes = self._store.entries.sizes(self._places, {*finalists, *near})
        held: dict[int, list[str]] = {row: [] for row in sizes}
        for term, rows in holders.items():
            for row in rows.intersection(sizes):
                held[row].append(term)

        total, chance, rarest = sum(weights.values()) or 1, _chance(self._size), self._rarity(1)
        identifiers = sorted(filter(terms.get, wanted), key=weights.__getitem__, reverse=True)
        matches = []
        for row, found in held.items():
            cosine, contrast = near.get(row, (0, 0))
            share = sum(map(weights.__getitem__, found)) / total
            if sizes[row] > _USUAL_SIZE:
                share /= 1 + log2(sizes[row] / _USUAL_SIZE) / 10
            score, named = trust * contrast + _WORDS * share, False
            if name := next((term for term in identifiers if term in found), None):
                score += _IDENTIFIERS * weights[name] / rarest
                named = len(holders[name]) <= _RARE
            matches.append(Match(row, score, len(found), share, named, trust * cosine / chance))
        return matches

    def _rarity(self, holders: int) -> float:
        return log(1 + (max(self._size - holders, 0) + 0.5) / (holders + 0.5))


def _by_words(holders: Mapping[str, set[int]], weights: Mapping[str, float], limit: int) -> Collection[int]:
    sums: dict[int, float] = {}
    for term in sorted(holders, key=lambda term: len(holders[term])):
        rows, weight = holders[term], weights[term]
        if len(sums) >= limit and len(sums) + len(rows) > _CANDIDATES:
            rows = rows.intersection(sums)
        both = {row: sums[row] + weight for row in rows.intersection(sums)}
        sums |= dict.fromkeys(rows, weight) | both
    return [row for _, row in heapq.nlargest(limit, zip(sums.values(), sums, strict=True))]


def _chance(size: int) -> float:
    """The cosine that the closest of this many entries reaches with a text that is about none of them."""
    return min(0.28 + 0.055 * log(max(size, 40) / 40), 0.5)
