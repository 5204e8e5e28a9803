"""SQL on the full-text index."""

from collections.abc import Iterable, Mapping

from memvet.model import Entry
from memvet.store.database import Database
from memvet.store.rows import COLUMNS, VISIBLE, Places, from_row


class Words:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, terms: Mapping[str, str]) -> None:
        """Index each uid under its terms."""
        sql = (
            "INSERT OR REPLACE INTO words (rowid, terms) VALUES ((SELECT row FROM entries WHERE uid = ?), ?)"
        )
        self._database.run_many(sql, terms.items())

    def drop(self, uids: Iterable[str]) -> None:
        sql = "DELETE FROM words WHERE rowid = (SELECT row FROM entries WHERE uid = ?)"
        self._database.run_many(sql, ((uid,) for uid in uids))

    def matching(self, places: Places, terms: Iterable[str], limit: int) -> list[Entry]:
        """The entries that have any of the terms, best first. A term is never read as syntax."""
        query = " OR ".join('"' + term.replace('"', '""') + '"' for term in terms)
        sql = f"""
            SELECT {COLUMNS} FROM entries JOIN (
                SELECT row, bm25(words) AS cost FROM words CROSS JOIN entries ON row = words.rowid
                WHERE words MATCH ? AND project IN (?, ?) AND {VISIBLE} ORDER BY cost, row DESC LIMIT ?
            ) USING (row) ORDER BY cost, row DESC
        """
        return list(map(from_row, self._database.run(sql, query, *places, limit))) if query else []
