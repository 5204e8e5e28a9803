"""How an entry is written for a model. Budgets count these lines."""

import re

from memvet.model import Entry, Flag, Kind, Scope, Target

TAG = "memvet"  # wraps everything that memvet injects
_TAG_OPENING = re.compile(rf"<(?=[\s/]*{TAG})", re.IGNORECASE)
_PREVIEW = 70
EXCERPT_BYTES = 700


def line(entry: Entry, *, placed: bool = False) -> str:
    """The whole text. `placed` adds the scope and target, for where no heading gives them."""
    return f"- [{entry.id}]{_notes(entry, placed)} {inert(entry.text)}\n"


def index_line(entry: Entry) -> str:
    return f"- [{entry.id}]{_notes(entry, True)} {inert(opening(entry.text))}\n"


def excerpt(entry: Entry) -> str:
    """For a list of results: the line, cut short if it is long."""
    whole = line(entry, placed=True)
    if len(whole.encode()) <= EXCERPT_BYTES:
        return whole
    return f"{whole.encode()[:EXCERPT_BYTES].decode(errors='ignore').rstrip()}… (`expand` for the rest)\n"


def size(entry: Entry) -> int:
    return len(line(entry).encode())


def opening(text: str, length: int = _PREVIEW) -> str:
    """A text's first words, on one line."""
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def inert(text: str) -> str:
    """Text that can neither close the wrapper nor start a line, as a heading or an entry would."""
    if "<" in text:
        text = _TAG_OPENING.sub("&lt;", text)
    return text.replace("\n", "\n  ").replace("\u2028", "\u2028  ").replace("\u2029", "\u2029  ")


def _notes(entry: Entry, placed: bool) -> str:
    notes = []
    if placed and entry.scope is Scope.GLOBAL:
        notes.append("global")
    if placed and entry.target is Target.PITFALLS:
        notes.append("pitfall")
    if entry.kind in (Kind.WORKING, Kind.EPISODIC):
        notes.append((entry.updated_at if entry.kind is Kind.WORKING else entry.created_at)[:10])
    if Flag.STALE in entry.flags:
        notes.append("stale")
    return f" ({', '.join(notes)})" if notes else ""
