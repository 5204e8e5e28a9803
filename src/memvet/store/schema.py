"""The store's format: named migrations, which are only ever added to."""

import os
from pathlib import Path

from memvet.errors import StoreError
from memvet.model import now
from memvet.store.database import Database

_MIGRATIONS = Path(__file__).with_name("migrations")


def applied(database: Database) -> set[str]:
    if not database.value("SELECT 1 FROM sqlite_schema WHERE name = 'migrations'"):
        return set()
    return {name for (name,) in database.run("SELECT name FROM migrations")}


def due(database: Database) -> list[str]:
    """The migrations that a store has yet to go through."""
    known = sorted(name.removesuffix(".sql") for name in os.listdir(_MIGRATIONS))  # noqa: PTH208
    done = applied(database)
    if not done.issubset(known):
        raise StoreError(f"{database.path} was written by a newer memvet. Upgrade memvet to open it.")
    return [name for name in known if name not in done]


def migrate(database: Database) -> None:
    with database.writing():
        database.run("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY, at TEXT NOT NULL) STRICT")
        for name in due(database):
            database.run((_MIGRATIONS / f"{name}.sql").read_text("utf-8"))
            database.run("INSERT INTO migrations VALUES (?, ?)", name, now())
        database.run(
            f"PRAGMA user_version = {len(applied(database))}"
        )  # tells the processes that have it open
