"""Backups, and mending a damaged store."""

from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

import click

from memvet import views
from memvet.cli.frame import command
from memvet.cli.output import confirm, show_lines, tell
from memvet.errors import DamagedError, InputError, StoreError
from memvet.memory import shelving
from memvet.memory.workspace import Workspace
from memvet.store import Store, backups, repair
from memvet.store.locks import sole_keeper
from memvet.views.line import verbatim

_SHOWN = 20


@command(writes=True)
@click.argument("path", required=False, type=click.Path(path_type=Path, readable=False))
def backup(workspace: Workspace, path: Path | None) -> None:
    """Copy the store, with every project in it, to one file.

    PATH is a new file, or a folder to put one in. Without it the copy goes beside the daily ones,
    in the store's folder, and is never rotated out. Agents may go on writing meanwhile.

    \b
    Example:
      memvet backup ~/memory-backup.db
    """
    database = workspace.store.database
    if path is None:
        with sole_keeper(workspace.home, database.patience):
            path = backups.keep(database, "manual")
    else:
        path = backups.save_as(database, path.expanduser().absolute())
    show_lines([verbatim(str(path))])


def mend(home: Path, yes: bool) -> None:
    """Rebuild the indexes or, where that is not enough, offer the newest good backup."""
    path = home / backups.FILE
    try:
        _check_and_reindex(home)
        tell("Rebuilt the indexes.")
        return
    except DamagedError as error:
        tell(error.finding)
    with suppress(StoreError):
        kept = repair.salvage(home)
        _check_and_reindex(home)
        tell(f"Every entry was intact, and the rest is rebuilt. The damaged file is kept in {kept}")
        return
    good = repair.newest_good(home)
    if good is None:
        raise InputError(
            f"There is no good backup. Put a copy of your own at {path}, or move that file away."
        )
    tell("\n".join(_loss(good, repair.missing_from(good.path, path))))
    if not yes:
        confirm(
            "Go back to this backup?",
            otherwise="The store is as it was. To go back to that backup, add --yes.",
        )
    tell(f"Restored that backup. The damaged file is kept in {repair.restore(good.path, home)}")


def _check_and_reindex(home: Path) -> None:
    with closing(Store(home, patience=60)) as store:
        repair.check_file(store.database)
        shelving.reindex(store)


def _loss(good: backups.Backup, missing: list[str] | None) -> list[str]:
    made = datetime.fromisoformat(good.time).astimezone()
    lines = [f"The newest good backup is {good.path}, made on {made:%Y-%m-%d at %H:%M}."]
    if missing is None:
        return [*lines, "Whatever changed after that would be missing. The damaged file cannot say what did."]
    if not missing:
        return [*lines, "No entry has changed since, so none would be missing."]
    lines.append(f"The changes since, to {views.count(len(missing), 'entry', 'entries')}, would be missing:")
    return [*lines, *(f"  {views.opening(text)}" for text in missing[-_SHOWN:])]
