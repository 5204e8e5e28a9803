"""Codex CLI."""

import json
from collections.abc import Mapping
from typing import Any

from memvet.hosts.events import HookEvent, Moment, read_shared, write_shared
from memvet.hosts.wiring import (
    HOOK_SECONDS,
    SERVER,
    SIGNATURE,
    Commands,
    File,
    Setting,
    Wiring,
    folder_from,
    hooks,
)

TITLE = "Codex"
SHELL_MARKERS = {"CODEX_THREAD_ID": ""}
EVENTS = {
    "SessionStart": Moment.START,
    "SubagentStart": Moment.START,
    "UserPromptSubmit": Moment.PROMPT,
    "Stop": Moment.TURN_END,
}

write_reply = write_shared


def read_event(payload: Mapping[str, Any]) -> HookEvent | None:
    return read_shared(payload, EVENTS)


_RULES = """\
# {signature}
prefix_rule(
    pattern = [{programs}],
    decision = "forbidden",
    justification = "memvet's commands are the user's. Use the memory tool.",
)
"""


def wiring(commands: Commands) -> Wiring:
    folder = folder_from("CODEX_HOME", ".codex")
    settings = folder / "config.toml"
    program, *arguments = commands.server
    server = {
        "command": program,
        "args": arguments,
        "default_tools_approval_mode": "approve",
        "omit_tools_from": ["deferred"],
    }
    rules = _RULES.format(signature=SIGNATURE, programs=json.dumps(["memvet", program], ensure_ascii=False))
    return Wiring(
        folder,
        [
            File(settings, "the MCP server; allow its tool", [Setting(("mcp_servers", SERVER), server)]),
            File(folder / "hooks.json", "hooks", hooks(EVENTS, commands, HOOK_SECONDS)),
            File(folder / "rules" / "memvet.rules", "deny memvet to the shell", rules),
        ],
        left_to_do='Start `codex` and trust the hooks at "Hooks need review". Until then it skips them.',
        own_memory=f"leave `memories` under [features] unset or false in {settings}",
        hooks_off=(settings, Setting(("features", "hooks"), False)),
        hooks_trusted=(settings, ("hooks", "state")),
    )
