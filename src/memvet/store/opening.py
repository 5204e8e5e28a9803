"""Opening the store: making it if there is none, migrating it, and choosing a journal that suits its disk."""

import time
from contextlib import closing
from pathlib import Path

import apsw

from memvet.errors import DamagedError, StoreError
from memvet.store import backups, schema
from memvet.store.database import Database, private, sole_keeper
from memvet.store.mounts import on_network

SIDE_FILES = ("-wal", "-shm", "-journal")


def open_store(database: Database) -> None:
    path = database.path
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with sole_keeper(path.parent, database.patience):
            if not path.exists():
                _create(path)
    database.connect()
    if schema.due(database):
        if not schema.applied(database):
            raise DamagedError(path, "it is empty, or not a memvet store")
        with sole_keeper(path.parent, database.patience):
            if due := schema.due(database):  # another process may have got there first
                backups.keep(database, f"before-{due[0]}")
                schema.migrate(database)
    _choose_journal(database)


def put_in_place(ready: Path, path: Path) -> None:
    """Make a finished file the store. Call this as its sole keeper."""
    with closing(Database(ready, 0)) as database:
        _choose_journal(database)
    for ending in "", *SIDE_FILES:  # an old log would be replayed into the new file
        Path(f"{path}{ending}").unlink(missing_ok=True)
    ready.replace(path)


def _create(path: Path) -> None:
    """Built under another name, so that a store without tables can only be a damaged one."""
    with backups.scratch(path.parent) as fresh:
        with closing(Database(private(fresh), 0)) as database:
            schema.migrate(database)
        put_in_place(fresh, path)


def _choose_journal(database: Database) -> None:
    """The write-ahead log needs shared memory, which a network file system does not give."""
    mode = "delete" if on_network(database.path) else "wal"
    deadline = time.monotonic() + database.patience
    while database.value("PRAGMA journal_mode") != mode:
        try:
            database.run(f"PRAGMA journal_mode = {mode}")
            return
        except StoreError as error:  # SQLite does not wait for other processes here
            if not isinstance(error.__cause__, apsw.BusyError) or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
