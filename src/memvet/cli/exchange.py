"""Entries to and from files."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from memvet import views
from memvet.cli.frame import command, one_of
from memvet.cli.offers import choose, mention_loaders
from memvet.cli.output import ask, show_exactly, show_json_lines, show_lines, tell
from memvet.errors import InputError, MemvetError
from memvet.memory.workspace import Workspace

_MANY = 1000  # entries that take long enough to need a progress bar


@command("import", writes=True)
@click.argument("paths", metavar="[PATH...]", nargs=-1, type=click.Path(path_type=Path, readable=False))
@click.option("--accept", is_flag=True, help="Store the entries with their lineage, without a review.")
@click.option("--dry-run", is_flag=True, help="Show the entries and change nothing.")
def import_entries(workspace: Workspace, paths: Sequence[Path], accept: bool, dry_run: bool) -> None:
    """Bring in other tools' memory, or an export.

    Reads instruction and rule files (CLAUDE.md, AGENTS.md, .mdc and the like), the memory of Claude
    Code, Codex, Gemini CLI, dirge and the MCP memory server, and what `memvet export` writes. The
    entries wait for `memvet review`, and the files stay as they are.

    PATH is a file, a folder, or - for standard input. Without one, lists what it finds for this
    project and for you, and asks.

    \b
    Example:
      memvet import CLAUDE.md --dry-run
    """
    if not paths:
        from memvet.exchange.importing import offers

        if not (found := offers(workspace)):
            tell("Found nothing new to import, for this project or for you. To import a file, name it.")
        paths = choose(workspace, found, os.isatty(0))
    if paths:
        _import(workspace, paths, accept=accept, rehearse=dry_run)


def offer_import(workspace: Workspace, may_ask: bool) -> None:
    """A step of `memvet setup`: the import, then a review. Whatever goes wrong, setup goes on."""
    from memvet.editing.workflow import review
    from memvet.exchange.importing import offers

    paths: list[Path] = []
    with _carrying_on():
        if paths := choose(workspace, offers(workspace), may_ask):
            _import(workspace, paths, accept=False, rehearse=False)
    with _carrying_on():
        if paths and workspace.proposals() and ask("Review them now, in your editor?", True):
            show_lines(views.summary(review(workspace, ask=ask, tell=tell)))


@contextmanager
def _carrying_on() -> Iterator[None]:
    try:
        yield
    except (MemvetError, OSError) as error:
        tell(str(error))


def _import(workspace: Workspace, paths: Sequence[Path], *, accept: bool, rehearse: bool) -> None:
    from memvet.exchange.importing import bring_in
    from memvet.exchange.reading import Reading

    reading = Reading(workspace.root, paths)
    found, problems = reading.found, [remark.text for remark in reading.remarks if remark.failed]
    for remark in reading.remarks:
        if not remark.failed:
            tell(remark.text)
    if unread := sorted({key for each in found for key in each.unread}):
        tell(f"Ignored keys that memvet does not know: {', '.join(unread):.200}")
    if not found:
        if problems:
            raise InputError("\n".join(problems))
        tell("There are no entries in that input. Nothing changed.")
        return
    label = f"{'Trying' if rehearse else 'Importing'} {views.count(len(found), 'entry', 'entries')}"
    with click.progressbar(length=len(found), label=label, file=sys.stderr, hidden=len(found) < _MANY) as bar:

        def advance(done: int) -> None:
            if done - bar.pos >= 100 or done == len(found):
                bar.update(done - bar.pos)

        receipt, refusals = bring_in(workspace, found, accept=accept, rehearse=rehearse, progress=advance)
    show_lines(views.imported(receipt, rehearsed=rehearse), paged=rehearse)
    mention_loaders(workspace, reading.loaded)
    if accept and not rehearse and sys.stderr.isatty():
        from memvet.cli.indexing import embed

        embed(workspace)
    if problems or refusals:
        head = "These were left out. Correct them and import again; nothing is added twice."
        raise InputError("\n  ".join([head, *problems, *refusals]))


@command(writes=False)
@click.option("--format", "form", type=one_of(["jsonl", "markdown"]), default="jsonl", show_default=True)
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
def export(workspace: Workspace, form: str) -> None:
    """Print the entries here, as JSON Lines or Markdown.

    JSON Lines holds this project's entries and the global ones, of any status, with their history.
    Markdown holds the texts of the active ones, to paste into an AGENTS.md. `memvet import --accept`
    reads either back.

    \b
    Example:
      memvet export > memory.jsonl
    """
    if form == "jsonl":
        from memvet.exchange import jsonl

        show_json_lines(jsonl.export(workspace))
        return
    from memvet.exchange import markdown

    if not (text := markdown.export(workspace)):
        tell("There are no active entries here.")
    else:
        show_exactly(text)
