"""Copies of the store in its `backups` folder, each named `TIME-CHANGES-REASON.db`."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from memvet.errors import InputError, StoreError
from memvet.model import now
from memvet.store.database import Database, private
from memvet.store.locks import sole_keeper

FILE = "memory.db"
_KEPT = 7  # daily ones, and as many from before migrations
_NAME = re.compile(r"(\d{8}T\d{6}Z)-(\d+)-([a-z]+)")
SIDE_FILES = ("-wal", "-shm", "-journal")
_SCRATCH = "unfinished.db"
_OUSTED = f"{_SCRATCH}.ousted"  # the store, from the moment that the scratch file is to take its place


class Backup(NamedTuple):
    path: Path
    time: str  # UTC, as 20270104T093000Z
    changes: int  # how many lines history had ever had
    reason: str

    @property
    def day(self) -> str:
        return f"{self.time[:4]}-{self.time[4:6]}-{self.time[6:8]}"


def listed(home: Path) -> list[Backup]:
    """Newest first."""
    named = ((path, _NAME.match(path.name)) for path in sorted((home / "backups").glob("*.db"), reverse=True))
    return [Backup(path, name[1], int(name[2]), name[3]) for path, name in named if name]


def keep(database: Database, reason: str) -> Path:
    """Add a copy to the folder. Call this as the store's sole keeper."""
    home = database.path.parent
    target = home / "backups" / f"{_time()}-{_changes(database):09}-{reason}.db"
    target.parent.mkdir(mode=0o700, exist_ok=True)
    with scratch(home) as copy:
        write_copy(database, copy)
        copy.replace(target)
    for rotated in "daily", "before":
        for old in [backup for backup in listed(home) if backup.reason == rotated][_KEPT:]:
            old.path.unlink()
    return target


def save_as(database: Database, target: Path) -> Path:
    """Copy the store to a new file, or into a folder."""
    if target.is_dir():
        target /= f"memvet-{_time()}.db"
    if target.exists() or not target.parent.is_dir():
        cause = "exists already" if target.exists() else "is in a folder that does not exist"
        raise InputError(f"{target} {cause}. Name a new file, or a folder.")
    unfinished = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        write_copy(database, unfinished)
        return unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)


def keep_daily(home: Path) -> None:
    """Make today's copy, if the store has changed since the last. If that fails, the next call tries."""
    with suppress(StoreError, OSError), closing(Database(home / FILE, patience=1)) as database:
        if daily_due(database):
            with sole_keeper(home, patience=0):
                if daily_due(database):
                    keep(database, "daily")


def daily_due(database: Database) -> bool:
    last = next((backup for backup in listed(database.path.parent) if backup.reason == "daily"), None)
    if last and last.day == now()[:10]:
        return False
    return _changes(database) != (last.changes if last else 0)


def write_copy(database: Database, target: Path) -> None:
    """One state of the store, whoever is writing, in one file that has reached the disk."""
    database.run("VACUUM INTO ?", str(private(target)))
    with target.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def scratch(home: Path) -> Iterator[Path]:
    """A name for the sole keeper to build a file under. What a killed one left is finished, or goes."""
    _tidy(home)
    try:
        yield home / _SCRATCH
    finally:
        _tidy(home)


def promote_scratch(home: Path) -> None:
    """Make the scratch file the store. One rename decides that, and any keeper can do the rest."""
    if (home / FILE).exists():
        (home / FILE).replace(home / _OUSTED)
    else:
        private(home / _OUSTED)
    _tidy(home)


def _tidy(home: Path) -> None:
    if (home / _OUSTED).exists() and (home / _SCRATCH).exists() and not (home / FILE).exists():
        for ending in SIDE_FILES:  # an old log would be replayed into the new file
            (home / f"{FILE}{ending}").unlink(missing_ok=True)
        (home / _SCRATCH).replace(home / FILE)
    for path in home.glob(f"{_SCRATCH}*"):
        path.unlink()


def _changes(database: Database) -> int:
    return int(database.value("SELECT seq FROM sqlite_sequence WHERE name = 'history'") or 0)


def _time() -> str:
    return now().replace("-", "").replace(":", "")
