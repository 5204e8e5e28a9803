"""Taking one conversation through the passes, so that whatever goes wrong, no turn is lost."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from memvet.errors import InputError, MemvetError
from memvet.hosts import transcripts
from memvet.learning import excerpt, expectations, review
from memvet.learning.schedule import INTERVAL_DAYS
from memvet.memory.workspace import Workspace
from memvet.model import now
from memvet.store.learning import MAX_TRIES, Learning, Transcript, worker_lock


def named(workspace: Workspace, paths: Sequence[Path], *, rehearse: bool) -> list[Transcript]:
    """The conversations in these files, or else those that wait here. Call this with the lock held."""
    learning, project = Learning(workspace.store.database), workspace.project.number
    if not paths:
        return learning.waiting(project)
    found = [
        Transcript(project, path, thread, workspace.folder)
        for path in dict.fromkeys(path.resolve() for path in paths)
        for thread in transcripts.threads(path, workspace.root)
    ]
    with workspace.store.writing(keep=not rehearse):
        for transcript in found:
            learning.note(_resumed(learning, transcript), review=workspace.settings.learns)
        return list(filter(None, map(learning.known, found)))


def check(workspace: Workspace, transcript: Transcript, *, rehearse: bool = False) -> expectations.Checked:
    with job(workspace, "expectations", rehearse=rehearse):
        return expectations.check(workspace, transcript, rehearse=rehearse)


def reviews(
    workspace: Workspace,
    transcript: Transcript,
    *,
    rehearse: bool = False,
    before_asking: Callable[[int], None] = lambda passages: None,
) -> Iterator[review.Reviewed]:
    """One for each call to the model. A reply's changes and the new place are saved together."""
    learning, store = Learning(workspace.store.database), workspace.store
    part = excerpt.Excerpt([], transcript.reviewed_to, is_last=False)
    tries = transcript.tries
    while not part.is_last:
        with job(workspace, "review", rehearse=rehearse):
            with store.writing(keep=not rehearse):  # counted first, since a killed worker counts nothing
                learning.count_try(transcript)
            part = excerpt.take(transcripts.read(transcript.path, transcript.thread, part.mark), part.mark)
            answer = None
            if part.passages:
                with store.writing(keep=not rehearse):
                    learning.postpone(transcript, now(days_ago=-INTERVAL_DAYS * 2 ** min(tries, MAX_TRIES)))
                before_asking(len(part.passages))
                answer = review.consult(workspace, part.passages)
                workspace.refresh()  # the gate may have changed meanwhile
            with store.writing(keep=not rehearse):
                reviewed = answer and review.settle(workspace, answer, rehearse=rehearse)
                learning.reviewed(transcript, part.mark, to_the_end=part.is_last)
                if answer and tries:
                    learning.postpone(transcript, now(days_ago=-INTERVAL_DAYS))
        tries = 0
        if reviewed:
            yield reviewed


@contextmanager
def job(workspace: Workspace, name: str, *, rehearse: bool = False) -> Iterator[None]:
    """Keep for `doctor` when something ran, and how it failed."""
    learning, project = Learning(workspace.store.database), workspace.project.number
    try:
        yield
    except Exception as error:
        if not rehearse:
            # The message of an unforeseen error could hold a transcript's text.
            foreseen = isinstance(error, MemvetError | OSError)
            learning.job_failed(
                project, name, str(error) if foreseen else f"{type(error).__name__} in memvet."
            )
        raise
    if not rehearse:
        learning.job_done(project, name)


@contextmanager
def in_turn(workspace: Workspace, progress: Callable[[str], None]) -> Iterator[None]:
    """Hold the worker's lock, once the worker has finished."""
    if not workspace.settings.enabled:
        raise InputError("Memory is off here. To turn it on: memvet config memory.enabled true")
    for patience in 0, 2 * workspace.settings.learn_timeout:
        with worker_lock(workspace.home, patience) as locked:
            if locked:
                yield
                return
        if not patience:
            progress("Waiting for the background worker to finish.")
    raise InputError("The background worker is still busy. Try again later.")


def _resumed(learning: Learning, transcript: Transcript) -> Transcript:
    """A copy of a transcript that has been read goes on from where its original did."""
    for other in () if transcript.thread else learning.transcripts(transcript.project):
        if not other.thread and transcripts.is_read_whole(transcript.path, other.checked_to):
            return other._replace(path=transcript.path, folder=transcript.folder)
    return transcript
