"""Codex CLI."""

from collections.abc import Mapping
from typing import Any

from memvet.hosts.events import HookEvent, Moment, read_shared, write_shared

EVENTS = {
    "SessionStart": Moment.START,
    "SubagentStart": Moment.START,
    "UserPromptSubmit": Moment.PROMPT,
    "Stop": Moment.TURN_END,
}

write_reply = write_shared


def read_event(payload: Mapping[str, Any]) -> HookEvent | None:
    return read_shared(payload, EVENTS)
