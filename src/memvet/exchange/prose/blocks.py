"""Markdown as a tree of blocks, and back as text in one spelling, whatever its bullets and indents were."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from itertools import pairwise
from textwrap import dedent, indent
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from memvet.errors import InputError
from memvet.exchange.prose import cues

_MAX_NESTING = 100
_BULLET = re.compile(r"^([ \t]*)[-*+][ \t]+", re.MULTILINE)
_TAG = re.compile(r"</?[A-Za-z][\w-]*(?:\s[^<>]*)?>")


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
    tokens = _parser().parse(text)
    for token in tokens:
        if token.level >= _MAX_NESTING - 1 and token.map:  # the parser would skip what lies deeper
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
    for token in _parser().parse(text):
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


@cache
def _parser() -> MarkdownIt:
    # HTML stays off: a tag would swallow the lists and fences that follow it.
    parser = MarkdownIt("js-default", {"maxNesting": _MAX_NESTING}).disable(["inline", "reference"])
    for rule in (_comment, _tag, _step, _lead_in):
        parser.block.ruler.before("lheading", rule.__name__, rule, {"alt": ["paragraph", "blockquote"]})
    return parser


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not _line(state, start).startswith("<!--") or state.env.get("unclosed"):
        return False
    closing = state.src.find("-->", state.bMarks[start])
    state.env["unclosed"] = closing < 0
    last = start + state.src.count("\n", state.bMarks[start], max(closing, 0))
    if closing < 0 or last >= end or state.src[closing + 3 : state.eMarks[last]].strip():
        return False
    if not silent:
        state.line = last + 1
    return True


def _tag(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not _TAG.fullmatch(line := _line(state, start)):
        return False
    if not silent:
        state.line = start + 1
        token = state.push("tag", "", 0)
        token.content, token.map = line, [start, state.line]
    return True


def _step(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """End a paragraph at "2.", as CommonMark does only for the first step."""
    return silent and not state.sCount[start] and bool(re.match(r"\d\d?\. ", _line(state, start)))


def _lead_in(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """End an item at an unindented "Don't:", which CommonMark would take as more of its text."""
    if not silent or state.sCount[start] >= state.blkIndent:
        return False
    line = _line(state, start)
    forbids = len(line) < 40 and not cues.is_sentence(line) and bool(cues.NEGATES.search(line))
    return not line[:1].islower() and (cues.ends_in_colon(line) or cues.is_label(line) or forbids)
