"""A team's entries, through git."""

from typing import TYPE_CHECKING

from memvet.cli.frame import command
from memvet.cli.output import show_lines, tell
from memvet.cli.writing import ids_argument
from memvet.memory.workspace import Workspace
from memvet.model import Scope, Status

if TYPE_CHECKING:
    from memvet.exchange.team.syncing import Result


@command(writes=True)
@ids_argument(Status.ACTIVE, scope=Scope.PROJECT, shared=False)
def share(workspace: Workspace, ids: tuple[str, ...]) -> None:
    """Give entries to your team, as files to commit.

    Each becomes a Markdown file in .memvet/team with its text, kind and target, and nothing else.
    Teammates get it as a proposal when they run `memvet sync`.

    \b
    Example:
      memvet share n7x4bhbp
    """
    from memvet.exchange.team import sharing

    entries = dict.fromkeys(workspace.resolve(name, Status.ACTIVE) for name in ids)
    _report(sharing.share(workspace, list(entries)))


@command(writes=True)
@ids_argument(shared=True)
def unshare(workspace: Workspace, ids: tuple[str, ...]) -> None:
    """Take entries back from your team, and keep them yourself.

    Deletes their files. Once that is committed, teammates are asked whether to forget them.

    \b
    Example:
      memvet unshare n7x4bhbp
    """
    from memvet.exchange.team import sharing

    _report(sharing.unshare(workspace, list(dict.fromkeys(map(workspace.resolve, ids)))))


@command(writes=True)
def sync(workspace: Workspace) -> None:
    """Queue your team's changes, and write out your own.

    What is new, reworded or deleted in .memvet/team waits for `memvet review`. Your rewordings of
    shared entries go into their files. It never commits, pulls or pushes.

    \b
    Example:
      git pull && memvet sync && memvet review
    """
    from memvet.exchange.team import syncing

    _report(syncing.sync(workspace))


def _report(result: "Result") -> None:
    from memvet.exchange.team.words import summary

    show_lines(summary(result), paged=True)
    for note in result.notes:
        tell(note)
