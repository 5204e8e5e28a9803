"""Whether there is something to sync. The start hook asks, so the answer is kept until its causes change."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from memvet import git
from memvet.errors import MemvetError
from memvet.exchange.team import FOLDER
from memvet.memory.workspace import Workspace

if TYPE_CHECKING:
    from memvet.exchange.team.state import State

_PATIENCE = 1  # second for each git command; after that the files alone decide


def sync_is_due(workspace: Workspace) -> bool:
    """Call it outside any transaction: when something has changed, it runs git."""
    project = workspace.project.number
    try:
        # git removes the folder with its last file, and that deletion is news too.
        if not (workspace.root / FOLDER).exists() and not workspace.store.projects.shares(project):
            return False
        from memvet.store.team import Team

        stamps = _stamps(workspace)
        answer = Team(workspace.store.database, project).answer(_tree(workspace), stamps)
        return _work_out(workspace, stamps) if answer is None else answer
    except (MemvetError, OSError):
        return False  # a sync could do nothing either


def remember(
    workspace: Workspace, state: "State", *, due: bool, stamps: tuple[str, str] | None = None
) -> None:
    """Commits matter only while a file is missing, since one of them may have deleted it."""
    missing = any(entry.shared and name not in state.folder for name, entry in state.holders.items())
    state.team.save_answer(_tree(workspace), (stamps or _stamps(workspace))[missing], due)


def _work_out(workspace: Workspace, stamps: tuple[str, str]) -> bool:
    from memvet.exchange.team.plan import Plan
    from memvet.exchange.team.state import Checkout, State

    checkout = Checkout.read(workspace, _PATIENCE)
    with workspace.store.reading():
        state = State(workspace, checkout)
        due = Plan(state).due
    with suppress(MemvetError):  # the store is busy or full
        remember(workspace, state, due=due, stamps=stamps)
    return due


def _stamps(workspace: Workspace) -> tuple[str, str]:
    """Fingerprints of the files and the shared entries: without HEAD, and with it."""
    from hashlib import blake2b

    from memvet.store.team import Team

    files = []
    with suppress(FileNotFoundError), os.scandir(workspace.root / FOLDER) as found:
        for item in found:
            stat = item.stat(follow_symlinks=False)
            files.append((item.name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
    entries = Team(workspace.store.database, workspace.project.number).summary()
    stamp = blake2b(f"{sorted(files)}{entries}".encode(), digest_size=8).hexdigest()
    return stamp, f"{stamp} {blake2b(git.read_head(workspace.root).encode(), digest_size=8).hexdigest()}"


def _tree(workspace: Workspace) -> bytes:
    return os.fsencode(workspace.root)
