"""Lines as a terminal shows them: wrapped or fitted to its width, and coloured.

Only the terminal's own red, green and magenta are used, with bold and faint: those read on light and on
dark. rich measures the text; its renderer would take many seconds over a large store.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from memvet.memory.escaping import visible
from memvet.views import diff
from memvet.views.layout import width
from memvet.views.line import Continued, Line, Span, Style

_CODES = {"heading": "1", "id": "35", "quiet": "2", "good": "32", "bad": "31", "old": "31;9", "new": "32;4"}
_SIDES: dict[str, Style] = {"same": "", "old": "old", "new": "new"}
_BRACKETS = {"old": "[-{}-]", "new": "{{+{}+}}"}  # git's, for a terminal without colour
_LEAST = 20  # columns that a text needs beside its lead
_CONTEXT = 30  # characters on each side of a change, where a text is given in brief
_CLOSING = "\u3001\u3002\u300d\u300f\uff01\uff09\uff0c\uff1f"  # wide punctuation, which starts no row
_TOGETHER = re.compile(r"`[^`\n]*`|(?<=: )memvet .*|\([^()\n]{1,32}\)$")  # commands, and a closing note


def draw(lines: Iterable[str], columns: int, colour: bool) -> Iterator[str]:
    """The rows of the screen, made as they are asked for."""
    for line in lines:
        if isinstance(line, Line):
            rows = _line(line, columns, colour) if line.wraps else [_safe(line.body)]
            yield from (_paint(row, colour) for row in rows)
        elif not isinstance(line, Continued):
            for part in _text(line).split("\n"):
                yield from _prose(part, columns)


def _prose(text: str, columns: int) -> Iterator[str]:
    """A message. A word too long for a row is left whole, as it may be a path to copy."""
    words = text.lstrip(" ")
    indent = " " * (len(text) - len(words))
    for start, end in _breaks(words, max(columns - len(indent), _LEAST), split_words=False):
        yield indent + words[start:end]


def _line(line: Line, columns: int, colour: bool) -> Iterator[list[Span]]:
    lead, body = _safe(line.lead), _safe(line.body)
    taken = sum(width(text) for _, text in lead)
    column = taken if line.column is None else line.column
    if columns - column < _LEAST:
        column = min(column, 4)
    room = max(columns - column, 2)
    if line.was is not None:
        body[:1] = _changes(_text(line.was), body[0][1], colour, in_brief=body[0][0] == "opening")
    elif body[0][0] == "opening":
        beside = room - sum(width(text) for _, text in body[1:])
        body[0] = "", _fit(body[0][1], beside if beside >= _LEAST + 10 else room)
    margin: list[Span] = [("", " " * column)]
    if taken > column:
        yield from _wrap(lead, columns)
        if not any(text for _, text in body):
            return
        lead = margin
    for row in _wrap(body, room):
        yield lead + row
        lead = margin


def _changes(old: str, new: str, colour: bool, in_brief: bool) -> Iterator[Span]:
    runs = diff.words(old, new)
    for number, (side, text) in enumerate(runs):
        if side != "same":
            text = text.replace("\n", "↵\n" if side == "new" and not in_brief else "↵")
            text = text if colour else _BRACKETS[side].format(text)
        elif in_brief:
            text = re.sub(r"\s+", " ", text)
            if len(text) > 2 * _CONTEXT:
                head = re.sub(r"(?<= )\w{1,15}$", "", text[:_CONTEXT]) if number else ""
                tail = re.sub(r"^\w{1,15}(?= )", "", text[-_CONTEXT:]) if number < len(runs) - 1 else ""
                text = f"{head}…{tail}"
        if colour and side == "new" and number and runs[number - 1][0] == "old":
            yield "", " "
        yield _SIDES[side], text


def _fit(text: str, room: int) -> str:
    text = " ".join(text.split())
    return text if width(text) <= room else text[: _reach(text, 0, room - 1)].rstrip() + "…"


def _wrap(spans: Sequence[Span], room: int) -> Iterator[list[Span]]:
    for start, end in _breaks("".join(text for _, text in spans), room, split_words=True):
        row, at = [], 0
        for style, text in spans:
            if at < end and (part := text[max(start - at, 0) : end - at]):
                row.append((style, part))
            at += len(text)
        yield row


def _breaks(text: str, room: int, split_words: bool) -> Iterator[tuple[int, int]]:
    """Where each row starts and ends."""
    glued = _TOGETHER.sub(lambda m: m[0].replace(" ", "_") if len(m[0]) <= room else m[0], text)
    start = 0
    while True:
        end = start + _reach(text, start, room)
        if (newline := text.find("\n", start, end + 1)) >= 0:
            yield start, newline
            start = newline + 1
            continue
        if start + 1 < end < len(text) and text[end] in _CLOSING:
            end -= 1
        # Chinese and Japanese have no spaces, and may break between any two characters.
        if end < len(text) and not (split_words and width(text[end - 1]) == width(text[end]) == 2):
            if (space := glued.rfind(" ", start, end + 1)) > start:
                end = space
            elif not split_words:
                end = text.find(" ", end) % (len(text) + 1)
        yield start, end
        start = end
        while text.startswith(" ", start):
            start += 1
        if start >= len(text):
            return


def _reach(text: str, start: int, room: int) -> int:
    """How many characters from `start` fit."""
    if text[start : start + room + 1].isascii():
        return min(room, len(text) - start)
    from rich.cells import chop_cells

    ahead = text[start : start + 2 * room]
    return len(next(filter(None, chop_cells(ahead, room)), ahead))


def _text(text: str) -> str:
    return visible(text).replace("\t", "    ").replace("\u2028", " ").replace("\u2029", " ")


def _safe(spans: Iterable[Span]) -> list[Span]:
    return [(style, _text(text)) for style, text in spans]


def _paint(row: Iterable[Span], colour: bool) -> str:
    parts = (f"\x1b[{_CODES[s]}m{text}\x1b[m" if colour and s in _CODES and text else text for s, text in row)
    return "".join(parts).rstrip(" ")
