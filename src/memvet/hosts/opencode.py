"""opencode. Its hooks are JavaScript, so a plugin passes them on in the shape that the others use."""

from collections.abc import Mapping
from typing import Any

from memvet.hosts.events import HookEvent, Moment, Reply, read_shared

EVENTS = {"SessionStart": Moment.START, "UserPromptSubmit": Moment.PROMPT, "Stop": Moment.TURN_END}


def read_event(payload: Mapping[str, Any]) -> HookEvent | None:
    return read_shared(payload, EVENTS)


def write_reply(event: HookEvent, reply: Reply) -> dict[str, object]:
    """The parts stay apart: the block goes into the system prompt, and an update beside the user's."""
    return {part: text for part, text in reply._asdict().items() if text}
