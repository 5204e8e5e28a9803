"""Writes commands.md from each command's --help: `python docs/commands.py`."""

from copy import copy
from pathlib import Path

import click

from memvet.cli import cli

INTRODUCTION = """\
# Commands

`python docs/commands.py` makes this page from `--help`.

Results go to standard output and messages to standard error. The exit status is 0, 1 for a refusal or a
failure, and 2 for wrong usage. Every command takes `-C DIR` and `--home DIR`, before or after its name.

On a terminal, output is wrapped and coloured, a rewording is shown word by word, and what does not fit
on the screen is paged. In a pipe it is plain and unwrapped, and a closed pipe is no error.

| Variable | Effect |
|---|---|
| `MEMVET_HOME` | The store's folder |
| `MEMVET_EDITOR`, `VISUAL`, `EDITOR` | The editor: the first that is set, else `vi` |
| `MEMVET_PAGER`, `PAGER` | The pager: the first that is set, else `less`. Empty or `cat` turns paging off |
| `LESS` | Options for `less`, `-FX` by default. `-R` is always added |
| `NO_COLOR` | No colour or other styles. A rewording is then marked as `[-old-]{+new+}` |
"""
SHARED = ("folder", "home")


def page() -> str:
    root = click.Context(cli, info_name="memvet", terminal_width=80, **cli.context_settings)
    parts = [INTRODUCTION, f"```text\n{root.get_help()}\n```\n"]
    for name in cli.commands:
        command = copy(cli.commands[name])
        command.params = [param for param in command.params if param.name not in SHARED]
        context = click.Context(command, root, name, help_option_names=[])
        parts.append(f"## {name}\n\n```text\n{context.get_help()}\n```\n")
    return "\n".join(parts)


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), "utf-8")
