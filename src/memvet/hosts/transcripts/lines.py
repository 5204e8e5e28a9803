"""Transcripts in JSON Lines. Each record's own shape says which agent wrote it."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from memvet.hosts.transcripts import claude, codex, gemini, plain
from memvet.hosts.transcripts.passages import MISSHAPEN, Passage, Reading, Record

MAX_LINE_BYTES = 6 * 2**20  # parsing takes up to ten times as much memory, so a longer line is passed over
_SEALED_BYTES = 1024
_SNIFFED_LINES = 1000


def read(path: Path, reading: Reading) -> Iterator[list[Passage]]:
    """Stops only where no tool call waits for its result, so that a later pass can start there."""
    with path.open("rb") as file, path.open("rb", buffering=0) as sealed:
        if reading.seal != _seal(sealed, reading.position):  # the file was replaced
            reading.position, reading.notes = 0, {}
        file.seek(reading.position)
        passages: list[Passage] = []
        for record, end in _records(file):
            reading.unreadable += record is None
            with suppress(*MISSHAPEN):
                if record and (reader := _reader(record)):
                    passages += reader(record, reading)
            if not reading.calls:
                reading.position, reading.seal = end, _seal(sealed, end)
                yield passages
                passages = []


def is_transcript(path: Path) -> bool:
    with path.open("rb") as file:
        known = any(_reader(record or {}) for record, _ in islice(_records(file), _SNIFFED_LINES))
        return known or not file.tell()


def ends_at(path: Path, reading: Reading) -> bool:
    if path.stat().st_size != reading.position:
        return False
    with path.open("rb") as file:
        return reading.seal == _seal(file, reading.position)


def _reader(record: Record) -> Callable[[Record, Reading], list[Passage]] | None:
    if "role" in record and ("content" in record or "tool_calls" in record):
        return plain.read
    if "type" in record and "payload" in record:
        return codex.read
    if "type" in record and ("message" in record or "attachment" in record):
        return claude.read
    if "projectHash" in record or ("type" in record and "id" in record and "content" in record):
        return gemini.read
    return None


def _records(file: BinaryIO) -> Iterator[tuple[Record | None, int]]:
    """Each line's record, None if it is unreadable, and where the line ends. A half-written one is left."""
    while line := file.readline(MAX_LINE_BYTES):
        record = None
        if len(line) == MAX_LINE_BYTES:
            while line and not line.endswith(b"\n"):
                line = file.readline(2**20)
        else:
            with suppress(ValueError, RecursionError):
                record = json.loads(line.decode("utf-8-sig", "replace"))
        if record is None and not line.endswith(b"\n"):
            return
        yield record if isinstance(record, dict) else {} if line.isspace() else None, file.tell()


def _seal(file: BinaryIO, position: int) -> str:
    """A digest of both ends of what lies before a position."""
    size = min(position, _SEALED_BYTES)
    file.seek(0)
    opening = file.read(size)
    file.seek(position - size)
    return blake2b(opening + file.read(size), digest_size=8).hexdigest()
