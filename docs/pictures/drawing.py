"""A terminal's content as SVG. Each word is placed by its cell, so any monospaced font will do."""

import re
from collections.abc import Iterator
from html import escape

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

_WIDTH, _HEIGHT = 8.4, 19  # of a cell
_MARGIN, _BAR = 12, 34
_FONTS = "ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace"
# Fonts leave gaps in these, so they are drawn: a path from the cell's centre, and its thickness.
_STROKES = {
    "─": ("m-4.2 0h8.4", 1),
    "━": ("m-4.2 0h8.4", 4),
    "│": ("m0-9.5v19", 1),
    "▌": ("m-2.1-9.5v19", 4),
    "╭": ("m0 9.5v-5.3q0-4.2 4.2-4.2", 1),
    "╮": ("m0 9.5v-5.3q0-4.2-4.2-4.2", 1),
    "╰": ("m0-9.5v5.3q0 4.2 4.2 4.2", 1),
    "╯": ("m0-9.5v5.3q0 4.2-4.2 4.2", 1),
}
_PIECE = re.compile(rf"─+|━+|[{''.join(_STROKES)}]|[^\s{''.join(_STROKES)}]+")


def svg(screen: str, columns: int, title: str, paper: str = "#15181e", ink: str = "#dde2ea") -> str:
    rows = list(Segment.split_lines(Text.from_ansi(screen.removesuffix("\n")).render(Console())))
    width, height = round(columns * _WIDTH + 2 * _MARGIN), len(rows) * _HEIGHT + _BAR + _MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{_FONTS}" font-size="14" role="img">',
        f"<title>{title}</title>",
        f'<rect width="{width}" height="{height}" rx="8" fill="{paper}"/>',
        f'<text x="{_MARGIN + _WIDTH}" y="22" fill="#939dad">$ {title}</text>',
    ]
    for number, row in enumerate(rows):
        column = 0
        for text, style, _ in Segment.simplify(row):
            x, y = _MARGIN + column * _WIDTH, _BAR + number * _HEIGHT
            parts += _run(text, style or Style(), x, y, paper, ink)
            column += cell_len(text)
    return "\n".join([*parts, "</svg>\n"])


def _run(text: str, style: Style, x: float, y: int, paper: str, ink: str) -> Iterator[str]:
    front = style.color.get_truecolor().hex if style.color and not style.color.is_default else ink
    back = style.bgcolor.get_truecolor().hex if style.bgcolor and not style.bgcolor.is_default else paper
    if style.reverse:
        front, back = back, front
    if back != paper:
        size = f'width="{cell_len(text) * _WIDTH:.1f}" height="{_HEIGHT}"'
        yield f'<rect x="{x:.1f}" y="{y}" {size} fill="{back}" shape-rendering="crispEdges"/>'
    words = ""
    for match in _PIECE.finditer(text):
        piece, left = match[0], x + cell_len(text[: match.start()]) * _WIDTH
        if piece[0] in _STROKES:
            path, thickness = _STROKES[piece[0]]
            path = path.replace("h8.4", f"h{len(piece) * _WIDTH:.1f}")
            pen = f'stroke="{front}" stroke-width="{thickness}" fill="none"'
            yield f'<path d="M{left + _WIDTH / 2:.1f} {y + _HEIGHT / 2}{path}" {pen}/>'
        else:
            words += f'<tspan x="{left:.1f}">{escape(piece)}</tspan>'
    if words:
        looks = ' font-weight="bold"' * bool(style.bold) + ' font-style="italic"' * bool(style.italic)
        yield f'<text y="{y + 14}" fill="{front}"{looks}>{words}</text>'
