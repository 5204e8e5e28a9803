"""Markdown as people write it for agents, who read the source and never see it rendered."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from memvet.exchange.prose import cues

MAX_NESTING = 100
_TAG = re.compile(r"</?[A-Za-z][\w-]*(?:\s[^<>]*)?>")


@cache
def parser() -> MarkdownIt:
    # HTML stays off: a tag would swallow the lists and fences that follow it.
    markdown = MarkdownIt("js-default", {"maxNesting": MAX_NESTING}).disable(["inline", "reference"])
    for rule in (_comment, _tag, _step, _lead_in):
        markdown.block.ruler.before("lheading", rule.__name__, rule, {"alt": ["paragraph", "blockquote"]})
    return markdown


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
