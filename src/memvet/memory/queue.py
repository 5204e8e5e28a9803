"""The proposals that wait, and which of them need a closer look before they are accepted."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from memvet.memory import guard, tiers
from memvet.memory.lines import size
from memvet.memory.workspace import Workspace
from memvet.model import GUARD_FLAGS, TEAM, Action, Entry, Kind, Scope, Status, digest


class Proposal(NamedTuple):
    entry: Entry  # the pending row
    about: Entry | None  # the entry that it would change
    replaces: Entry | None  # the active entry whose text it would take the place of
    held: tuple[str, ...]  # why it is not accepted along with the rest


def survey(workspace: Workspace) -> list[Proposal]:
    """Oldest first. Those that are not held can always be accepted together."""
    with workspace.store.reading():
        overviews = {
            overview.scope: overview
            for place in workspace.places
            for overview in workspace.store.entries.overviews(place)
        }
        rows = [(row, workspace.get(row.about), _displaced(row, overviews)) for row in workspace.proposals()]
        claimants: dict[object, list[Entry]] = defaultdict(list)
        for row, _, overview in rows:
            for claim in _claims(row, overview):
                claimants[claim].append(row)

        room = {scope: workspace.settings.budget(scope) for scope in Scope}
        for entry in filter(tiers.reserved, workspace.store.entries.hot(workspace.places)):
            room[entry.scope] -= size(entry)

        proposals = []
        for row, about, overview in rows:
            held = list(_doubts(workspace, row, about))
            rivals = (
                other for claim in _claims(row, overview) for other in claimants[claim] if other is not row
            )
            if rival := next(rivals, None):
                held.append(f"clashes with [{rival.id}]")
            growth = _growth(row, about, overview)
            if growth > max(room[row.scope], 0):
                held.append(f"the overview and pins would not fit in memory.{row.scope}_budget")
            elif not held:
                room[row.scope] -= growth
            replaces = about if row.action in (Action.REPLACE, Action.SUPERSEDE) else overview
            proposals.append(Proposal(row, about, replaces, tuple(held)))
        return proposals


def _displaced(row: Entry, overviews: dict[Scope, Entry]) -> Entry | None:
    overview = (
        overviews.get(row.scope) if row.kind is Kind.OVERVIEW and row.action is not Action.REMOVE else None
    )
    return overview if overview and overview.uid != row.about else None


def _claims(row: Entry, overview: Entry | None) -> Iterator[object]:
    """What two proposals cannot both have: an entry, a text, or a scope's overview."""
    yield from filter(None, (row.about, overview and overview.uid))
    if row.action is not Action.REMOVE:
        yield digest(row.text)
        if row.kind is Kind.OVERVIEW:
            yield row.scope


def _doubts(workspace: Workspace, row: Entry, about: Entry | None) -> Iterator[str]:
    for flag in row.flags:
        if flag in GUARD_FLAGS:
            yield f"flagged: {guard.explain(flag)}"
    if row.about and not about:
        yield "outdated: its entry is gone"
    elif about and row.source == TEAM.source and row.basis is None and about.status is Status.ACTIVE:
        yield f"you and your team have both changed [{about.id}]"
    elif about and about.version != row.basis:
        yield f"outdated: [{about.id}] has changed since" + (
            "" if about.status is Status.ACTIVE else f", and is {about.status}"
        )
    elif about and about.shared and row.scope is Scope.GLOBAL:
        yield f"[{about.id}] is shared, and cannot become global"
    if row.action is not Action.REMOVE:
        for twin in workspace.store.entries.equal(workspace.places, digest(row.text)):
            if twin.status is Status.ACTIVE and (twin.uid != row.about or row.action is Action.SUPERSEDE):
                yield f"repeats [{twin.id}]"


def _growth(row: Entry, about: Entry | None, overview: Entry | None) -> int:
    """How many more bytes of its scope the overview and pins would take."""
    if row.action is Action.REMOVE or not (row.kind is Kind.OVERVIEW or (about and about.pinned)):
        return 0
    leaving = [entry for entry in (about, overview) if entry and entry.status is Status.ACTIVE]
    freed = sum(size(entry) for entry in leaving if entry.scope is row.scope and tiers.reserved(entry))
    return max(size(row) - freed, 0)
