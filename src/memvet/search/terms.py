"""Text as search terms. Entries and queries are expanded alike; the index does the stemming."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise

_STOP_WORDS = """
    a about after again all also am an and any are aren as at be because been before being both but by can
    could d did didn do does doesn doing don down during each few for from had has have having he her here
    hers him his how i if in into is isn it its just ll m me more most my no nor not of off on once only or
    other our ours out over own please re s same she should so some such t than that the their theirs them
    then there these they this those through to too under until up us ve very was wasn we were what when
    where which while who whom whose why will with would you your yours
"""
_STOP = frozenset(_STOP_WORDS.split())

# Thai, kana, Han and Hangul do not put spaces between words.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = r"[^\W_]"
_WORD = re.compile(
    rf"(?:(?<![\w.-])(?:--?|[.#])(?=\w))?{_LETTER}+(?:(?:[_./-]+|::){_LETTER}+)*(?:(?:\+\+|#)(?!\w))?"
)
_PART = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[^\W\d_A-Z]+|[A-Z]|\d+")
_JOINT = re.compile(r"(?<=\D)[_-]+|[_-]+(?=\D)")
_CODE = re.compile(
    r"^[-.]|[_+#]|::|\w\w[./]\w|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z]-?\d|\d\.\d|^(?!(?:19|20)\d\d$)\d{3}"
)


def terms(text: str) -> list[str]:
    """What an entry is found by."""
    return list(dict.fromkeys(term for word in _words(text) for term in _forms(word)))


def query_terms(text: str) -> dict[str, bool]:
    """The terms worth looking for, each with whether it is an identifier. Small talk may have none."""
    wanted: dict[str, bool] = {}
    words = list(_words(text))
    # One character of a longer word says next to nothing.
    paired = {char for word in words if len(word) == 2 and not word.isascii() for char in word}
    for word in words:
        if word not in paired:
            whole, *parts = _forms(word)
            wanted |= {part: False for part in parts if part not in wanted}
            wanted[whole] = wanted.get(whole, False) or bool(_CODE.search(word))
    return {term: exact for term, exact in wanted.items() if term not in _STOP}


def _words(text: str) -> Iterator[str]:
    if not text.isascii():
        marks, unspaced = _foreign_patterns()
        text = unicodedata.normalize("NFC", marks.sub("", unicodedata.normalize("NFKD", text)))
        for run in unspaced.findall(text):
            yield from run
            yield from map("".join, pairwise(run))
        text = unspaced.sub(" ", text)
    yield from _WORD.findall(text)


@cache
def _foreign_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Compiled at first need, since wide ranges take milliseconds."""
    indic_signs = "".join(
        char for char in map(chr, range(0x900, 0xE00)) if unicodedata.category(char)[0] == "M"
    )
    return re.compile(f"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f{indic_signs}]"), re.compile(
        f"[{_UNSPACED}]+"
    )


@lru_cache(maxsize=4096)
def _forms(word: str) -> list[str]:
    """The whole word first, with `pre-commit`, `pre_commit` and `preCommit` as one. Then its parts."""
    bare = word.lstrip("-.#")
    sigil = word.removesuffix(bare).replace("#", "")
    if sigil == "-" and len(bare) == 1:
        return [f"-{bare.casefold()}{'+' * bare.isupper()}"]  # -r is not -R
    forms = [sigil + _JOINT.sub("", bare).casefold()]
    if not bare.endswith(("++", "#")):
        pieces = [bare, bare.rpartition("/")[2], *re.split(r"[./:]+", bare), *re.split(r"[\W_]+", bare)]
        forms += [_JOINT.sub("", piece).casefold() for piece in (*pieces, *_PART.findall(bare))]
    return list(dict.fromkeys(filter(None, forms)))
