"""The commands that agents run. Agents strip the environment, so these name the program and the store."""

import json
import re
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

from memvet.errors import InputError
from memvet.hosts.wiring import SERVER, Commands


def program() -> Path:
    """This program, with links left as they are: what they point to changes with an upgrade."""
    started = Path(sys.argv[0])
    if started.stem != "memvet" or not started.is_file():
        started = Path(shutil.which("memvet", path=sysconfig.get_path("scripts")) or "")
    if not started.is_file():
        raise InputError("Agents need the `memvet` command. Install it, as with `uv tool install`.")
    on_path = shutil.which("memvet")
    return (Path(on_path) if on_path and started.samefile(on_path) else started).absolute()


def check_lasting() -> None:
    """Refuse a program that `uvx` runs from its cache: agents would lose it without a word."""
    if any(re.fullmatch(r"archive-v\d+", part) for part in program().parts):
        raise InputError("This is a temporary copy. Install it with `uv tool install`, then run setup.")


def server(home: Path) -> list[str]:
    return [str(program()), "mcp", "--home", str(home)]


def commands(agent: str, home: Path) -> Commands:
    hook = [str(program()), "hook", agent, "--home", str(home)]
    # The ending keeps the hook silent once memvet is uninstalled.
    return Commands(server(home), hook, f"{shlex.join(hook)} 2>/dev/null || true")


def snippet(home: Path) -> str:
    """The server, as most MCP clients' settings take it."""
    command, *arguments = server(home)
    return json.dumps({"mcpServers": {SERVER: {"command": command, "args": arguments}}}, ensure_ascii=False)
