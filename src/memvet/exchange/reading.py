"""From paths to entries: opens each file, recognises its format, and follows what it includes."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from memvet.errors import InputError
from memvet.exchange import claude, codex, dirge, dirge_files, graph, instructions, jsonl, locations, markdown
from memvet.exchange.locations import Place
from memvet.exchange.prose.blocks import unfenced
from memvet.exchange.source import Finding, Format, Found, Link, Remark, Source

MB = 1024 * 1024
MAX_MARKDOWN_BYTES = 20 * MB
MAX_JSON_BYTES = 256 * MB
MAX_DATABASE_BYTES = 8192 * MB  # dirge keeps its transcripts in the same file
MAX_LINES = 1_000_000
MAX_ENTRIES = 200_000
STANDARD_INPUT = Path("-")

# The first that recognises a text reads it.
_FORMATS: list[Format] = [graph, jsonl, markdown, dirge_files, codex, claude, instructions]


class Reading:
    """All that some paths hold. A file that cannot be read gives a remark, and no entries."""

    def __init__(self, root: Path, paths: Iterable[Path]) -> None:
        self.root = root
        self.found: list[Found] = []
        self.remarks: list[Remark] = []
        self.loaded: list[Place] = []  # files that gave entries, and that an agent reads by itself
        self._seen: set[Path] = set()
        for path in paths:
            self._read_path(path)

    def _read_path(self, given: Path) -> None:
        if given == STANDARD_INPUT:
            self._read_file(Source(given, "standard input", self.root))
            return
        path = given.parent.resolve() / given.name if given.name not in ("", "..") else given.resolve()
        for file in locations.files_in(path) if path.is_dir() else [path]:
            place, folder = locations.describe(file, self.root)
            known = len(self.found)
            self._read_file(Source(file, _name(file, self.root), self.root, place.scope, folder))
            if place.loader and len(self.found) > known:
                self.loaded.append(place._replace(path=path) if place.built_in else place)

    def _read_file(self, first: Source) -> None:
        waiting: list[tuple[Source, str | None]] = [(first, None)]
        linked_to: set[Path] = set()
        while waiting:
            source, why = waiting.pop(0)
            if (real := Path(os.path.realpath(source.path))) in self._seen:
                continue
            self._seen.add(real)
            for finding in _findings(source):
                if isinstance(finding, Link):
                    if (path := finding.path.resolve()) in linked_to:
                        continue
                    linked_to.add(path)
                    folder = locations.describe(path, self.root)[1] or source.folder
                    linked = source._replace(path=path, name=_name(path, self.root), folder=folder)
                    waiting.append((linked, finding.why))
                elif isinstance(finding, Remark):
                    self.remarks.append(finding)
                elif why and not finding.entry.why:
                    self.found.append(finding._replace(entry=finding.entry._replace(why=why)))
                else:
                    self.found.append(finding)


def _name(path: Path, root: Path) -> str:
    return path.relative_to(root).as_posix() if path.is_relative_to(root) and path != root else str(path)


def _findings(source: Source) -> list[Finding]:
    try:
        data = _bytes(source)
        if data is None:
            return _bounded(dirge.read(source))
        source = source._replace(text=_text(source, data))
        del data
        return _bounded(next(each for each in _FORMATS if each.recognises(source)).read(source))
    except InputError as error:
        message = str(error) if str(error).startswith(source.name) else f"{source.name}: {error}"
    except OSError as error:
        message = f"{source.name}: {error.strerror}."
    except RecursionError:
        message = f"{source.name}: It is nested too deeply to read."
    return [Remark(f"{message} Nothing was imported from it.", failed=True)]


def _bounded(findings: Iterable[Finding]) -> list[Finding]:
    """Each entry repeats its headings or its entity's name, so they can be far larger than their file."""
    kept: list[Finding] = []
    size = 0
    for finding in findings:
        kept.append(finding)
        size += len(finding.entry.text) if isinstance(finding, Found) else 0
        if len(kept) > MAX_ENTRIES or size > MAX_JSON_BYTES:
            raise InputError(
                f"It gives more than {MAX_ENTRIES:,} entries or {MAX_JSON_BYTES // MB} MB of text. "
                "Import it in parts."
            )
    return kept


def _bytes(source: Source) -> bytes | None:
    """None for a database, which SQLite reads."""
    with open(0, "rb", closefd=False) if source.path == STANDARD_INPUT else source.path.open("rb") as file:
        size, head = os.fstat(file.fileno()).st_size, file.read(4096)
        if head.startswith(dirge.MAGIC) and source.path != STANDARD_INPUT:
            _check_size(size, MAX_DATABASE_BYTES, "a database")
            return None
        is_json = jsonl.recognises(source._replace(text=head.decode("utf-8-sig", "replace")))
        limit, sort = (MAX_JSON_BYTES, "JSON Lines") if is_json else (MAX_MARKDOWN_BYTES, "Markdown")
        _check_size(size, limit, sort)
        data = head + file.read(limit)
    _check_size(len(data), limit, sort)  # a pipe has no size to ask for
    return data


def _check_size(size: int, limit: int, sort: str) -> None:
    if size > limit:
        raise InputError(f"It is larger than {limit // MB:,} MB, the most for {sort}. Import it in parts.")


def _text(source: Source, data: bytes) -> str:
    if source.path.suffix in (".db", ".sqlite") and b"\0" in data:
        raise InputError("This database is damaged (it does not start as an SQLite file does).")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{source.at(line)}: This is not UTF-8. Save the file as UTF-8.") from None
    if "\0" in text:
        raise InputError("This is not UTF-8 text: it holds zero bytes. Save the file as UTF-8.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise InputError(f"It has more than {MAX_LINES:,} lines. Import it in parts.")
    if "\n>>>>>>> " in text and (conflict := re.search(r"(?m)^<{7} ", plain := unfenced(text))):
        line = plain.count("\n", 0, conflict.start()) + 1
        raise InputError(f"{source.at(line)}: This is a merge conflict. Resolve it first.")
    return text
