"""Text as search terms. Entries and queries are expanded alike."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+")


def terms(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower())
