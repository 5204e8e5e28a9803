"""Claude Code."""

from collections.abc import Mapping
from typing import Any

from memvet.hosts.events import HookEvent, Moment, read_shared, write_shared
from memvet.hosts.wiring import (
    HOOK_SECONDS,
    SERVER,
    Commands,
    File,
    Item,
    Setting,
    Wiring,
    folder_from,
    hooks,
)

TITLE = "Claude Code"
SHELL_MARKERS = {"AI_AGENT": "_agent", "CLAUDECODE": "1"}
EVENTS = {
    "SessionStart": Moment.START,
    "SubagentStart": Moment.START,
    "UserPromptSubmit": Moment.PROMPT,
    "Stop": Moment.TURN_END,
}

write_reply = write_shared


def read_event(payload: Mapping[str, Any]) -> HookEvent | None:
    return read_shared(payload, EVENTS)


def wiring(commands: Commands) -> Wiring:
    folder = folder_from("CLAUDE_CONFIG_DIR", ".claude")
    settings = folder / "settings.json"
    server = {"type": "stdio", "command": commands.server[0], "args": commands.server[1:]}
    return Wiring(
        folder,
        [
            File(
                folder_from("CLAUDE_CONFIG_DIR", "") / ".claude.json",
                "the MCP server",
                [Setting(("mcpServers", SERVER), server)],
            ),
            File(
                settings,
                "hooks; allow the memory tool; deny memvet to the shell",
                [
                    *hooks(EVENTS, commands, HOOK_SECONDS),
                    Item(("permissions", "allow"), f"mcp__{SERVER}__memory"),
                    Item(("permissions", "deny"), "Bash(memvet *)"),
                ],
            ),
        ],
        own_memory=f'set "autoMemoryEnabled": false in {settings}',
        hooks_off=(settings, Setting(("disableAllHooks",), True)),
    )
