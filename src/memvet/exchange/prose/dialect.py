"""Markdown as people write it for agents, who read the source and never see it rendered."""

import re
from bisect import bisect_left
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from memvet.errors import InputError
from memvet.exchange.prose import cues

MAX_NESTING = 100
MAX_BLOCKS = 100_000
_CLOSING = re.compile(r"-->([^\S\n]*+$)?", re.MULTILINE)
_TAG = re.compile(r"</?[A-Za-z][\w-]*(?:\s[^<>]*)?>")


class _Tokens(list[Token]):
    """A few bytes can make a token of some hundred, so a file's size does not bound the memory."""

    def append(self, token: Token) -> None:
        if len(self) == 6 * MAX_BLOCKS:  # an item takes five
            raise InputError(
                f"It has more than {MAX_BLOCKS:,} items, paragraphs and table cells. Import it in parts."
            )
        super().append(token)


def tokenise(text: str) -> list[Token]:
    tokens = _Tokens()
    _parser().block.parse(text, _parser(), {}, tokens)
    return tokens


@cache
def _parser() -> MarkdownIt:
    # HTML stays off: a tag would swallow the lists and fences that follow it.
    markdown = MarkdownIt("js-default", {"maxNesting": MAX_NESTING}).disable("reference")
    for rule in (_comment, _tag, _step, _lead_in):
        markdown.block.ruler.before("lheading", rule.__name__, rule, {"alt": ["paragraph", "blockquote"]})
    markdown.block.ruler.before("lheading", "_rescan", _rescan, {"alt": ["blockquote"]})
    return markdown


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not _line(state, start).startswith("<!--"):
        return False
    if "closings" not in state.env:  # for each, where it is and whether it ends its line
        state.env["closings"] = [(each.start(), each[1] is not None) for each in _CLOSING.finditer(state.src)]
    closings = state.env["closings"]
    at = bisect_left(closings, (state.bMarks[start],))
    if at == len(closings) or not closings[at][1] or closings[at][0] >= state.eMarks[end - 1]:
        return False
    if not silent:
        state.line = bisect_left(state.eMarks, closings[at][0], start, end) + 1
    return True


def _tag(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not _TAG.fullmatch(line := _line(state, start)):
        return False
    if not silent:
        state.line = start + 1
        token = state.push("tag", "", 0)
        token.content, token.map = line, [start, state.line]
    return True


def _rescan(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Each quote looks ahead over all the unmarked lines that might continue it. Stop once that adds up."""
    state.env["scanned"] = state.env.get("scanned", 0) + silent
    return silent and bool(state.env["scanned"] > len(state.bMarks) + 1000)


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
