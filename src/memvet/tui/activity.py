"""What agents changed, batch by batch."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.content import Content

from memvet.errors import MemvetError
from memvet.memory.workspace import Workspace
from memvet.model import Batch, Event, Receipt
from memvet.tui import words
from memvet.tui.changes import undoing
from memvet.tui.desk import Desk
from memvet.tui.lineage import alterations
from memvet.tui.page import Changed, Page
from memvet.tui.words import GAP, MUTED, WARNING, Fact
from memvet.views.changes import telling, verb_of

_BATCHES = 500
_EVENTS = 40


class Happening(NamedTuple):
    batch: Batch
    events: list[Event]  # the first ones
    total: int


class Activity(Page[Happening]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "revert", "revert the batch under the cursor", priority=True),
        Binding("w", "whose", "whose batches: agents' changes, or all", priority=True),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._everyone = False
        self._unseen: set[int] = set()
        self._new: set[int] = set()  # keep their mark while the view is open

    def hints(self) -> dict[str, str]:
        revert = {"r": "revert this batch"} if self.rows.order else {}
        return revert | {"w": "only agents' changes" if self._everyone else "all batches"}

    async def load(self) -> dict[str, Happening]:
        happenings, self._unseen = await self.desk.read(self._read)
        self._new |= self._unseen
        self.rows.empty = Content.styled("No agent has changed anything here unasked.", MUTED)
        return {str(each.batch.number): each for each in happenings if each.events}

    def _read(self, workspace: Workspace) -> tuple[list[Happening], set[int]]:
        history = workspace.store.history
        with workspace.store.reading():
            unseen = history.unseen_batches(workspace.places)
            listed = history.recent if self._everyone else history.by_others
            batches = listed(workspace.places, _BATCHES + len(self._new | unseen))
            return [Happening(each, *history.first_events(each.number, _EVENTS)) for each in batches], unseen

    def version(self, item: Happening) -> object:
        return item.batch.undone

    def row(self, item: Happening) -> Content:
        batch, events, total = item
        event = telling(events)[0]
        mark = ("undone ", MUTED) if batch.undone else ("new " * (batch.number in self._new), WARNING)
        return Content.assemble(
            words.column(words.ago(batch.at), 11, MUTED),
            words.column(batch.source, 11),
            mark,
            (f"{verb_of(event)} ", "$primary"),
            (f"(+{total - 1:,}) " * (total > 1), MUTED),
            words.line(event.entry.text, f"strike {MUTED}" * batch.undone),
        )

    def facts(self, item: Happening) -> Iterator[Fact]:
        batch, events, total = item
        notes = [f"undoes {batch.undoes}"] * bool(batch.undoes) + ["undone"] * batch.undone
        title = [f"batch {batch.number}", batch.source, words.ago(batch.at), *notes]
        self.details.border_title = words.line(" · ".join(title))
        for number, event in enumerate(telling(events)):
            entry = event.entry
            yield from [GAP] * bool(number)
            head = words.text(verb_of(event), "bold $primary")
            yield Fact("", head + words.text(f" {entry.id} · {words.place(entry)}", MUTED))
            if not event.before or event.before.text == entry.text:
                yield Fact("", words.text(entry.text))
            yield from alterations(event)
            if event.why:
                yield Fact("why", words.text(event.why))
        if total > len(events):
            yield from (GAP, Fact("", words.text(f"And {total - len(events):,} more changes.", MUTED)))

    def moved(self) -> None:
        super().moved()
        self.run_worker(self._mark_seen, group="seen", exclusive=True)  # type: ignore[arg-type]

    async def _mark_seen(self) -> None:
        """The rows in sight count as seen. If the store is busy, the next move tries again."""
        await asyncio.sleep(0.1)
        shown = [self.rows.items[key].events[0] for key in self.rows.in_sight if int(key) in self._unseen]
        if shown and self.display:
            with suppress(MemvetError):
                await self.desk.find(lambda workspace: workspace.store.history.mark_seen(shown))
                self._unseen -= {event.batch for event in shown}
                self.post_message(Changed())

    def action_revert(self) -> None:
        def tell(receipt: Receipt) -> None:
            self.desk.say(words.outcome(receipt, "reverted: ") + words.leftovers(receipt))

        for key, item in self.chosen(one=True).items():
            self.change(undoing(item.events[0]), [key], tell)

    async def action_whose(self) -> None:
        self._everyone = not self._everyone
        with suppress(MemvetError):  # the next reload reports it
            self.rows.start_over(await self.load())
        self.settle()
        self.post_message(Changed())
