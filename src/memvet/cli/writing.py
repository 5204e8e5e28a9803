"""The human's changes to entries."""

from collections.abc import Callable, Iterable
from typing import Any

import click

from memvet import views
from memvet.cli import candidates
from memvet.cli.frame import TextCommand, command, one_of
from memvet.cli.output import ask, confirm, report, show_lines, tell
from memvet.memory import writes
from memvet.memory.workspace import Workspace
from memvet.model import Action, Change, Entry, Kind, Scope, Status, Target

_RETIRED = Status.TOMBSTONED, Status.SUPERSEDED, Status.REJECTED


def ids_argument(*statuses: Status, **fields: object) -> Callable[[Callable[..., None]], Any]:
    """One id or more. The shell completes those of entries with these statuses and fields."""
    complete = candidates.ids(*statuses, **fields)
    return click.argument("ids", metavar="ID...", nargs=-1, required=True, shell_complete=complete)


@command(writes=True, cls=TextCommand)
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option(
    "--kind", type=one_of(Kind), metavar="KIND", help=f"One of {', '.join(Kind)}; procedural by default."
)
@click.option("--global", "everywhere", is_flag=True, help="Remember it in every project.")
@click.option("--pitfall", is_flag=True, help="File it as something to avoid.")
@click.option("--expect", metavar="E", help="What following it looks like: COMMAND [before TRIGGER].")
def add(
    workspace: Workspace,
    words: tuple[str, ...],
    kind: str | None,
    everywhere: bool,
    pitfall: bool,
    expect: str | None,
) -> None:
    """Remember something.

    What you write is stored at once, whatever the gate says.

    \b
    Example:
      memvet add --pitfall 'Never edit schema.sql: it is generated'
    """
    if len(words) > 1:
        raise click.UsageError("TEXT is one argument: put it in quotes.")
    change = Change(
        Action.ADD,
        text=words[0],
        kind=Kind(kind) if kind else None,
        scope=Scope.GLOBAL if everywhere else None,
        target=Target.PITFALLS if pitfall else None,
        expect=expect,
    )
    report(writes.apply(workspace, [change]))


@command(writes=True)
@ids_argument(Status.ACTIVE)
def forget(workspace: Workspace, ids: tuple[str, ...]) -> None:
    """Take entries away from agents.

    `memvet restore` brings an entry back, and agents cannot add its text again.

    \b
    Example:
      memvet forget n7x4bhbp
    """
    change_each(workspace, Action.REMOVE, ids, Status.ACTIVE)


@command(writes=True)
@ids_argument(*_RETIRED)
def restore(workspace: Workspace, ids: tuple[str, ...]) -> None:
    """Bring back forgotten, superseded or rejected entries.

    `memvet list --status all` shows their ids.

    \b
    Example:
      memvet restore n7x4bhbp
    """
    change_each(workspace, Action.RESTORE, ids, *_RETIRED)


@command(writes=True)
@ids_argument(Status.ACTIVE, pinned=False)
def pin(workspace: Workspace, ids: tuple[str, ...]) -> None:
    """Keep entries in the prompt, and agents from changing them.

    An agent's change to a pinned entry waits for your review.

    \b
    Example:
      memvet pin n7x4bhbp
    """
    change_each(workspace, Action.PIN, ids, Status.ACTIVE)


@command(writes=True)
@ids_argument(Status.ACTIVE, pinned=True)
def unpin(workspace: Workspace, ids: tuple[str, ...]) -> None:
    """Let pinned entries compete for the prompt again.

    \b
    Example:
      memvet unpin n7x4bhbp
    """
    change_each(workspace, Action.UNPIN, ids, Status.ACTIVE)


@command(writes=True)
@ids_argument()
@click.option(
    "--yes", "-y", is_flag=True, help="Do not ask, here or before deleting files that a repair set aside."
)
def purge(workspace: Workspace, ids: tuple[str, ...], yes: bool) -> None:
    """Destroy entries and their history for good.

    No copy of the text stays in the store's folder, and there is no undo. To take an entry away
    from agents, `memvet forget` is enough.

    \b
    Example:
      memvet purge n7x4bhbp --yes
    """
    from memvet.memory.purge import purge as destroy

    entries = _named(workspace, ids)
    if not yes:
        these = views.count(len(entries), "entry", "entries")
        confirm(
            f"Destroy {these} for good?",
            otherwise=f"Purging cannot be undone. Add --yes to destroy {these}.",
            about=views.rows(entries, placed=True),
        )
    holders = destroy(workspace, entries)
    show_lines(f"purged  {entry.id}" for entry in entries)
    if any(entry.shared for entry in entries):
        tell("A shared entry's file stays in .memvet/team, and in git's history.")
    _offer_damaged(workspace, yes)
    if holders:
        others = " ".join(entry.id for entry in holders)
        tell(f"Other entries, here or in another project, still contain that text: {others}")


def _offer_damaged(workspace: Workspace, yes: bool) -> None:
    """A damaged file cannot be edited, so it can only go whole."""
    import shutil

    from memvet.store.repair import damaged

    if damaged(workspace.home):
        folder = workspace.home / "damaged"
        if yes or ask(f"The damaged files in {folder} may hold that text. Delete them?"):
            shutil.rmtree(folder)
            tell(f"Deleted the damaged files in {folder}.")


def change_each(workspace: Workspace, action: Action, ids: Iterable[str], *statuses: Status) -> None:
    """Do the same to each named entry, as one batch."""
    with workspace.store.writing():
        entries = _named(workspace, ids, *statuses)
        receipt = writes.apply(workspace, [Change(action, entry.uid) for entry in entries])
    report(receipt)


def _named(workspace: Workspace, ids: Iterable[str], *statuses: Status) -> list[Entry]:
    return list(dict.fromkeys(workspace.resolve(name, *statuses) for name in ids))
