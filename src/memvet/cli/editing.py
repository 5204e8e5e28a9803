"""The commands that open the editor."""

import sys

import click

from memvet.cli import candidates
from memvet.cli.frame import TextCommand, command
from memvet.cli.output import ask, report, tell
from memvet.editing import workflow
from memvet.editing.attempts import Ask
from memvet.memory.workspace import Workspace
from memvet.model import Status

resume_option = click.option("--resume", is_flag=True, help="Reopen the draft that was kept last.")


@command(writes=True, cls=TextCommand)
@click.argument("query", nargs=-1, shell_complete=candidates.ids(Status.ACTIVE))
@resume_option
def edit(workspace: Workspace, query: tuple[str, ...], resume: bool) -> None:
    """Reword, add, move and forget entries in your editor.

    The file is the state you want: change a block to reword it, delete it to forget it. With QUERY,
    only the entries that match its words, or the one with that id, are shown.

    \b
    Example:
      memvet edit pytest
    """
    if query and resume:
        raise click.UsageError("--resume reopens a draft as it was, so it takes no QUERY.")
    report(workflow.edit(workspace, " ".join(query), resume=resume, ask=_asker(), tell=tell))


@command(writes=True)
@resume_option
def review(workspace: Workspace, resume: bool) -> None:
    """Accept, reword or reject proposals in your editor.

    Saving accepts every block above `## later`, as you leave it. Delete a block to reject it.
    Quitting without saving accepts nothing.

    \b
    Example:
      memvet review
    """
    report(workflow.review(workspace, resume=resume, ask=_asker(), tell=tell))


def _asker() -> Ask | None:
    return ask if sys.stdin.isatty() else None
