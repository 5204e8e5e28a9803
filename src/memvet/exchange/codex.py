"""Codex's memory: MEMORY.md, with a "Task Group" for each line of work, and memory_summary.md."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from memvet.exchange.instructions import target_of
from memvet.exchange.prose import outline
from memvet.exchange.prose.blocks import parse, render
from memvet.exchange.prose.passages import passages
from memvet.exchange.source import Finding, Remark, Source
from memvet.model import Kind, Scope

_GROUP = "Task Group: "
# These only help Codex to find its own records.
_INDEXES = re.compile(r"what.s in memory|rollout_summary_files|keywords", re.IGNORECASE)
_ROUTING = re.compile("scope:|applies_to:")
_TASK_MARKS = re.compile(r"(?: ?\[Task \d+\]){1,50}+[ \t]*$", re.MULTILINE)


def recognises(source: Source) -> bool:
    return bool(re.search(rf"(?m)^# {_GROUP}|\A(?:.*\n){{0,3}}v\d+\s+## User [Pp]", source.text))


def read(source: Source) -> Iterator[Finding]:
    blocks, _ = outline.without_title(parse(_TASK_MARKS.sub("", source.text)))
    elsewhere = 0
    for _, members in groupby(outline.sections(blocks, titled=False), lambda section: section.trail[:1]):
        sections = list(members)
        folders = re.search(r"(?m)^applies_to: *(cwd=[^;\n]*)", render(sections[0].blocks))
        scope = _scope(source, folders[1]) if folders else source.scope
        if scope is None:
            elsewhere += 1
            continue
        for section in sections:
            if any(map(_INDEXES.fullmatch, section.trail)):
                continue
            trail = tuple(heading.removeprefix(_GROUP) for heading in section.trail)
            kind = Kind.IDENTITY if trail == ("User Profile",) else Kind.PROCEDURAL
            notes = [block for block in section.blocks if not (folders and _ROUTING.match(block.text))]
            for line, text in passages(outline.Section(trail, notes)):
                yield source.found(line, text, kind, scope=scope, target=target_of(source, section))
    if elsewhere:
        yield Remark(
            f"{source.name}: left out what is about other folders ({elsewhere} of its task groups). "
            "Run `memvet import` in those."
        )


def _scope(source: Source, folders: str) -> Scope | None:
    """One file holds every project's groups. None is for those of another project."""
    folders = folders.replace("cwd=~", f"cwd={Path.home()}")
    here = re.search(rf"(?<![\w/.-]){re.escape(str(source.root))}(?![\w.-])", folders)
    if here or source.scope is Scope.PROJECT:
        return Scope.PROJECT
    return None if re.search(r"(?<![\w/.-])(?:/|[A-Za-z]:\\)\w", folders) else Scope.GLOBAL
