"""The one line that a hook shows to the human, and never to the model."""

from memvet.exchange.team.due import sync_is_due
from memvet.memory.escaping import visible
from memvet.memory.lines import opening
from memvet.memory.workspace import Workspace
from memvet.model import Status
from memvet.store.learning import Learning

_LEAD = "memvet: "
_OPENING = 40
_TRIES = 3  # one of them may still be under way


def notice(workspace: Workspace) -> str:
    return worded(*filter(None, (_waiting(workspace), _unasked(workspace), _failing(workspace))))


def with_team(line: str, workspace: Workspace) -> str:
    """For a conversation's start. This may run git, so call it outside any transaction."""
    if not sync_is_due(workspace):
        return line
    return worded(*filter(None, (line.removeprefix(_LEAD), "shared entries differ: run `memvet sync`")))


def worded(*parts: str) -> str:
    return visible(" ".join((_LEAD + " · ".join(parts)).split())) if parts else ""


def _waiting(workspace: Workspace) -> str:
    count = workspace.store.entries.count(workspace.places, Status.PENDING)
    waits = "1 proposal waits" if count == 1 else f"{count:,} proposals wait"
    return f"{waits}: run `memvet review`" if count else ""


def _unasked(workspace: Workspace) -> str:
    count, newest = workspace.store.history.newest_unseen(workspace.places)
    if newest is None:
        return ""
    verb = "saved" if newest.entry.status is Status.ACTIVE else "removed"
    more = f", and {count - 1:,} more changed" if count > 1 else ""
    words = opening(newest.entry.text, _OPENING)
    return f'{newest.source} {verb} [{newest.entry.id}] "{words}"{more}: see `memvet list`'


def _failing(workspace: Workspace) -> str:
    if not workspace.settings.learns:
        return ""
    waiting = Learning(workspace.store.database).waiting(workspace.project.number)
    failing = sum(transcript.tries for transcript in waiting) >= _TRIES
    return "learning keeps failing: run `memvet doctor`" if failing else ""
