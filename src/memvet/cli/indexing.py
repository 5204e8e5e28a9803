"""The embedding model and the search indexes."""

import shutil
import sys

import click

from memvet import views
from memvet.cli.frame import command
from memvet.cli.output import show_lines, tell
from memvet.errors import InputError
from memvet.memory import finding, shelving
from memvet.memory.workspace import Workspace
from memvet.model import Status
from memvet.search import models


@command(writes=True)
def reindex(workspace: Workspace) -> None:
    """Fetch the embedding model if it is missing, and rebuild the indexes.

    The model takes 23 MB, and lets a search find entries by their meaning. To search by words alone,
    or to use a copy of the model that you have, set search.model.

    \b
    Example:
      memvet reindex
    """
    shelving.reindex(workspace.store)
    setting = workspace.settings.search_model
    try:
        meaning = finding.meaning_of(workspace)
    except InputError:  # its prepared copy is damaged
        shutil.rmtree(workspace.home / "models", ignore_errors=True)
        meaning = None
    if meaning is None and setting != "none":
        models.prepared(workspace.home, setting) or models.fetch(workspace.home)
    embed(workspace)
    entries = views.count(workspace.store.entries.count(workspace.places, Status.ACTIVE), "entry", "entries")
    show_lines([f"Indexed {entries} here, by words{' alone' if setting == 'none' else ' and by meaning'}."])


def embed(workspace: Workspace) -> None:
    """Have the model read the entries that it has not, with a progress bar for many."""
    lacking = finding.lacking(workspace)
    label = "Indexing by meaning"
    with click.progressbar(length=lacking, label=label, file=sys.stderr, hidden=lacking < 200) as bar:
        for done in finding.catch_up(workspace):
            bar.update(done)


def fetch_model(workspace: Workspace, may_ask: bool) -> None:
    """A step of `memvet setup`. Without the model, everything still works by words."""
    if workspace.settings.search_model or models.prepared(workspace.home, ""):
        return
    tell(f"Fetching {models.REPOSITORY} (23 MB), to search by meaning.")
    try:
        models.fetch(workspace.home)
    except InputError as error:
        tell(f"{error} Until then, search is by words.")
    embed(workspace)
