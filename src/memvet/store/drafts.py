"""Drafts: the file that an editor works on, and what is needed to take it up again.

Each draft is a private folder, so that an editor's swap and backup files go when it does.
"""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from memvet.errors import StoreError
from memvet.files import replace
from memvet.model import UID_PREFIX

PURGED = "[purged]"  # stands where a purged text stood inside another
_DOCUMENT = "memvet.md"
_SHOWN = ".shown"  # a line for each entry that the document showed, without its text
_ERRORS = ".errors"


class Draft:
    """A draft that this process has claimed, so that no other can resume it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / _DOCUMENT
        self.shown = folder / _SHOWN
        self.errors = folder / _ERRORS
        self._claim: int | None = None
        if sys.platform != "win32":
            import fcntl

            self._claim = os.open(folder, os.O_RDONLY)
            try:
                fcntl.flock(self._claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self.release()
                raise

    def release(self) -> None:
        if self._claim is not None:
            os.close(self._claim)
            self._claim = None

    def discard(self) -> None:
        shutil.rmtree(self.path.parent, ignore_errors=True)

    def sweep(self) -> None:
        """Delete the copies that an editor left beside the document."""
        for path in _files(self.path.parent):
            if path not in (self.path, self.shown, self.errors):
                path.unlink(missing_ok=True)


def create(home: Path, name: str) -> Draft:
    with _reported(home):
        (home / "drafts").mkdir(mode=0o700, parents=True, exist_ok=True)
        return Draft(Path(tempfile.mkdtemp(prefix=f"{name}-", dir=home / "drafts")).absolute())


def latest(home: Path, name: str) -> Draft | None:
    """The newest draft of this name that no editor has open."""
    kept = []
    for path in (home / "drafts").glob(f"{name}-*/{_DOCUMENT}"):
        with suppress(FileNotFoundError):
            kept.append((path.with_name(_SHOWN).stat().st_mtime_ns, path.parent.absolute()))
    for _, folder in sorted(kept, reverse=True):
        with suppress(BlockingIOError, FileNotFoundError):
            return Draft(folder)
    return None


def read(path: Path) -> str:
    """A draft's file. Bytes that are not UTF-8 come as lone surrogates, which `write` turns back."""
    with _reported(path):
        return path.read_bytes().decode("utf-8-sig", "surrogateescape")


def write(path: Path, text: str) -> None:
    """Replace a draft's file with a new one of mode 0600, whole or not at all."""
    with _reported(path):
        path.parent.mkdir(mode=0o700, exist_ok=True)
        replace(path, text.encode("utf-8", "surrogateescape"))


def scrub(home: Path, uids: Collection[str], texts: Collection[str]) -> None:
    """Take these entries and texts out of every draft, and keep the rest of what was typed."""
    for path in _files(home / "drafts"):
        content = read(path) if path.name in (_DOCUMENT, _SHOWN) else None
        if content is None or "\0" in content:
            # Swap files and other encodings cannot be searched for a text, so none is trusted.
            with _reported(path):
                path.unlink(missing_ok=True)
            continue
        if path.name == _SHOWN:
            clean = "".join(line for line in content.splitlines(True) if not any(uid in line for uid in uids))
        else:
            clean = _without_texts(_without_entries(content, uids), texts)
        if clean != content:
            stat = path.stat()
            write(path, clean)
            # An open editor's file must not look as if the human had saved it.
            os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def _without_entries(document: str, uids: Collection[str]) -> str:
    """Drop each entry's block, the comments over it, and the comments that cite it."""
    ids = {uid.removeprefix(UID_PREFIX)[:length] for uid in uids for length in range(4, 27)}
    kept: list[str] = []
    dropping = False
    for line in document.split("\n"):
        if opening := re.match(r"\[([a-z2-7]{4,})\]\s", line + "\n"):
            dropping = opening[1] in ids
            while dropping and kept and kept[-1].startswith("# "):
                kept.pop()
        elif not line.strip(" \t\r") or re.match(r"##? |\[\w+\] ", line):
            dropping = False
        if line.startswith("# ") and not ids.isdisjoint(re.findall(r"\[(\w+)\]", line)):
            kept.append("#")
        elif not dropping:
            kept.append(line)
    return "\n".join(kept)


def _without_texts(document: str, texts: Collection[str]) -> str:
    """Replace each text, however it has been wrapped, indented or commented."""
    for text in sorted(texts, key=len, reverse=True):
        # Words that the gap could also match would make the search backtrack without end.
        if words := [word for word in text.split() if word.strip(".#!↵")]:
            document = re.sub(r"\s[\s.#!↵]*?".join(map(re.escape, words)), PURGED, document)
    return document


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if not path.is_dir()]


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"Cannot use {error.filename or path}: {error.strerror}.") from error
