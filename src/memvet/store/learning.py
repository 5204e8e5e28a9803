"""SQL on what the background passes have done, and the lock that lets one run at a time."""

import os
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from memvet.model import Entry, now
from memvet.store.database import Database
from memvet.store.locks import file_lock
from memvet.store.rows import COLUMNS, VISIBLE, Places, from_row

MAX_TRIES = 5  # calls to the model in a row that may fail, before only `memvet learn` makes another

_WAITING = "(unchecked OR unreviewed)"
_ONE = "project = ? AND path = ? AND thread = ?"


class Transcript(NamedTuple):
    """A conversation, and how far each pass has read it. The fields are explained with the table."""

    project: int
    path: Path
    thread: str
    folder: Path
    session: str = ""
    conversation: int = 0
    unchecked: int = 0
    unreviewed: int = 0
    checked_to: str = ""
    reviewed_to: str = ""
    tries: int = 0
    due_at: str = ""

    @property
    def key(self) -> tuple[int, bytes, str]:
        return self.project, bytes(self.path), self.thread

    @property
    def review_is_due(self) -> bool:
        return bool(self.unreviewed) and self.tries < MAX_TRIES and self.due_at <= now()


class Job(NamedTuple):
    name: str
    done_at: str = ""
    failed_at: str = ""
    error: str = ""
    failing: bool = False


Shown = tuple[bool, bool | None]  # whether the expected command has run, and the outcome that was counted


class Learning:
    def __init__(self, database: Database) -> None:
        self._database = database

    def _transcripts(self, where: str, *values: Any) -> list[Transcript]:
        sql = f"SELECT {', '.join(Transcript._fields)} FROM transcripts WHERE {where}"
        return [
            Transcript(project, Path(os.fsdecode(path)), thread, Path(os.fsdecode(folder)), *rest)
            for project, path, thread, folder, *rest in self._database.run(sql, *values)
        ]

    def known(self, transcript: Transcript) -> Transcript | None:
        return next(iter(self._transcripts(_ONE, *transcript.key)), None)

    def transcripts(self, project: int) -> list[Transcript]:
        return self._transcripts("project = ?", project)

    def waiting(self, project: int | None = None) -> list[Transcript]:
        """Those with turns that a pass has yet to read, in one project or in all."""
        return self._transcripts(f"{_WAITING} AND project = coalesce(?, project)", project)

    def note(self, transcript: Transcript, *, review: bool) -> None:
        """One more turn waits."""
        known = "SELECT conversation FROM transcripts WHERE path = ?2 AND thread = ?3"  # in another project
        sql = f"""INSERT INTO transcripts (project, path, thread, folder, session, conversation,
                                          checked_to, reviewed_to, unchecked, unreviewed)
                 VALUES (?1, ?2, ?3, ?4, ?5, coalesce(?6, ({known}), random()), ?7, ?8, 1, ?9)
                 ON CONFLICT DO UPDATE SET folder = excluded.folder, unchecked = unchecked + 1,
                                           unreviewed = unreviewed + excluded.unreviewed"""
        values = bytes(transcript.folder), transcript.session, transcript.conversation or None
        self._database.run(
            sql, *transcript.key, *values, transcript.checked_to, transcript.reviewed_to, review
        )

    def _update(self, transcript: Transcript, assignments: str, *values: Any) -> None:
        self._database.run(f"UPDATE transcripts SET {assignments} WHERE {_ONE}", *values, *transcript.key)

    # These subtract the turns that were read, since more may have been noted meanwhile.
    def checked(self, transcript: Transcript, mark: str) -> None:
        self._update(transcript, "checked_to = ?, unchecked = unchecked - ?", mark, transcript.unchecked)

    def reviewed(self, transcript: Transcript, mark: str, *, to_the_end: bool) -> None:
        turns = transcript.unreviewed * to_the_end
        self._update(transcript, "reviewed_to = ?, unreviewed = unreviewed - ?, tries = 0", mark, turns)

    def count_try(self, transcript: Transcript) -> None:
        self._update(transcript, "tries = tries + 1")

    def postpone(self, transcript: Transcript, until: str) -> None:
        self._update(transcript, "due_at = ?", until)

    def hurry(self, besides_session: str, unless_since: str) -> None:
        sql = f"""UPDATE transcripts SET due_at = '', hurried_at = ?1
                  WHERE {_WAITING} AND unreviewed AND due_at > ?1 AND session != ?2 AND hurried_at < ?3"""
        self._database.run(sql, now(), besides_session, unless_since)

    def forget(self, transcript: Transcript) -> None:
        with self._database.writing():
            self._database.run(f"DELETE FROM transcripts WHERE {_ONE}", *transcript.key)
            sql = """DELETE FROM outcomes WHERE conversation = ?1
                     AND NOT EXISTS (SELECT 1 FROM transcripts WHERE conversation = ?1)"""
            self._database.run(sql, transcript.conversation)

    def expecting(self, places: Places, limit: int = -1) -> list[Entry]:
        sql = f"""SELECT {COLUMNS} FROM entries INDEXED BY expecting_entries WHERE expect IS NOT NULL
                  AND project IN (?, ?) AND {VISIBLE} AND kind = 'procedural' LIMIT ?"""
        return list(map(from_row, self._database.run(sql, *places, limit)))

    def outcomes(self, conversation: int) -> dict[str, Shown]:
        sql = "SELECT uid, ran, success FROM outcomes WHERE conversation = ?"
        return {
            uid: (bool(ran), None if success is None else bool(success))
            for uid, ran, success in self._database.run(sql, conversation)
        }

    def save_outcomes(self, conversation: int, outcomes: Mapping[str, Shown]) -> None:
        sql = "INSERT OR REPLACE INTO outcomes SELECT ?, uid, ?, ? FROM entries WHERE uid = ?"
        self._database.run_many(sql, ((conversation, *shown, uid) for uid, shown in outcomes.items()))

    def seen_files(self, project: int) -> set[int]:
        sql = "SELECT digest FROM seen_files WHERE project = ?"
        return {seen for (seen,) in self._database.run(sql, project)}

    def set_seen_files(self, project: int, digests: Iterable[int]) -> None:
        with self._database.writing():
            self._database.run("DELETE FROM seen_files WHERE project = ?", project)
            self._database.run_many("INSERT INTO seen_files VALUES (?, ?)", ((project, d) for d in digests))

    def jobs(self, project: int) -> dict[str, Job]:
        sql = f"SELECT {', '.join(Job._fields)} FROM jobs WHERE project = ?"
        return {row[0]: Job._make(row) for row in self._database.run(sql, project)}

    def ran_since(self, project: int, name: str, time: str) -> bool:
        job = self.jobs(project).get(name, Job(name))
        return max(job.done_at, job.failed_at) > time

    def job_done(self, project: int, name: str) -> None:
        sql = """INSERT INTO jobs (project, name, done_at) VALUES (?, ?, ?3)
                 ON CONFLICT DO UPDATE SET done_at = ?3, failing = 0"""
        self._database.run(sql, project, name, now())

    def job_failed(self, project: int, name: str, error: str) -> None:
        sql = """INSERT INTO jobs (project, name, failed_at, error, failing) VALUES (?, ?, ?3, ?4, 1)
                 ON CONFLICT DO UPDATE SET failed_at = ?3, error = ?4, failing = 1"""
        self._database.run(sql, project, name, now(), error.encode(errors="replace").decode())


def worker_lock(home: Path, patience: float = 0) -> AbstractContextManager[bool]:
    return file_lock(home / "worker.lock", patience)
