"""The nearest entry for each of many proposals, at a cost that does not grow with the store."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from math import log, sqrt

from memvet.model import Entry
from memvet.search.terms import terms

# A ranked query reads every entry that shares a word, which a long queue cannot afford for each proposal.
_WORDS = 8  # the rarest words of a text that bring candidates
_HOLDERS = 25  # the newest entries that each word brings
_FINALISTS = 5


class Neighbours:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._words = [set(terms(entry.text)) for entry in entries]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, words in enumerate(self._words):
            for word in words:
                self._holders[word].append(number)
        self._weights = {word: log(1 + len(entries) / len(held)) for word, held in self._holders.items()}

    def nearest(self, text: str, besides: Collection[str] = ()) -> Entry | None:
        """The entry that shares the most telling words with the text, those with these uids aside."""
        known = {word for word in terms(text) if word in self._weights}
        words = sorted(known, key=lambda word: (-self._weights[word], word))
        votes: dict[int, float] = defaultdict(float)
        for word in words[:_WORDS]:
            for number in self._holders[word][-_HOLDERS:]:
                if self._entries[number].uid not in besides:
                    votes[number] += self._weights[word]

        def likeness(number: int) -> float:
            held = self._words[number]
            return sum(self._weights[word] for word in words if word in held) / sqrt(len(held))

        finalists = sorted(votes, key=votes.__getitem__, reverse=True)[:_FINALISTS]
        return self._entries[max(finalists, key=likeness)] if finalists else None
