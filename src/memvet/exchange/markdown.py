"""memvet's Markdown export: the active entries, one item each, for an AGENTS.md."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from memvet.exchange import instructions
from memvet.exchange.prose.blocks import fence_for
from memvet.exchange.source import Finding, Source
from memvet.memory.workspace import Workspace
from memvet.model import Kind, Scope, Target

_BEGIN, _END = "<!-- memvet export -->", "<!-- end of memvet export -->"
_HEADINGS = {f"## {scope.capitalize()} {target}": (scope, target) for scope in Scope for target in Target}
_FENCED = re.compile(r"(`{3,})text\n(.*)\n\1", re.DOTALL)
# Without one of these, a single line can only be a paragraph of text.
_MAY_ACT = re.compile(r"\A(?:[\W_]|\d+[.)])|[\n<@]|!\[")
_ACTS = {"heading_open", "hr", "html_block", "html_inline", "image"}


def export(workspace: Workspace) -> str:
    entries = sorted(workspace.active(), key=lambda entry: entry.kind is not Kind.OVERVIEW)
    parser = MarkdownIt()
    parts: list[str] = []
    for heading, place in _HEADINGS.items():
        if texts := [entry.text for entry in entries if (entry.scope, entry.target) == place]:
            parts += (
                heading,
                "\n".join(_item(text if _is_inert(parser, text) else _fenced(text)) for text in texts),
            )
    return "\n\n".join([_BEGIN, *parts, _END]) + "\n" if parts else ""


def _item(text: str) -> str:
    return "- " + re.sub(r"\n(?!\n)", "\n  ", text)


def _fenced(text: str) -> str:
    return f"{fence_for(text)}text\n{text}\n{fence_for(text)}"


def _is_inert(parser: MarkdownIt, text: str) -> bool:
    """Whether, as an item, it makes no heading, HTML, image or link definition, and includes no @file."""
    if not _MAY_ACT.search(text):
        return True
    definitions: dict[str, object] = {}
    tokens = parser.parse(_item(text), definitions)
    if definitions or [token.type for token in tokens[1:3]] != ["list_item_open", "paragraph_open"]:
        return False
    tokens += [child for token in tokens for child in token.children or ()]
    return not _FENCED.fullmatch(text) and not any(
        token.type in _ACTS or (token.type == "text" and re.search(r"(?<!\w)@\S", token.content))
        for token in tokens
    )


def recognises(source: Source) -> bool:
    return bool(re.search(rf"(?m)^{_BEGIN}[ \t]*$", source.text))


def read(source: Source) -> Iterator[Finding]:
    """The exported items as they were, and whatever stands around them as any other Markdown."""
    lines = source.text.split("\n")
    items: list[tuple[int, tuple[Scope, Target], list[str]]] = []
    inside, place, item = False, None, None
    for at, line in enumerate(each.rstrip(" \t") for each in source.text.split("\n")):
        if line in (_BEGIN, _END):
            inside, place, item = line == _BEGIN, None, None
        elif inside and line in _HEADINGS:
            place, item = _HEADINGS[line], None
        elif place and re.match(r"[-*+][ \t]", line):
            items.append((at + 1, place, item := [line[2:]]))
        elif item and (not line or line[0] in " \t" or (item[-1] and line[0] != "#")):
            item.append(re.sub(r"\A(?:  ?|\t)", "", line))
        else:
            place, item = (None if line else place), None
            continue
        lines[at] = ""
    for number, (scope, target), item in items:
        text = "\n".join(item).strip()
        fenced = _FENCED.fullmatch(text)
        scope = Scope.GLOBAL if source.scope is Scope.GLOBAL else scope
        yield source.found(number, fenced[2] if fenced else text, scope=scope, target=target)
    yield from instructions.read(source._replace(text="\n".join(lines)))
