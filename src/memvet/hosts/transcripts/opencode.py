"""opencode's database, which holds all of its conversations."""

import json
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import apsw

from memvet.errors import InputError
from memvet.hosts.transcripts.passages import (
    MISSHAPEN,
    Passage,
    Reading,
    Record,
    Voice,
    prompt,
    result,
    text_of,
)

_MESSAGES = """
    SELECT message.time_created, message.id, data ->> 'role', data ->> 'summary' IS 1,
           data ->> '$.time.completed', parent_id
    FROM message JOIN session ON session.id = session_id
    WHERE session_id = ? AND (message.time_created, message.id) > (?, ?)
      AND typeof(message.time_created) = 'integer' ORDER BY 1, 2
"""


def is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"


def threads(path: Path, root: Path) -> list[str]:
    with _opened(path) as database:
        rows = database.execute("SELECT id, directory FROM session WHERE parent_id IS NULL ORDER BY rowid")
        return [str(id) for id, folder in rows if _is_under(str(folder), root)]


def _is_under(folder: str, root: Path) -> bool:
    return "\0" not in folder and Path(os.path.realpath(folder)).is_relative_to(root)


def read(path: Path, thread: str, reading: Reading) -> Iterator[list[Passage]]:
    """A message is changed in place, so it is read once it is complete or another follows it."""
    with _opened(path) as database:
        messages = database.execute(_MESSAGES, (thread, reading.position, reading.seal)).fetchall()
        for number, (created, id, role, is_summary, completed, parent) in enumerate(messages, 1):
            if number == len(messages) and not completed:
                return
            passages = []
            parts = database.execute("SELECT data FROM part WHERE message_id = ? ORDER BY id", (id,))
            for (data,) in () if is_summary else parts:
                with suppress(*MISSHAPEN):
                    passages += _part(json.loads(str(data)), str(role), is_subagent=bool(parent))
            reading.position, reading.seal = int(str(created)), str(id)
            yield passages


def _part(part: Record, role: str, *, is_subagent: bool) -> list[Passage]:
    if part["type"] == "text" and not part.get("synthetic"):
        if role != "user":
            return [Passage(Voice.ASSISTANT, text_of(part["text"]))]
        typed = "memvet" in (part.get("metadata") or {})  # the plugin's note
        return [prompt(text_of(part["text"]), typed=typed and not is_subagent)]
    if part["type"] != "tool":
        return []
    tool, state = part["tool"], part["state"]
    if tool == "bash" and state["status"] == "completed":
        return result(tool, state["output"], state["input"]["command"], state["metadata"].get("exit"))
    return result(tool, state.get("output") or state.get("error"))


@contextmanager
def _opened(path: Path) -> Iterator[apsw.Connection]:
    try:
        with closing(apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)) as database:
            database.set_busy_timeout(10_000)
            yield database
    except (apsw.Error, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {path} as opencode's database ({error}).") from error
