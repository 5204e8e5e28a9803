"""The small pieces that views are made of."""

from collections.abc import Sequence

from memvet.memory import lines
from memvet.memory.escaping import visible
from memvet.views.line import Continued, Span, Style, line

_OPENING = 56  # characters of a text that stand for it in a line of 80


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def opening(text: str) -> str:
    """The start of a text, on one line."""
    return lines.opening(text, _OPENING)


def hang(lead: str, text: str, style: Style = "") -> list[str]:
    """A text beside a lead, which has the style."""
    return hanging(lead, text, [(style, lead)], [("", text)])


def hanging(
    lead: str, text: str, drawn_lead: Sequence[Span], drawn_text: Sequence[Span], was: str | None = None
) -> list[str]:
    """Further lines are indented, so that no text can pose as a line of memvet's own."""
    head, _, rest = text.partition("\n")
    first = line(lead + head, drawn_lead, drawn_text, was)
    if not rest:
        return [first]
    return [first, *(Continued(each and " " * len(lead) + each) for each in rest.split("\n"))]


def paragraphs(*parts: Sequence[str]) -> list[str]:
    """The parts that are not empty, with a blank line between them."""
    return [line for part in parts if part for line in ("", *part)][1:]


def table(
    cells: Sequence[Sequence[str]], styles: Sequence[Style] = (), *, headed: bool = False, widest: int = 40
) -> list[str]:
    """Columns, of which a terminal wraps the last. A cell wider than `widest` moves only its own row."""
    shown = [[visible(cell).replace("\n", r"\n").replace("\t", r"\t") for cell in row] for row in cells]
    sizes = [[size for size in map(width, column) if size <= widest] for column in zip(*shown, strict=True)]
    widths = [max(column, default=0) for column in sizes[:-1]]
    rows: list[str] = []
    for *firsts, last in shown:
        padded = [cell + " " * (size - width(cell)) + "  " for cell, size in zip(firsts, widths, strict=True)]
        looks: list[Style] = ["heading"] * len(sizes) if headed and not rows else [*styles]
        looks += [""] * len(sizes)
        spans = list(zip(looks, [*padded, last], strict=False))
        row = line(("".join(padded) + last).rstrip(), spans[:-1], spans[-1:])
        row.column = sum(widths) + 2 * len(widths)
        rows.append(row)
    return rows


def width(text: str) -> int:
    """How many columns of a terminal a text takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def when(at: str) -> str:
    """A stored time, on the reader's clock."""
    from datetime import datetime

    return datetime.fromisoformat(at).astimezone().strftime("%Y-%m-%d %H:%M")
