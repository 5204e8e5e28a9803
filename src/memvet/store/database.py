"""One SQLite file: the connection, transactions, and errors that name the file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import apsw

from memvet.errors import DamagedError, StoreError


class Database:
    """Connects at first need, and again when the file has been replaced or migrated."""

    def __init__(
        self, path: Path, patience: float, opener: Callable[["Database"], None] | None = None
    ) -> None:
        """`patience` is how many seconds to wait for another process's write. `opener` calls `connect`."""
        self.path = path
        self.patience = patience
        self._opener = opener
        self._connection: apsw.Connection | None = None
        self._inode: int | None = None
        self._version = 0

    def connect(self) -> None:
        if not self.path.stat().st_size and Path(f"{self.path}-wal").exists():
            raise DamagedError(self.path, "the file is empty")  # and SQLite would delete its log
        self._inode = self._find()
        self._connection = apsw.Connection(str(self.path), flags=apsw.SQLITE_OPEN_READWRITE)
        self._connection.set_busy_timeout(int(self.patience * 1000))
        self.run("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON")
        self._version = self.value("PRAGMA user_version")

    def close(self) -> None:
        if self._connection is None:
            return
        if self._find() != self._inode:
            # SQLite would leave this file's log in place, to be replayed into the file that took its name.
            with suppress(StoreError):
                self.run("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)")
        self._connection.close()
        self._connection = None

    @property
    def connection(self) -> apsw.Connection:
        if self._connection is None:
            try:
                self._opener(self) if self._opener else self.connect()
            except BaseException:
                self.close()
                raise
        assert self._connection is not None
        return self._connection

    def run(self, sql: str, *values: Any) -> list[Any]:
        """Every row, at once: a cursor left open would pin this connection to an old snapshot."""
        try:
            return self.connection.execute(sql, values).fetchall()
        except (apsw.Error, OSError, UnicodeDecodeError) as error:
            raise self._failure(error) from error

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        try:
            self.connection.executemany(sql, rows)
        except (apsw.Error, OSError) as error:
            raise self._failure(error) from error

    def value(self, sql: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(sql, *values)
        return rows[0][0] if rows else None

    def reading(self) -> AbstractContextManager[None]:
        """See one state of the store throughout."""
        return self._transaction("BEGIN", keep=True)

    def writing(self, *, keep: bool = True) -> AbstractContextManager[None]:
        """Hold the write lock, and do all or nothing. With `keep=False`, nothing."""
        return self._transaction("BEGIN IMMEDIATE", keep)

    @contextmanager
    def _transaction(self, begin: str, keep: bool) -> Iterator[None]:
        nested = self._in_transaction()
        commit = "RELEASE nested" if nested else "COMMIT"
        rollback = "ROLLBACK TO nested; RELEASE nested" if nested else "ROLLBACK"
        self.run("SAVEPOINT nested" if nested else begin)
        try:
            while not nested and (self._inode, self._version) != (
                self._find(),
                self.value("PRAGMA user_version"),
            ):
                self.run(rollback)
                self.close()
                self.run(begin)
            yield
            if keep or self._in_transaction():
                self.run(commit if keep else rollback)
        except BaseException:
            if self._in_transaction():  # SQLite rolls back by itself after some errors
                self.run(rollback)
            raise

    def _in_transaction(self) -> bool:
        return self._connection is not None and self._connection.in_transaction

    def _find(self) -> int | None:
        try:
            return self.path.stat().st_ino
        except OSError:
            return None

    def _failure(self, error: Exception) -> StoreError:
        match error:
            case apsw.BusyError():
                return StoreError(f"Another program has been writing to {self.path} for too long. Try again.")
            case apsw.CorruptError() | apsw.NotADBError() | UnicodeDecodeError():
                return DamagedError(self.path, str(error))
        advice = "Check that its folder is writable and its disk has room."
        return StoreError(f"Cannot use {self.path} ({error}). {advice}")


def private(path: Path) -> Path:
    """Make an empty file before SQLite does, so that it and its -wal and -shm are the owner's alone."""
    with suppress(FileExistsError):  # opening one that exists would drop this process's locks on it
        path.touch(0o600, exist_ok=False)
    return path


@contextmanager
def sole_keeper(folder: Path, patience: float) -> Iterator[None]:
    """Keep other processes from making, migrating, copying or replacing the store. A killed one lets go."""
    with closing(Database(private(folder / "lock"), patience)) as lock:
        lock.run("PRAGMA journal_mode = MEMORY")
        with lock.writing(keep=False):
            yield
