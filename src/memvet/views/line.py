"""A line of a view: a plain string that also says how a terminal should draw it."""

from collections.abc import Sequence
from typing import Literal

# An "opening" is a whole text of which only as much is shown as fits on the line.
Style = Literal["", "opening", "heading", "id", "quiet", "good", "bad", "old", "new"]
Span = tuple[Style, str]


class Line(str):
    """Styles stand beside the text and never in it, so no text can ask for one."""

    __slots__ = ("body", "column", "lead", "was", "wraps")  # `list` makes thousands

    lead: Sequence[Span]
    body: Sequence[Span]  # is wrapped, and hangs beside the lead
    column: int | None  # where the body starts, if not at the lead's end
    was: str | None  # an earlier wording of the body's first span, to draw as a diff
    wraps: bool


class Continued(str):
    """A further line of a text, which a terminal has drawn with the first."""


def line(plain: str, lead: Sequence[Span], body: Sequence[Span], was: str | None = None) -> Line:
    made = Line(plain)
    made.lead, made.body, made.was = lead, body, was
    made.column, made.wraps = None, True
    return made


def styled(style: Style, text: str) -> Line:
    return line(text, (), [(style, text)])


def verbatim(text: str, style: Style = "") -> Line:
    """A line that may be copied, so that only the terminal itself may break it."""
    made = styled(style, text)
    made.wraps = False
    return made


def lead_with(style: Style, lines: list[str]) -> list[str]:
    """Give a style to the first word of what `hang` made."""
    if isinstance(first := lines[0], Line):
        word, space, rest = first.lead[0][1].partition(" ")
        first.lead = [(style, word), ("", space + rest)]
    return lines
