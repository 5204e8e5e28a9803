"""Changing a setting that the store has to follow."""

from memvet.config import set_setting
from memvet.errors import ConfigError
from memvet.memory import tiers
from memvet.memory.lines import size
from memvet.memory.workspace import Workspace
from memvet.model import Scope
from memvet.search import models


def change_setting(workspace: Workspace, key: str, value: str | None, for_project: bool) -> None:
    """Save a value as typed, or with None go back to the default. The tiers follow a new budget."""
    if key == "search.model" and value and not for_project:
        models.prepared(workspace.home, value)  # a folder without a model is refused now, not ignored later
    with workspace.store.writing():  # also keeps two processes from rewriting the file at once
        hot = workspace.store.entries.hot(workspace.places)
        for scope in Scope:
            needed = sum(size(entry) for entry in hot if entry.scope is scope and tiers.reserved(entry))
            if key == f"memory.{scope}_budget" and value and value.isdecimal() and float(value) < needed:
                raise ConfigError(
                    f"The {scope} overview and pins take {needed:,} bytes. Unpin or shorten them first."
                )
        set_setting(workspace.home, key, value, workspace.project.id if for_project else None)
        workspace.refresh()
