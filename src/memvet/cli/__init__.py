"""The command line. A command's module is imported only when that command runs."""

import os
import sys
from importlib import import_module
from io import TextIOWrapper

import click

from memvet.cli.frame import location_options, tell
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
    },
    "Set up": {
        "config": "settings:config",
        "projects": "projects:projects",
        "mcp": "agents:mcp",
    },
}
_COMMANDS = {name: where for section in _SECTIONS.values() for name, where in section.items()}


class _Memvet(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(width), _load(name).get_short_help_str(70)) for name in names]
                )

    def invoke(self, ctx: click.Context) -> None:
        """Run a command. This is the one place where errors become messages."""
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            super().invoke(ctx)
        except BrokenPipeError:
            # Python flushes stdout once more as it exits, and would complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (MemvetError, OSError) as error:
            tell(f"memvet: {_explain(error)}")
            ctx.exit(1)


def _load(name: str) -> click.Command:
    module, attribute = _COMMANDS[name].split(":")
    command: click.Command = getattr(import_module(f"{__name__}.{module}"), attribute)
    return command


def _explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)


@click.group(cls=_Memvet, invoke_without_command=True, params=location_options())
@click.version_option(package_name="memvet", message="%(prog)s %(version)s")
@click.help_option("-h", "--help")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """Memory for coding agents that you can read, edit and approve.

    With no command, lists what is remembered here. `memvet COMMAND --help` explains a command.
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(_load("list"))
