"""Text for humans. A view gives lines; whoever shows them passes them through `visible`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from memvet.memory.workspace import Workspace
from memvet.model import (
    GLOBAL,
    UID_PREFIX,
    Action,
    Batch,
    Effect,
    Entry,
    Event,
    Receipt,
    Scope,
    Status,
    Target,
    Tier,
)

EMPTY = [
    "Nothing is remembered here yet.",
    "",
    '  memvet add "Run the tests with make test"   write an entry yourself',
    "  memvet import FILE                          bring in entries from a file",
    "  memvet mcp                                  the MCP server to give your agent",
]

_OPENING = 56  # characters of a text that stand for it in a line of 80
_EVENTS_PER_BATCH = 10

_ARRIVALS = {
    Status.ACTIVE: "added",
    Status.PENDING: "proposed",
    Status.TOMBSTONED: "forgotten",
    Status.SUPERSEDED: "superseded",
    Status.REJECTED: "rejected",
}
_WOULD = {
    Action.REPLACE: "would reword",
    Action.SUPERSEDE: "would supersede",
    Action.REMOVE: "would forget",
    Action.RESTORE: "would restore",
}


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def opening(text: str) -> str:
    """The start of a text, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= _OPENING else line[: _OPENING - 3].rstrip() + "..."


def rows(entries: Iterable[Entry], *, placed: bool = False) -> Iterator[str]:
    """Entries in full, under one another. `placed` is for rows that no heading gives a scope and target."""
    for entry in entries:
        lead = f"  {entry.id}  {entry.kind:<10}  "
        marks = [*(_place_marks(entry) if placed else ()), *_marks(entry)]
        first, *rest = (f"{entry.text}  ({', '.join(marks)})" if marks else entry.text).split("\n")
        yield lead + first
        for line in rest:
            yield " " * len(lead) + line if line else ""


def listing(entries: Iterable[Entry]) -> list[str]:
    """Entries under a heading for each status, scope and target, with what the prompt holds first."""
    groups: dict[tuple[Status, bool, Scope, Target], list[Entry]] = {
        (status, left_out, scope, target): []
        for status in Status
        for left_out in (False, True)
        for scope in Scope
        for target in Target
    }
    for entry in entries:
        groups[entry.status, _left_out(entry), entry.scope, entry.target].append(entry)
    sections = []
    for (status, left_out, scope, target), members in groups.items():
        if members:
            note = ", not in the prompt" if left_out else "" if status is Status.ACTIVE else f", {status}"
            sections.append([f"{scope.capitalize()} {target}{note}", *rows(members)])
    return paragraphs(*sections)


def paragraphs(*parts: Sequence[str]) -> list[str]:
    """The parts that are not empty, with a blank line between them."""
    return [line for part in parts if part for line in ("", *part)][1:]


def unasked(events: Sequence[Event]) -> list[str]:
    """What agents changed without the human's approval."""
    lines = [f"  {_event(event)}  ({event.source}, batch {event.batch})" for event in events]
    return ["Changed by agents since you last looked (`memvet undo BATCH` reverts)", *lines] if lines else []


def budgets(workspace: Workspace) -> str:
    used = ("{} {:,} of {:,} bytes".format(scope, *workspace.budget(scope)) for scope in Scope)
    return f"Prompt for {workspace.project.name}: {', '.join(used)}."


def waiting(workspace: Workspace) -> list[str]:
    counts = workspace.store.entries.counts(Status.PENDING)
    number = sum(counts.get(place, 0) for place in workspace.places)
    return [f"{count(number, 'proposal waits', 'proposals wait')}: run `memvet review`."] if number else []


def elsewhere(workspace: Workspace) -> str:
    """For an empty queue: says so, and names the other projects where proposals wait."""
    counts = workspace.store.entries.counts(Status.PENDING)
    others = [
        f"{project.name} ({counts[project.number]:,})"
        for project in workspace.store.projects.all()
        if counts.get(project.number) and project.number not in workspace.places
    ]
    if not others:
        return "No proposals wait."
    return f"No proposals wait here. Some do in {', '.join(others)}: run `memvet review` there."


def projects(workspace: Workspace) -> list[dict[str, object]]:
    """Every project, with how many entries it has and how many proposals wait in it."""
    active, pending = (workspace.store.entries.counts(status) for status in (Status.ACTIVE, Status.PENDING))
    return [
        {
            "id": project.id,
            "name": project.name,
            "origin": project.origin,
            "current": project.number == workspace.project.number,
            "active": active.get(project.number, 0),
            "pending": pending.get(project.number, 0),
        }
        for project in workspace.store.projects.all()
        if project.number != GLOBAL
    ]


def table(cells: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def summary(receipt: Receipt) -> list[str]:
    """Each change of a batch, what left the prompt, and how to take it back."""
    lines = list(map(_event, _telling(receipt.events)))
    for effect, entry, _ in receipt.outcomes:
        if effect is Effect.DUPLICATE:
            lines.append(
                _line("proposed" if entry.status is Status.PENDING else "known", entry) + "  (already)"
            )
        elif effect is Effect.UNCHANGED:
            lines.append(_line("unchanged", entry))
    return [*lines, *aftermath(receipt)]


def aftermath(receipt: Receipt) -> list[str]:
    lines = [f"  {entry.id}  {opening(entry.text)}" for entry in receipt.demoted]
    if lines:
        lines.insert(0, "Left the prompt to make room (agents can still search for these):")
    if receipt.batch is None:
        return [*lines, "Nothing changed."]
    return [*lines, f"To take this back: memvet undo {receipt.batch}"]


def batch(made: Batch, events: Sequence[Event]) -> list[str]:
    """One batch of the log. A long one is cut short."""
    notes = [f"undoes {made.undoes}"] * (made.undoes is not None) + ["undone"] * made.undone
    head = f"batch {made.number}  {_when(made.at)}  {made.source}"
    events = _telling(events)
    lines = [f"{head}  ({', '.join(notes)})" if notes else head]
    lines += (f"  {_event(event)}" for event in events[:_EVENTS_PER_BATCH])
    if rest := Counter(map(_verb, events[_EVENTS_PER_BATCH:])):
        lines.append("  and " + ", ".join(f"{number:,} more {verb}" for verb, number in rest.items()))
    return lines


def details(entry: Entry, events: Sequence[Event], chain: Sequence[Entry]) -> list[str]:
    """All about one entry: its text and fields, the entries before and after it, and its history."""
    state = "in the prompt" if entry.tier is Tier.HOT else "not in the prompt"
    fields = {
        "uid": entry.uid,
        "kind": entry.kind,
        "place": f"{entry.scope} {entry.target}",
        "status": ", ".join([entry.status, *[state] * (entry.status is Status.ACTIVE), *_marks(entry)]),
        "source": entry.source,
        "why": entry.why,
        "file": entry.file,
        "quote": entry.quote,
        "expect": entry.expect,
        "created": _when(entry.created_at),
        "updated": entry.updated_at != entry.created_at and _when(entry.updated_at),
        "used": count(entry.use_count, "time")
        + (f", last {_when(at)}" if (at := entry.last_used_at) else ""),
        "outcomes": f"{count(entry.success_count, 'success', 'successes')}, "
        f"{count(entry.failure_count, 'failure')}",
        "weight": f"salience {entry.salience:.2f}, confidence {entry.confidence:.2f}",
    }
    facts = [line for name, value in fields.items() if value for line in _hang(f"  {name:<8}  ", value)]
    links = [f"  {_line(link.status, link)}" for link in chain]
    return paragraphs(
        _hang(f"{entry.id}  ", entry.text),
        facts,
        ["Chain, oldest first", *links] if len(links) > 1 else [],
        ["History", *(line for event in events for line in _step(event))] if events else [],
    )


def _step(event: Event) -> Iterator[str]:
    yield f"  {_when(event.at)}  {_verb(event)} by {event.source}" + f"  (batch {event.batch})"
    if event.why:
        yield from _hang("    why: ", event.why)
    if event.before and event.after:
        for field in ("text", "kind", "scope", "target"):
            if (old := getattr(event.before, field)) != getattr(event.after, field):
                yield from _hang(f"    {field} was: ", old)


def _hang(lead: str, text: str) -> list[str]:
    """Further lines are indented, so that no text can pose as a line of memvet's own."""
    first, *rest = text.split("\n")
    return [lead + first, *(" " * len(lead) + line if line else "" for line in rest)]


def _telling(events: Sequence[Event]) -> list[Event]:
    """Without the end of a proposal whose acceptance shows as a change to its entry."""
    changed = {event.after.uid for event in events if event.after}
    return [event for event in events if event.after or event.entry.about not in changed]


def _event(event: Event) -> str:
    entry = event.entry
    would = _would(entry) if entry.status in (Status.PENDING, Status.REJECTED) else None
    return _line(_verb(event), entry) + (f"  ({would})" if would else "")


def _line(word: str, entry: Entry) -> str:
    return f"{word:<10}  {entry.id}  {opening(entry.text)}"


def _verb(event: Event) -> str:
    before, after = event.before, event.after
    if after is None:
        return "accepted" if event.action is Action.ACCEPT else "withdrawn"
    if before is None and event.action is Action.IMPORT and after.status is not Status.PENDING:
        return "imported"
    if before is None:
        return _ARRIVALS[after.status]
    if before.status is not after.status:
        if after.status is Status.ACTIVE:
            return "accepted" if before.status is Status.PENDING else "restored"
        return _ARRIVALS[after.status]
    if before.text != after.text:
        return "reworded"
    if (before.scope, before.target) != (after.scope, after.target):
        return "moved"
    if before.pinned != after.pinned:
        return "pinned" if after.pinned else "unpinned"
    if before.shared != after.shared:
        return "shared" if after.shared else "unshared"
    return "changed"


def _left_out(entry: Entry) -> bool:
    return entry.status is Status.ACTIVE and entry.tier is not Tier.HOT


def _marks(entry: Entry) -> list[str]:
    marks: list[str] = list(entry.flags)
    if entry.pinned:
        marks.append("pinned")
    if entry.shared:
        marks.append("shared")
    if would := _would(entry):
        marks.append(would)
    return marks


def _place_marks(entry: Entry) -> list[str]:
    marks = ["global"] * (entry.scope is Scope.GLOBAL) + ["pitfall"] * (entry.target is Target.PITFALLS)
    return marks if entry.status is Status.ACTIVE else [entry.status, *marks]


def _would(proposal: Entry) -> str | None:
    if proposal.about and proposal.action in _WOULD:
        return f"{_WOULD[proposal.action]} {proposal.about.removeprefix(UID_PREFIX)[:8]}"
    return None


def _when(at: str) -> str:
    """A stored time, on the reader's clock."""
    from datetime import datetime

    return datetime.fromisoformat(at).astimezone().strftime("%Y-%m-%d %H:%M")
