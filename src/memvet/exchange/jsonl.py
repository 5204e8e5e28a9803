"""memvet's own format: JSON Lines, one entry to a line, with its history."""

import json
from collections.abc import Iterator
from pathlib import Path

from memvet.errors import InputError
from memvet.exchange import fields
from memvet.exchange.importing import Found
from memvet.memory.workspace import Workspace
from memvet.model import Action
from memvet.views import public_event


def export(workspace: Workspace) -> Iterator[str]:
    with workspace.store.reading():
        entries = workspace.entries()
        histories = workspace.store.history.of_all(workspace.places)
    for entry in entries:
        # An import that brought history along adds nothing to it, so a round trip gives the same lines.
        events = enumerate(histories.get(entry.uid, []))
        history = [
            public_event(event) for step, event in events if not step or event.action is not Action.IMPORT
        ]
        yield json.dumps({**entry.public(), "history": history}, ensure_ascii=False)


def read(path: Path) -> list[Found]:
    """Every entry in a file, or in standard input for `-`. A broken line stops it all."""
    piped = str(path) == "-"
    with open(0, "rb", closefd=False) if piped else path.open("rb") as file:
        data = file.read()
    found = []
    for number, line in enumerate(data.split(b"\n"), start=1):
        where = f"{'standard input' if piped else path}, line {number}"
        try:
            if text := _decode(line).strip():
                record = _parse(text)
                found.append(
                    Found(where, fields.entry(record), fields.history(record), fields.unread(record))
                )
        except InputError as error:
            raise InputError(f"{where}: {error} Nothing was imported.") from None
    return found


def _decode(line: bytes) -> str:
    try:
        return line.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("This is not UTF-8. Save the file as UTF-8.") from None


def _parse(text: str) -> dict[str, object]:
    advice = 'Each line must be one whole JSON object, such as {"text": "Run the tests with make test"}.'
    try:
        record = json.loads(text)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise InputError(f"This is not valid JSON ({cause} at column {error.colno}). {advice}") from None
    except (ValueError, RecursionError):
        raise InputError(f"This holds a number too long or nesting too deep to read. {advice}") from None
    if not isinstance(record, dict):
        raise InputError(advice)
    return record
