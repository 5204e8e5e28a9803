"""Claude Code's records. What hooks inject is in attachments of its own."""

import re

from memvet.hosts.transcripts.passages import Passage, Reading, Record, Voice, prompt, result, text_of

_NOT_SAID = ("isMeta", "isCompactSummary", "isApiErrorMessage")
_LOCAL = ("<command-", "<local-command-", "[Request interrupted")
_ADDED = re.compile(r"<(system-reminder|ide_\w+|pasted_content)\b.*?(?:</\1[^<>]*>|\Z)", re.DOTALL)
_OUTPUT = ("<bash-", "<task-notification")


def read(record: Record, reading: Reading) -> list[Passage]:
    if record["type"] == "attachment":  # one kind is what the user typed while the agent worked
        queued = record["attachment"]
        is_prompt = queued["type"] == "queued_command" and queued.get("commandMode") == "prompt"
        return _prompt(text_of(queued["prompt"]), queued.get("origin"), record) if is_prompt else []
    if record["type"] not in ("user", "assistant") or any(map(record.get, _NOT_SAID)):
        return []
    message = record["message"]
    text = text_of(message["content"])
    blocks = message["content"] if isinstance(message["content"], list) else []
    if record["type"] == "assistant":
        if reading.notes.get("reply") != message.get("id"):  # calls of an earlier reply will get no result
            reading.calls.clear()
        reading.notes["reply"] = message.get("id")
        for block in blocks:
            if block.get("type") == "tool_use":
                reading.calls[block["id"]] = block["name"], block.get("input")
        return [Passage(Voice.ASSISTANT, text)]
    if results := [block for block in blocks if block.get("type") == "tool_result"]:
        return [passage for block in results for passage in _result(block, record, reading)]
    reading.calls.clear()
    return _prompt(text, record.get("origin"), record)


def _prompt(text: str, origin: Record | None, record: Record) -> list[Passage]:
    if text.startswith(_LOCAL):
        return []
    if text.startswith(_OUTPUT):
        return [Passage(Voice.TOOL, text)]
    typed = (origin or {}).get("kind") == "human" and not record.get("isSidechain")
    added = [Passage(Voice.TOOL, match[0]) for match in _ADDED.finditer(text) if match[1] == "pasted_content"]
    return [*added, prompt(_ADDED.sub("", text), typed=typed)]


def _result(block: Record, record: Record, reading: Reading) -> list[Passage]:
    tool, arguments = reading.calls.pop(block["tool_use_id"], ("", {}))
    output = text_of(block.get("content"))
    failed = re.match(r"(?:Error: )?Exit code \d", output)
    if tool != "Bash" or (block.get("is_error") and not failed):  # a command that was denied never ran
        return result(tool, output)
    details = record.get("toolUseResult")
    unfinished = arguments.get("run_in_background") or (
        isinstance(details, dict) and (details.get("backgroundTaskId") or details.get("interrupted"))
    )
    return result(tool, output, arguments["command"], None if unfinished else int(bool(failed)))
