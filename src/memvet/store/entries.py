"""SQL on entries and proposals."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from memvet.model import UID_PREFIX, Entry, Status
from memvet.store.database import Database
from memvet.store.rows import COLUMNS, VISIBLE, Places, from_row, to_row

_SAVED = ("digest", "size", "score", *Entry._fields)
_SAVE = f"""
    INSERT INTO entries ({", ".join(_SAVED)}) VALUES ({", ".join("?" * len(_SAVED))})
    ON CONFLICT (uid) DO UPDATE
    SET {", ".join(f"{name} = excluded.{name}" for name in _SAVED if name != "uid")}
"""


class Entries:
    def __init__(self, database: Database) -> None:
        self._database = database

    def _select(self, where: str, *values: Any) -> list[Entry]:
        return list(
            map(from_row, self._database.run(f"SELECT {COLUMNS} FROM entries WHERE {where}", *values))
        )

    def get(self, uid: str) -> Entry | None:
        return next(iter(self._select("uid = ?", uid)), None)

    def listed(self, places: Places, statuses: Iterable[Status]) -> list[Entry]:
        """Oldest first."""
        where = "project IN (?, ?) AND status IN (SELECT value FROM json_each(?))"
        return self._select(
            f"row IN (SELECT row FROM entries WHERE {where})", *places, json.dumps([*statuses])
        )

    def newest(self, places: Places, limit: int) -> list[Entry]:
        """Active entries, newest first."""
        rows = f"SELECT row FROM entries WHERE project IN (?, ?) AND {VISIBLE} ORDER BY row DESC LIMIT ?"
        return self._select(f"row IN ({rows}) ORDER BY row DESC", *places, limit)

    def visible(self, places: Places, uids: Iterable[str]) -> list[Entry]:
        """Those of these entries that an agent may see."""
        where = f"uid IN (SELECT value FROM json_each(?)) AND +project IN (?, ?) AND {VISIBLE}"
        return self._select(where, json.dumps([*uids]), *places)

    def at(self, places: Places, rows: Sequence[int]) -> list[Entry]:
        """The entries that a search found, in its order."""
        sql = f"""SELECT {COLUMNS} FROM json_each(?) CROSS JOIN entries ON row = value
                  WHERE project IN (?, ?) AND {VISIBLE} ORDER BY key"""
        return list(map(from_row, self._database.run(sql, json.dumps(rows), *places)))

    def sizes(self, places: Places, rows: Iterable[int]) -> dict[int, int]:
        sql = f"""SELECT row, size FROM json_each(?) CROSS JOIN entries ON row = value
                  WHERE project IN (?, ?) AND {VISIBLE}"""
        return dict(self._database.run(sql, json.dumps([*rows]), *places))

    def any_besides(self, places: Places, uids: Iterable[str]) -> bool:
        sql = f"""SELECT 1 FROM entries WHERE project IN (?, ?) AND {VISIBLE}
                  AND uid NOT IN (SELECT value FROM json_each(?)) LIMIT 1"""
        return bool(self._database.value(sql, *places, json.dumps([*uids])))

    def everywhere(self) -> list[Entry]:
        """The active entries of every project."""
        return self._select(VISIBLE)

    def starting(self, prefix: str) -> list[Entry]:
        """The entries, of any project, whose uid starts with these characters."""
        return self._select("uid >= ?1 AND uid < ?1 || '~'", UID_PREFIX + prefix)

    def containing(self, places: Places, status: Status, text: str) -> list[Entry]:
        return self._select("project IN (?, ?) AND status = ? AND instr(text, ?)", *places, status, text)

    def equal(self, places: Places, digest: int) -> list[Entry]:
        """The entries of any status that have this text."""
        return self._select("digest = ? AND +project IN (?, ?) ORDER BY row", digest, *places)

    def proposals_about(self, uid: str) -> list[Entry]:
        return self._select("about = ? AND status = 'pending'", uid)

    def overviews(self, project: int) -> list[Entry]:
        return self._select(f"kind = 'overview' AND project = ? AND {VISIBLE}", project)

    def hot(self, places: Places) -> list[Entry]:
        """Oldest first."""
        return self._select(f"project IN (?, ?) AND {VISIBLE} AND tier = 'hot' ORDER BY row", *places)

    def hot_uids(self, places: Places) -> set[str]:
        sql = f"SELECT uid FROM entries WHERE project IN (?, ?) AND {VISIBLE} AND tier = 'hot'"
        return {uid for (uid,) in self._database.run(sql, *places)}

    def best_breadcrumbs(self, project: int, limit: int, max_size: int) -> list[Entry]:
        """The human's first, then by score."""
        where = (
            f"project = ? AND {VISIBLE} AND tier = 'breadcrumb' AND size <= ? AND NOT instr(flags, 'expired')"
        )
        order = "vetted DESC, score DESC, size DESC, row DESC"
        return self._select(f"{where} ORDER BY {order} LIMIT ?", project, max_size, limit)

    def count(self, places: Places, status: Status) -> int:
        sql = "SELECT count(*) FROM entries WHERE project IN (?, ?) AND status = ?"
        return int(self._database.value(sql, *places, status))

    def counts(self, status: Status) -> dict[int, int]:
        """How many entries of this status each project has."""
        return dict(
            self._database.run("SELECT project, count(*) FROM entries WHERE status = ? GROUP BY 1", status)
        )

    def count_proposals(self, places: Places, *, not_from: tuple[str, str]) -> int:
        sql = """SELECT count(*) FROM entries
                 WHERE project IN (?, ?) AND status = 'pending' AND source NOT IN (?, ?)"""
        return int(self._database.value(sql, *places, *not_from))

    def save(self, entry: Entry, digest: int, size: int, score: float) -> None:
        self._database.run(_SAVE, digest, size, score, *to_row(entry))

    def delete(self, uid: str) -> None:
        self._database.run("DELETE FROM entries WHERE uid = ?", uid)
