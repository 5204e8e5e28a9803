"""Each agent's command for one question, read from standard input, with no tools, hooks or servers."""

import json
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from memvet.hosts.wiring import SERVER, folder_from

_ROLE = "You maintain a coding agent's memory. Follow the instructions in the message, and reply in JSON."
# What an agent tells its hooks and its shell about itself. A new run must not take it for its own.
SESSION_VARIABLES = (
    *("AI_AGENT", "CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID", "CLAUDE_PROJECT_DIR"),
    *("CODEX_THREAD_ID", "CODEX_SESSION_ID", "GEMINI_SESSION_ID", "GEMINI_PROJECT_DIR", "GEMINI_CWD"),
    *("GEMINI_CLI_IN_SHELL", "OPENCODE", "OPENCODE_PID"),
)


class OneShot(NamedTuple):
    arguments: list[str]
    environment: Mapping[str, str] = {}
    files: Mapping[str, str] = {}  # to put in its otherwise empty folder
    reply: Callable[[str], str] = str  # from its standard output


def one_shot(agent: str, model: str) -> OneShot:
    """Without a model, the agent uses the one that it always does."""
    shot = {"claude": _claude, "codex": _codex, "gemini": _gemini, "opencode": _opencode}[agent]()
    return shot._replace(arguments=[agent, *shot.arguments, *[f"--model={model}"] * bool(model)])


def _claude() -> OneShot:
    options = ["--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence"]
    return OneShot(["-p", *options, "--system-prompt", _ROLE])


def _codex() -> OneShot:
    """Its tools cannot all be taken away, so it runs read-only. Servers can only be turned off by name."""
    servers = {}
    with suppress(OSError, ValueError):  # Codex will say what is wrong with its settings
        settings_file = folder_from("CODEX_HOME", ".codex") / "config.toml"
        servers = tomllib.loads(settings_file.read_text("utf-8-sig")).get("mcp_servers", {})
    off = ", ".join(f"{json.dumps(name, ensure_ascii=False)} = {{enabled = false}}" for name in servers)
    features = "hooks shell_tool multi_agent goals view_image sleep_tool memories apps plugins"
    settings = [
        *(f"features.{feature}=false" for feature in features.split()),
        f"mcp_servers={{{off}}}",
        'web_search="disabled"',
        'approval_policy="never"',
        "notify=[]",
        "project_doc_max_bytes=0",
        "agents.enabled=false",
        "skills.include_instructions=false",
    ]
    options = ["--ephemeral", "--skip-git-repo-check", "--ignore-rules", "--sandbox", "read-only"]
    return OneShot(["exec", *options, *(word for setting in settings for word in ("-c", setting))])


def _gemini() -> OneShot:
    settings = {"hooksConfig": {"enabled": False}, "tools": {"core": []}}
    options = ["-e", "none", "--allowed-mcp-server-names", "none", "--policy", "deny.toml"]
    return OneShot(
        [*options, "-o", "json", "-p", "Reply now."],
        # With --skip-trust in place of the variable, the folder's settings would not count.
        {"GEMINI_SYSTEM_MD": "system.md", "GEMINI_CLI_TRUST_WORKSPACE": "true"},
        {
            ".gemini/settings.json": json.dumps(settings),
            "deny.toml": '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n',
            "system.md": _ROLE,
        },
        lambda output: json.loads(output)["response"],
    )


def _opencode() -> OneShot:
    def reply(output: str) -> str:
        events = [json.loads(line) for line in output.split("\n") if line.startswith("{")]
        return "".join(event["part"]["text"] for event in events if event["type"] == "text")

    agent = {"mode": "primary", "prompt": _ROLE, "permission": {"*": "deny"}}
    settings = {"mcp": {SERVER: {"enabled": False}}, "agent": {SERVER: agent}, "share": "disabled"}
    return OneShot(
        ["run", "--pure", "--agent", SERVER, "--title", SERVER, "--format", "json"],
        {"OPENCODE_DB": ":memory:", "OPENCODE_CONFIG_CONTENT": json.dumps(settings)},
        reply=reply,
    )
