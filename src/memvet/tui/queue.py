"""The queue: one key for each proposal."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memvet import views
from memvet.errors import RefusedError, StoreError
from memvet.memory import writes
from memvet.memory.queue import Proposal, survey
from memvet.memory.workspace import Workspace
from memvet.model import Action, Change, Entry, Scope
from memvet.tui import words
from memvet.tui.changes import Job, applying
from memvet.tui.desk import Desk
from memvet.tui.page import Page
from memvet.tui.rewording import reword
from memvet.tui.words import BAD, GAP, GOOD, MUTED, WARNING, Fact

_ACTIONS = {
    Action.ADD: ("add", GOOD),
    Action.REPLACE: ("reword", "$primary"),
    Action.SUPERSEDE: ("replace", "$primary"),
    Action.REMOVE: ("forget", "$accent"),
    Action.RESTORE: ("restore", GOOD),
}


class Queue(Page[Proposal]):
    GONE = "This was withdrawn, replaced or decided elsewhere. Move on with ↓ or ↑."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "decide('accept')", "accept", priority=True),
        Binding("r", "decide('reject')", "reject", priority=True),
        Binding("e", "reword", "reword in your editor, and accept", priority=True),
        Binding("space", "select", "select, to decide several at once", priority=True),
        Binding("asterisk", "select_ready", "select all but the ! rows", priority=True),
        Binding("escape", "clear", "select none", priority=True),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._places: dict[str, int] = {}  # so that an undo puts a proposal back where it stood

    def hints(self) -> dict[str, str]:
        if number := len(self.rows.selected):
            return {"a": f"accept {number:,}", "r": f"reject {number:,}", "space": "select", "esc": "none"}
        return (
            {"a": "accept", "r": "reject", "e": "reword", "space": "select", "*": "all"}
            if self.rows.order
            else {}
        )

    async def load(self) -> dict[str, Proposal]:
        proposals = await self.desk.read(survey)
        if not proposals:
            self.rows.empty = Content.assemble(
                ("✓ ", GOOD),
                words.text(await self.desk.read(views.elsewhere)),
                ("\n\nNew ones appear here as agents make them. 2 shows the entries.", MUTED),
            )
        proposals.sort(key=lambda each: self._places.setdefault(each.entry.uid, len(self._places)))
        return {proposal.entry.uid: proposal for proposal in proposals}

    def version(self, item: Proposal) -> object:
        return [entry.version for entry in _shown([item])], item.held

    def row(self, item: Proposal) -> Content:
        entry = item.entry
        name, style = _ACTIONS[entry.action or Action.ADD]
        if item.held:
            name = "flagged" if entry.flagged else "outdated" if "outdated" in item.held[0] else "check"
            name, style = f"! {name}", f"bold {BAD if entry.flagged else WARNING}"
        everywhere = words.text("global " * (entry.scope is Scope.GLOBAL), "$accent")
        return words.column(name, 10, style) + everywhere + words.line(entry.text)

    def facts(self, item: Proposal) -> Iterator[Fact]:
        entry, about, replaces, held = item
        name, _ = _ACTIONS[entry.action or Action.ADD]
        title = f"{name} {about.id}" if about else name
        self.details.border_title = words.line(f"{title} · {words.place(entry)}")
        self.details.set_class(entry.flagged, "-flagged")
        self.details.set_class(bool(held) and not entry.flagged, "-held")
        for reason in held:
            style = f"bold {BAD if entry.flagged else WARNING}"
            yield Fact("", words.text(f"! {reason[:1].upper()}{reason[1:]}", style))
        if replaces and replaces.text != entry.text:
            yield from words.difference(replaces.text, entry.text)
        else:
            yield Fact("", words.text(entry.text, "bold"))
        yield GAP
        if typed := self.desk.typing.get(entry.about or entry.uid):
            yield Fact("unsaved", words.text(typed, WARNING))
        if about and about is not replaces and about.text != entry.text:
            yield Fact("now says", words.text(about.text))
        if about:
            yield from words.moves(about, entry)
            if marks := [mark for mark in ("pinned", "shared") if getattr(about, mark)]:
                yield Fact("entry", words.text(f"is {' and '.join(marks)}", WARNING))
        elif entry.expect:
            yield Fact("expect", words.text(entry.expect))
        yield from words.origin(entry)

    async def look_up(self, item: Proposal) -> list[Fact]:
        await asyncio.sleep(0.03)  # the cursor may only be passing
        accepted = list(self.rows.selected) or [item.entry.uid]
        room = await self.desk.find(lambda workspace: _room(workspace, accepted))
        return [*room, *await self.desk.find(lambda workspace: _nearest(workspace, item))]

    def action_decide(self, action: str) -> None:
        if chosen := self.chosen():
            changes = [Change(Action(action), uid) for uid in chosen]
            self.change(applying(changes, _shown(chosen.values())), chosen)

    def action_reword(self) -> None:
        if not (chosen := self.chosen(one=True)):
            return
        ((uid, item),) = chosen.items()

        def accepting(text: str) -> Job:
            return applying([Change(Action.ACCEPT, uid, text)], _shown([item]))

        if item.entry.action is Action.REMOVE:
            self.desk.say(words.text("A proposal to forget has no wording. Accept or reject it."))
        else:
            reword(self, item.entry, "accepts this proposal as you word it", accepting)

    def action_select_ready(self) -> None:
        rows = self.rows
        rows.selected = {
            key: rows.items[key] for key in rows.order if not rows.items[key].held and key not in rows.gone
        }
        rows.action_step(0)


def _shown(proposals: Iterable[Proposal]) -> list[Entry]:
    return [entry for each in proposals for entry in (each.entry, each.about, each.replaces) if entry]


def _room(workspace: Workspace, uids: Sequence[str]) -> list[Fact]:
    """What accepting would take out of the prompt."""
    try:
        leaving = writes.apply(workspace, [Change(Action.ACCEPT, uid) for uid in uids], rehearse=True).demoted
    except RefusedError as error:
        return [Fact("refused", words.text(str(error), WARNING), WARNING)]
    except StoreError:
        return [Fact("room", words.text("Unknown while another program is writing.", MUTED))]
    if not leaving:
        return [Fact("room", words.text("Nothing would leave the prompt.", MUTED))]
    cause = "the selection" if len(uids) > 1 else "it"
    said = f"To make room for {cause}, {'this' if len(leaving) == 1 else 'these'} would leave the prompt:"
    return [Fact("room", words.text(said, WARNING)), *(Fact(" ", words.cited(entry)) for entry in leaving)]


def _nearest(workspace: Workspace, proposal: Proposal) -> list[Fact]:
    from memvet.memory.finding import nearest

    (near,) = nearest(workspace, [proposal.entry])
    others = [entry for entry in near if not proposal.replaces or entry.uid != proposal.replaces.uid]
    return [Fact("nearest", words.cited(entry)) for entry in others[:1]]
