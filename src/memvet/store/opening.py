"""Opening the store: making it if there is none, migrating it, and choosing a journal that suits its disk."""

import time
from contextlib import closing
from pathlib import Path

from memvet.errors import DamagedError
from memvet.store import backups, schema
from memvet.store.database import BusyError, Database, private
from memvet.store.locks import sole_keeper
from memvet.store.mounts import on_network


def open_store(database: Database) -> None:
    path = database.path
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with sole_keeper(path.parent, database.patience), backups.scratch(path.parent) as fresh:
            if not path.exists():
                _create(fresh)
    database.connect()
    if schema.due(database):
        if not schema.applied(database):
            raise DamagedError(path, "it is empty, or not a memvet store")
        with sole_keeper(path.parent, database.patience):
            if due := schema.due(database):  # another process may have got there first
                backups.keep(database, f"before-{due[0]}")
                schema.migrate(database)
    _choose_journal(database)


def put_in_place(scratch: Path) -> None:
    """Make the sole keeper's finished scratch file the store."""
    with closing(Database(scratch, 0)) as database:
        _choose_journal(database)
    backups.promote_scratch(scratch.parent)


def _create(scratch: Path) -> None:
    """Built under another name, so that a store without tables can only be a damaged one."""
    with closing(Database(private(scratch), 0)) as database:
        schema.migrate(database)
    put_in_place(scratch)


def _choose_journal(database: Database) -> None:
    """The write-ahead log needs shared memory, which a network file system does not give."""
    mode = "delete" if on_network(database.path) else "wal"
    deadline = time.monotonic() + database.patience
    while database.value("PRAGMA journal_mode") != mode:
        try:
            database.run(f"PRAGMA journal_mode = {mode}")
            return
        except BusyError:  # SQLite does not wait for other processes here
            if time.monotonic() > deadline:
                raise
            time.sleep(0.01)
