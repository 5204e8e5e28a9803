"""Entries as the database holds them: as columns, and as JSON in history."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from memvet.model import Action, Entry, Flag, Kind, Scope, Status, Target, Tier

Places = tuple[int, int]  # a project's number, and GLOBAL

COLUMNS = ", ".join(f"entries.{name}" for name in Entry._fields)

# All that an agent may see. Every query on an agent's behalf goes through this.
VISIBLE = "entries.status = 'active'"


@cache
def _flags(text: str) -> tuple[Flag, ...]:
    return tuple(map(Flag, text.split()))


_READERS: dict[str, Callable[[Any], object]] = {
    "scope": cache(Scope),
    "target": cache(Target),
    "kind": cache(Kind),
    "status": cache(Status),
    "tier": cache(Tier),
    "action": cache(lambda name: name and Action(name)),
    "flags": _flags,
    "pinned": bool,
    "shared": bool,
    "vetted": bool,
}
_READERS_BY_POSITION = [(Entry._fields.index(name), read) for name, read in _READERS.items()]
_FLAGS = Entry._fields.index("flags")


def from_row(row: Sequence[Any]) -> Entry:
    values = list(row)
    for position, read in _READERS_BY_POSITION:
        values[position] = read(values[position])
    return Entry._make(values)


def to_row(entry: Entry) -> tuple[Any, ...]:
    return (*entry[:_FLAGS], " ".join(entry.flags), *entry[_FLAGS + 1 :])


def from_json(text: str | None) -> Entry | None:
    return None if text is None else from_row(list(map(json.loads(text).get, Entry._fields)))


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def to_json(entry: Entry | None) -> str | None:
    if entry is None:
        return None
    return _encode(
        {name: value for name, value in zip(Entry._fields, to_row(entry), strict=True) if value is not None}
    )
