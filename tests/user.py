"""A person at a shell, and an agent on an MCP connection: the two ways in that tests use."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pexpect

BIN = Path(sys.executable).parent
MEMVET = str(BIN / "memvet")


class User:
    """Runs the installed command in one folder."""

    def __init__(self, folder, **env):
        self.folder = folder
        self.env = env

    def __call__(self, *args, code=0, input="", **env):
        """Run without a terminal, and check the exit code."""
        result = subprocess.run(
            [MEMVET, *map(str, args)],
            cwd=self.folder,
            env=os.environ | self.env | env,
            input=input,
            capture_output=True,
            encoding="utf-8",
            start_new_session=True,
            timeout=120,
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == code, result.stdout + result.stderr
        return result

    def json(self, *args):
        return json.loads(self(*args, "--json").stdout)

    def texts(self, status="active"):
        return [entry["text"] for entry in self.json("list", "--status", status)]

    def entry(self, text):
        """The one entry, of any status, that has this text."""
        (entry,) = [entry for entry in self.json("list", "--status", "all") if entry["text"] == text]
        return entry

    def terminal(self, *args, **env):
        """Run in a pseudo-terminal of 80 by 24."""
        env = os.environ | self.env | env
        return pexpect.spawn(
            MEMVET, list(map(str, args)), cwd=self.folder, env=env, encoding="utf-8", timeout=60
        )

    @contextmanager
    def agent(self, name="test-agent"):
        """Start `memvet mcp`, and talk to it with the SDK's own client."""
        from anyio.from_thread import start_blocking_portal
        from mcp import Client, StdioServerParameters
        from mcp.types import Implementation

        server = StdioServerParameters(
            command=MEMVET, args=["mcp"], cwd=self.folder, env=os.environ | self.env
        )
        client = Client(server, client_info=Implementation(name=name, version="1"))
        with start_blocking_portal() as portal, portal.wrap_async_context_manager(client) as connected:
            yield Agent(portal, connected)


class Agent:
    def __init__(self, portal, client):
        self.portal = portal
        self.client = client

    def __call__(self, action, *, error=False, **arguments):
        """Call the `memory` tool, check whether it refused, and return its reply."""
        result = self.portal.call(self.client.call_tool, "memory", {"action": action, **arguments})
        (content,) = result.content
        assert result.is_error == error, content.text
        return content.text


class Session:
    """One conversation, as an agent's hooks report it."""

    def __init__(self, user, agent="claude", id="one"):
        self.user = user
        self.agent = agent
        self.id = id
        self.notice = ""

    def __call__(self, event, **fields):
        """Send an event. Returns what the model is told, and keeps what the human is in `notice`."""
        payload = {"hook_event_name": event, "session_id": self.id, "cwd": str(self.user.folder), **fields}
        result = self.user("hook", self.agent, input=json.dumps(payload))
        assert result.stderr == ""
        output = json.loads(result.stdout or "{}")
        self.notice = output.get("systemMessage", "")
        return output.get("hookSpecificOutput", {}).get("additionalContext", "")

    def start(self, source="startup"):
        return self("SessionStart", source=source)

    def prompt(self, text="go on"):
        return self("BeforeAgent" if self.agent == "gemini" else "UserPromptSubmit", prompt=text)
