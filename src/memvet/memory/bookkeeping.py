"""Uses, outcomes and flags. They move an entry between tiers, but make no batch and outdate no proposal."""

from collections.abc import Callable, Iterable

from memvet.memory import shelving
from memvet.memory.workspace import Workspace
from memvet.model import Entry, Scope, Status, now


def count_use(workspace: Workspace, entry: Entry) -> None:
    def used(entry: Entry) -> Entry:
        salience = min(1.0, round(entry.salience + 0.05, 4))
        return entry._replace(use_count=entry.use_count + 1, last_used_at=now(), salience=salience)

    revise(workspace, [entry.uid], used)


def count_outcome(workspace: Workspace, entry: Entry, *, success: bool, overturns: bool = False) -> None:
    """With `overturns`, it takes the place of the opposite outcome, which was counted earlier."""

    def marked(entry: Entry) -> Entry:
        successes, failures = (1, -overturns) if success else (-overturns, 1)
        return entry._replace(
            success_count=max(0, entry.success_count + successes),
            failure_count=max(0, entry.failure_count + failures),
        )

    revise(workspace, [entry.uid], marked)


def revise(workspace: Workspace, uids: Iterable[str], revision: Callable[[Entry], Entry]) -> None:
    """Update the entries as they are now, under the write lock, and let them contend for the prompt."""
    with workspace.store.writing():
        current = filter(None, map(workspace.get, uids))
        revised = [revision(entry) for entry in current if entry.status is Status.ACTIVE]
        for entry in revised:
            shelving.save(workspace.store, entry)
        for scope in Scope:
            if contenders := [entry for entry in revised if entry.scope is scope]:
                shelving.settle(
                    workspace.store, workspace.place(scope), workspace.settings.budget(scope), contenders
                )
