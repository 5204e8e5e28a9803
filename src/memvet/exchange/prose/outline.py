"""Which headings each block stands under."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from memvet.exchange.prose import cues
from memvet.exchange.prose.blocks import Block, Form, render

MAX_LEAD_IN = 200  # characters that are worth repeating in every entry that they govern
MAX_CONTEXT = 1000  # and the most that is repeated where the sense depends on it
_SMALL_ELEMENT = 25  # lines
# Titles that name the file, and say nothing of its subject.
_BLAND = re.compile(
    r"(?:\W|claude|code|agents?|gemini|codex|cursor|github|copilot|md|local|ai|for|project|repository|global"
    r"|memory|memories|added|auto|index|notes|instructions|rules|guidelines|guide|context)*",
    re.IGNORECASE,
)


class Section(NamedTuple):
    trail: tuple[str, ...]  # its headings, outermost first
    blocks: list[Block]


class _Open(NamedTuple):
    """A heading whose section has not ended."""

    level: int
    names: tuple[str, ...]  # what it adds to a trail


def without_title(blocks: Sequence[Block]) -> tuple[list[Block], list[Block]]:
    """The blocks, and apart from them the lines above the first heading that only name the file."""
    above = next((at for at, block in enumerate(blocks) if block.form is Form.HEADING), 0)
    titles: list[Block] = []
    for block, following in pairwise(blocks[: min(above, 3) + 1]):
        leads = following.form not in (Form.HEADING, Form.PARAGRAPH)
        if leads or block.form is not Form.PARAGRAPH or not _names(block.text):
            break
        titles.append(block)
    first = len(titles)
    match blocks[first : first + 2]:
        case [Block(Form.HEADING) as one, Block(Form.HEADING) as two] if len(one.mark) >= len(two.mark):
            first += not cues.is_statement(one.text)
    return list(blocks[first:]), titles


def _names(text: str) -> bool:
    lines = text.split("\n")
    says = "`" in text or text.startswith("@") or cues.ends_in_colon(text) or cues.NEGATES.search(text)
    return len(lines) <= 2 and not says and not any(map(cues.is_statement, lines))


def sections(blocks: Sequence[Block], *, titled: bool = True) -> list[Section]:
    """With `titled`, a lone first-level heading at the top is the title, and no part of deeper trails."""
    tops = [block for block in blocks if block.mark == "#"]
    title = tops[0] if titled and len(tops) == 1 and tops[0] is blocks[0] else None
    return [section for section in _sections(_elements(blocks), [], title) if section.blocks]


def _sections(blocks: Sequence[Block], stack: list[_Open], title: Block | None) -> Iterator[Section]:
    section = _under(stack)
    heading: Block | None = None
    steps = 0  # the level of the "Step 1" heading that is open
    for block in blocks:
        level = len(block.mark) if block.form is Form.HEADING else 0
        is_step = bool(level and (step := cues.STEP.match(block.text)) and step["word"])
        if level and not (steps and (is_step or steps < level)):
            if heading and level > len(heading.mark):
                names = stack[-1].names if heading is not title or cues.NEGATES.search(heading.text) else ()
                stack[-1] = _Open(stack[-1].level, (*names, *_take_lead_in(section)))
                yield section
            else:
                yield _closed(section, heading)
            stack = [each for each in stack if each.level < level]
            if not is_step:
                bland = not block.text or (level <= 2 and not stack and _BLAND.fullmatch(block.text))
                stack.append(_Open(level, () if bland else (block.text,)))
            section = _under(stack, [block] if is_step else [])
            heading, steps = (None, level) if is_step else (block, 0)
        elif block.form is Form.TAG and block.children and not steps:
            yield section
            yield from _sections(block.children, _inside(block, stack), None)
            section, heading = _under(stack), None
        else:
            section.blocks.extend(_unwrapped(block))
    yield _closed(section, heading)


def _under(stack: list[_Open], blocks: Sequence[Block] = ()) -> Section:
    return Section(tuple(name for each in stack for name in each.names), list(blocks))


def _inside(element: Block, stack: list[_Open]) -> list[_Open]:
    """An element is a heading for what it holds, unless it only wraps sections that have their own."""
    name = element.text.strip("<>")
    telling = " " in name or cues.NEGATES.search(name.replace("_", " "))
    if not telling and any(child.form is Form.HEADING for child in element.children):
        return list(stack)
    return [_Open(0, (*_under(stack).trail, name))]


def _unwrapped(block: Block) -> list[Block]:
    if block.form is not Form.TAG:
        return [block]
    return [block._replace(children=()), *(each for child in block.children for each in _unwrapped(child))]


def _take_lead_in(section: Section) -> tuple[str, ...]:
    """A last paragraph such as "Avoid all of these:" governs the sections below it."""
    last = section.blocks[-1] if section.blocks else None
    if not last or last.form is not Form.PARAGRAPH:
        return ()
    ending = cues.last_sentence(last.text)
    forbids = cues.NEGATES.search(ending) and cues.POINTS_AHEAD.search(ending)
    if not forbids and not cues.ends_in_colon(ending):
        return ()
    if len(last.text) <= MAX_LEAD_IN:
        return (" ".join(section.blocks.pop().text.split()),)
    essential = cues.NEGATES.search(ending) and len(ending) < MAX_CONTEXT
    return (" ".join(ending.split()),) if essential else ()


def _closed(section: Section, heading: Block | None) -> Section:
    """A heading with nothing under it is a note in its own right, if it says enough."""
    if not heading or section.blocks:
        return section
    if len(section.trail) > 1 or len(heading.text.split()) > 3 or cues.is_statement(heading.text):
        return Section(section.trail[:-1], [Block(Form.PARAGRAPH, heading.line, heading.text)])
    return section


def _elements(blocks: Sequence[Block]) -> list[Block]:
    """A small XML element becomes one block. A large one gets what it holds as children."""
    result: list[Block] = []
    opened: dict[str, list[tuple[int, Block]]] = defaultdict(list)
    for block in blocks:
        if block.form is not Form.TAG:
            result.append(block)
            continue
        name = block.text.strip("</>").split()[0]
        if not block.text.startswith("</"):
            opened[name].append((len(result), block))
            result.append(block)
        elif opened[name]:
            at, tag = opened[name].pop()
            if at < len(result) and result[at] is tag:
                result[at:] = [_element(tag, result[at + 1 :], block)]
    return result


def _element(opening: Block, inner: list[Block], closing: Block) -> Block:
    large = closing.line - opening.line > _SMALL_ELEMENT
    divided = any(
        block.form is Form.HEADING or (block.form is Form.TAG and block.children) for block in inner
    )
    if large or divided or not inner:
        return opening._replace(children=tuple(inner))
    return Block(Form.PARAGRAPH, opening.line, render([opening, *inner, closing]))
