"""Instruction files, rule files, and any other notes in Markdown or plain text."""

import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

from memvet.exchange.prose import cues, frontmatter, outline
from memvet.exchange.prose.blocks import Block, Form, parse
from memvet.exchange.prose.passages import passages
from memvet.exchange.source import Finding, Link, Remark, Source
from memvet.model import Scope, Target

_EVERYTHING = {"*", "**", "**/*", "**/*.*", "*.*", "**/**"}
_INCLUDE = re.compile(r"@(\S+\.(?:md|mdc|markdown|txt))", re.IGNORECASE)
# What a tool writes afresh for each conversation is a view of its memory, and goes out of date.
_GENERATED = re.compile(r"^<(claude-mem-context|memvet)>[ \t]*$", re.MULTILINE)


def recognises(source: Source) -> bool:
    return True


def read(source: Source) -> Iterator[Finding]:
    keys, blocks = yield from contents(source)
    yield from entries(source, blocks, _applies(keys, source.folder))


def contents(source: Source) -> Generator[Finding, None, tuple[dict[str, str], list[Block]]]:
    """Yields the files that it includes and remarks on what is left out. Returns its keys and blocks."""
    keys, text = frontmatter.split(source.text)
    if (opening := _GENERATED.search(text)) and (end := text.find(f"</{opening[1]}>", opening.end())) > 0:
        before, generated = text[: opening.start()], text[opening.start() : end + len(opening[1]) + 3]
        line = before.count("\n") + 1
        yield Remark(f"{source.at(line)}: left out <{opening[1]}>, which a tool generates.")
        text = before + "\n" * generated.count("\n") + text[len(before) + len(generated) :]
    blocks, titles = outline.without_title(parse(text))
    for title in titles:
        yield Remark(f"{source.at(title.line)}: taken as the file's title, and left out.")
    kept = []
    for block in blocks:
        paragraph = block.children[0] if block.is_bullet and len(block.children) == 1 else block
        if paragraph.form is not Form.PARAGRAPH:
            kept.append(block)
            continue
        lines = paragraph.text.split("\n")
        for number, line_text in enumerate(lines, start=block.line):
            if include := _INCLUDE.fullmatch(line_text):
                yield _include(source, number, include[1])
        if not all(map(_INCLUDE.fullmatch, lines)):
            kept.append(block)
    return keys, kept


def entries(source: Source, blocks: list[Block], applies: str = "", **fields: Any) -> Iterator[Finding]:
    for section in outline.sections(blocks):
        target = target_of(source, section)
        for line, text in passages(section, applies):
            yield source.found(line, text, target=target, **fields)


def target_of(source: Source, section: outline.Section) -> Target:
    warns = any(map(cues.PITFALLS.search, (source.path.name, *section.trail)))
    return Target.PITFALLS if warns else Target.MEMORY


def _include(source: Source, line: int, name: str) -> Link | Remark:
    path = Path.home() / name[2:] if name.startswith("~/") else source.path.parent / name
    if not path.is_file():
        return Remark(f"{source.at(line)}: the file that it includes is not there.")
    # A cloned repository must not be able to pull in the user's own files.
    bounds = source.root if source.path.is_relative_to(source.root) else source.path.parent.resolve()
    if source.scope is Scope.PROJECT and not path.resolve().is_relative_to(bounds):
        return Remark(f"{source.at(line)}: includes a file outside the project. To import that, name it.")
    return Link(path)


def _applies(keys: dict[str, str], folder: str) -> str:
    """When the file's rules hold, in words that open each of its entries."""
    always = frontmatter.phrase(keys.get("alwaysApply", "")).lower()
    globs = [
        glob for key in ("globs", "paths", "applyTo") for glob in frontmatter.patterns(keys.get(key, ""))
    ]
    if globs and not always.startswith("true") and _EVERYTHING.isdisjoint(globs):
        inside = folder and not all(glob.startswith(folder) for glob in globs)
        return "For " + ", ".join(f"`{glob}`" for glob in globs) + (f" in `{folder}`" if inside else "")
    # Cursor's agent chooses a rule that has no globs by its description.
    occasion = frontmatter.phrase(keys.get("description", "")) if always == "false" and not globs else ""
    occasion = occasion.rstrip(".:") if len(occasion) <= outline.MAX_LEAD_IN else ""
    return ": ".join(filter(None, [folder and f"In `{folder}`", occasion]))
