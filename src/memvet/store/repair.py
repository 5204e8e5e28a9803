"""Finding damage, and going back to a backup. A damaged file is kept in the `damaged` folder."""

import shutil
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from memvet.errors import DamagedError, StoreError
from memvet.model import now
from memvet.store import backups, schema
from memvet.store.database import Database, private
from memvet.store.locks import sole_keeper
from memvet.store.opening import put_in_place
from memvet.store.rows import VISIBLE

_ACTIVE = f"SELECT row, project FROM entries WHERE {VISIBLE}"


def check_file(database: Database) -> None:
    verdict = database.value("PRAGMA integrity_check(1)")
    if verdict != "ok":
        raise DamagedError(database.path, " ".join(verdict.split()))


def indexes_agree(database: Database) -> bool:
    """Whether the search indexes hold the active entries, each under its project, and no others."""
    with database.reading():
        active = dict(database.run(_ACTIVE))
        words = dict(database.run("SELECT rowid, CAST(nullif(terms, '') AS INTEGER) FROM words"))
        vectors = dict(database.run("SELECT row, project FROM vectors WHERE project IS NOT NULL"))
    return (
        vectors == active
        and words.keys() == active.keys()
        and all(project in (None, active[row]) for row, project in words.items())
    )


def salvage(home: Path) -> Path:
    """Replace the store with one made of its rows alone, which mends damage to indexes and free space.

    Gives the folder where the damaged file is kept.
    """
    path = home / backups.FILE
    with sole_keeper(home, patience=60), backups.scratch(home) as fresh:
        kept = keep_damaged(home, path)
        try:
            with closing(Database(path, 60)) as old, old.writing(keep=False):
                with closing(Database(private(fresh), 0)) as new:
                    _copy_rows(old, new)
                if sys.platform == "win32":  # where an open file cannot be replaced
                    old.close()
                put_in_place(fresh)
        except StoreError:
            shutil.rmtree(kept)
            raise
    return kept


def _copy_rows(old: Database, new: Database) -> None:
    if schema.due(old):
        raise DamagedError(old.path, "its format is not this one")
    schema.migrate(new)
    sql = "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
    tables = [name for (name,) in new.run(sql) if name != "vectors"]
    with new.writing():
        new.run("PRAGMA defer_foreign_keys = ON")
        for table in [*tables, "sqlite_sequence"]:
            new.run(f"DELETE FROM {table}")
            if rows := old.run(f"SELECT * FROM {table} NOT INDEXED"):
                new.run_many(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
        with suppress(DamagedError):  # so that search works even if the reindexing that follows is cut short
            terms = old.run("SELECT id, c0 FROM words_content")
            new.run_many("INSERT INTO words (rowid, terms) VALUES (?, ?)", terms)


def newest_good(home: Path) -> backups.Backup | None:
    for backup in backups.listed(home):
        with suppress(StoreError), closing(Database(backup.path, 1)) as database:
            check_file(database)
            schema.due(database)
            if schema.applied(database):
                return backup
    return None


def missing_from(backup: Path, store: Path) -> list[str] | None:
    """The texts that changed after a backup was made. None if the damaged store cannot tell."""
    with suppress(StoreError), closing(Database(backup, 1)) as old, closing(Database(store, 1)) as new:
        last = old.value("SELECT coalesce(max(number), 0) FROM history")
        sql = """SELECT coalesce(after, before) ->> 'text', max(number) FROM history NOT INDEXED
                 WHERE number > ? GROUP BY uid ORDER BY 2"""
        return [text for text, _ in new.run(sql, last)]
    return None


def keep_damaged(home: Path, path: Path) -> Path:
    """Copy a file and its log to a new folder under `damaged`."""
    (home / "damaged").mkdir(mode=0o700, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{now()[:10]}-", dir=home / "damaged"))
    for ending in "", *backups.SIDE_FILES:
        with suppress(FileNotFoundError):
            shutil.copy2(f"{path}{ending}", folder)
    return folder


def damaged(home: Path) -> list[Path]:
    return sorted((home / "damaged").glob("*"))


def restore(backup: Path, home: Path) -> Path:
    """Gives the folder where the file that was replaced is kept."""
    with sole_keeper(home, patience=60), backups.scratch(home) as copy:
        with closing(Database(backup, 1)) as database:
            backups.write_copy(database, copy)
        kept = keep_damaged(home, home / backups.FILE)
        put_in_place(copy)
    return kept
