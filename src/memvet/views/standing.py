"""How a project stands: its entries, its budgets and what waits, here and elsewhere."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memvet.memory.workspace import Workspace
from memvet.model import Entry, Event, Project, Scope, Status
from memvet.views.changes import unasked
from memvet.views.entries import listing
from memvet.views.layout import count, paragraphs, table
from memvet.views.line import styled

_FIRST_STEPS = [
    ["", "memvet setup", "connect your agents"],
    ["", 'memvet add "Run the tests with make test"', "write an entry yourself"],
    ["", "memvet import", "bring in other tools' memory"],
]


def overview(
    workspace: Workspace, entries: Sequence[Entry], unseen: Sequence[Event], filtered: bool
) -> list[str]:
    """What `list` shows: agents' changes, the entries, the budgets and what waits."""
    queue = waiting(workspace)
    changes = unasked(unseen, workspace.store.history.recent(workspace.places, 1)[0].number) if unseen else []
    footer = [budgets(workspace)] if entries else []
    if not workspace.settings.enabled:
        footer.append("Agents neither get nor write memory here: memory.enabled is false.")
    return paragraphs(changes, listing(entries) or _nothing(filtered, bool(queue)), [*footer, *queue])


def _nothing(filtered: bool, queued: bool) -> list[str]:
    if filtered or queued:
        return ["No entries match." if filtered else "No entry is active yet."]
    return ["Nothing is remembered here yet.", "", *table(_FIRST_STEPS, ["", "heading"], widest=50)]


def budgets(workspace: Workspace) -> str:
    used = ("{} {:,} of {:,} bytes".format(scope, *workspace.budget(scope)) for scope in Scope)
    return styled("quiet", f"Prompt for {workspace.project.name}: {', '.join(used)}.")


def waiting(workspace: Workspace) -> list[str]:
    counts = workspace.store.entries.counts(Status.PENDING)
    number = sum(counts.get(place, 0) for place in workspace.places)
    said = f"{count(number, 'proposal waits', 'proposals wait')}: run `memvet review`."
    return [styled("heading", said)] if number else []


class Tally(NamedTuple):
    project: Project
    current: bool
    active: int
    pending: int

    def public(self) -> dict[str, object]:
        _, id, name, origin = self.project
        counts = {"active": self.active, "pending": self.pending}
        return {"id": id, "name": name, "origin": origin, "current": self.current, **counts}


def tallies(workspace: Workspace) -> list[Tally]:
    """Every project, with how many entries it has and how many proposals wait in it."""
    active, pending = (workspace.store.entries.counts(status) for status in (Status.ACTIVE, Status.PENDING))
    return [
        Tally(
            each,
            each.number == workspace.project.number,
            active.get(each.number, 0),
            pending.get(each.number, 0),
        )
        for each in workspace.store.projects.all()
    ]


def elsewhere(workspace: Workspace) -> str:
    """For an empty queue: says so, and names the other projects where proposals wait."""
    others = [f"{t.project.name} ({t.pending:,})" for t in tallies(workspace) if t.pending and not t.current]
    if not others:
        return "No proposals wait."
    return f"No proposals wait here. Some do in {', '.join(others)}: run `memvet review` there."


def projects(counted: Iterable[Tally]) -> list[str]:
    cells = [
        ["*" * current, project.id, project.name, f"{active:,}", f"{pending:,}", project.origin or ""]
        for project, current, active, pending in counted
    ]
    return table(
        [["", "id", "name", "entries", "waiting", "origin"], *cells],
        ["good", "id", "", "", "", "quiet"],
        headed=True,
        widest=24,
    )
