"""When the worker has something to do. Hooks import this, so it stays light."""

import sys
from collections.abc import Callable
from contextlib import suppress

from memvet.errors import StoreError
from memvet.memory.workspace import Workspace
from memvet.model import Status, now
from memvet.store import backups
from memvet.store.learning import Learning, Transcript

INTERVAL_DAYS = 15 / (24 * 60)  # between two calls to the model about one conversation


def turn_ended(workspace: Workspace, path: str, thread: str = "", session: str = "") -> None:
    """Note the conversation, and start a worker if anything is due."""
    try:
        note(workspace, path, thread, session)
    except StoreError:  # the store is busy, and a worker can afford to wait for it
        _detach(workspace, path, thread, session)
        return
    if due_transcripts(workspace) or any(is_due(workspace) for is_due in CHORES.values()):
        _detach(workspace)


def conversation_started(workspace: Workspace, session: str) -> None:
    """Pick up the last turns of other conversations, for which no later turn may come."""
    learning = Learning(workspace.store.database)
    with suppress(StoreError, OSError):
        if any(transcript.unreviewed and transcript.due_at > now() for transcript in learning.waiting()):
            learning.hurry(session, unless_since=now(days_ago=INTERVAL_DAYS))
        if due_transcripts(workspace):
            _detach(workspace)


def note(workspace: Workspace, path: str, thread: str, session: str) -> None:
    """A conversation waits for the review only if a model is chosen now: a later choice sends none."""
    learning, learns = Learning(workspace.store.database), workspace.settings.learns
    if path and (learns or learning.expecting(workspace.places, limit=1)):
        file = (workspace.folder / path).resolve()
        transcript = Transcript(workspace.project.number, file, thread, workspace.folder, session[:200])
        learning.note(transcript, review=learns)


def due_transcripts(workspace: Workspace) -> list[Transcript]:
    """Of every project."""
    waiting = Learning(workspace.store.database).waiting()
    return [transcript for transcript in waiting if transcript.unchecked or transcript.review_is_due]


def _curator_is_due(workspace: Workspace) -> bool:
    learning = Learning(workspace.store.database)
    if learning.ran_since(workspace.project.number, "curator", now(days_ago=1)):
        return False
    return bool(workspace.store.entries.count(workspace.places, Status.ACTIVE))


def _vectors_are_due(workspace: Workspace) -> bool:
    from memvet.memory import finding

    return finding.lacking(workspace) > 0


# The worker's jobs besides transcripts, each with whether it is due. `worker.CHORES` says what each does.
CHORES: dict[str, Callable[[Workspace], bool]] = {
    "curator": _curator_is_due,
    "indexing": _vectors_are_due,
    "backup": lambda workspace: backups.daily_due(workspace.store.database),
}


def _detach(workspace: Workspace, *turn: str) -> None:
    import subprocess

    # -P keeps a folder's own `memvet.py` from being run.
    command = [sys.executable, "-P", "-m", "memvet", "worker", str(workspace.home), str(workspace.folder)]
    nowhere = subprocess.DEVNULL
    worker = subprocess.Popen(
        [*command, *turn],
        cwd=workspace.home,
        stdin=nowhere,
        stdout=nowhere,
        stderr=nowhere,
        start_new_session=True,
    )
    worker.returncode = 0  # nobody waits for it, and Popen would warn of that
