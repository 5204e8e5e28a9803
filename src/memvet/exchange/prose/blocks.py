"""Markdown as a tree of blocks, and back as text in one spelling, whatever its bullets and indents were."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from textwrap import dedent, indent
from typing import NamedTuple

from markdown_it.token import Token

from memvet.errors import InputError
from memvet.exchange.prose import cues
from memvet.exchange.prose.dialect import MAX_NESTING, tokenise

_BULLET = re.compile(r"^([ \t]*)[-*+][ \t]+", re.MULTILINE)
_TABBED = re.compile(r"^([ \t]*(?:[-*+]|\d+[.)]))\t", re.MULTILINE)


class Form(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    ITEM = auto()  # a list is its items, one after another
    CODE = auto()
    TABLE = auto()
    QUOTE = auto()
    TAG = auto()  # a line that only opens or closes an XML element


class Block(NamedTuple):
    form: Form
    line: int
    text: str = ""
    mark: str = ""  # a heading's hashes, an item's bullet or number, or the line that opens a fence
    children: tuple["Block", ...] = ()

    @property
    def number(self) -> int | None:
        """Its place among numbered steps."""
        if self.form is Form.ITEM:
            return None if self.mark == "-" else int(self.mark[:-1])
        step = self.form is Form.PARAGRAPH and cues.STEP.match(self.text)
        return int(step["number"]) if step else None

    @property
    def is_bullet(self) -> bool:
        return self.form is Form.ITEM and self.mark == "-"


def parse(text: str, first_line: int = 1) -> list[Block]:
    """The blocks, without comments and horizontal rules."""
    text = text.replace("\xa0", " ")  # as pasted from a web page, where it also indents
    if _TABBED.search(text):  # CommonMark would want what follows indented as far as the tab reaches
        pairs = zip(text.split("\n"), unfenced(text).split("\n"), strict=True)
        text = "\n".join(_TABBED.sub(r"\1 ", line) if prose else line for line, prose in pairs)
    tokens = tokenise(text)
    for token in tokens:
        if token.level >= MAX_NESTING - 1 and token.map:  # the parser would skip what lies deeper
            raise InputError(f"Line {token.map[0] + first_line} is nested too deeply. Flatten it.")
    return _blocks(iter(tokens), text.split("\n"), first_line)


def render(blocks: Sequence[Block]) -> str:
    parts = [_render(block) for block in blocks[:1]]
    for before, block in pairwise(blocks):
        close = block.form in (Form.ITEM, Form.CODE) and before.form not in (Form.TABLE, Form.QUOTE)
        parts += "\n" if close or Form.TAG in (before.form, block.form) else "\n\n", _render(block)
    return "".join(parts)


def _render(block: Block) -> str:
    match block.form:
        case Form.HEADING:
            return f"{block.mark} {block.text}"
        case Form.ITEM:
            return f"{block.mark} {indent(render(block.children), ' ' * (len(block.mark) + 1)).lstrip(' ')}"
        case Form.QUOTE:
            return "\n".join(f"> {line}" for line in render(block.children).split("\n"))
        case Form.CODE:
            fence = block.mark[: len(block.mark) - len(block.mark.lstrip(block.mark[0]))]
            return f"{block.mark}\n{block.text}\n{fence}"
    return block.text


def unfenced(text: str) -> str:
    """The text with blank lines in place of fenced code, to look for marks that are not examples."""
    lines = text.split("\n")
    for token in tokenise(text):
        if token.type == "fence" and token.map and lines[token.map[1] - 1].strip().endswith(token.markup):
            lines[slice(*token.map)] = [""] * (token.map[1] - token.map[0])
    return "\n".join(lines)


def fence_for(text: str) -> str:
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])


def _blocks(tokens: Iterator[Token], lines: list[str], first: int, listed: bool = False) -> list[Block]:
    """Read up to the end of the item or quote that is open."""
    groups: list[tuple[int, Block, list[Block]]] = []
    elements = 0  # how many are open
    for token in tokens:
        if token.type in ("list_item_close", "blockquote_close"):
            break
        if token.type == "tag" and not token.content.endswith("/>"):
            elements = max(0, elements + (-1 if token.content.startswith("</") else 1))
        if token.type == "code_block" and token.map and (inner := _indented_prose(token.content, elements)):
            blocks = parse(inner, token.map[0] + first)
        else:
            blocks = _read(token, tokens, lines, first, listed)
        for block in blocks:
            line = lines[block.line - first].expandtabs(4)
            depth = len(line) - len(line.lstrip(" "))
            # People indent less than CommonMark asks for, and still mean "under the item above".
            if groups and groups[-1][1].form is Form.ITEM and depth > groups[-1][0]:
                groups[-1][2].append(block)
            else:
                groups.append((depth, block, []))
    return [block._replace(children=(*block.children, *more)) if more else block for _, block, more in groups]


def _indented_prose(text: str, in_element: int) -> str | None:
    """An indented list, or the indented inside of an element, which CommonMark takes for code."""
    text = dedent(text)
    return text if not text[:1].isspace() and (in_element or _BULLET.match(text)) else None


def _read(token: Token, rest: Iterator[Token], lines: list[str], first: int, listed: bool) -> list[Block]:
    start, end = token.map or (0, 0)
    line = start + first
    match token.type:
        case "paragraph_open":
            return [Block(Form.PARAGRAPH, line, _tidy(next(rest).content, listed))]
        case "heading_open":
            text = _tidy(next(rest).content, listed)
            if token.markup == "-" and ("\n" in text or cues.is_statement(text)):  # text above a rule
                return [Block(Form.PARAGRAPH, line, text)]
            return [Block(Form.HEADING, line, text, "#" * int(token.tag[1]))]
        case "list_item_open":
            mark = f"{token.info}." if token.info else "-"
            return [Block(Form.ITEM, line, "", mark, tuple(_blocks(rest, lines, first, True)))]
        case "blockquote_open":
            return [Block(Form.QUOTE, line, children=tuple(_blocks(rest, lines, first, listed)))]
        case "fence":
            return [Block(Form.CODE, line, token.content.rstrip(), token.markup + token.info.strip())]
        case "code_block":
            return [Block(Form.CODE, line, token.content.rstrip(), fence_for(token.content))]
        case "table_open":
            return [Block(Form.TABLE, line, "\n".join(row.strip(" \t>") for row in lines[start:end]))]
        case "tag":
            return [Block(Form.TAG, line, token.content)]
    return []


def _tidy(text: str, listed: bool) -> str:
    if "\n" not in text:
        return text
    lines = (line.strip(" \t") if listed else line.expandtabs(4).rstrip(" ") for line in text.split("\n"))
    return _BULLET.sub(r"\1- ", "\n".join(lines))
