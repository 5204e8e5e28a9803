"""opencode. Its hooks are JavaScript, so a plugin passes them on in the shape that the others use."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from memvet.hosts.events import HookEvent, Moment, Reply, read_shared
from memvet.hosts.wiring import SERVER, Commands, File, Setting, Wiring, folder_from

TITLE = "opencode"
SHELL_MARKERS = {"OPENCODE": "1"}
EVENTS = {"SessionStart": Moment.START, "UserPromptSubmit": Moment.PROMPT, "Stop": Moment.TURN_END}


def read_event(payload: Mapping[str, Any]) -> HookEvent | None:
    event = read_shared(payload, EVENTS)
    if event is None or event.moment is not Moment.TURN_END:
        return event
    folder = folder_from("XDG_DATA_HOME", ".local/share") / "opencode"
    database = folder / (os.environ.get("OPENCODE_DB") or "opencode.db")
    return event._replace(transcript=event.transcript or str(database), thread=event.session)


def write_reply(event: HookEvent, reply: Reply) -> dict[str, object]:
    """The parts stay apart: the block goes into the system prompt, and an update beside the user's."""
    return {part: text for part, text in reply._asdict().items() if text}


def wiring(commands: Commands) -> Wiring:
    folder = folder_from("XDG_CONFIG_HOME", ".config") / "opencode"
    commented = folder / "opencode.jsonc"
    plugin = Path(__file__).with_suffix(".js").read_text("utf-8")
    return Wiring(
        folder,
        [
            File(
                commented if commented.exists() else folder / "opencode.json",
                "the MCP server; allow its tool; deny memvet to the shell",
                [
                    Setting(("mcp", SERVER), {"type": "local", "command": commands.server}),
                    Setting(("permission", f"{SERVER}_memory"), "allow", shorthand="*"),
                    Setting(("permission", "bash", "memvet *"), "deny", shorthand="*"),
                ],
            ),
            File(
                folder / "plugins" / "memvet.js",
                "a plugin that runs the hook",
                plugin.replace('["memvet", "hook", "opencode"]', json.dumps(commands.hook)),
            ),
        ],
    )
