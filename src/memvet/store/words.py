"""SQL on the full-text index.

Each term is filed under its project's number, so a search never reads another project's entries.
"""

import json
from collections.abc import Iterable, Sequence

from memvet.model import Entry
from memvet.store.database import Database
from memvet.store.rows import Places


class Words:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, indexed: Iterable[tuple[Entry, Iterable[str]]]) -> None:
        sql = (
            "INSERT OR REPLACE INTO words (rowid, terms) VALUES ((SELECT row FROM entries WHERE uid = ?), ?)"
        )
        rows = (
            (entry.uid, " ".join(f"{entry.project}:{term}" for term in terms)) for entry, terms in indexed
        )
        self._database.run_many(sql, rows)

    def drop(self, uids: Iterable[str]) -> None:
        sql = "DELETE FROM words WHERE rowid = (SELECT row FROM entries WHERE uid = ?)"
        self._database.run_many(sql, ((uid,) for uid in uids))

    def clear(self) -> None:
        self._database.run("DELETE FROM words")

    def holders(self, places: Places, terms: Sequence[str]) -> list[list[int]]:
        """For each term, the rows of the entries that have it. A term is never read as syntax."""
        quoted = (term.replace('"', '""') for term in terms)
        queries = [" OR ".join(f'"{place}:{term}"' for place in places) for term in quoted]
        sql = "SELECT (SELECT json_group_array(rowid) FROM words WHERE words MATCH value) FROM json_each(?)"
        return [json.loads(rows) for (rows,) in self._database.run(sql, json.dumps(queries))]
