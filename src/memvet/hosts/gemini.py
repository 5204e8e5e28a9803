"""Gemini CLI."""

from collections.abc import Mapping
from typing import Any

from memvet.hosts.events import HookEvent, Moment, read_shared, write_shared

EVENTS = {
    "SessionStart": Moment.START,
    "BeforeAgent": Moment.PROMPT,
    "PreCompress": Moment.COMPACTING,
    "AfterAgent": Moment.TURN_END,
}

write_reply = write_shared


def read_event(payload: Mapping[str, Any]) -> HookEvent | None:
    event = read_shared(payload, EVENTS)
    # An automatic PreCompress comes before every request, whether or not anything is compacted.
    if event is None or (event.moment is Moment.COMPACTING and payload.get("trigger") != "manual"):
        return None
    # With -p, the start hook's context is glued to the front of the prompt.
    return event._replace(prompt=event.prompt.rpartition("</hook_context>")[2])
