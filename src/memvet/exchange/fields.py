"""Turns the keys of an exported entry back into an Entry, checking each value's type and range.

No message repeats a value: the guard has not seen it yet, and it may be a credential.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple

from memvet.errors import InputError
from memvet.model import (
    IMPORTED,
    STARTING_SALIENCE,
    UID_PREFIX,
    Action,
    Entry,
    Event,
    Flag,
    Kind,
    Scope,
    Status,
    Target,
    Tier,
)

_UID = re.compile(f"{UID_PREFIX}[a-z2-7]{{26}}")
_MAX_COUNT = 10**9


class _Rule(NamedTuple):
    wanted: str
    read: Callable[[Any], object]  # gives None for a value that will not do


def _text(value: object) -> str | None:
    # JSON can spell half of a surrogate pair, which no UTF-8 text can hold.
    if isinstance(value, str) and (value.isascii() or not re.search("[\ud800-\udfff]", value)):
        return value
    return None


def _time(value: Any) -> str | None:
    try:
        moment = datetime.fromisoformat(value)
    except (TypeError, ValueError):
        return None
    if not 1970 <= moment.year < 3000:
        return None
    return (moment.astimezone(UTC) if moment.tzinfo else moment).isoformat()[:19] + "Z"


def _one_of(choices: Iterable[StrEnum]) -> _Rule:
    members = {choice.value: choice for choice in choices}
    return _Rule(
        f"one of: {', '.join(members)}",
        lambda value: members.get(value.strip().lower()) if isinstance(value, str) else None,
    )


def _flags(value: object) -> tuple[object, ...] | None:
    if not isinstance(value, list):
        return None
    flags = tuple(dict.fromkeys(map(_FLAG.read, value)))
    return None if None in flags else flags


_FLAG = _one_of(Flag)
_TEXT = _Rule("a string of Unicode text", _text)
_TIME = _Rule("a time such as 2026-12-03T09:30:00Z, between 1970 and 2999", _time)
_LINK = _Rule(
    f"{UID_PREFIX} and 26 characters of a-z and 2-7",
    lambda value: value if isinstance(value, str) and _UID.fullmatch(value) else None,
)
_SWITCH = _Rule("true or false", lambda value: value if isinstance(value, bool) else None)
_SHARE = _Rule(
    "a number from 0 to 1",
    lambda value: float(value) if type(value) in (int, float) and 0 <= value <= 1 else None,
)
_COUNT = _Rule(
    f"a whole number from 0 to {_MAX_COUNT:,}",
    lambda value: (
        int(value) if type(value) in (int, float) and 0 <= value <= _MAX_COUNT and not value % 1 else None
    ),
)

_ENTRY = {
    **dict.fromkeys(["id", "text", "expect", "source", "why", "file", "quote"], _TEXT),
    **dict.fromkeys(["uid", "superseded_by", "about"], _LINK),
    **dict.fromkeys(["created_at", "updated_at", "last_used_at"], _TIME),
    **dict.fromkeys(["salience", "confidence"], _SHARE),
    **dict.fromkeys(["use_count", "success_count", "failure_count"], _COUNT),
    **dict.fromkeys(["pinned", "shared", "vetted"], _SWITCH),
    "scope": _one_of(Scope),
    "target": _one_of(Target),
    "kind": _one_of(Kind),
    "status": _one_of(Status),
    "tier": _one_of(Tier),
    "action": _one_of(Action),
    "flags": _Rule(f"a list whose items are each {_FLAG.wanted}", _flags),
}
_SNAPSHOT = _Rule("an entry, as an object", lambda value: entry(value) if isinstance(value, dict) else None)
_EVENT = {
    "at": _TIME,
    "source": _TEXT,
    "action": _one_of(Action),
    "why": _TEXT,
    "before": _SNAPSHOT,
    "after": _SNAPSHOT,
}


def entry(record: Mapping[str, object]) -> Entry:
    """The write path makes the id, and whatever uid or time is left empty here."""
    values: dict[str, Any] = {"uid": "", "id": "", "source": IMPORTED}
    values |= _checked(record, _ENTRY, required=["text"])
    values.setdefault("salience", STARTING_SALIENCE[values.get("kind", Kind.PROCEDURAL)])
    return Entry(**values)


def history(record: Mapping[str, object]) -> tuple[Event, ...]:
    steps = record.get("history")
    if steps is None:
        return ()
    if not isinstance(steps, list) or not all(isinstance(step, dict) for step in steps):
        raise InputError('"history" must be a list of objects, as `memvet export` writes it.')
    try:
        return tuple(map(_event, steps))
    except InputError as error:
        raise InputError(f'In "history", {error}') from None


def unread(record: Mapping[str, object]) -> frozenset[str]:
    return frozenset(key for key in record if key not in _ENTRY and key != "history")


def _event(record: Mapping[str, object]) -> Event:
    values = _checked(record, _EVENT, required=["at", "source", "action"])
    if "before" not in values and "after" not in values:
        raise InputError('"before" or "after" must be an entry.')
    for side in values.keys() & {"before", "after"}:
        snapshot, at = values[side], values["at"]
        values[side] = snapshot._replace(
            created_at=snapshot.created_at or at, updated_at=snapshot.updated_at or at
        )
    return Event._make([0, *map(values.get, Event._fields[1:])])


def _checked(record: Mapping[str, object], rules: dict[str, _Rule], required: list[str]) -> dict[str, Any]:
    """The values that the rules know. A null counts as left out."""
    values = {}
    for key, value in record.items():
        if value is not None and (rule := rules.get(key)):
            values[key] = rule.read(value)
            if values[key] is None:
                raise InputError(f'"{key}" must be {rule.wanted}.')
    for key in required:
        if key not in values:
            raise InputError(f'"{key}" is missing. Add it, as {rules[key].wanted}.')
    return values
