"""SQL on what is known of one project's team files."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memvet.store.database import Database


class Link(NamedTuple):
    uid: str
    settled: str | None  # the last version that file and entry both had; None after `unshare`


class Arrival(NamedTuple):
    version: str
    nth: int  # time that the file's history has come to this version


class Team:
    def __init__(self, database: Database, project: int) -> None:
        self._database = database
        self._project = project

    def links(self) -> dict[str, Link]:
        sql = "SELECT name, uid, settled FROM team_links WHERE project = ?"
        return {name: Link(*link) for name, *link in self._database.run(sql, self._project)}

    def arrivals(self) -> dict[str, set[Arrival]]:
        sql = """SELECT name, version, nth FROM team_arrivals LEFT JOIN batches ON number = batch
                 WHERE team_arrivals.project = ? AND undone IS NOT 1"""
        arrivals = defaultdict(set)
        for name, *arrival in self._database.run(sql, self._project):
            arrivals[name].add(Arrival(*arrival))
        return arrivals

    def save(self, links: Mapping[str, Link], arrivals: Sequence[tuple[str, Arrival, int | None]]) -> None:
        self._database.run_many(
            "INSERT OR REPLACE INTO team_links VALUES (?, ?, ?, ?)",
            ((self._project, name, *link) for name, link in links.items()),
        )
        self._database.run_many(
            "INSERT OR REPLACE INTO team_arrivals VALUES (?, ?, ?, ?, ?)",
            ((self._project, name, *arrival, batch) for name, arrival, batch in arrivals),
        )
        if links or arrivals:
            self._database.run("DELETE FROM team_answers WHERE project = ?", self._project)

    def drop_arrivals(self, arrivals: Sequence[tuple[str, Arrival]]) -> None:
        self._database.run_many(
            "DELETE FROM team_arrivals WHERE (project, name, version, nth) = (?, ?, ?, ?)",
            ((self._project, name, *arrival) for name, arrival in arrivals),
        )

    def copy(self, to: int, uids: Mapping[str, str]) -> None:
        """Tell another project what this one knows. `uids` has those that differ there."""
        self._database.run_many(
            "INSERT OR IGNORE INTO team_links VALUES (?, ?, ?, ?)",
            ((to, name, uids.get(uid, uid), settled) for name, (uid, settled) in self.links().items()),
        )
        sql = """INSERT OR IGNORE INTO team_arrivals
                 SELECT ?, name, version, nth, batch FROM team_arrivals WHERE project = ?"""
        self._database.run(sql, to, self._project)

    def shared(self) -> list[str]:
        """The uids of the active entries that are shared."""
        sql = "SELECT uid FROM entries WHERE project = ? AND shared AND +status = 'active'"
        return [uid for (uid,) in self._database.run(sql, self._project)]

    def summary(self) -> str:
        """Differs once a shared entry or a proposal of the team's has changed."""
        sql = """SELECT group_concat(uid || status || kind || target || vetted || text)
                 FROM entries WHERE project = ? AND shared"""
        return self._database.value(sql, self._project) or ""

    def answer(self, tree: bytes, stamps: tuple[str, str]) -> bool | None:
        sql = "SELECT due FROM team_answers WHERE project = ? AND tree = ? AND stamp IN (?, ?)"
        due = self._database.value(sql, self._project, tree, *stamps)
        return None if due is None else bool(due)

    def save_answer(self, tree: bytes, stamp: str, due: bool) -> None:
        sql = "INSERT OR REPLACE INTO team_answers VALUES (?, ?, ?, ?)"
        self._database.run(sql, self._project, tree, stamp, due)
