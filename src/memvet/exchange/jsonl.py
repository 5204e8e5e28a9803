"""memvet's own format: JSON Lines, one entry to a line, with its history."""

import json
import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from memvet.errors import InputError
from memvet.exchange import fields
from memvet.exchange.source import Finding, Found, Source
from memvet.memory.workspace import Workspace
from memvet.model import Action
from memvet.views import public_event

MAX_LINE_BYTES = 16 * 2**20  # parsing can take thirty times as much memory

_Read = TypeVar("_Read")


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


def recognises(source: Source) -> bool:
    if re.match(r'\s*\[?\{[ \t]*"', source.text):
        return True
    # A broken line should get its error, and not be taken for a note.
    named = source.path.suffix.lower() in (".jsonl", ".ndjson", ".json")
    return named and bool(re.search(r"(?m)^[ \t]*[{\[]", source.text))


def read(source: Source) -> Iterator[Finding]:
    def convert(record: dict[str, object]) -> Found:
        entry = fields.entry(record)
        # An exported entry has an origin already.
        file = entry.file if entry.uid else entry.file or source.name
        return Found("", entry._replace(file=file), fields.history(record), fields.unread(record))

    return (found._replace(where=source.at(line)) for line, found in records(source, convert))


def records(source: Source, convert: Callable[[dict[str, object]], _Read]) -> Iterator[tuple[int, _Read]]:
    """Each line's number, and what `convert` makes of its object. A broken line stops it all."""
    for number, line in enumerate(source.text.split("\n"), start=1):
        try:
            if text := line.removeprefix("\ufeff").strip():
                yield number, convert(_parse(text))
        except InputError as error:
            raise InputError(f"{source.at(number)}: {error}") from None


def _parse(text: str) -> dict[str, object]:
    advice = 'Each line must be one whole JSON object, such as {"text": "Run the tests with make test"}.'
    if len(text.encode()) > MAX_LINE_BYTES:
        raise InputError(f"This line is longer than {MAX_LINE_BYTES // 2**20} MB. {advice}")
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
