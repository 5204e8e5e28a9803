"""The full-screen view."""

import os
import sys

import click

from memvet.cli.frame import command
from memvet.cli.output import tell
from memvet.errors import InputError
from memvet.memory.workspace import Workspace


@command(writes=True)
def ui(workspace: Workspace) -> None:
    """Vet proposals with one key each, in a full-screen view.

    It opens on the queue when anything waits, else on the entries, and also shows what agents
    changed and the block that they get. The keys are on screen, and ? lists them all.

    \b
    Example:
      memvet ui
    """
    if not (os.isatty(0) and os.isatty(1) and os.isatty(2)) or os.environ.get("TERM") == "dumb":
        raise InputError(
            "`memvet ui` needs a terminal. Without one, use `memvet list`, `accept` and `reject`."
        )
    from memvet.tui.app import Memvet

    app = Memvet(workspace)
    workspace.store.close()  # the view's threads have connections of their own
    sys.setswitchinterval(0.0005)  # so that a thread that searches gives way to a key at once
    try:
        app.run()
    finally:
        app.desk.close()
        for text in app.desk.typing.values():
            tell(f"This wording of yours was not saved:\n{text}\n")
    if app.return_code:
        raise click.exceptions.Exit(app.return_code)
