"""Codex's records. Its completed items hold nothing that was injected, so only those are read."""

import shlex

from memvet.hosts.transcripts.passages import Passage, Reading, Record, Voice, prompt, result, text_of


def read(record: Record, reading: Reading) -> list[Passage]:
    payload = record["payload"]
    if record["type"] == "session_meta":
        # A subagent's record can go on with a copy of its parent's.
        on_screen = payload.get("source") in ("cli", "vscode") and not payload.get("parent_thread_id")
        reading.notes.setdefault("on_screen", on_screen)
    if record["type"] != "event_msg" or payload["type"] != "item_completed":
        return []
    item = payload["item"]
    match item["type"]:
        case "UserMessage":
            # `codex exec resume` adds to a conversation that began on the screen, but gives no client id.
            typed = reading.notes.get("on_screen", False) and bool(item.get("client_id"))
            return [prompt(text_of(item["content"]), typed=typed)]
        case "AgentMessage":
            return [Passage(Voice.ASSISTANT, text_of(item["content"]))]
        case "CommandExecution" if item.get("status") != "declined":
            words = item["command"]
            command = words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else shlex.join(words)
            return result("shell", item.get("aggregated_output"), command, item.get("exit_code"))
        case "McpToolCall":
            return result(f"{item['server']}.{item['tool']}", (item.get("result") or {}).get("content"))
    return []
