"""Locks between processes, beside the database's own."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from memvet.store.database import BusyError, Database, private


@contextmanager
def file_lock(path: Path, patience: float) -> Iterator[bool]:
    """Yields whether it was had. SQLite's lock works on every system, and ends with its process."""
    with closing(Database(path, patience, _open_lock)) as lock, ExitStack() as held:
        try:
            held.enter_context(lock.writing(keep=False))
            had = True
        except BusyError:
            had = False
        yield had


def _open_lock(lock: Database) -> None:
    private(lock.path)
    lock.connect()
    lock.run("PRAGMA journal_mode = MEMORY")


@contextmanager
def sole_keeper(folder: Path, patience: float) -> Iterator[None]:
    """Keep other processes from making, migrating, copying or replacing the store."""
    with file_lock(folder / "lock", patience) as had:
        if not had:
            raise BusyError(f"Another memvet is copying or rebuilding the store in {folder}. Try again.")
        yield
