"""The expectation pass: what the commands that really ran say of the entries that expect one."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from memvet.hosts import transcripts
from memvet.learning.commands import Command, Run, runs
from memvet.memory.bookkeeping import count_outcome
from memvet.memory.workspace import Workspace
from memvet.model import Entry
from memvet.store.learning import Learning, Shown, Transcript

_NOTHING: Shown = (False, None)


class Expectation(NamedTuple):
    uid: str
    command: Command
    trigger: Command | None

    def after(self, run: Run, shown: Shown) -> Shown:
        """Without a trigger the last run decides. With one, the first run of the trigger does."""
        ran, success = shown
        if self.trigger and self.trigger.is_run_by(run.command) and run.certain and success is None:
            return ran, ran or self.command.is_run_by(run.command)
        if self.command.is_run_by(run.command):
            return True, success if self.trigger or run.passed is None else run.passed
        return shown


class Checked(NamedTuple):
    outcomes: list[tuple[Entry, bool]]  # with True for a success
    unreadable: int  # lines


def check(workspace: Workspace, transcript: Transcript, *, rehearse: bool) -> Checked:
    """Count what is new. One conversation has one outcome for each entry."""
    learning = Learning(workspace.store.database)
    entries = {entry.uid: entry for entry in learning.expecting(workspace.places)}
    by_program = _by_program(entries.values())
    before = learning.outcomes(transcript.conversation)
    shown, mark, unreadable = dict(before), transcript.checked_to, 0
    for step in transcripts.read(transcript.path, transcript.thread, mark):
        for passage in step.passages:
            if any(program in passage.command for program in by_program):
                for run in runs(passage.command, passage.passed):
                    for expected in by_program.get(run.command.program, ()):
                        shown[expected.uid] = expected.after(run, shown.get(expected.uid, _NOTHING))
        mark, unreadable = step.mark(), step.unreadable

    counted = []
    with workspace.store.writing(keep=not rehearse):
        for uid, (_, success) in shown.items():
            earlier = before.get(uid, _NOTHING)[1]
            if success is not None and success != earlier:
                count_outcome(workspace, entries[uid], success=success, overturns=earlier is not None)
                counted.append((entries[uid], success))
        learning.save_outcomes(transcript.conversation, shown)
        learning.checked(transcript, mark)
    return Checked(counted, unreadable)


def _by_program(entries: Iterable[Entry]) -> dict[str, set[Expectation]]:
    found = defaultdict(set)
    for entry in entries:
        command, _, trigger = (entry.expect or "").replace("`", "").partition(" before ")
        if expected := _last(command):
            expectation = Expectation(entry.uid, expected, _last(trigger))
            for each in filter(None, (expectation.command, expectation.trigger)):
                found[each.program].add(expectation)
    return found


def _last(line: str) -> Command | None:
    """Of `a && b`, b. Of `a | b`, a."""
    commands = [run.command for run in runs(line.partition(" | ")[0], True)]
    return commands[-1] if commands else None
