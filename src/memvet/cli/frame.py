"""What every command shares: where it runs, and how it takes arguments."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any

import click

from memvet.config import home_folder
from memvet.errors import InputError
from memvet.hosts import agent_shell
from memvet.memory.workspace import Workspace
from memvet.store.backups import keep_daily

# Whether a command changes the store or the settings, which may depend on its arguments.
Writes = bool | Callable[[Mapping[str, Any]], bool]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def one_of(words: Iterable[str]) -> click.Choice[str]:
    return click.Choice([str(word) for word in words], case_sensitive=False)


class Command(click.Command):
    """A command that takes -C and --home, and changes nothing for an agent's shell."""

    def __init__(self, *args: Any, writes: Writes = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += location_options()
        self.writes = writes

    def invoke(self, ctx: click.Context) -> None:
        writes = self.writes(ctx.params) if callable(self.writes) else self.writes
        if writes and not ctx.params.get("dry_run") and (agent := agent_shell()):
            raise InputError(
                f"`memvet {self.name}` is the user's to run, in a terminal, and this is {agent}'s shell. "
                "An agent changes memory with the `memory` tool."
            )
        super().invoke(ctx)


class TextCommand(Command):
    """A command for free text: whatever is not exactly one of its options is text, even after a dash."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        known = {
            name: param
            for param in self.get_params(ctx)
            if isinstance(param, click.Option)
            for name in param.opts
        }
        options: list[str] = []
        words: list[str] = []
        rest = iter(args)
        for arg in rest:
            if arg == "--":
                words += rest
            elif arg in known and not known[arg].is_flag:
                if (value := next(rest, None)) is None:
                    if ctx.resilient_parsing:  # the value is being completed
                        break
                    ctx.fail(f"Option '{arg}' requires an argument. If it is text, put -- before it.")
                options += [arg, value]
            elif arg in known or _gives_value(arg, known):
                options.append(arg)
            else:
                words.append(arg)
        if len(words) > 1 and "--" not in args and not ctx.resilient_parsing:
            _refuse_misspelt(words, known)
        return super().parse_args(ctx, [*options, "--", *words])


def _gives_value(arg: str, known: dict[str, click.Option]) -> bool:
    name = arg.partition("=")[0]
    return name.startswith("--") and name in known and not known[name].is_flag


def _refuse_misspelt(words: list[str], names: Iterable[str]) -> None:
    from difflib import get_close_matches

    for word in words:
        if word.startswith("--") and (near := get_close_matches(word, names, n=1, cutoff=0.8)):
            raise click.NoSuchOption(word, possibilities=near)


def command(
    name: str | None = None, *, writes: Writes, cls: type[Command] = Command
) -> Callable[[Callable[..., None]], Command]:
    """Make a command of a function whose first argument is an open workspace."""

    def decorate(function: Callable[..., None]) -> Command:
        @wraps(function)
        def run(**arguments: object) -> None:
            with Workspace.open(*enter_location()) as workspace:
                function(workspace, **arguments)
            if writes and not arguments.get("dry_run"):
                keep_daily(workspace.home)

        return click.command(name or function.__name__, cls=cls, writes=writes)(run)

    return decorate


class _Folder(click.Path):
    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[Any]:
        return click.Path(file_okay=False).shell_complete(ctx, param, incomplete)


def location_options() -> list[click.Parameter]:
    """-C and --home, which may stand before or after a command's name."""

    def remember(ctx: click.Context, param: click.Parameter, paths: tuple[Path, ...]) -> None:
        ctx.meta.setdefault(f"memvet.{param.name}", []).extend(paths)

    def option(names: list[str], help: str) -> click.Option:
        folder = _Folder(path_type=Path, readable=False)
        return click.Option(
            names, type=folder, metavar="DIR", multiple=True, expose_value=False, callback=remember, help=help
        )

    return [
        option(["-C", "folder"], "Run as if started in DIR."),
        option(["--home"], "Use the store in DIR, in place of $MEMVET_HOME."),
    ]


def enter_location() -> tuple[Path | None, Path]:
    """Move to the folder that -C names. Gives that folder, if there is one, and the store's."""
    meta = click.get_current_context().meta
    folders, homes = meta["memvet.folder"], meta["memvet.home"]
    # Settled before moving, so that a relative path does not put the store in the other checkout.
    home = home_folder(homes[-1] if homes else None)
    if not folders:
        return None, home
    folder = Path(*folders).expanduser()
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give -C the folder of a project.")
    os.chdir(folder)
    return Path.cwd(), home
