"""Gemini CLI's records. They are a log of changes: a message is written again each time that it grows."""

import re

from memvet.hosts.transcripts.passages import Passage, Reading, Record, Voice, prompt, result, text_of
from memvet.model import digest

_CONTEXT = re.compile(r"<(hook|session)_context>(?:(?!<\1_context>).)*?</\1_context>", re.DOTALL)
_HOOK_ALONE = re.compile(r"<hook_context>[^<]*</hook_context>\s*")
_OUTPUT = ("I ran the following shell command:", "<state_snapshot>")
_REMEMBERED = 64


def read(record: Record, reading: Reading) -> list[Passage]:
    if "projectHash" in record:
        reading.notes["subagent"] = record.get("kind") == "subagent"
        return []
    if record["type"] == "user":
        return _prompt(record, reading)
    if record["type"] != "gemini":
        return []
    text = text_of(record["content"])
    passages = [Passage(Voice.ASSISTANT, text)] if text and _is_new(record["id"], reading) else []
    for call in record.get("toolCalls") or ():
        if call.get("result") and _is_new(call["id"], reading):
            passages += _result(call)
    return passages


def _prompt(record: Record, reading: Reading) -> list[Passage]:
    """Further parts hold the files that the prompt mentions, and what hooks added."""
    content = record["content"]
    text = text_of(content[:1] if isinstance(content, list) else content)
    # The one sign of a person: on the screen the start hook's text is a message of its own, and with -p it
    # is glued to the prompt.
    if text.startswith("<hook_context>"):
        reading.notes["on_screen"] = bool(_HOOK_ALONE.fullmatch(text))
    text = _CONTEXT.sub("", text_of(record.get("displayContent")) or text).strip()
    if not text or not _is_new(record["id"], reading):
        return []
    if text.startswith(_OUTPUT):
        return [Passage(Voice.TOOL, text)]
    return [prompt(text, typed=reading.notes.get("on_screen", False) and not reading.notes.get("subagent"))]


def _result(call: Record) -> list[Passage]:
    response = call["result"][0]["functionResponse"]["response"]
    output = re.sub(r"</?untrusted_context>", "", text_of(response.get("output") or response.get("error")))
    if call["name"] != "run_shell_command" or "output" not in response or call["status"] == "cancelled":
        return result(call["name"], output)
    ending = re.search(r"\nExit Code: (\d+)(?:\n(?:Signal|Background|Process Group).*)*+\s*\Z", output)
    unfinished = call["args"].get("is_background") or "Output:" not in output or "\nSignal: " in output
    status = int(ending[1]) if ending else None if unfinished else 0
    return result(call["name"], output, call["args"]["command"], status)


def _is_new(id: str, reading: Reading) -> bool:
    seen, key = reading.notes.get("seen", []), digest(ascii(id))
    if key not in seen:
        reading.notes["seen"] = [*seen[-_REMEMBERED:], key]
    return key not in seen
