"""What the shell offers for an argument when Tab is pressed."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import TYPE_CHECKING

import click

from memvet import views
from memvet.cli.frame import enter_location
from memvet.config import AGENTS, KEYS, Settings
from memvet.memory.workspace import Workspace
from memvet.model import Status
from memvet.store.backups import FILE

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

Items = list["CompletionItem"]
Described = Iterable[tuple[str, str]]

_MOST = 200  # the newest; typing more of an id reaches the rest
_BATCHES = 20


def ids(*statuses: Status, **fields: object) -> Callable[[click.Context, click.Parameter, str], Items]:
    """Completes the ids of entries that have one of these statuses, and these values in their fields."""

    def complete(ctx: click.Context, param: click.Parameter, start: str) -> Items:
        given = ctx.params.get(param.name or "") or ()

        def find(workspace: Workspace) -> Described:
            for entry in reversed(workspace.entries(*statuses)):
                fits = entry.id.startswith(start) and entry.id not in given
                if fits and all(getattr(entry, name) == value for name, value in fields.items()):
                    yield entry.id, views.opening(entry.text)

        return _stored(ctx, start, find)

    return complete


def batches(ctx: click.Context, param: click.Parameter, start: str) -> Items:
    def find(workspace: Workspace) -> Described:
        history = workspace.store.history
        for batch in history.recent(workspace.places, _BATCHES):
            if not batch.undone:
                texts = [event.entry.text for event in history.first_events(batch.number, 1)[0]]
                yield str(batch.number), views.opening(": ".join([batch.source, *texts]))

    return _stored(ctx, start, find)


def projects(ctx: click.Context, param: click.Parameter, start: str) -> Items:
    def find(workspace: Workspace) -> Described:
        return ((each.id, each.name) for each in workspace.store.projects.all() if each != workspace.project)

    if not (words := ctx.params.get("words")):
        return _items([("link", "join this folder to a project")], start)
    return _stored(ctx, start, find) if words == ("link",) else []


def settings(ctx: click.Context, param: click.Parameter, start: str) -> Items:
    return _items(KEYS.items(), start)


def values(ctx: click.Context, param: click.Parameter, start: str) -> Items:
    if (key := ctx.params.get("key")) not in KEYS or ctx.params.get("unset"):
        return []
    if key == "search.model" and not "none".startswith(start):
        return click.Path(file_okay=False).shell_complete(ctx, param, start)
    default = Settings().get(key)
    usual = ["true", "false"] if isinstance(default, bool) else [str(default)] if default else []
    words = {"memory.confirm_writes": [*usual, "all"], "learn.agent": [*AGENTS], "search.model": ["none"]}
    return _items(((word, "") for word in words.get(key, usual)), start)


def _stored(ctx: click.Context, start: str, find: Callable[[Workspace], Described]) -> Items:
    with ctx.scope(cleanup=False):
        folder, home = enter_location()
    if not (home / FILE).exists():
        return []
    with Workspace.open(folder, home, patience=0.2) as workspace:
        return _items(find(workspace), start)


def _items(described: Described, start: str) -> Items:
    from click.shell_completion import CompletionItem

    matching = (CompletionItem(word, help=help) for word, help in described if word.startswith(start))
    return list(islice(matching, _MOST))
