"""How one wording differs from another, word by word."""

import re
from collections import Counter
from difflib import SequenceMatcher
from os.path import commonprefix

# Kana and Han are written without spaces, so each of their characters counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0dff"  # parts of a word that \w leaves out
_TOKEN = re.compile(rf"(?:[^\W{_UNSPACED}]|[{_MARKS}])+|\s+|.")
_FREQUENT = 20  # a word that comes more often is slow to align by, and says little


def words(old: str, new: str) -> list[tuple[str, str]]:
    """Runs of "same", "old" and "new" text. Without the new runs they spell `old`, and the reverse."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    frequent = {word for word, times in Counter(after).items() if times > _FREQUENT or word.isspace()}
    runs = []
    i = j = 0
    for a, b, size in SequenceMatcher(frequent.__contains__, before, after, False).get_matching_blocks():
        runs += [*_gap(before[i:a], after[j:b]), ("same", "".join(before[a : a + size]))]
        i, j = a + size, b + size
    joined: list[tuple[str, str]] = []
    for side, text in runs:
        if joined and joined[-1][0] == side:
            joined[-1] = side, joined[-1][1] + text
        elif text:
            joined.append((side, text))
    return joined


def _gap(before: list[str], after: list[str]) -> list[tuple[str, str]]:
    """Words between two matches: one change, without the start and the end that both sides share."""
    start = len(commonprefix([before, after]))
    end = len(commonprefix([before[start:][::-1], after[start:][::-1]]))
    return [
        ("same", "".join(before[:start])),
        ("old", "".join(before[start : len(before) - end])),
        ("new", "".join(after[start : len(after) - end])),
        ("same", "".join(before[len(before) - end :])),
    ]
