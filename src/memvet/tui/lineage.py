"""One entry: its row, its facts, its chain and its history."""

from collections.abc import Iterator

from textual.content import Content

from memvet import views
from memvet.memory.workspace import Workspace
from memvet.model import Entry, Event, Scope, Status, Target, Tier
from memvet.tui import words
from memvet.tui.words import BAD, GAP, GOOD, MUTED, WARNING, Fact
from memvet.views.changes import verb_of

_EVENTS = 30


def row(entry: Entry) -> Content:
    marks = {
        entry.status.value: WARNING * (entry.status is not Status.ACTIVE),
        **{f"! {flag}": BAD if entry.flagged else WARNING for flag in entry.flags},
        "pinned": "$primary" * entry.pinned,
        "shared": GOOD * entry.shared,
        "global": "$accent" * (entry.scope is Scope.GLOBAL),
        "pitfall": WARNING * (entry.target is Target.PITFALLS),
    }
    return Content.assemble(
        words.column(entry.kind, 10, MUTED),
        *((f"{mark} ", style) for mark, style in marks.items() if style),
        words.line(entry.text, MUTED * (entry.tier is not Tier.HOT)),
    )


def facts(entry: Entry, unsaved: str | None) -> Iterator[Fact]:
    yield Fact("", words.text(entry.text, "bold"))
    yield GAP
    if unsaved:
        yield Fact("unsaved", words.text(unsaved, WARNING))
    for flag in entry.flags:
        from memvet.memory.guard import explain

        yield Fact("flagged", words.text(f"It {explain(flag)}.", BAD if entry.flagged else WARNING))
    standing = (
        "in the prompt" if entry.tier is Tier.HOT else "not in the prompt, but agents can search for it"
    )
    state = [standing if entry.status is Status.ACTIVE else entry.status]
    yield Fact(
        "status", words.text(" · ".join(state + ["pinned"] * entry.pinned + ["shared"] * entry.shared))
    )
    yield from words.origin(entry)
    if entry.expect:
        yield Fact("expect", words.text(entry.expect))
    uses = {"use": entry.use_count, "failure": entry.failure_count}
    counted = [views.count(number, name) for name, number in uses.items() if number]
    if entry.success_count:
        counted.append(views.count(entry.success_count, "success", "successes"))
    if counted:
        yield Fact("record", words.text(" · ".join(counted)))


def past(workspace: Workspace, entry: Entry) -> list[Fact]:
    with workspace.store.reading():
        chain, events = views.chain(workspace, entry), workspace.store.history.of(entry.uid)
    found = []
    for number, link in enumerate(chain if len(chain) > 1 else ()):
        state = words.column("this one" if link.uid == entry.uid else link.status, 10, "$primary")
        found.append(Fact(" " if number else "chain", state + words.cited(link)))
    for number, event in enumerate(events[::-1][:_EVENTS]):
        said = words.line(f"{verb_of(event)} by {event.source}")
        found.append(
            Fact(" " if number else "history", said + words.text(f" · {words.ago(event.at)}", MUTED))
        )
        found += alterations(event)
    if len(events) > _EVENTS:
        found.append(Fact(" ", words.text(f"`memvet show {entry.id}` has the rest.", MUTED)))
    return found


def alterations(event: Event) -> Iterator[Fact]:
    if event.before and event.after:
        if event.before.text != event.after.text:
            yield from words.difference(event.before.text, event.after.text)
        yield from words.moves(event.before, event.after)
