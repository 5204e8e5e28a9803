"""Destroying entries, so that no page of the database keeps their text."""

import json
import shutil
import time
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from memvet.errors import DamagedError, StoreError
from memvet.model import Entry
from memvet.store import backups, repair, schema
from memvet.store.database import Database, private
from memvet.store.rows import COLUMNS, from_row

ERASED = "(purged)"  # stands in the history of another entry that once had the same text

_LIST = "(SELECT value FROM json_each(?1))"


def traces(database: Database, uids: Collection[str]) -> tuple[set[str], set[str]]:
    """These uids with those of every proposal about them, and each text that any of them ever had."""
    sql = f"SELECT uid FROM history WHERE coalesce(after, before) ->> 'about' IN {_LIST}"
    found = {*uids, *(uid for (uid,) in database.run(sql, json.dumps([*uids])))}
    sql = f"""SELECT text FROM entries WHERE uid IN {_LIST}
              UNION SELECT before ->> 'text' FROM history WHERE uid IN {_LIST}
              UNION SELECT after ->> 'text' FROM history WHERE uid IN {_LIST}"""
    return found, {text for (text,) in database.run(sql, json.dumps([*found])) if text}


def erase(database: Database, uids: Collection[str], texts: Collection[str]) -> None:
    """Delete these entries and their history, and blank these texts in what remains of the past."""
    listed = json.dumps([*uids])
    with database.writing():
        database.run(
            f"DELETE FROM words WHERE rowid IN (SELECT row FROM entries WHERE uid IN {_LIST})", listed
        )
        for table in "entries", "history", "verdicts":
            database.run(f"DELETE FROM {table} WHERE uid IN {_LIST}", listed)
        database.run(f"UPDATE entries SET superseded_by = NULL WHERE superseded_by IN {_LIST}", listed)
        for side in "before", "after":
            database.run(
                f"""UPDATE history SET {side} = json_set({side}, '$.text', ?2)
                    WHERE {side} ->> 'text' IN {_LIST}
                    AND {side} ->> 'text' IS NOT (SELECT text FROM entries WHERE uid = history.uid)""",
                json.dumps([*texts]),
                ERASED,
            )
        database.run("DELETE FROM batches WHERE number NOT IN (SELECT batch FROM history)")
        database.run("INSERT INTO words (words) VALUES ('optimize')")


def erase_in_backups(home: Path, uids: Collection[str], texts: Collection[str]) -> None:
    """Call this as the store's sole keeper. A backup that is too damaged to edit joins the damaged files."""
    with backups.scratch(home) as copy:  # which also clears away one that was never finished
        for backup in backups.listed(home):
            shutil.copyfile(backup.path, private(copy))  # edited in place, a kill would leave it torn
            try:
                with closing(Database(copy, 1)) as database:
                    schema.migrate(database)
                    erase(database, uids, texts)
                    wipe(database)
                copy.replace(backup.path)
            except DamagedError:
                repair.keep_damaged(home, backup.path)
                backup.path.unlink()


def wipe(database: Database) -> None:
    """Rewrite the file and empty its log, where deleted rows linger."""
    database.run("VACUUM")
    deadline = time.monotonic() + database.patience
    while database.value("PRAGMA wal_checkpoint(TRUNCATE)"):  # SQLite does not wait for another's checkpoint
        if time.monotonic() > deadline:
            raise StoreError(
                f"The entries are gone, but a program that is reading {database.path} keeps their text in "
                "its -wal file. That file is removed when the last program that uses the store ends."
            )
        time.sleep(0.01)


def mentions(database: Database, text: str) -> list[Entry]:
    """The entries, of any project, that hold this text in any field or in their history."""
    sql = f"""SELECT {COLUMNS} FROM entries
              WHERE instr(text, ?1) OR instr(why, ?1) OR instr(quote, ?1)
              OR uid IN (SELECT uid FROM history WHERE instr(before ->> 'text', ?1) OR instr(why, ?1))"""
    return list(map(from_row, database.run(sql, text)))
