"""Claude Code's memory folder: a file for each memory, and an index of links to them.

Gemini CLI keeps a project's private memory in the same way.
"""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from memvet.exchange import instructions
from memvet.exchange.prose import cues, frontmatter, outline
from memvet.exchange.prose.blocks import Block, Form, render
from memvet.exchange.prose.passages import whole
from memvet.exchange.source import Finding, Link, Source
from memvet.model import Kind

_KINDS = {
    "user": Kind.IDENTITY,
    "feedback": Kind.PROCEDURAL,
    "project": Kind.SEMANTIC,
    "reference": Kind.SEMANTIC,
}
_POINTER = re.compile(r"[*_]*\[[^\]\n]*\]\(<?([^()<>:#\n]+\.md)(?:#[^)\n]*)?>?\)")
_WHY = re.compile(r"^[^\w\n]*why\b[*_]*(?::|$)", re.IGNORECASE | re.MULTILINE)


def recognises(source: Source) -> bool:
    return _kind(frontmatter.split(source.text)[0]) is not None or _is_index(source)


def read(source: Source) -> Iterator[Finding]:
    keys, blocks = yield from instructions.contents(source)
    kind = _kind(keys)
    if kind is None:
        links = [_link(source, block) for block in blocks]
        yield from filter(None, links)
        notes = [block for block, link in zip(blocks, links, strict=True) if not link]
        yield from instructions.entries(source, _without_empty_sections(notes))
        return
    why = frontmatter.phrase(keys.get("description", "")) or None
    if not blocks and why:
        yield source.found(1, why, kind)
    elif _holds_several(blocks):
        yield from instructions.entries(source, blocks, kind=kind, why=why)
    else:
        if [block.mark for block in blocks[:2]] == ["#", "##"] and not cues.NEGATES.search(blocks[0].text):
            del blocks[0]  # the file's title
        titled = len(blocks) > 1 and blocks[0].form is Form.HEADING
        for line, text in whole(blocks[titled:], [blocks[0].text] if titled else []):
            yield source.found(line, text, kind, why=why)


def _without_empty_sections(blocks: list[Block]) -> list[Block]:
    kept: list[Block] = []
    for block in reversed(blocks):
        ends = not kept or (kept[-1].form is Form.HEADING and len(kept[-1].mark) <= len(block.mark))
        if block.form is not Form.HEADING or not ends:
            kept.append(block)
    return kept[::-1]


def _kind(keys: dict[str, str]) -> Kind | None:
    kind = _KINDS.get(frontmatter.phrase(keys.get("type", "")).lower())
    return kind or (Kind.SEMANTIC if keys.get("node_type") == "memory" else None)


def _holds_several(blocks: list[Block]) -> bool:
    """One memory has one reason, which none of its parts should lose."""
    reasons = len(_WHY.findall(render(blocks)))
    return reasons > 1 or (not reasons and len(outline.sections(blocks)) > 1)


def _is_index(source: Source) -> bool:
    """Other files link to documents too, but have more to say than that."""
    items = re.findall(r"(?m)^[-*+][ \t]+(.*)", source.text)
    pointers = sum(bool(_POINTER.match(item)) for item in items)
    if source.path.name.upper() == "MEMORY.MD":
        return pointers > 0
    lines = re.findall(r"(?m)^[^#\s]", source.text)
    return pointers > len(lines) * 0.75 and not source.folder


def _link(source: Source, block: Block) -> Link | None:
    """The file in this folder that an item points to. A pointer to a lost file is kept as a note."""
    pointer = block.form is Form.ITEM and len(block.children) == 1 and _POINTER.match(block.children[0].text)
    if not pointer:
        return None
    path = source.path.parent / unquote(pointer[1])
    if not path.is_file() or not path.resolve().is_relative_to(source.path.parent.resolve()):
        return None
    return Link(path, pointer.string[pointer.end() :].lstrip("*_ :-\u2013\u2014") or None)
