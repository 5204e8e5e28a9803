"""The connection: opening, migrating, transactions, and errors that name the file."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import apsw

from memvet.errors import StoreError
from memvet.model import now

_MIGRATIONS = Path(__file__).with_name("migrations")


class Database:
    def __init__(self, path: Path, patience: float) -> None:
        """`patience` is how many seconds to wait for another process's write."""
        self.path = path
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(0o600)  # SQLite gives the -wal and -shm files this mode too
            self.connection = apsw.Connection(str(path))
        except (OSError, apsw.Error) as error:
            raise self._failure(error) from error
        try:
            self.connection.set_busy_timeout(int(patience * 1000))
            self.run("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON")
            if self._due():
                self._use_wal(patience)
                self._migrate()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.connection.close()

    def run(self, sql: str, *values: Any) -> list[Any]:
        """Every row, at once: a cursor left open would pin this connection to an old snapshot."""
        try:
            return self.connection.execute(sql, values).fetchall()
        except apsw.Error as error:
            raise self._failure(error) from error

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        try:
            self.connection.executemany(sql, rows)
        except apsw.Error as error:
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
        commit, rollback = "COMMIT", "ROLLBACK"
        if self.connection.in_transaction:
            begin, commit, rollback = (
                "SAVEPOINT nested",
                "RELEASE nested",
                "ROLLBACK TO nested; RELEASE nested",
            )
        self.run(begin)
        try:
            yield
            self.run(commit if keep else rollback)
        except BaseException:
            if self.connection.in_transaction:  # SQLite rolls back by itself after some errors
                self.run(rollback)
            raise

    def _due(self) -> list[str]:
        """The migrations that this store has yet to go through."""
        known = sorted(name.removesuffix(".sql") for name in os.listdir(_MIGRATIONS))  # noqa: PTH208
        done = set()
        if self.value("SELECT 1 FROM sqlite_schema WHERE name = 'migrations'"):
            done = {name for (name,) in self.run("SELECT name FROM migrations")}
        if not done.issubset(known):
            raise StoreError(f"{self.path} was written by a newer memvet. Upgrade memvet to open it.")
        return [name for name in known if name not in done]

    def _migrate(self) -> None:
        with self.writing():
            self.run("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY, at TEXT NOT NULL) STRICT")
            for name in self._due():  # asked again, since another process may have held the lock first
                self.run((_MIGRATIONS / f"{name}.sql").read_text("utf-8"))
                self.run("INSERT INTO migrations VALUES (?, ?)", name, now())

    def _use_wal(self, patience: float) -> None:
        # When two processes switch at once, SQLite fails one of them without waiting.
        deadline = time.monotonic() + patience
        while True:
            try:
                self.run("PRAGMA journal_mode = WAL")
                return
            except StoreError as error:
                if not isinstance(error.__cause__, apsw.BusyError) or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def _failure(self, error: Exception) -> StoreError:
        match error:
            case apsw.BusyError():
                advice = "Another program has been writing to it for too long. Try again."
            case apsw.CorruptError() | apsw.NotADBError():
                advice = "The file is damaged."
            case _:
                advice = "Check that its folder is writable and its disk has room."
        return StoreError(f"Cannot use the store {self.path} ({error}). {advice}")
