"""The small pieces that views are made of."""

from collections.abc import Sequence

_OPENING = 56  # characters of a text that stand for it in a line of 80


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def opening(text: str) -> str:
    """The start of a text, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= _OPENING else line[: _OPENING - 3].rstrip() + "..."


def hang(lead: str, text: str) -> list[str]:
    """Further lines are indented, so that no text can pose as a line of memvet's own."""
    if "\n" not in text:
        return [lead + text]
    first, *rest = text.split("\n")
    return [lead + first, *(" " * len(lead) + line if line else "" for line in rest)]


def paragraphs(*parts: Sequence[str]) -> list[str]:
    """The parts that are not empty, with a blank line between them."""
    return [line for part in parts if part for line in ("", *part)][1:]


def table(cells: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def when(at: str) -> str:
    """A stored time, on the reader's clock."""
    from datetime import datetime

    return datetime.fromisoformat(at).astimezone().strftime("%Y-%m-%d %H:%M")
