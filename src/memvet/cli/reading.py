"""Commands that show what is remembered."""

import sys
from contextlib import suppress

import click

from memvet import views
from memvet.cli import candidates
from memvet.cli.frame import TextCommand, command, json_option, one_of
from memvet.cli.output import show_exactly, show_json, show_lines, tell
from memvet.errors import MemvetError
from memvet.hosts import agent_shell
from memvet.memory.workspace import Workspace
from memvet.model import Kind, Scope, Status


@command("list", writes=False)
@click.option(
    "--status",
    type=one_of([*Status, "all"]),
    default="active",
    metavar="STATUS",
    help=f"One of {', '.join(Status)} or all; active by default.",
)
@click.option(
    "--scope", type=one_of(Scope), metavar="SCOPE", help="Only project entries, or only global ones."
)
@click.option("--kind", type=one_of(Kind), metavar="KIND", help=f"Only one of {', '.join(Kind)}.")
@json_option
def list_entries(
    workspace: Workspace, status: str, scope: str | None, kind: str | None, as_json: bool
) -> None:
    """List this project's entries and the global ones.

    Opens with what agents changed since you last looked, and ends with how full the prompt is
    and how many proposals wait.

    \b
    Example:
      memvet list --status tombstoned
    """
    statuses = [] if status == "all" else [Status(status)]
    with workspace.store.reading():
        entries = [
            e for e in workspace.entries(*statuses) if scope in (None, e.scope) and kind in (None, e.kind)
        ]
        unseen = [] if as_json else workspace.store.history.unseen(workspace.places)
    if as_json:
        show_json([entry.public() for entry in entries])
        return
    filtered = status not in ("active", "all") or bool(scope or kind)
    show_lines(views.overview(workspace, entries, unseen, filtered=filtered), paged=True)
    if unseen and not agent_shell():  # what an agent is shown, the human has not seen
        workspace.store.history.mark_seen(unseen)


@command(writes=False, cls=TextCommand)
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(1, 10**9), default=10, metavar="N", help="At most N; 10 by default."
)
@json_option
def search(workspace: Workspace, query: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Find active entries, best first.

    QUERY is plain text: quotes, operators and a leading dash mean nothing special.

    \b
    Example:
      memvet search how do I run the tests
    """
    from memvet.cli.indexing import embed
    from memvet.memory import finding

    if sys.stderr.isatty():
        with suppress(MemvetError):
            embed(workspace)
    found = finding.search(workspace, " ".join(query), limit)
    if as_json:
        show_json([entry.public() for entry in found])
    elif found:
        show_lines(views.rows(found, placed=True), paged=True)
    else:
        tell("Nothing found. Try other words, or `memvet list`.")


@command(writes=False)
@click.argument("name", metavar="ID", shell_complete=candidates.ids())
@json_option
def show(workspace: Workspace, name: str, as_json: bool) -> None:
    """Show one entry with its origin and its history.

    ID is an id, or its first four or more characters. The chain is what the entry superseded and
    what superseded it.

    \b
    Example:
      memvet show n7x4
    """
    with workspace.store.reading():
        entry = workspace.resolve(name)
        events = workspace.store.history.of(entry.uid)
        chain = views.chain(workspace, entry)
        about = workspace.get(entry.about) if entry.status is Status.PENDING else None
    if as_json:
        history = [{"batch": event.batch, **views.public_event(event)} for event in events]
        show_json({**entry.public(), "history": history, "chain": [link.uid for link in chain]})
    else:
        show_lines(views.details(entry, events, chain, about), paged=True)


@command(writes=False)
@json_option
def prompt(workspace: Workspace, as_json: bool) -> None:
    """Print the block that agents get.

    \b
    Example:
      memvet prompt | wc -c
    """
    from memvet.memory.block import render

    block = render(workspace)
    if as_json:
        show_json({"text": block.text, "uids": [entry.uid for entry in block.whole]})
    elif not block.text:
        tell("Agents get no block here: memory.enabled is false.")
    else:
        show_exactly(block.text)
