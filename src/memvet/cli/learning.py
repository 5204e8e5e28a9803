"""Running the background passes now, and choosing their model."""

import shutil
from pathlib import Path

import click

from memvet.cli.frame import command, one_of
from memvet.cli.output import ask, show_lines, tell
from memvet.config import AGENTS, load_settings
from memvet.hosts import host
from memvet.memory.settings import change_setting
from memvet.memory.workspace import Workspace

_OFFER = (
    "\nmemvet can learn from your conversations in the background. The new part of each one, with "
    "credentials masked, and the entries that bear on it go to the model provider of the agent that you "
    "choose here, whichever agent the conversation was with. That uses your quota there: about one request "
    "every 15 minutes for each conversation. Whatever you did not type yourself waits for your "
    "`memvet review`."
)


@command(writes=True)
@click.argument("transcripts", metavar="[TRANSCRIPT...]", nargs=-1, type=click.Path(path_type=Path))
@click.option("--dry-run", is_flag=True, help="Ask the model, print what would change, and change nothing.")
def learn(workspace: Workspace, transcripts: tuple[Path, ...], dry_run: bool) -> None:
    """Learn from conversations now.

    Reads what is new in each TRANSCRIPT, or else in this project's conversations that wait for the
    background worker. A transcript is one that an agent wrote, or JSON Lines of {"role", "content"}.

    \b
    Example:
      memvet learn --dry-run chat.jsonl
    """
    from memvet.cli.indexing import embed
    from memvet.learning import on_demand

    for line in on_demand.learn(workspace, transcripts, rehearse=dry_run, progress=tell):
        show_lines([line or " "])
    if not dry_run:
        embed(workspace)


@command(writes=True)
def curate(workspace: Workspace) -> None:
    """Age entries, flag stale ones, and propose what to forget.

    The background worker does this once a day. It needs no model, and forgets nothing by itself.

    \b
    Example:
      memvet curate
    """
    from memvet.learning import on_demand

    show_lines(on_demand.curate(workspace, tell))


def offer_learning(workspace: Workspace, may_ask: bool) -> None:
    """A step of `memvet setup`. Nothing is sent anywhere without the user's own yes."""
    if workspace.settings.learns or load_settings(workspace.home).learns:
        return
    installed = [name for name in AGENTS if shutil.which(name)]
    if may_ask and installed:
        tell(_OFFER)
        if ask("Learn in the background?"):
            agent = installed[0]
            if len(installed) > 1:
                agent = click.prompt("Through which agent?", agent, type=one_of(installed), err=True)
            change_setting(workspace, "learn.agent", agent, for_project=False)
            show_lines([f"Learning through {host(agent).TITLE}. To stop: memvet config --unset learn.agent"])
            return
    example = f"learn.agent {installed[0]}" if installed else "learn.endpoint URL"
    show_lines([f"Learning is off. To have a model read your conversations: memvet config {example}"])
