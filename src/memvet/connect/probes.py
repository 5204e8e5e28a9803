"""Running the hook and the server as an agent does. Each probe says what went wrong, or gives None."""

import json
import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from memvet import tool
from memvet.hosts.wiring import HOOK_SECONDS

_SERVER_SECONDS = 30


def hook(command: str | list[str], expected: str) -> str | None:
    """With no session in the event, the store keeps no trace of it."""
    event = {"hook_event_name": "SessionStart", "source": "startup", "cwd": str(Path.cwd())}
    try:
        done = subprocess.run(
            command,
            shell=isinstance(command, str),
            input=json.dumps(event).encode(),
            capture_output=True,
            env=_environment(),
            timeout=HOOK_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"it took over {HOOK_SECONDS} seconds"
    except OSError as error:
        return error.strerror
    if done.returncode:
        return f"it exited with status {done.returncode}"
    return None if expected.encode() in done.stdout else "it gave no memory"


@cache
def server(*command: str) -> str | None:
    import anyio
    from mcp import Client, StdioServerParameters, stdio_client

    async def offered() -> list[str]:
        parameters = StdioServerParameters(command=command[0], args=list(command[1:]), env=_environment())
        with anyio.fail_after(_SERVER_SECONDS):
            async with Client(stdio_client(parameters, errlog=log)) as client:
                return [each.name for each in (await client.list_tools()).tools]

    with tempfile.TemporaryFile("w+", errors="replace") as log:
        try:
            return None if tool.NAME in anyio.run(offered) else f"it has no `{tool.NAME}` tool"
        except Exception:  # the SDK has many, nested in groups; the server's last words say more
            log.seek(0)
            return log.read().strip().rpartition("\n")[2] or "it gave no answer"


def _environment() -> dict[str, str]:
    """As little as Codex passes on."""
    kept = ("HOME", "PATH", "SHELL", "LANG", "TERM", "TMPDIR", "SYSTEMROOT")
    return {name: os.environ[name] for name in kept if name in os.environ}
