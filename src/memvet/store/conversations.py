"""SQL on what conversations have been told."""

import json
from typing import NamedTuple

from memvet.model import HUMAN, Entry, now
from memvet.store.database import Database
from memvet.store.rows import COLUMNS, Places, from_json, from_row

_KEPT_DAYS = 60


class Told(NamedTuple):
    folder: str
    cursor: int | None  # None while the block is owed
    shown: dict[str, int]
    notice: int


class Drift(NamedTuple):
    """An entry that has history past a cursor."""

    entry: Entry
    was: Entry | None  # as it stood at the cursor
    by_agent: bool  # an agent has had it active since, and so may remember it


class Conversations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: str) -> Told | None:
        sql = "SELECT folder, cursor, shown, notice FROM conversations WHERE key = ?"
        for folder, cursor, shown, notice in self._database.run(sql, key):
            return Told(folder, cursor, json.loads(shown), notice)
        return None

    def save(self, key: str, project: int, told: Told) -> None:
        values = key, project, told.folder, told.cursor, json.dumps(told.shown), told.notice, now()
        self._database.run("INSERT OR REPLACE INTO conversations VALUES (?, ?, ?, ?, ?, ?, ?)", *values)
        self._database.run("DELETE FROM conversations WHERE at < ?", now(days_ago=_KEPT_DAYS))

    def owe_block(self, project: int) -> None:
        with self._database.writing():
            self._database.run("UPDATE conversations SET cursor = NULL WHERE project = ?", project)

    def cursor(self) -> int:
        return int(self._database.value("SELECT coalesce(max(number), 0) FROM history"))

    def drift(self, places: Places, cursor: int, limit: int) -> list[Drift]:
        """Oldest first. Proposals are left out."""
        sql = f"""
            SELECT min(history.number), before,
                   sum(history.source != ? AND after ->> 'status' = 'active'), {COLUMNS}
            FROM history NOT INDEXED CROSS JOIN entries USING (uid)
            WHERE history.number > ? AND batch AND project IN (?, ?)
            AND 'active' IN (before ->> 'status', after ->> 'status')
            GROUP BY uid ORDER BY 1 LIMIT ?
        """
        rows = self._database.run(sql, HUMAN.source, cursor, *places, limit)
        return [Drift(from_row(row[3:]), from_json(row[1]), bool(row[2])) for row in rows]
