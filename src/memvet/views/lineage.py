"""All about one entry."""

from collections.abc import Sequence

from memvet.memory.workspace import Workspace
from memvet.model import Entry, Event, Status, Tier
from memvet.views.changes import steps
from memvet.views.entries import brief, marks_of
from memvet.views.layout import count, hang, hanging, paragraphs, when
from memvet.views.line import styled


def chain(workspace: Workspace, entry: Entry) -> list[Entry]:
    """The entry with all that it superseded and all that superseded it, oldest first."""
    retired = workspace.entries(Status.SUPERSEDED)
    links = [entry]
    for link in links:
        links += [older for older in retired if older.superseded_by == link.uid and older not in links]
    links.reverse()
    while (uid := links[-1].superseded_by) and (newer := workspace.get(uid)) and newer not in links:
        links.append(newer)
    return links


def details(
    entry: Entry, events: Sequence[Event], chain: Sequence[Entry], about: Entry | None = None
) -> list[str]:
    """An entry's text and fields, its chain and its history. `about` is what a proposal would change."""
    state = "in the prompt" if entry.tier is Tier.HOT else "not in the prompt"
    fields = {
        "uid": entry.uid,
        "kind": entry.kind,
        "place": f"{entry.scope} {entry.target}",
        "status": ", ".join([entry.status, *[state] * (entry.status is Status.ACTIVE), *marks_of(entry)]),
        "source": entry.source,
        "why": entry.why,
        "file": entry.file,
        "quote": entry.quote,
        "expect": entry.expect,
        "created": when(entry.created_at),
        "updated": entry.updated_at != entry.created_at and when(entry.updated_at),
        "used": count(entry.use_count, "time") + (f", last {when(at)}" if (at := entry.last_used_at) else ""),
        "outcomes": f"{count(entry.success_count, 'success', 'successes')}, "
        f"{count(entry.failure_count, 'failure')}",
        "weight": f"salience {entry.salience:.2f}, confidence {entry.confidence:.2f}",
    }
    facts = [
        line for name, value in fields.items() if value for line in hang(f"  {name:<8}  ", value, "quiet")
    ]
    change = []
    if about and about.text != entry.text:
        change = hanging(
            "  replaces  ", about.text, [("quiet", "  change    ")], [("", entry.text)], about.text
        )
    links = [brief(link.status, link, indent="  ") for link in chain]
    return paragraphs(
        hang(f"{entry.id}  ", entry.text, "id"),
        change,
        facts,
        [styled("heading", "Chain, oldest first"), *links] if len(links) > 1 else [],
        [styled("heading", "History"), *(line for event in events for line in steps(event))]
        if events
        else [],
    )
