"""What the pages have in common: rows beside details, and how a key becomes a change."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping
from contextlib import suppress
from typing import Generic

from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content
from textual.message import Message

from memvet.errors import MemvetError, RuleError
from memvet.model import Receipt
from memvet.tui import words
from memvet.tui.changes import Job, undoing
from memvet.tui.desk import Desk, clock
from memvet.tui.details import Details
from memvet.tui.rows import Item, Rows
from memvet.tui.words import BAD, GAP, WARNING, Fact

READING_TIME = 1.0  # seconds for which keys are refused, once another process changes the cursor's row


class Changed(Message):
    """The keys that apply, or the store, may be different now."""


class Page(Container, Generic[Item]):
    GONE = "Another program has changed this, and it no longer belongs here."

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.rows: Rows[Item] = Rows(self.row, self.moved)
        self.details = Details()
        self.loaded = False
        self._described: object = None
        self._looked_up: dict[str | None, list[Fact]] = {}  # stays up while the same row is looked up again
        self._readable_at = 0.0

    def compose(self) -> ComposeResult:
        with Container(classes="panes"):
            yield self.rows
            yield self.details

    async def load(self) -> Mapping[str, Item]:
        raise NotImplementedError

    def row(self, item: Item) -> Content:
        raise NotImplementedError

    def facts(self, item: Item) -> Iterable[Fact]:
        raise NotImplementedError

    def hints(self) -> dict[str, str]:
        """The keys to show, with what each would do now."""
        raise NotImplementedError

    def version(self, item: Item) -> object:
        """Differs when the item must be read again before a key may act on it."""
        return None

    async def look_up(self, item: Item) -> Iterable[Fact]:
        """The facts that take time to find."""
        return ()

    def enter(self) -> None:
        self.screen.set_focus(self.rows)

    def moved(self) -> None:
        rows, item = self.rows, self.rows.current
        self.set_class(item is None, "-empty")
        state = rows.key, item, rows.key in rows.gone, len(rows.selected)
        if state == self._described:
            return
        if not isinstance(self._described, tuple) or self._described[0] != rows.key:
            self.details.scroll_home(animate=False, immediate=True)
        self._described = state
        self.describe()
        self.post_message(Changed())

    def describe(self) -> None:
        self.workers.cancel_group(self, "details")
        if (item := self.rows.current) is None:
            return
        key, facts = self.rows.key, list(self.facts(item))
        if key in self.rows.gone:
            self.details.show([Fact("gone", words.text(self.GONE, WARNING), WARNING), GAP, *facts])
            return

        async def complete() -> None:
            with suppress(MemvetError):  # the next reload reports it
                self._looked_up = {key: list(await self.look_up(item))}
                self.details.show(facts + self._looked_up[key])

        self.details.show(facts + self._looked_up.get(key, []))
        self.run_worker(complete, group="details")  # type: ignore[arg-type]

    async def reload(self, leaving: Collection[str] | None = None) -> None:
        """`leaving` is given after a change of the human's own: the rows that it may take away."""
        items = await self.load()
        if leaving is None and self.desk.busy and self.loaded:
            return  # the change that is on its way reloads
        before = self._under_cursor()
        self._described = self.rows.key, None
        self.rows.show(items, leaving or ())
        if self._under_cursor() != before:
            self.settle(READING_TIME * (self.loaded and not leaving))
        self.loaded = True

    def _under_cursor(self) -> object:
        item = self.rows.current
        return None if item is None else (self.rows.key, self.version(item))

    def settle(self, seconds: float = 0) -> None:
        """Keys from before this moment were meant for another row."""
        self._readable_at = clock() + seconds

    def chosen(self, *, one: bool = False) -> dict[str, Item]:
        """What a key acts on: the selection, else the cursor's row. Nothing if that cannot have been read."""
        rows = self.rows
        if self.desk.busy or rows.key is None:
            return {}
        if self.desk.keyboard.at < self._readable_at:
            self.desk.say(
                words.text("This has only just appeared. Read it, then press the key again.", WARNING)
            )
            return {}
        chosen = dict(rows.selected) if rows.selected and not one else {rows.key: rows.items[rows.key]}
        if rows.gone.intersection(chosen):
            self.desk.say(words.text("Nothing was done: a struck-out row is no longer here.", WARNING))
            self._unselect_changed()
            return {}
        return chosen

    def action_select(self) -> None:
        rows = self.rows
        if rows.key and rows.selected.pop(rows.key, None) is None and rows.key not in rows.gone:
            rows.selected[rows.key] = rows.items[rows.key]
        rows.action_step(1)

    def action_clear(self) -> None:
        self.rows.selected = {}
        self.rows.action_step(0)
        self.enter()

    def change(
        self, job: Job, leaving: Collection[str] = (), then: Callable[[Receipt], None] | None = None
    ) -> None:
        """Carry out what the latest key asks for."""

        async def carry_out() -> None:
            if (receipt := await self.commit(job, leaving)) and then:
                then(receipt)

        self.once(carry_out)

    def once(self, work: Callable[[], Awaitable[None]]) -> None:
        """Do one thing at a time, and nothing for a key that is merely held down."""
        if self.desk.busy:
            return
        held, self.desk.busy = self.desk.keyboard.held(), True

        async def run() -> None:
            try:
                if await held:
                    self.desk.say(words.text("A held key acts only once. Press it again.", WARNING))
                else:
                    await work()
            except MemvetError as error:
                self.desk.say(words.text(str(error), BAD))
                with suppress(MemvetError):
                    await self.reload(())
                self._unselect_changed()
            finally:
                self.desk.busy = False
                self.post_message(Changed())

        self.run_worker(run())

    def _unselect_changed(self) -> None:
        rows = self.rows
        for key, item in list(rows.selected.items()):
            if key in rows.gone or self.version(item) != self.version(rows.items[key]):
                del rows.selected[key]
        rows.action_step(0)

    async def _write(self, job: Job) -> Receipt:
        waiting = self.set_timer(0.5, lambda: self.desk.say(words.text("Waiting for the store…")))
        try:
            return await self.desk.write(job)
        finally:
            waiting.stop()

    async def commit(self, job: Job, leaving: Collection[str] = ()) -> Receipt:
        receipt = await self._write(job)
        if receipt.events:
            self.desk.done.append(receipt)
        await self.reload(leaving)
        self.desk.say(words.outcome(receipt))
        return receipt

    def point_at(self, receipt: Receipt) -> None:
        if key := next((e.entry.uid for e in receipt.events if e.entry.uid in self.rows.items), None):
            self.rows.go(self.rows.order.index(key))
            self.settle()

    def undo(self) -> None:
        done = self.desk.done

        async def take_back() -> None:
            try:
                receipt = await self._write(undoing(done[-1].events[0]))
            except RuleError:
                done.pop()  # or it would stand in the way of all before it
                raise
            original = done.pop()
            await self.reload([self.rows.key or "", *(event.entry.uid for event in receipt.events)])
            self.point_at(receipt)
            self.desk.say(words.outcome(original, "undid: ") + words.leftovers(receipt))

        if done:
            self.once(take_back)
        else:
            self.desk.say(words.text("You have nothing to undo here. In Activity, r reverts any batch."))
