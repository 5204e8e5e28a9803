"""The worker's work for someone who waits for it, and what they are told."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from memvet import views
from memvet.errors import MemvetError
from memvet.learning import asking, curator, passes
from memvet.learning.review import Reviewed
from memvet.memory.workspace import Workspace
from memvet.model import Action, Effect, Entry
from memvet.store.learning import Transcript
from memvet.views.layout import hang

Progress = Callable[[str], None]

_NO_MODEL = (
    "No model is chosen, so conversations are not reviewed. Choose one with `memvet setup`, or set "
    "learn.agent, learn.endpoint or learn.command."
)
_DONE = {
    Action.ADD: "added",
    Action.REPLACE: "reworded",
    Action.SUPERSEDE: "corrected",
    Action.REMOVE: "forgotten",
    Action.RESTORE: "restored",
}


def learn(
    workspace: Workspace, paths: Sequence[Path], *, rehearse: bool, progress: Progress
) -> Iterator[str]:
    """A line for each result, as it comes. Raises at the end if a conversation could not be reviewed."""
    problems, quiet = [], True
    with passes.in_turn(workspace, progress):
        for transcript in passes.named(workspace, paths, rehearse=rehearse):
            try:
                for line in _learn(workspace, transcript, rehearse, progress):
                    quiet = False
                    yield line
            except (MemvetError, OSError) as error:
                problems += [str(error), *getattr(error, "__notes__", ())]
    if problems:
        raise MemvetError("\n".join([*dict.fromkeys(problems), "No turn is lost: learn again to retry."]))
    if not workspace.settings.learns:
        yield _NO_MODEL
    elif quiet:
        yield "Nothing new to learn."
    if rehearse:
        yield "A dry run, so nothing changed."


def curate(workspace: Workspace, progress: Progress) -> list[str]:
    with passes.in_turn(workspace, progress), passes.job(workspace, "curator"):
        progress("Checking the entries against their age, the project's files and each other.")
        done = curator.curate(workspace)
    lines = [
        *(_line("expired", entry) for entry in done.expired),
        *(_line("stale", entry) for entry in done.stale),
        *(_line("not stale", entry) for entry in done.cleared),
        *(f"{_line('proposed', entry)}  (to forget it. {entry.why})" for entry in done.proposed),
    ]
    if done.aged:
        lines.append(f"Aged {views.count(len(done.aged), 'unused entry', 'unused entries')}.")
    if done.proposed:
        lines.append("Nothing is forgotten until you say so: memvet review")
    return lines or ["Nothing to tidy."]


def _learn(workspace: Workspace, transcript: Transcript, rehearse: bool, progress: Progress) -> Iterator[str]:
    def before_asking(passages: int) -> None:
        progress(f"Asking {asking.describe(workspace.settings)} about {views.count(passages, 'message')}.")

    if not transcript.path.is_file():  # the agent has deleted it, and the curator will strike it off
        return
    progress(f"Reading {transcript.path} {transcript.thread}".rstrip())
    outcomes, unreadable = passes.check(workspace, transcript, rehearse=rehearse)
    if unreadable:
        progress(f"Passed over {views.count(unreadable, 'line')}: not a JSON object, or longer than 6 MiB.")
    for entry, success in outcomes:
        yield _line("success" if success else "failure", entry)
    if workspace.settings.learns:
        for reviewed in passes.reviews(workspace, transcript, rehearse=rehearse, before_asking=before_asking):
            yield from _results(workspace, reviewed, rehearse)


def _results(workspace: Workspace, reviewed: Reviewed, rehearse: bool) -> Iterator[str]:
    for change, (effect, entry, reason) in reviewed.changes:
        verb = {Effect.APPLIED: _DONE[change.action], Effect.QUEUED: "proposed"}.get(effect, "known")
        # A real run gives other ids.
        yield from hang(f"{verb:<10} {'' if rehearse else entry.id + '  '}", entry.text)
        if old := workspace.get(change.uid):
            yield f"  {change.action}s [{old.id}] {views.opening(old.text)}"
        yield from hang("  quote: ", change.quote or "")
        if reason:
            yield f"  waits for `memvet review`: {reason}"
    yield from (f"{'dropped':<10} {reason}" for reason in reviewed.dropped)
    if reviewed.batch is not None and not rehearse:
        yield f"To take this back: memvet undo {reviewed.batch}"


def _line(verb: str, entry: Entry) -> str:
    return f"{verb:<10} {entry.id}  {views.opening(entry.text)}"
