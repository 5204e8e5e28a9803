"""dirge's databases: a project's state.db, and global-memory.db."""

import re
import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import apsw

from memvet.errors import InputError
from memvet.exchange import fields
from memvet.exchange.source import Finding, Found, Remark, Source

MAGIC = b"SQLite format 3\0"
_ATTEMPTS = 5
# Which of these a database has depends on the release that wrote it.
_COLUMNS = frozenset(
    {
        *("uid", "target", "kind", "status", "salience", "confidence", "superseded_by"),
        *("created_at", "updated_at", "last_used_at", "use_count", "success_count", "failure_count"),
    }
)


def read(source: Source) -> Iterator[Finding]:
    try:
        rows = _snapshot(source.path.resolve())
    except (apsw.Error, UnicodeDecodeError) as error:
        raise InputError(
            f"This database is damaged ({error}). Import a backup, or a copy made with `.recover` in sqlite3."
        ) from None
    for row in rows:
        where = f"{source.name}, row {row.get('id')}"
        record = {key: row[key] for key in _COLUMNS & row.keys()}
        record |= {"text": row["content"], "scope": source.scope, "file": source.name, "expect": _expect(row)}
        try:
            yield Found(where, fields.entry(record))
        except InputError as error:
            yield Remark(f"{where}: {error}", failed=True)


def _expect(row: dict[str, Any]) -> str | None:
    rule = re.fullmatch(r"command_ran:(.+?)\|(.+)", str(row.get("expectation")))
    return f"{rule[2]} before {rule[1]}" if rule and row.get("kind") == "procedural" else None


def _snapshot(path: Path) -> list[dict[str, Any]]:
    """The rows at one moment, though dirge may be running.

    Even a read-only connection makes or changes the -wal and -shm files. So the database is opened as
    immutable, or, while a journal holds some of its rows, the two are copied and the copy is opened.
    """
    for attempt in range(_ATTEMPTS):
        before = _state(path)
        try:
            if len(before) == 1:
                rows = _rows(f"{path.as_uri()}?immutable=1")
            else:
                with TemporaryDirectory(prefix="memvet-") as folder:
                    for file in before:
                        shutil.copyfile(file, Path(folder, file.name))
                    rows = _rows(Path(folder, path.name).as_uri())
        except (apsw.Error, FileNotFoundError):
            if _state(path) == before or attempt == _ATTEMPTS - 1:
                raise
        else:
            if _state(path) == before:
                return rows
    raise InputError("It keeps changing. Quit dirge, and import it again.")


def _state(path: Path) -> dict[Path, tuple[int, int]]:
    state = {}
    for file in (path.with_name(path.name + suffix) for suffix in ("", "-wal", "-journal")):
        with suppress(FileNotFoundError):
            if (status := file.stat()).st_size:
                state[file] = status.st_size, status.st_mtime_ns
    return state


def _rows(uri: str) -> list[dict[str, Any]]:
    with closing(apsw.Connection(uri, flags=apsw.SQLITE_OPEN_URI | apsw.SQLITE_OPEN_READWRITE)) as database:
        sql = """SELECT info.name FROM sqlite_schema AS own, pragma_table_info(own.name) AS info
                 WHERE own.name = 'memories' AND own.type = 'table'"""
        columns = [str(name) for (name,) in database.execute(sql)]
        if not {"uid", "content"} <= set(columns):
            raise InputError(
                "This database has no table of dirge's memories. For an early dirge, import .dirge/memory; "
                "for memvet's own store, use `memvet export`."
            )
        if (verdict := database.execute("PRAGMA quick_check(memories)").fetchall()[0][0]) != "ok":
            raise apsw.CorruptError(str(verdict).split("\n")[-1])
        rows = database.execute("SELECT * FROM memories ORDER BY rowid")
        return [dict(zip(columns, row, strict=False)) for row in rows]
