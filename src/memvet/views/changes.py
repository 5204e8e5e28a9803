"""What batches did."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from memvet.model import (
    Action,
    Batch,
    Effect,
    Event,
    Receipt,
    Status,
)
from memvet.views.entries import brief, rows, would_do
from memvet.views.layout import count, hang, hanging, paragraphs, when
from memvet.views.line import Span, line, styled

_EVENTS_PER_BATCH = 10
_UNASKED = 10

_ARRIVALS = {
    Status.ACTIVE: "added",
    Status.PENDING: "proposed",
    Status.TOMBSTONED: "forgotten",
    Status.SUPERSEDED: "superseded",
    Status.REJECTED: "rejected",
}


def summary(receipt: Receipt) -> list[str]:
    """Each change of a batch, what left the prompt, and how to take it back."""
    lines = [_event(event) for event in telling(receipt.events)]
    for effect, entry, _ in receipt.outcomes:
        if effect is Effect.DUPLICATE:
            state = "proposed" if entry.status is Status.PENDING else "remembered"
            lines.append(brief("unchanged", entry, f"already {state}"))
        elif effect is Effect.UNCHANGED:
            lines.append(brief("unchanged", entry))
    return [*lines, *aftermath(receipt)]


def imported(receipt: Receipt, rehearsed: bool) -> list[str]:
    """What an import did, in numbers. A rehearsal shows the entries too."""
    new = [entry for effect, entry, _ in receipt.outcomes if effect in (Effect.APPLIED, Effect.QUEUED)]
    statuses = Counter(entry.status for entry in new)
    stored, queued = statuses[Status.ACTIVE], statuses[Status.PENDING]
    numbers = {
        "stored": stored,
        "queued for `memvet review`": queued,
        "kept as retired": len(new) - stored - queued,
        "skipped as already known": len(receipt.outcomes) - len(new),
    }
    lines = [f"{count(number, 'entry', 'entries')} {fate}." for fate, number in numbers.items() if number]
    waiting = {entry.uid for _, entry, _ in receipt.outcomes if entry.status is Status.PENDING}
    if earlier := len(waiting) - queued:
        lines.append(
            f"Of those, {earlier:,} still {'waits' if earlier == 1 else 'wait'} for `memvet review`."
        )
    if rehearsed:
        # The real import may give other ids.
        shown = [
            [
                *([styled("heading", f"From {file}")] if file else []),
                *rows((entry._replace(id="") for entry in group), placed=True),
            ]
            for file, group in groupby(new, lambda entry: entry.file and " ".join(entry.file.split()))
        ]
        return paragraphs(*shown, ["A dry run, so nothing changed. It would end with:", *lines])
    return [*lines, *aftermath(receipt)]


def aftermath(receipt: Receipt) -> list[str]:
    lines = [brief("", entry, indent="  ") for entry in receipt.demoted]
    if lines:
        lines.insert(0, "Left the prompt to make room (agents can still search for these):")
    if receipt.batch is None:
        return [*lines, "Nothing changed."]
    return [*lines, styled("quiet", f"To take this back: memvet undo {receipt.batch}")]


def unasked(events: Sequence[Event], latest_batch: int) -> list[str]:
    """The newest of what agents changed without the human's approval."""
    lines = [
        styled("heading", "Changed by agents since you last looked (`memvet undo BATCH` reverts)"),
        *(_event(event, "  ", f"{event.source}, batch {event.batch}") for event in events[-_UNASKED:]),
    ]
    if earlier := events[:-_UNASKED]:
        reach = latest_batch - earlier[0].batch + 1
        lines.append(f"  and {count(len(earlier), 'earlier change')}: see `memvet log --limit {reach}`.")
    return lines


def batch(made: Batch, events: Sequence[Event], total: int = 0) -> list[str]:
    """One batch of the log. A long one is cut short. `total` counts events that were not read too."""
    notes = [f"undoes {made.undoes}"] * (made.undoes is not None) + ["undone"] * made.undone
    head: list[Span] = [
        ("heading", f"batch {made.number}"),
        ("quiet", f"  {when(made.at)}  "),
        ("", made.source),
        ("quiet", f"  ({', '.join(notes)})" if notes else ""),
    ]
    unread, events = total - len(events), telling(events)
    lines: list[str] = [line("".join(text for _, text in head), head[:2], head[2:])]
    lines += (_event(event, "  ") for event in events[:_EVENTS_PER_BATCH])
    if unread > 0:
        lines.append(f"  and {total - len(lines) + 1:,} more")
    elif rest := Counter(map(verb_of, events[_EVENTS_PER_BATCH:])):
        lines.append("  and " + ", ".join(f"{number:,} more {verb}" for verb, number in rest.items()))
    return lines


def steps(event: Event) -> Iterator[str]:
    origin = f"batch {event.batch}" if event.batch else "before the import"
    yield from hang(f"  {when(event.at)}  ", f"{verb_of(event)} by {event.source}  ({origin})", "quiet")
    if event.why:
        yield from hang("    why: ", event.why, "quiet")
    if event.before and event.after:
        for field in ("text", "kind", "scope", "target"):
            if (old := getattr(event.before, field)) != (new := getattr(event.after, field)):
                yield from hanging(f"    {field} was: ", old, [("quiet", f"    {field}: ")], [("", new)], old)


def public_event(event: Event) -> dict[str, object]:
    """An event as JSON gives it, without what means something only inside one store."""
    before, after = (entry.public() if entry else None for entry in (event.before, event.after))
    at, source, action, why = event.at, event.source, event.action, event.why
    return {"at": at, "source": source, "action": action, "why": why, "before": before, "after": after}


def telling(events: Sequence[Event]) -> list[Event]:
    """Without the end of a proposal whose acceptance shows as a change to its entry."""
    changed = {event.after.uid for event in events if event.after}
    return [event for event in events if event.after or event.entry.about not in changed]


def _event(event: Event, indent: str = "", origin: str = "") -> str:
    entry = event.entry
    before, verb = event.before or entry, verb_of(event)
    notes = [
        would_do(entry) if entry.status in (Status.PENDING, Status.REJECTED) else None,
        "reworded" if before.text != entry.text and verb != "reworded" else None,
        *(
            f"now {value}"
            for value in (entry.kind, entry.scope, entry.target)
            if value not in (before.kind, before.scope, before.target)
        ),
        origin,
    ]
    was = before.text if before.text != entry.text else None
    return brief(verb, entry, ", ".join(filter(None, notes)), indent, was)


def verb_of(event: Event) -> str:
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
        if event.action is Action.UNDO and (before.status, after.status) == (Status.PENDING, Status.REJECTED):
            return "withdrawn"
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
