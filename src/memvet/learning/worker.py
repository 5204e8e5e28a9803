"""The detached process that does whatever is due, and then ends. Nobody reads what it prints."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from memvet.learning import curator, passes, schedule, worktrees
from memvet.memory import finding
from memvet.memory.workspace import Workspace
from memvet.store import backups
from memvet.store.learning import Learning, Transcript, worker_lock

# What each of `schedule.CHORES` does.
CHORES: dict[str, Callable[[Workspace], object]] = {
    "curator": curator.curate,
    "indexing": lambda workspace: sum(finding.catch_up(workspace)),
    "backup": lambda workspace: backups.keep_daily(workspace.home),
}


def run(home: Path, folder: Path, turn: Sequence[str]) -> None:
    """`turn` is what the hook could not note, if the store was busy."""
    with Workspace.open(folder, home) as workspace:
        if turn:
            schedule.note(workspace, *turn)
        tried: set[Transcript] = set()
        while True:
            with worker_lock(home) as locked:
                if not locked:
                    return
                for transcript in schedule.due_transcripts(workspace):
                    tried.add(transcript)
                    with suppress(Exception):  # `passes.job` has kept it, and the others still get their turn
                        _take_up(workspace, transcript)
                _do_chores(workspace)
            # Asked with the lock free, since a worker that found it taken has left its work to this one.
            if tried.issuperset(schedule.due_transcripts(workspace)):
                return


def _take_up(here: Workspace, transcript: Transcript) -> None:
    learning = Learning(here.store.database)
    workspace = _workspace_of(transcript, here)
    if not workspace or not workspace.settings.enabled or not transcript.path.is_file():
        learning.checked(transcript, transcript.checked_to)
        learning.reviewed(transcript, transcript.reviewed_to, to_the_end=True)
        return
    if transcript.unchecked:  # first, so that an entry is not judged by the turns that it was learned from
        try:
            passes.check(workspace, transcript)
        except Exception:
            learning.checked(transcript, transcript.checked_to)  # the next turn tries again from there
    if not workspace.settings.learns:
        learning.reviewed(transcript, transcript.reviewed_to, to_the_end=True)
    elif transcript.review_is_due:
        next(passes.reviews(workspace, transcript), None)


def _workspace_of(transcript: Transcript, here: Workspace) -> Workspace | None:
    """Agents remove the work trees that they made, and another project may have taken the folder since."""
    was_joined = not here.store.projects.checkouts(transcript.project)
    for folder in filter(
        Path.is_dir, chain([transcript.folder], worktrees.roots(here.store, transcript.project))
    ):
        workspace = Workspace(folder, here.home, here.store)
        if was_joined or workspace.project.number == transcript.project:
            return workspace
    return None


def _do_chores(workspace: Workspace) -> None:
    workspace.refresh()
    for name, is_due in schedule.CHORES.items():
        if workspace.settings.enabled and is_due(workspace):
            with suppress(Exception), passes.job(workspace, name):
                CHORES[name](workspace)
