"""SQL on the entries' vectors."""

from collections.abc import Iterable
from typing import NamedTuple

from memvet.store.database import Database
from memvet.store.rows import VISIBLE, Places

# Two ranges, because != could not use the index.
_LACKING = """SELECT number FROM vectors WHERE project IN (?1, ?2) AND model < ?3
              UNION ALL SELECT number FROM vectors WHERE project IN (?1, ?2) AND model > ?3"""


class Text(NamedTuple):
    row: int
    text: str


class Vectors:
    def __init__(self, database: Database) -> None:
        self._database = database

    def count_lacking(self, places: Places, model: str) -> int:
        return int(self._database.value(f"SELECT count(*) FROM ({_LACKING})", *places, model))

    def lacking(self, places: Places, model: str, limit: int) -> list[Text]:
        """The entries that have no vector from this model, the latest changed first."""
        sql = f"""SELECT row, text FROM vectors CROSS JOIN entries USING (row)
                  WHERE number IN ({_LACKING} ORDER BY 1 DESC LIMIT ?4)"""
        return list(map(Text._make, self._database.run(sql, *places, model, limit)))

    def put(self, model: str, vectors: Iterable[tuple[Text, bytes]]) -> None:
        """An entry that has changed since its text was read is passed over."""
        sql = f"""INSERT OR REPLACE INTO vectors (row, project, model, vector)
                  SELECT row, project, ?, ? FROM entries WHERE row = ? AND text = ? AND {VISIBLE}"""
        with self._database.writing():
            self._database.run_many(sql, ((model, vector, *text) for text, vector in vectors))

    def clear(self) -> None:
        self._database.run("DELETE FROM vectors")
        self._database.run(
            f"INSERT INTO vectors (row, project) SELECT row, project FROM entries WHERE {VISIBLE}"
        )

    def cursor(self) -> int:
        return int(self._database.value("SELECT coalesce(max(number), 0) FROM vectors"))

    def changed(self, cursor: int) -> list[int]:
        """The rows, of any project, whose line is past a cursor."""
        return [row for (row,) in self._database.run("SELECT row FROM vectors WHERE number > ?", cursor)]

    def past(self, places: Places, model: str, cursor: int) -> list[tuple[int, bytes | None]]:
        """Each active entry whose line is past a cursor: its row, and its vector if this model made it."""
        where = "+project IN (?, ?) AND number > ?" if cursor else "project IN (?, ?) AND +number > ?"
        sql = f"SELECT row, iif(model = ?, vector, NULL) FROM vectors WHERE {where}"
        return self._database.run(sql, model, *places, cursor)
