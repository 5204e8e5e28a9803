"""The projects that the store knows."""

import click

from memvet import views
from memvet.cli import candidates
from memvet.cli.frame import command, json_option
from memvet.cli.output import show_json, show_lines
from memvet.memory.workspace import Workspace


@command(writes=lambda given: bool(given["words"]))
@click.argument("words", metavar="[link ID]", nargs=-1, shell_complete=candidates.projects)
@json_option
def projects(workspace: Workspace, words: tuple[str, ...], as_json: bool) -> None:
    """List projects, or join this folder to one.

    Worktrees, moved checkouts and clones of one origin are one project already. `link` is for the
    rest, such as a folder outside git that was moved.

    \b
    Example:
      memvet projects link 3fa9c2d1
    """
    match words:
        case ("link", name):
            from memvet.memory.projects import link

            project = link(workspace.store, workspace.home, workspace.folder, name)
            show_lines([f"This folder now belongs to {project.name} ({project.id})."])
        case () if as_json:
            show_json([tally.public() for tally in views.tallies(workspace)])
        case ():
            show_lines(views.projects(views.tallies(workspace)), paged=True)
        case _:
            raise click.UsageError("Use `memvet projects`, or `memvet projects link ID`.")
