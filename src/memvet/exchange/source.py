"""A file to import, and what a format can make of it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from memvet.model import IMPORTED, STARTING_SALIENCE, Entry, Event, Kind, Scope


class Found(NamedTuple):
    """An entry that was read from a file."""

    where: str  # the file and the line, for messages
    entry: Entry
    past: tuple[Event, ...] = ()
    unread: frozenset[str] = frozenset()  # keys that stood beside it and mean nothing to memvet


class Remark(NamedTuple):
    """Tells the human of something that did not become an entry."""

    text: str
    failed: bool = False  # as opposed to left out on purpose


class Link(NamedTuple):
    """Another file, which this one includes."""

    path: Path
    why: str | None = None  # what this one says of it


Finding = Found | Remark | Link


class Source(NamedTuple):
    path: Path  # absolute
    name: str  # for messages, and for each entry's `file`
    root: Path  # of the project that it is imported into
    scope: Scope = Scope.PROJECT
    folder: str = ""  # the part of a repository that it is about, such as "docs/"
    text: str = ""  # with LF line ends and no BOM

    def at(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def found(self, line: int, text: str, kind: Kind = Kind.PROCEDURAL, **fields: Any) -> Found:
        given: dict[str, Any] = {"scope": self.scope, "salience": STARTING_SALIENCE[kind], **fields}
        return Found(self.at(line), Entry("", "", text, kind=kind, source=IMPORTED, file=self.name, **given))


class Format(Protocol):
    """What each text format's module provides."""

    def recognises(self, source: Source) -> bool: ...

    def read(self, source: Source) -> Iterator[Finding]:
        """Raises InputError if none of it should be imported."""
