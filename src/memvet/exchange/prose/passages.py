"""Groups a section's blocks into passages, each of which means alone what it meant in its place."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from memvet.exchange.prose import cues
from memvet.exchange.prose.blocks import Block, Form, render
from memvet.exchange.prose.outline import MAX_CONTEXT, MAX_LEAD_IN, Section
from memvet.exchange.prose.splitting import pieces, weight
from memvet.model import MAX_TEXT_BYTES

_PART_BYTES = len(" (part 999 of 999):\n")


class Passage(NamedTuple):
    line: int
    text: str


def passages(section: Section, applies: str = "") -> Iterator[Passage]:
    """`applies` says which paths the whole file is about."""
    forbidding = bool(section.trail and cues.NEGATES.search(section.trail[-1]))
    for run in _runs(section.blocks, forbidding):
        lead = list(takewhile(lambda block: block.form is Form.PARAGRAPH and _leads(block), run))
        if len(lead) == len(run) or len(render(lead)) > MAX_CONTEXT:
            lead = []
        for body in _bodies(lead, run[len(lead) :]):
            yield from whole(body, section.trail, applies, lead)


def whole(
    body: Sequence[Block], trail: Sequence[str] = (), applies: str = "", lead: Sequence[Block] = ()
) -> Iterator[Passage]:
    """The blocks as one passage or, past the size limit, as parts that each repeat the context."""
    if not body:
        return
    line = body[0].line
    if not lead and body[0].is_bullet and all(block.form is Form.CODE for block in body[1:]):
        body = [*body[0].children, *body[1:]]
    text = render([*lead, *body])
    if not re.search(r"\w", text) or all(block.form is Form.TAG and " " not in block.text for block in body):
        return
    label = ": ".join(filter(None, [applies, " > ".join(map(_plain, trail))]))
    gap = " " if [*lead, *body][0].form is Form.PARAGRAPH else "\n"
    text = f"{label}:{gap}{text}" if label else text
    if len(text.encode()) <= MAX_TEXT_BYTES:
        yield Passage(line, text)
        return
    parts = pieces(body, MAX_TEXT_BYTES - len(label.encode()) - _PART_BYTES - weight(lead))
    for number, part in enumerate(parts, start=1):
        head = f"{label} (part {number} of {len(parts)}):".lstrip()
        yield Passage(part[0].line, f"{head}\n{render([*lead, *part])}")


def _plain(heading: str) -> str:
    bold = re.fullmatch(r"\*\*([^*]+)\*\*:?", heading)
    return (bold[1] if bold else heading).rstrip(":\uff1a ")


def _leads(block: Block) -> bool:
    """Whether a paragraph governs a list that comes next."""
    text = block.text
    if block.number is not None or text.startswith("<"):
        return False
    ending = cues.last_sentence(text)
    return not cues.is_sentence(text) or bool(cues.POINTS_AHEAD.search(text) or cues.NEGATES.search(ending))


def _runs(blocks: Sequence[Block], forbidding: bool) -> list[list[Block]]:
    """Blocks that depend on one another."""
    if blocks and blocks[0].form is Form.HEADING:  # "Step 1", and the steps that follow it
        return [list(blocks)]
    runs: list[list[Block]] = []
    steps = None  # the run that holds the latest numbered step
    for at, block in enumerate(blocks):
        following = blocks[at + 1] if at + 1 < len(blocks) else None
        if steps is not None and (block.number or 0) > 1:
            runs[steps] += [each for run in runs[steps + 1 :] for each in run]
            del runs[steps + 1 :]
        elif not runs or not _continues(runs[-1], block, following, forbidding):
            runs.append([])
        runs[-1].append(block)
        if block.number is not None:
            steps = len(runs) - 1
    return runs


def _continues(run: list[Block], block: Block, following: Block | None, forbidding: bool) -> bool:
    last = run[-1]
    if block.form is Form.CODE:
        return True
    if last.form is Form.TAG or (last.form is Form.PARAGRAPH and _announces(last.text)):
        return True
    if block.form is Form.ITEM:
        prose = next((each for each in reversed(run) if each.form is not Form.CODE), last)
        if prose.form is Form.ITEM:
            return block.is_bullet or not prose.is_bullet or _is_open(prose) or run[0].form is not Form.ITEM
        if last.form is Form.QUOTE:
            return bool(cues.NEGATES.search(render([last])))
        if last.form is Form.PARAGRAPH:
            return last.number is not None or _leads(last)
        return bool(cues.NEGATES.search(prose.text))
    if block.form is Form.TABLE:
        return last.form is Form.PARAGRAPH or _is_open(last)
    text = render(block.children) if block.form is Form.QUOTE else block.text
    if _is_open(last) or cues.QUALIFIES.match(text):
        return True
    if forbidding and run[0].form is Form.ITEM:
        return True  # alone under "Do NOT", a remark after the list would read as one more thing not to do
    if _forbids_prose(run) and not cues.is_label(text):
        return True
    if following and following.form is Form.ITEM and _leads(block):
        return False
    if last.form is Form.ITEM:
        return forbidding or bool(cues.POINTS_BACK.match(text))
    caption = following and following.form is Form.CODE and len(text) < 25
    return bool(caption or cues.POINTS_BACK.match(text) or (text.startswith("<") and "```" in text))


def _forbids_prose(run: list[Block]) -> bool:
    """Over paragraphs, unlike over a list, nothing shows where a "Never:" ends."""
    return [block.form for block in run[:2]] == [Form.PARAGRAPH] * 2 and _forbids_next(run[0].text)


@lru_cache(maxsize=1)  # asked again for each block that follows
def _forbids_next(text: str) -> bool:
    return _announces(text) and bool(cues.NEGATES.search(cues.last_sentence(text)))


def _announces(text: str) -> bool:
    """Whether a paragraph governs the next block, of whatever form."""
    if cues.ends_in_colon(text) or cues.is_label(text):
        return True
    ending = cues.last_sentence(text)
    bare = len(text.split()) <= 3 and not cues.is_statement(text)  # such as "Bad example"
    return bool(cues.NEGATES.search(ending) and (bare or cues.POINTS_AHEAD.search(ending)))


def _is_open(block: Block) -> bool:
    """Whether an item announces something that is not nested in it."""
    if block.form is not Form.ITEM or len(block.children) != 1:
        return False
    return cues.ends_in_colon(text := block.children[0].text) or cues.is_label(text)


def _bodies(lead: list[Block], rest: list[Block]) -> list[list[Block]]:
    """Each bullet with what trails it, unless the list only makes sense whole."""
    said = render(lead)
    if (
        not rest[0].is_bullet
        or len(said) > MAX_LEAD_IN
        or cues.BINDS.search(said)
        or any(block.form is Form.PARAGRAPH and cues.QUALIFIES.match(block.text) for block in rest)
    ):
        return [rest]
    bodies: list[list[Block]] = []
    governed = False  # by an earlier block at the same depth
    for block in rest:
        if block.is_bullet and (not governed or _is_open(block)):
            if not bodies or not _is_open(bodies[-1][-1]):
                bodies.append([])
        elif block.form is Form.CODE and _is_open(bodies[-1][-1]):
            governed = False
        bodies[-1].append(block)
        governed = (
            governed or _is_open(block) or block.form not in (Form.ITEM, Form.CODE) or bool(block.number)
        )
    return bodies
