"""The queue without an editor."""

import click

from memvet import views
from memvet.cli import candidates
from memvet.cli.frame import command
from memvet.cli.output import report, tell
from memvet.cli.writing import change_each
from memvet.memory import writes
from memvet.memory.queue import survey
from memvet.memory.workspace import Workspace
from memvet.model import Action, Change, Status

ids_argument = click.argument(
    "ids", metavar="[ID...]", nargs=-1, shell_complete=candidates.ids(Status.PENDING)
)


@command(writes=True)
@ids_argument
@click.option("--all", "everything", is_flag=True, help="Every proposal that needs no closer look.")
def accept(workspace: Workspace, ids: tuple[str, ...], everything: bool) -> None:
    """Accept proposals as they are.

    `memvet list --status pending` shows them. --all leaves those that are flagged, outdated or
    clash with another: accept them by id, or in `memvet review`.

    \b
    Example:
      memvet accept n7x4bhbp k2qa
    """
    _one_or_the_other(ids, everything)
    if ids:
        change_each(workspace, Action.ACCEPT, ids, Status.PENDING)
        return
    with workspace.store.writing():
        proposals = survey(workspace)
        ready = [Change(Action.ACCEPT, proposal.entry.uid) for proposal in proposals if not proposal.held]
        receipt = writes.apply(workspace, ready)
    if not proposals:
        tell(views.elsewhere(workspace))
        return
    report(receipt)
    if held := [f"  {each.entry.id}  {'; '.join(each.held)}" for each in proposals if each.held]:
        tell("\n".join(["Left for `memvet review`:", *held]))


@command(writes=True)
@ids_argument
@click.option("--all", "everything", is_flag=True, help="Every proposal that waits here.")
def reject(workspace: Workspace, ids: tuple[str, ...], everything: bool) -> None:
    """Reject proposals.

    Agents cannot propose a rejected text again.

    \b
    Example:
      memvet reject --all
    """
    _one_or_the_other(ids, everything)
    if names := ids or [proposal.uid for proposal in workspace.proposals()]:
        change_each(workspace, Action.REJECT, names, Status.PENDING)
    else:
        tell(views.elsewhere(workspace))


def _one_or_the_other(ids: tuple[str, ...], everything: bool) -> None:
    if bool(ids) == everything:
        raise click.UsageError("Give either ids or --all. `memvet list --status pending` shows the ids.")
