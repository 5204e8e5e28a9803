"""Dividing blocks that are too large for one entry."""

import re
from collections.abc import Iterator, Sequence

from memvet.exchange.prose.blocks import Block, Form, render

_SENTENCE_END = re.compile(r"(?<=[.!?]\s)|(?<=[。\uff01\uff1f])")


def weight(blocks: Sequence[Block], margin: int = 0) -> int:
    """The bytes that blocks take, with the gap that follows them, when each line is indented by `margin`."""
    return _bytes(render(blocks) + "\n\n", margin)


def _bytes(text: str, margin: int) -> int:
    return len(text.encode()) + margin * text.count("\n")


def pieces(blocks: Sequence[Block], room: int, margin: int = 0) -> list[list[Block]]:
    """Groups that each fit in `room` bytes. What has no seam to part at stays too large, and is refused."""
    groups: list[list[Block]] = []
    free = 0
    for block in (part for each in blocks for part in _divided(each, room, margin)):
        needed = weight([block], margin)
        if needed > free:
            # Code stays with the paragraph that introduces it, where the two fit.
            last = groups[-1][-1] if groups and len(groups[-1]) > 1 and block.form is Form.CODE else None
            moves = last and last.form is Form.PARAGRAPH and weight([last], margin) + needed <= room
            groups.append([groups[-1].pop()] if moves else [])
            free = room - (weight(groups[-1], margin) if moves else 0)
        groups[-1].append(block)
        free -= needed
    return groups


def _divided(block: Block, room: int, margin: int) -> list[Block]:
    if weight([block], margin) <= room or room <= 0:
        return [block]
    if block.children:
        return _divided_container(block, room, margin)
    lines = [f"{line}\n" for line in block.text.split("\n")]
    head = "".join(lines[:2]) if block.form is Form.TABLE else ""
    if block.form is Form.PARAGRAPH:
        units = []
        for sentence in _SENTENCE_END.split(block.text):
            units += [sentence] if _bytes(sentence, margin) < room / 2 else re.split("(?<=\n)", sentence)
    else:
        units = lines[2:] if head else lines
    parts, line = [], block.line
    for text in _joined(units, room - weight([block._replace(text=head)], margin), margin):
        parts.append(block._replace(line=line, text=(head + text).rstrip()))
        line += text.count("\n")
    return parts or [block]


def _divided_container(block: Block, room: int, margin: int) -> list[Block]:
    """Each part of an item opens with the item's own words."""
    first, *rest = block.children
    head, rest = ([first], rest) if rest and weight([first]) < room / 4 else ([], [first, *rest])
    margin += max(len(block.mark), 1) + 1
    groups = pieces(rest, room - weight(head, margin), margin)
    return [block._replace(line=group[0].line, children=(*head, *group)) for group in groups]


def _joined(units: Sequence[str], room: int, margin: int) -> Iterator[str]:
    text, used = "", 0
    for unit in units:
        size = _bytes(unit, margin)
        if text and used + size > room:
            yield text
            text, used = "", 0
        text, used = text + unit, used + size
    if text.strip():
        yield text
