"""The team's folder in a work tree. A clone decides what is in it, so no link there is ever followed."""

import os
from pathlib import Path

from memvet.errors import InputError
from memvet.exchange.team import FOLDER
from memvet.exchange.team.content import MAX_BYTES, Content, parse, render
from memvet.files import write_atomically

MAX_FILES = 20_000


class Folder:
    def __init__(self, root: Path) -> None:
        self.path = root / FOLDER
        self.files: dict[str, Content] = {}
        self.skipped: dict[str, str] = {}  # why, by name
        for path in self.path.parent, self.path:
            if os.path.realpath(path) != str(path) or (os.path.lexists(path) and not path.is_dir()):
                raise InputError(
                    f"{path} is a link or a file, and a team's entries need a real folder there. Remove it."
                )
        found = list(os.scandir(self.path)) if self.path.exists() else []
        if len(found) > MAX_FILES:
            raise InputError(f"{FOLDER} has {len(found):,} files, and {MAX_FILES:,} is the most.")
        for item in sorted(found, key=lambda item: item.name):
            if not item.name.startswith(".") and item.name.lower() != "readme.md":
                try:
                    self.files[item.name] = _read(item)
                except InputError as error:
                    self.skipped[item.name] = str(error)

    def __contains__(self, name: str) -> bool:
        return name in self.files or name in self.skipped

    def write(self, name: str, content: Content) -> None:
        write_atomically(self.path / name, render(content), 0o644)
        self.files[name] = content

    def delete(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)
        del self.files[name]


def path_of(name: str) -> str:
    """A file's path in the repository, on one line whatever its name."""
    return f"{FOLDER}/{name if name.isprintable() else ascii(name)[1:-1]}"


def _read(item: os.DirEntry[str]) -> Content:
    if item.is_symlink():
        raise InputError("It is a link, and links are not followed. Put the text itself there.")
    if not (item.is_file() and item.name.lower().endswith(".md") and item.name.isprintable()):
        raise InputError(f"An entry is a file directly in {FOLDER}, with a plain name that ends in .md.")
    try:
        with Path(item).open("rb") as file:
            return parse(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None
