"""The vectors of the entries that one project sees, held in memory and kept in step with the store."""

import os
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from memvet.search.embedder import Embedder, Vector, unit
from memvet.store import Store
from memvet.store.rows import Places
from memvet.store.vectors import Text

_SCALE = 256  # a part of a unit vector this long stays well under a half, so it fits in a signed byte
_SHORTLIST = 2048  # past this many entries, their signs alone choose the ones to measure
_PRIOR = 10  # keeps the mean of a few entries from cancelling them out
_STEP = 16


class Closeness(NamedTuple):
    cosine: float
    contrast: float  # the same, without what all entries here have in common


class Meaning:
    def __init__(self, store: Store, places: Places, model: str, embedder: Embedder) -> None:
        self.store, self.places, self.model, self.embedder = store, places, model, embedder
        self._landmark: list[object] = []
        self._empty()

    def _empty(self) -> None:
        self._cursor = 0
        self._rows = np.empty(0, np.int64)
        self._matrix = np.empty((0, self.embedder.length), np.int8)
        self._signs = _signs(self._matrix)
        self._sum = np.zeros(self.embedder.length, np.int64)

    def __len__(self) -> int:
        return len(self._rows)

    def catch_up(self) -> Iterator[int]:
        """Embed the entries that lack a vector, a few at each step. Yields how many the step did."""
        vectors = self.store.vectors
        while texts := vectors.lacking(self.places, self.model, _STEP):
            vectors.put(self.model, zip(texts, self._embed(texts), strict=True))
            yield len(texts)

    def _embed(self, texts: list[Text]) -> list[bytes]:
        def packed(text: Text) -> bytes:
            return np.rint(self.embedder.entry(text.text) * _SCALE).clip(-127, 127).astype(np.int8).tobytes()

        if len(texts) < 8:
            return list(map(packed, texts))
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
            return list(pool.map(packed, texts))

    def refresh(self) -> None:
        """Call this inside a transaction."""
        vectors = self.store.vectors
        cursor = vectors.cursor()
        if cursor < self._cursor or not self.store.history.passed(self._landmark):
            self._empty()  # the file was replaced by one with another past
        self._landmark = self.store.history.landmark()
        if cursor == self._cursor:
            return
        lines = vectors.past(self.places, self.model, self._cursor)
        if self._cursor and (gone := np.isin(self._rows, vectors.changed(self._cursor))).any():
            self._sum -= self._matrix[gone].sum(axis=0)
            self._rows, self._matrix, self._signs = (
                self._rows[~gone],
                self._matrix[~gone],
                self._signs[:, ~gone],
            )
        if lines:
            blank = bytes(self.embedder.length)
            packed = b"".join([vector or blank for _, vector in lines])
            new = np.frombuffer(packed, np.int8).reshape(len(lines), -1)
            self._sum += new.sum(axis=0, dtype=np.int32)
            self._rows = np.concatenate([self._rows, [row for row, _ in lines]])
            self._matrix = np.concatenate([self._matrix, new])
            self._signs = np.concatenate([self._signs, _signs(new)], axis=1)
        self._cursor = cursor

    def near(self, vector: Vector, limit: int, also: Collection[int]) -> dict[int, Closeness]:
        """The rows closest to a vector, and `also` these."""
        centred = unit(vector - (self._sum / _SCALE / (len(self) + _PRIOR)).astype(np.float32))
        rows, matrix, wanted = self._rows, self._matrix, np.isin(self._rows, np.fromiter(also, np.int64))
        limit += len(also)
        if len(self) > (shortlist := max(_SHORTLIST, limit)):
            distances = np.bitwise_count(self._signs ^ _signs(centred[None])).sum(axis=0, dtype=np.int16)
            distances[wanted] = -1
            picked = np.argpartition(distances, shortlist)[:shortlist]
            rows, matrix, wanted = rows[picked], matrix[picked], wanted[picked]
        contrasts = np.einsum("ij,j", matrix, centred / _SCALE)  # unlike @, it makes no copy in floats
        best = np.argsort(np.where(wanted, -np.inf, -contrasts))[:limit]
        found = map(Closeness, (matrix[best] @ vector / _SCALE).tolist(), contrasts[best].tolist())
        return dict(zip(rows[best].tolist(), found, strict=True))


def _signs(matrix: np.ndarray) -> np.ndarray:
    """One bit for each part of each vector, as columns of 64-bit words."""
    bits = np.packbits(matrix > 0, axis=1)
    return np.ascontiguousarray(np.pad(bits, [(0, 0), (0, -bits.shape[1] % 8)]).view(np.uint64).T)
