"""The command line. A command's module is imported only when that command runs."""

import gc
import os
import sys
from collections import UserDict
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

from memvet import __version__
from memvet.cli.frame import location_options
from memvet.cli.output import tell
from memvet.errors import MemvetError

# The sections of --help: each command's name, and where in this package it is defined.
_SECTIONS = {
    "Read": {
        "list": "reading:list_entries",
        "search": "reading:search",
        "show": "reading:show",
        "prompt": "reading:prompt",
    },
    "Approve": {
        "review": "editing:review",
        "ui": "screen:ui",
        "accept": "queue:accept",
        "reject": "queue:reject",
    },
    "Change": {
        "edit": "editing:edit",
        "add": "writing:add",
        "forget": "writing:forget",
        "restore": "writing:restore",
        "pin": "writing:pin",
        "unpin": "writing:unpin",
        "purge": "writing:purge",
    },
    "Look back": {
        "log": "history:log",
        "undo": "history:undo",
    },
    "Exchange": {
        "import": "exchange:import_entries",
        "export": "exchange:export",
        "share": "team:share",
        "unshare": "team:unshare",
        "sync": "team:sync",
    },
    "Learn": {
        "learn": "learning:learn",
        "curate": "learning:curate",
    },
    "Set up": {
        "setup": "connecting:setup",
        "doctor": "connecting:doctor",
        "config": "settings:config",
        "reindex": "indexing:reindex",
        "backup": "upkeep:backup",
        "projects": "projects:projects",
        "completion": "completion:completion",
    },
    "For agents": {
        "reload": "agents:reload",
        "mcp": "agents:mcp",
        "hook": "agents:hook",
    },
}

# What other tools call a command, where no spelling is near.
_OTHER_NAMES = {
    "approve": "accept",
    "delete": "forget",
    "find": "search",
    "grep": "search",
    "help": "--help",
    "history": "log",
    "init": "setup",
    "ls": "list",
    "remember": "add",
    "remove": "forget",
    "rm": "forget",
    "status": "list",
    "version": "--version",
}


class _LazyCommands(UserDict[str, Any]):
    def __getitem__(self, name: str) -> Any:
        module, attribute = self.data[name].split(":")
        return getattr(import_module(f"{__name__}.{module}"), attribute)


class _Memvet(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for title, names in _SECTIONS.items():
            rows = [(name.ljust(width), self.commands[name].get_short_help_str(70)) for name in names]
            with formatter.section(title):
                formatter.write_dl(rows)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except BrokenPipeError:  # from --help or --version
            _drop_output()
            ctx.exit()

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if (name := args[0]) not in self.commands and not ctx.resilient_parsing:
            from difflib import get_close_matches

            meant = _OTHER_NAMES.get(name.lower())
            near = [meant] if meant else get_close_matches(name.lower(), list(self.commands), n=2)
            hint = f" Did you mean {' or '.join(map(repr, near))}?" if near else ""
            ctx.fail(f"No such command {name!r}.{hint}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        """Run a command. This is the one place where errors become messages."""
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            super().invoke(ctx)
        except BrokenPipeError:
            _drop_output()
        except (MemvetError, OSError) as error:
            tell(f"memvet: {_explain(error)}")
            ctx.exit(1)
        finally:
            gc.freeze()  # or Python searches everything once more as it exits


def _drop_output() -> None:
    """After a closed pipe. Python flushes stdout once more as it exits, and would complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)


@click.group(
    cls=_Memvet,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND] [ARGS]...",
    params=location_options(),
    commands=_LazyCommands(pair for section in _SECTIONS.values() for pair in section.items()),
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="For Tab completion in bash, zsh and fish, see `memvet completion --help`.",
)
@click.version_option(__version__, message="%(prog)s %(version)s")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """Memory for coding agents that you can read, edit and approve.

    With no command, lists what is remembered here. `memvet COMMAND --help` explains a command.

    \b
    Example:
      memvet setup
      memvet add 'Run the tests with make test'
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(cli.commands["list"])
