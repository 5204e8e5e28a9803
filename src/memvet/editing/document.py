"""The grammar that `edit` and `review` share: entries to text and back. Nothing here reads the store."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from memvet.memory.escaping import visible
from memvet.model import Action, Entry, Kind, Scope, Target, normalise

FORGET = "forget"  # stands for the kind of a proposed removal
MARK = "# ! "
MAX_BYTES = 64 * 2**20
MAX_LINES = 1_000_000

_KINDS = {kind.value: kind for kind in Kind}
_BRACKET = re.compile(r"\[([A-Za-z2-7]+)\](?:[ \t]+|$)")
_ID = re.compile(r"[a-z2-7]{4,}")
_WORD = re.compile(r"[a-z]+")
_INDENT = re.compile(r"  ?|\t")
_LINE_END = re.compile(r"\r\n?|\n")
_NOT_UTF8 = re.compile("[\ud800-\udfff]")


class Heading(StrEnum):
    PROJECT_MEMORY = "project · memory"
    PROJECT_PITFALLS = "project · pitfalls"
    GLOBAL_MEMORY = "global · memory"
    GLOBAL_PITFALLS = "global · pitfalls"
    LATER = "later"


PLACES = {
    Heading.PROJECT_MEMORY: (Scope.PROJECT, Target.MEMORY),
    Heading.PROJECT_PITFALLS: (Scope.PROJECT, Target.PITFALLS),
    Heading.GLOBAL_MEMORY: (Scope.GLOBAL, Target.MEMORY),
    Heading.GLOBAL_PITFALLS: (Scope.GLOBAL, Target.PITFALLS),
}
_HEADINGS = {place: heading for heading, place in PLACES.items()}


class Item(NamedTuple):
    """An entry or a proposal to render."""

    entry: Entry
    heading: Heading
    comments: Sequence[str] = ()


class Block(NamedTuple):
    """One paragraph, as the human left it."""

    line: int
    heading: Heading | None  # None where the heading is missing or unknown
    id: str | None
    label: str | None  # what stood in the kind's bracket, in lower case
    text: str


class Mistake(NamedTuple):
    line: int  # 0 for one that has no line, such as a deleted block's
    message: str


class Document(NamedTuple):
    blocks: list[Block]
    headings: set[Heading]
    mistakes: list[Mistake]


def heading_of(entry: Entry) -> Heading:
    return _HEADINGS[entry.scope, entry.target]


def label_of(entry: Entry) -> str:
    return FORGET if entry.action is Action.REMOVE else entry.kind


def render(header: str, items: Iterable[Item], headings: Iterable[Heading]) -> str:
    sections: dict[Heading, list[str]] = {heading: [f"## {heading}"] for heading in headings}
    for entry, heading, comments in items:
        first, *rest = entry.text.split("\n")
        lines = [*map(_comment, comments), f"[{entry.id}] [{label_of(entry)}] {first}"]
        lines += [f"  {line}" if line.strip(".") else f"  {line}." for line in rest]
        sections[heading].append("\n".join(lines))
    paragraphs = ["\n".join(map(_comment, header.split("\n")))]
    paragraphs += [paragraph for section in sections.values() for paragraph in section]
    return "\n\n".join(paragraphs) + "\n\n"


def one_line(text: str) -> str:
    """Text that no editor or terminal can take for more than one line, with nothing hidden in it."""
    return " ↵ ".join(visible(text).splitlines())


def split(document: str) -> list[str]:
    return _LINE_END.split(document.removeprefix("\ufeff"))


def leaves_room(document: str) -> bool:
    """Whether the human could add much to it, and it would still be read."""
    return len(document.encode()) <= 0.8 * MAX_BYTES and document.count("\n") <= 0.8 * MAX_LINES


def is_empty(document: str) -> bool:
    return all(not line.strip() or _is_comment(line.rstrip()) for line in split(document))


def parse(document: str, headings: Iterable[Heading]) -> Document:
    known = {heading.value: heading for heading in headings}
    found: set[Heading] = set()
    mistakes: list[Mistake] = []
    paragraphs: list[tuple[Block, list[str]]] = []
    heading = None
    below_a_heading = False
    open_lines: list[str] | None = None
    for number, line in enumerate(split(document), 1):
        line = line.rstrip(" \t")
        if not line or _is_comment(line):
            open_lines = None
        elif line.startswith("## "):
            open_lines, below_a_heading = None, True
            if heading := known.get(" · ".join(map(str.strip, re.split("[·/:-]", line[3:].lower())))):
                found.add(heading)
            else:
                mistakes.append(Mistake(number, f"Unknown heading. Use one of: {', '.join(known)}."))
        elif open_lines is not None and not _opens_block(line):
            open_lines.append(_continued(line))
        elif _INDENT.match(line):
            open_lines = []
            message = (
                "This indented line belongs to no block. Join it to the block above (a lone dot "
                "stands for an empty line), unindent it to make a new entry, or delete it."
            )
            mistakes.append(Mistake(number, message))
        else:
            block = _first_line(number, heading, line)
            open_lines = [block.text]
            paragraphs.append((block, open_lines))
            if not below_a_heading:
                message = f"This block needs a heading above it, such as `## {Heading.PROJECT_MEMORY}`."
                mistakes.append(Mistake(number, message))
    blocks = [Block(*block[:4], normalise("\n".join(lines))) for block, lines in paragraphs]
    return Document(blocks, found, mistakes)


def undecodable(document: str) -> list[Mistake]:
    if not _NOT_UTF8.search(document) and "\0" not in document[:4]:
        return []
    lines = (number for number, line in enumerate(split(document), 1) if _NOT_UTF8.search(line))
    return [Mistake(0, f"The file is not UTF-8, from line {next(lines, 1)} on. Save it as UTF-8.")]


def mark(document: str, mistakes: Iterable[Mistake]) -> str:
    """The document with a comment over each mistake, in place of any earlier marks."""
    marks: dict[int, list[str]] = defaultdict(list)
    top = 2 if document.startswith("# ") and "\n" in document else 1  # vim's modeline stays first
    for number, message in mistakes:
        marks[number or top] += [_comment(line, MARK) for line in message.split("\n")]
    lines: list[str] = []
    for number, line in enumerate(split(document), 1):
        lines += marks.get(number, ())
        if not line.startswith(MARK):
            lines.append(line)
        elif lines and lines[-1].strip(" \t") and not _is_comment(lines[-1]):
            lines.append("")  # the old mark ended a block
    return "\n".join(lines)


def _comment(text: str, opening: str = "# ") -> str:
    return (opening + one_line(text)).rstrip()


def _is_comment(line: str) -> bool:
    return line == "#" or line.startswith("# ")


def _opens_block(line: str) -> bool:
    bracket = _BRACKET.match(line)
    return bracket is not None and (bracket[1].lower() in _KINDS or _ID.fullmatch(bracket[1]) is not None)


def _first_line(number: int, heading: Heading | None, line: str) -> Block:
    first = _BRACKET.match(line)
    if first and first[1].lower() in _KINDS:
        return Block(number, heading, None, first[1].lower(), line[first.end() :])
    if not first or not _ID.fullmatch(first[1]):
        return Block(number, heading, None, None, line)
    second = _BRACKET.match(line, first.end())
    if second and (second[1].lower() in _KINDS or _WORD.fullmatch(second[1])):
        return Block(number, heading, first[1], second[1].lower(), line[second.end() :])
    return Block(number, heading, first[1], None, line[first.end() :])


def _continued(line: str) -> str:
    if indent := _INDENT.match(line):
        line = line[indent.end() :]
    return line if line.strip(".") else line[1:]
