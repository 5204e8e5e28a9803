"""One SQLite file: the connection, transactions, and errors that name the file."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

import apsw

from memvet.errors import DamagedError, StoreError


class BusyError(StoreError):
    """Another process held a lock for longer than this one would wait."""


class Database:
    """Connects at first need, and again when the file has been replaced or migrated."""

    def __init__(
        self, path: Path, patience: float, opener: Callable[["Database"], None] | None = None
    ) -> None:
        """`patience` is how many seconds to wait for another process's write. `opener` calls `connect`."""
        self.path = path
        self.patience = patience
        self.write_patience = patience  # lowered by a caller whose writes can be left undone
        self._opener = opener
        self._connection: apsw.Connection | None = None
        self._inode: int | None = None
        self._version = 0
        self._reads = False
        self._deadline = 0.0

    def connect(self) -> None:
        if not self.path.stat().st_size and Path(f"{self.path}-wal").exists():
            raise DamagedError(self.path, "the file is empty")  # and SQLite would delete its log
        self._inode = self._find()
        self._connection = apsw.Connection(str(self.path), flags=apsw.SQLITE_OPEN_READWRITE)
        self._connection.set_busy_handler(self._wait)
        self.run("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON")
        self._version = self.value("PRAGMA user_version")

    def close(self) -> None:
        if self._connection is None:
            return
        if self._find() != self._inode:
            # SQLite would leave this file's log in place, to be replayed into the file that took its name.
            with suppress(StoreError):
                self.run("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)")
        with suppress(apsw.Error):  # what a failed checkpoint could not move stays in the log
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
            connection, self._reads = self.connection, sql.startswith(("SELECT", "PRAGMA"))
            return connection.execute(sql, values).fetchall()
        except (apsw.Error, OSError, UnicodeDecodeError) as error:
            raise self._failure(error) from error

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        try:
            connection, self._reads = self.connection, False
            connection.executemany(sql, rows)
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
            if keep:
                self.run("RELEASE nested") if nested else self._commit()
            elif self._in_transaction():
                self.run(rollback)
        except BaseException:
            if self._in_transaction():  # SQLite rolls back by itself after some errors
                self.run(rollback)
            raise

    def _commit(self) -> None:
        try:
            self.run("COMMIT")
        except StoreError:
            # A commit that failed only to sync is whole in the log, and recovery would bring it back.
            # Any write takes its place there.
            if not self._in_transaction():
                with suppress(StoreError):
                    self.run("PRAGMA application_id = 0")
            raise

    def _wait(self, tries: int) -> bool:
        """SQLite's own pauses grow to 100 ms, so whoever has waited longest gets the fewest chances."""
        if not tries:
            self._deadline = time.monotonic() + (self.patience if self._reads else self.write_patience)
        if time.monotonic() >= self._deadline:
            return False
        time.sleep(0.005)
        return True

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
                return BusyError(f"Another program has been writing to {self.path} for too long. Try again.")
            case apsw.CorruptError() | apsw.NotADBError() | UnicodeDecodeError():
                return DamagedError(self.path, str(error))
        advice = "Check that its folder is writable and its disk has room."
        return StoreError(f"Cannot use {self.path} ({error}). {advice}")


def private(path: Path) -> Path:
    """Make an empty file before SQLite does, so that it and its -wal and -shm are the owner's alone."""
    with suppress(FileExistsError):  # opening one that exists would drop this process's locks on it
        path.touch(0o600, exist_ok=False)
    return path
