"""What `memvet doctor` says of the background passes."""

from collections.abc import Iterator
from pathlib import Path

from memvet.connect.findings import Finding, Level, failure
from memvet.errors import ConfigError, MemvetError
from memvet.learning import asking
from memvet.memory.workspace import Workspace
from memvet.store.learning import MAX_TRIES, Learning
from memvet.views.layout import count, when

_SUBJECT = "learning"
_FIXES = {"curator": "memvet curate", "indexing": "memvet reindex"}
_RETRY = "`memvet learn` tries again, and shows what goes wrong."


def check_learner(home: Path) -> Iterator[Finding]:
    try:
        with Workspace.open(home=home, patience=5) as workspace:
            learning, settings = Learning(workspace.store.database), workspace.settings
            jobs = learning.jobs(workspace.project.number).values()
            waiting = [each for each in learning.waiting(workspace.project.number) if each.unreviewed]
    except (MemvetError, OSError):
        return  # check_store has named it
    last = max((max(job.done_at, job.failed_at) for job in jobs), default="")
    ran = f"last run here: {when(last) if last else 'never'}"
    if not settings.learns:
        fix = "memvet setup, or set learn.agent, learn.endpoint or learn.command"
        yield Finding(_SUBJECT, Level.NOTE, f"No model reviews conversations; {ran}.", fix)
    else:
        try:
            asking.check(settings)
            waits = f"; {count(len(waiting), 'conversation')} to read" if waiting else ""
            yield Finding(_SUBJECT, Level.OK, f"through {asking.describe(settings)}; {ran}{waits}")
        except ConfigError as error:
            yield failure(_SUBJECT, error, f"; {ran}")
        if stuck := sum(transcript.tries >= MAX_TRIES for transcript in waiting):
            message = f"The worker gave up on {count(stuck, 'conversation')} after {MAX_TRIES} tries."
            yield Finding(_SUBJECT, Level.FAILURE, message, _RETRY)
    for job in jobs:
        message = f"Last error ({job.name}, {when(job.failed_at)}): {job.error}" if job.error else ""
        if job.failing and (job.name != "review" or (settings.learns and waiting)):
            yield Finding(_SUBJECT, Level.FAILURE, message, _FIXES.get(job.name, _RETRY))
        elif message:
            yield Finding(_SUBJECT, Level.OK, f"{message} Nothing waits on it now.")
