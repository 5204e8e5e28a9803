"""Hook events and replies, and the JSON shape that the agents share for them."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any, NamedTuple


class Moment(Enum):
    START = auto()  # of a conversation or a subagent
    RESUME = auto()
    COMPACTED = auto()  # the block is gone, and can be sent now
    COMPACTING = auto()  # the block will be gone, and has to wait for the next prompt
    PROMPT = auto()
    TURN_END = auto()


class HookEvent(NamedTuple):
    name: str  # as the agent calls it
    moment: Moment
    session: str
    subagent: str  # empty in the main conversation
    folder: str
    transcript: str
    prompt: str
    thread: str = ""  # which conversation, where the transcript's file holds many


class Reply(NamedTuple):
    block: str = ""  # for the model: all of its memory
    update: str = ""  # for the model: what is new since
    notice: str = ""  # for the human alone


_SOURCES = {"resume": Moment.RESUME, "compact": Moment.COMPACTED}


def read_shared(payload: Mapping[str, Any], moments: Mapping[str, Moment]) -> HookEvent | None:
    def text(key: str) -> str:
        value = payload.get(key)
        return value.encode(errors="replace").decode() if isinstance(value, str) else ""

    name = text("hook_event_name")
    if name not in moments:
        return None
    moment = _SOURCES.get(text("source"), Moment.START) if moments[name] is Moment.START else moments[name]
    fields = map(text, ("session_id", "agent_id", "cwd", "transcript_path", "prompt"))
    return HookEvent(name, moment, *fields)


def write_shared(event: HookEvent, reply: Reply) -> dict[str, object]:
    output: dict[str, object] = {"systemMessage": reply.notice} if reply.notice else {}
    if context := reply.block + reply.update:
        output["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": context}
    return output
