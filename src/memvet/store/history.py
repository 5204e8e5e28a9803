"""SQL on batches, their events, and the human's verdicts."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from memvet.model import Action, Author, Batch, Event, Role, Status
from memvet.store.database import Database
from memvet.store.rows import Places, from_json, to_json


class Verdict(NamedTuple):
    uid: str
    project: int
    digest: int
    welcome: bool


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def open_batch(self, project: int, place: int, at: str, author: Author, unseen: bool) -> int:
        sql = "INSERT INTO batches (project, place, at, role, source, unseen) VALUES (?, ?, ?, ?, ?, ?)"
        return int(self._database.value(f"{sql} RETURNING number", project, place, at, *author, unseen))

    def append(self, events: Iterable[Event]) -> None:
        self._database.run_many(
            """INSERT INTO history (uid, batch, at, source, action, why, before, after)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            ((event.entry.uid, *event[:5], to_json(event.before), to_json(event.after)) for event in events),
        )

    def mark_undone(self, number: int, by: int) -> None:
        """Undoing an undo makes its batch stand again, and so on down the line."""
        self._database.run("UPDATE batches SET undoes = ? WHERE number = ?", number, by)
        undone = True
        while number:
            sql = "UPDATE batches SET undone = ?, unseen = 0 WHERE number = ? RETURNING undoes"
            number, undone = self._database.value(sql, undone, number), not undone

    def _batches(self, where: str, *values: Any) -> list[Batch]:
        sql = f"SELECT number, at, role, source, undoes, undone FROM batches WHERE {where}"
        return [
            Batch(number, at, Role(role), source, undoes, bool(undone))
            for number, at, role, source, undoes, undone in self._database.run(sql, *values)
        ]

    def batch(self, places: Places, number: int) -> Batch | None:
        return next(iter(self._batches("place IN (?, ?) AND number = ?", *places, number)), None)

    def recent(self, places: Places, limit: int) -> list[Batch]:
        """Newest first."""
        return self._batches("place IN (?, ?) ORDER BY number DESC LIMIT ?", *places, limit)

    def by_others(self, places: Places, limit: int) -> list[Batch]:
        """The batches, newest first, in which anyone but the human did more than propose."""
        where = """+place IN (?, ?) AND role != 'human' AND EXISTS (
                       SELECT 1 FROM history
                       WHERE batch = batches.number AND action NOT IN ('propose', 'withdraw'))"""
        return self._batches(f"{where} ORDER BY number DESC LIMIT ?", *places, limit)

    def latest_standing(self, project: int) -> Batch | None:
        """The newest batch made in this project that is neither an undo nor undone."""
        where = "project = ? AND undoes IS NULL AND NOT undone ORDER BY number DESC LIMIT 1"
        return next(iter(self._batches(where, project)), None)

    def _events(self, where: str, *values: Any) -> list[Event]:
        sql = (
            f"SELECT batch, at, source, action, why, before, after FROM history WHERE {where} ORDER BY number"
        )
        return [
            Event(batch, at, source, Action(action), why, from_json(before), from_json(after))
            for batch, at, source, action, why, before, after in self._database.run(sql, *values)
        ]

    def events(self, batch: int) -> list[Event]:
        return self._events("batch = ?", batch)

    def first_events(self, batch: int, limit: int) -> tuple[list[Event], int]:
        """The start of a batch, and how many events it has in all."""
        where = "number IN (SELECT number FROM history WHERE batch = ? ORDER BY number LIMIT ?)"
        total = self._database.value("SELECT count(*) FROM history WHERE batch = ?", batch)
        return self._events(where, batch, limit), total

    def of(self, uid: str) -> list[Event]:
        """Oldest first."""
        return self._events("uid = ?", uid)

    def of_all(self, places: Places) -> dict[str, list[Event]]:
        events = defaultdict(list)
        for event in self._events("uid IN (SELECT uid FROM entries WHERE project IN (?, ?))", *places):
            events[event.entry.uid].append(event)
        return events

    def landmark(self) -> list[Any]:
        """Names the latest line of history."""
        return self._database.run("SELECT number, uid, at FROM history ORDER BY number DESC LIMIT 1")

    def revision(self) -> object:
        """Differs once another connection has written anything, or the file has been replaced."""
        with self._database.reading():
            return self._database.value("PRAGMA data_version"), self.landmark()

    def passed(self, landmark: list[Any]) -> bool:
        sql = "SELECT 1 FROM history WHERE (number, uid, at) = (?, ?, ?)"
        return all(self._database.value(sql, *line) for line in landmark)

    def stands(self, uid: str) -> bool:
        """Whether anything that was done to this entry has not been undone."""
        sql = """SELECT 1 FROM history JOIN batches ON batches.number = batch
                 WHERE uid = ? AND undoes IS NULL AND NOT undone LIMIT 1"""
        return bool(self._database.value(sql, uid))

    def unseen(self, places: Places) -> list[Event]:
        """What agents changed unasked, and the human has not been shown. Oldest first."""
        events = self._events(
            "batch IN (SELECT number FROM batches WHERE unseen AND place IN (?, ?))", *places
        )
        return [event for event in events if event.entry.status is not Status.PENDING]

    def unseen_batches(self, places: Places) -> set[int]:
        sql = "SELECT number FROM batches WHERE unseen AND place IN (?, ?)"
        return {number for (number,) in self._database.run(sql, *places)}

    def newest_unseen(self, places: Places) -> tuple[int, Event | None]:
        """How many such batches there are, and the last thing that the newest did."""
        sql = "SELECT count(*), max(number) FROM batches WHERE unseen AND place IN (?, ?)"
        ((count, newest),) = self._database.run(sql, *places)
        events = [event for event in self.events(newest) if event.entry.status is not Status.PENDING]
        return count, events[-1] if events else None

    def mark_seen(self, events: Iterable[Event]) -> None:
        if batches := {(event.batch,) for event in events}:
            with self._database.writing():
                self._database.run_many("UPDATE batches SET unseen = 0 WHERE number = ?", batches)

    def add_verdicts(self, batch: int, verdicts: Iterable[Verdict]) -> None:
        sql = "INSERT INTO verdicts (batch, uid, project, digest, welcome) VALUES (?, ?, ?, ?, ?)"
        self._database.run_many(sql, ((batch, *verdict) for verdict in verdicts))

    def welcome(self, places: Places, digest: int) -> bool | None:
        """The verdict in force on a text or a proposal; None if the human has given none."""
        sql = """SELECT welcome FROM verdicts JOIN batches ON batches.number = batch
                 WHERE digest = ? AND verdicts.project IN (?, ?) AND NOT undone
                 ORDER BY verdicts.number DESC LIMIT 1"""
        welcome = self._database.value(sql, digest, *places)
        return None if welcome is None else bool(welcome)
