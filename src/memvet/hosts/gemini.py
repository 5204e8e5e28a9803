"""Gemini CLI."""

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

TITLE = "Gemini CLI"
SHELL_MARKERS = {"GEMINI_CLI_IN_SHELL": "1"}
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
    if event.moment is Moment.RESUME:  # what the start hook gave is left out of a resumed conversation
        event = event._replace(moment=Moment.START)
    # With -p, the start hook's context is glued to the front of the prompt.
    return event._replace(prompt=event.prompt.rpartition("</hook_context>")[2])


_POLICY = """\
# {signature}
[[rule]]
mcpName = "{server}"
toolName = "memory"
decision = "allow"
priority = 500

[[rule]]
toolName = "run_shell_command"
commandPrefix = {programs}
decision = "deny"
priority = 900
"""


def wiring(commands: Commands) -> Wiring:
    folder = folder_from("GEMINI_CLI_HOME", "") / ".gemini"
    settings = folder / "settings.json"
    program, *arguments = commands.server
    server = Setting(("mcpServers", SERVER), {"command": program, "args": arguments})
    programs = json.dumps(["memvet", program], ensure_ascii=False)
    return Wiring(
        folder,
        [
            File(settings, "the MCP server; hooks", [server, *hooks(EVENTS, commands, HOOK_SECONDS * 1000)]),
            File(
                folder / "policies" / "memvet.toml",
                "allow the memory tool; deny memvet to the shell",
                _POLICY.format(signature=SIGNATURE, server=SERVER, programs=programs),
            ),
        ],
        left_to_do="Trust a project's folder when `gemini` asks. Until then it runs no hook or server there.",
        own_memory="decline its edits to GEMINI.md and MEMORY.md, and leave experimental.autoMemory off",
        hooks_off=(settings, Setting(("hooksConfig", "enabled"), False)),
    )
