"""Messages with a `role` and a `content`, as chat APIs have them."""

import re

from memvet.hosts.transcripts.passages import Passage, Reading, Record, Voice, result, text_of
from memvet.model import digest

_LISTED_ENTRY = re.compile(r"^- \[[a-z2-7]{8,26}\] .*(?:\n  .*)*", re.MULTILINE)


def read(record: Record, reading: Reading) -> list[Passage]:
    text = text_of(record.get("content"))
    match record["role"]:
        case "user":
            return [Passage(Voice.USER, text)]
        case "assistant":
            calls = record.get("tool_calls") or ()
            reading.notes["own_calls"] = [
                _key(call["id"]) for call in calls if not result(call["function"]["name"], "")
            ]
            return [Passage(Voice.ASSISTANT, text)]
        case "tool" if _key(record.get("tool_call_id")) not in reading.notes.get("own_calls", ()):
            text = _LISTED_ENTRY.sub("", text)  # a reply need not name its tool
            return result(text_of(record.get("name")), text, record.get("command"), record.get("exit_code"))
    return []


def _key(id: object) -> int:
    return digest(ascii(id))
