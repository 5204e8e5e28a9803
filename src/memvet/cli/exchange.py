"""Entries to and from files."""

from pathlib import Path

import click

from memvet import views
from memvet.cli.frame import command, show_json_lines, show_lines, tell
from memvet.errors import InputError
from memvet.exchange import importing, jsonl
from memvet.memory.workspace import Workspace


@command("import", writes=True)
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
)
@click.option("--accept", is_flag=True, help="Store the entries with their lineage, without a review.")
@click.option("--dry-run", is_flag=True, help="Show the entries and change nothing.")
def import_entries(workspace: Workspace, paths: tuple[Path, ...], accept: bool, dry_run: bool) -> None:
    """Bring entries into this project from JSON Lines.

    Each line is an object with the keys that `memvet export` writes; only "text" is required.
    The entries wait for `memvet review`. A PATH of - is standard input.

    \b
    Example:
      memvet import notes.jsonl --dry-run
    """
    found = [each for path in paths for each in jsonl.read(path)]
    if not found:
        tell("There are no entries in that input. Nothing changed.")
        return
    if unread := sorted({key for each in found for key in each.unread}):
        tell(f"Ignored keys that memvet does not know: {', '.join(unread):.200}")
    receipt, refusals = importing.bring_in(workspace, found, accept=accept, rehearse=dry_run)
    show_lines(views.imported(receipt, rehearsed=dry_run))
    if refusals:
        lines = views.count(len(refusals), "entry was", "entries were")
        raise InputError(
            "\n  ".join(
                [
                    f"{lines} left out. Correct the file and import it again; nothing is added twice.",
                    *refusals,
                ]
            )
        )


@command(writes=False)
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
def export(workspace: Workspace) -> None:
    """Print every entry here, with its history, as JSON Lines.

    That is this project's entries and the global ones, of any status. `memvet import --accept`
    reads them back.

    \b
    Example:
      memvet export > memory.jsonl
    """
    show_json_lines(jsonl.export(workspace))
