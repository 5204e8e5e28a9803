"""How one wording differs from another, word by word."""

import re
from collections import defaultdict
from itertools import groupby, takewhile

# Kana and Han are written without spaces, so each of their characters counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0dff"  # parts of a word that \w leaves out
_WORD = rf"(?:[^\W{_UNSPACED}]|[{_MARKS}])+"
_TOKEN = re.compile(rf"-{{0,2}}{_WORD}(?:'{_WORD})?|\s+|.")  # an option keeps its dashes


def words(old: str, new: str) -> list[tuple[str, str]]:
    """Runs of "same", "old" and "new" text. Without the new runs they spell `old`, and the reverse."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    runs = []
    i = j = 0
    for a, b in _common(before, after):
        runs += [*_gap(before[i:a], after[j:b]), ("same", before[a])]
        i, j = a + 1, b + 1
    runs += _gap(before[i:], after[j:])
    sides = groupby((run for run in runs if run[1]), lambda run: run[0])
    return [(side, "".join(text for _, text in group)) for side, group in sides]


def _common(before: list[str], after: list[str]) -> list[tuple[int, int]]:
    """The positions of a longest common subsequence. Spaces do not count, so a changed phrase stays whole.

    Each row of the usual table is one integer, whose zero bits mark where the length grows. difflib
    takes seconds on some texts of an entry's size, and this takes milliseconds on all.
    """
    places: dict[str, int] = defaultdict(int)
    for j, word in enumerate(after):
        places[word] |= (not word.isspace()) << j
    rows = [(1 << len(after)) - 1]
    for word in before:
        hits = rows[-1] & places[word]
        rows.append(((rows[-1] + hits) | (rows[-1] - hits)) & rows[0])
    pairs = []
    i, j = len(before), len(after) - 1
    while i and j >= 0:
        if rows[i] >> j & 1:
            j -= 1
            continue
        i -= 1
        if rows[i] >> j & 1:
            pairs.append((i, j))
            j -= 1
    return pairs[::-1]


def _alike(one: list[str], other: list[str]) -> int:
    """How many words both start with."""
    return len(list(takewhile(bool, map(str.__eq__, one, other))))


def _gap(before: list[str], after: list[str]) -> list[tuple[str, str]]:
    """Words between two matches: one change, without the start and the end that both sides share."""
    start = _alike(before, after)
    end = _alike(before[start:][::-1], after[start:][::-1])
    return [
        ("same", "".join(before[:start])),
        ("old", "".join(before[start : len(before) - end])),
        ("new", "".join(after[start : len(after) - end])),
        ("same", "".join(before[len(before) - end :])),
    ]
