"""Reading and changing settings."""

import click

from memvet import views
from memvet.cli import candidates
from memvet.cli.frame import TextCommand, command, json_option
from memvet.cli.output import show_json, show_lines, tell
from memvet.config import KEYS, Value
from memvet.memory.workspace import Workspace
from memvet.views.line import verbatim


@command(writes=lambda given: given["value"] is not None or given["unset"], cls=TextCommand)
@click.argument("key", required=False, shell_complete=candidates.settings)
@click.argument("value", required=False, shell_complete=candidates.values)
@click.option("--project", "for_project", is_flag=True, help="Change it for this project alone.")
@click.option("--unset", is_flag=True, help="Take KEY out of config.toml.")
@json_option
def config(
    workspace: Workspace, key: str | None, value: str | None, for_project: bool, unset: bool, as_json: bool
) -> None:
    """Show or change settings.

    Alone, lists the settings in force here. With KEY, prints that one; with VALUE too, changes it.
    Settings are kept in config.toml, in the store's folder.

    \b
    Example:
      memvet config memory.confirm_writes true
    """
    if unset and (key is None or value is not None):
        raise click.UsageError("--unset takes a KEY and no VALUE.")
    settings = workspace.settings
    if key is None and as_json:
        show_json({key: settings.get(key) for key in KEYS})
    elif key is None:
        cells = [[key, _spell(settings.get(key)), meaning] for key, meaning in KEYS.items()]
        show_lines(views.table(cells, ["", "heading", "quiet"], widest=22), paged=True)
    elif value is not None or unset:
        _change(workspace, key, value, for_project)
    elif as_json:
        show_json(settings.get(key))
    else:
        show_lines([verbatim(_spell(settings.get(key)))])


def _change(workspace: Workspace, key: str, value: str | None, for_project: bool) -> None:
    from memvet.config import load_settings
    from memvet.memory.settings import change_setting

    change_setting(workspace, key, value, for_project)
    here, general = (
        load_settings(workspace.home, project).get(key) for project in (workspace.project.id, None)
    )
    if here != general and not for_project:
        tell(f"This project keeps its own value. To drop it: memvet config --project --unset {key}")


def _spell(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
