"""Looking back, and taking back."""

import click

from memvet import views
from memvet.cli import candidates
from memvet.cli.frame import command, json_option
from memvet.cli.output import confirm, show_json, show_lines, tell
from memvet.memory.workspace import Workspace
from memvet.model import Role

_NUMBER = click.IntRange(1, 10**18)
_READ = 500  # events of each batch; an import can have many more


@command(writes=False)
@click.option("--limit", "-n", type=_NUMBER, default=20, metavar="N", help="At most N; 20 by default.")
@json_option
def log(workspace: Workspace, limit: int, as_json: bool) -> None:
    """Show recent batches of changes, newest first.

    A batch is what one command, one review or one call by an agent changed.

    \b
    Example:
      memvet log --limit 5
    """
    history = workspace.store.history
    with workspace.store.reading():
        recent = history.recent(workspace.places, limit)
        batches = [(batch, *history.first_events(batch.number, -1 if as_json else _READ)) for batch in recent]
    if as_json:
        show_json([{**b._asdict(), "events": list(map(views.public_event, each))} for b, each, _ in batches])
    elif batches:
        show_lines(views.paragraphs(*(views.batch(*batch) for batch in batches)), paged=True)
    else:
        tell("Nothing has changed here yet. `memvet add TEXT` writes a first entry.")


@command(writes=True)
@click.argument("number", metavar="[BATCH]", type=_NUMBER, required=False, shell_complete=candidates.batches)
def undo(workspace: Workspace, number: int | None) -> None:
    """Take back a batch of changes.

    BATCH is a number from `memvet log`. Without it, takes the latest batch, so that repeating
    the command walks back; if that batch is not yours, asks first.

    \b
    Example:
      memvet undo 12
    """
    import memvet.memory.undo as rules

    if number is None:
        batch = rules.latest(workspace)
        number = batch.number
        if batch.role is not Role.HUMAN:
            events = workspace.store.history.events(number)
            latest = ["The latest batch is not yours:", *views.batch(batch, events)]
            confirm(
                "Undo it?", "\n".join([*latest, f"To undo it, run `memvet undo {number}`."]), about=latest
            )
    receipt = rules.undo(workspace, number)
    show_lines([f"Undid batch {number}.", *views.summary(receipt)], paged=True)
    for event in receipt.events:
        if event.before and event.before.shared and not event.entry.shared:
            tell(f"The file of [{event.entry.id}] stays until you run `memvet unshare {event.entry.id}`.")
