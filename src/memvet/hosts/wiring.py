"""How an agent's module says which files connect it to memvet, and what goes into them."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

SERVER = "memvet"
SIGNATURE = "`memvet setup` writes this file, and `memvet setup --remove` deletes it."
HOOK_SECONDS = 10

Keys = tuple[str | int, ...]  # the way to a value in a settings file


class Commands(NamedTuple):
    """What an agent is to run."""

    server: list[str]
    hook: list[str]
    hook_line: str  # the hook, for a shell


class Setting(NamedTuple):
    keys: Keys
    value: object
    shorthand: str = ""  # where a lone word may stand for a table: the key that the word is the value of


class Item(NamedTuple):
    """One string in a list."""

    keys: Keys
    value: str


class Hook(NamedTuple):
    event: str
    handler: dict[str, object]


class File(NamedTuple):
    path: Path
    purpose: str
    content: str | Sequence[Setting | Item | Hook]  # all of a file of memvet's own, or what the user's gains


class Wiring(NamedTuple):
    folder: Path
    files: list[File]
    left_to_do: str = ""
    own_memory: str = ""  # how to turn the agent's built-in memory off
    hooks_off: tuple[Path, Setting] | None = None  # a setting of the user's that stops every hook
    hooks_trusted: tuple[Path, Keys] | None = None  # where the agent lists the hooks that it may run


def folder_from(variable: str, default: str) -> Path:
    """The folder that a variable names, or else one in the home folder."""
    return Path(os.environ.get(variable) or Path.home() / default).expanduser().absolute()


def hooks(events: Iterable[str], commands: Commands, timeout: int) -> list[Hook]:
    handler = {"type": "command", "command": commands.hook_line, "timeout": timeout}
    return [Hook(event, handler) for event in events]
