"""What agents hand over: a hook's event, and their settings files."""

import io
import json
import sys
from pathlib import Path
from unittest.mock import patch

from memvet import hook
from memvet.config import AGENTS
from memvet.connect.settings import SettingsFile
from memvet.hosts import claude, codex, gemini, opencode  # noqa: F401 (to be instrumented)
from memvet.hosts.wiring import Hook, Item, Setting
from memvet.learning import schedule


def check_hook(data):
    """A hook hides every error, so this one is made to hide only that its input is no JSON object."""
    try:
        payload = json.loads(data)
    except (ValueError, RecursionError):
        return
    if not isinstance(payload, dict):
        return
    data = json.dumps(payload | {"cwd": f"./{payload.get('cwd')}".replace("..", "")}).encode()
    streams = {name: io.TextIOWrapper(io.BytesIO(data * (name == "stdin"))) for name in ("stdin", "stdout")}
    with (
        patch.multiple(sys, **streams),
        patch.object(hook, "suppress", lambda *errors: io.StringIO()),
        patch.object(schedule, "_detach"),
    ):
        hook.run(AGENTS[len(data) % len(AGENTS)], Path("store"))
    assert isinstance(json.loads(streams["stdout"].buffer.getvalue() or "{}"), dict)


ADDITIONS = [
    Setting(("servers", "memvet"), {"args": ["mcp"]}),
    Setting(("permission", "memory"), "allow", shorthand="*"),
    Item(("allow",), "memory"),
    Hook("Stop", {"command": "/bin/memvet hook claude --home /store 2>/dev/null || true"}),
]


def check_jsonc(data):
    """A file that can be read takes the additions, or has the wrong shape. Reverting gives it back."""
    text, path = data.decode(errors="replace"), Path("settings.json")
    try:
        file = SettingsFile(path, text)
    except (ValueError, RecursionError):  # `setup` names the file for both
        return
    try:
        for addition in ADDITIONS:
            file.add(addition)
    except ValueError as error:
        assert " should be " in str(error)
        return
    saved = SettingsFile(path, file.text, file.steps)
    assert saved.get(("servers", "memvet", "args")) == ["mcp"]
    saved.revert()
    assert saved.text == text


EVENTS = [
    {"hook_event_name": "SessionStart", "source": "resume", "agent_id": ""},
    {"hook_event_name": "UserPromptSubmit", "prompt": "Run the tests"},
    {"hook_event_name": "BeforeAgent", "prompt": "<hook_context>a</hook_context> b"},
    {"hook_event_name": "PreCompress", "trigger": "manual"},
    {"hook_event_name": "Stop", "transcript_path": "a.jsonl"},
]
SETTINGS = [
    '// a\r\n{\r\n\t"servers": {"b": "http://c, }"}, /* d */\r\n\t"allow": ["e",],\r\n}\r\n',
    '{"permission": "ask", "servers": {"memvet": {"args": 1}}, "hooks": {"Stop": [{"hooks": []}]}}',
    '{\n  "allow": [ ], // a\n  "servers": { /* b */ }\n}',
    "/* a */ // b",
]
TARGETS = {
    "hook": (check_hook, [json.dumps(event | {"session_id": "a", "cwd": ""}) for event in EVENTS]),
    "jsonc": (check_jsonc, SETTINGS),
}
