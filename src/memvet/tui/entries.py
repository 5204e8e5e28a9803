"""The entries: find one, and change it."""

import asyncio
from collections.abc import Collection, Iterable, Iterator
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input, Static

from memvet.errors import MemvetError
from memvet.memory.workspace import Workspace
from memvet.model import Action, Change, Entry, Receipt, Status
from memvet.tui import lineage, words
from memvet.tui.changes import applying, checked
from memvet.tui.desk import Desk
from memvet.tui.filters import KEYS, Filters, containing
from memvet.tui.page import Changed, Page
from memvet.tui.rewording import reword
from memvet.tui.words import BAD, KEY, MUTED, Fact

_PAUSE = 0.2  # seconds without a key, after which meaning is searched too
_RELATED = 30
_FIRST = 500


class Entries(Page[Entry]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "search", priority=True),
        Binding("a", "add", "add", priority=True),
        Binding("e", "reword", "reword in your editor", priority=True),
        Binding("f", "apply('remove')", "forget", priority=True),
        Binding("r", "apply('restore')", "restore (T shows forgotten entries)", priority=True),
        Binding("p", "pin", "pin or unpin", priority=True),
        Binding("m", "move", "move, or change the kind", priority=True),
        Binding("s", "share", "share with your team, or unshare", priority=True),
        Binding("space", "select", "select, to change several at once", priority=True),
        *(
            Binding(key, f"filter('{name}')", f"filter by {name}", priority=True)
            for key, name in KEYS.items()
        ),
        Binding("escape", "clear", "clear the selection, search or filters", priority=True),
        Binding("enter,down", "leave_search"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.filters = Filters()
        self.search = Input(placeholder="search", compact=True, select_on_focus=False, max_length=500)
        self._legend = Static(self.filters.legend(), classes="legend")
        self._all: list[Entry] = []  # of the statuses that are shown, newest first
        self._related: list[str] = []  # uids
        self._unsaved = ""

    def compose(self) -> ComposeResult:
        with Horizontal(classes="search"):
            yield Static(Content.styled("/", KEY))
            yield self.search
        yield self._legend
        yield from super().compose()

    def hints(self) -> dict[str, str]:
        entry = self.rows.current
        if self.search.has_focus:
            return {"enter": "go to the results", "esc": "clear"}
        if entry is None or entry.status is not Status.ACTIVE:
            return {"a": "add"} | ({"r": "restore"} if entry and entry.status is not Status.PENDING else {})
        pin, share = "unpin" if entry.pinned else "pin", "unshare" if entry.shared else "share"
        return {"a": "add", "e": "reword", "f": "forget", "p": pin, "m": "move", "s": share}

    async def reload(self, leaving: Collection[str] | None = None) -> None:
        if not self.loaded:  # a large store's first rows are drawn before the rest is read
            self._all = await self.desk.read(lambda here: here.store.entries.newest(here.places, _FIRST))
            self.rows.show(self._matching())
            await asyncio.sleep(0.04 * (len(self._all) == _FIRST))
        await super().reload(leaving)

    async def load(self) -> dict[str, Entry]:
        statuses = self.filters.statuses
        self._all = (await self.desk.read(lambda workspace: workspace.entries(*statuses)))[::-1]
        return self._matching() if statuses == self.filters.statuses else await self.load()

    def _matching(self) -> dict[str, Entry]:
        """What holds the query comes first, so that what is found later moves no row."""
        query, narrowed = self.search.value, self.filters._replace(status=Status.ACTIVE) != Filters()
        admitted = {entry.uid: entry for entry in self._all if not narrowed or self.filters.admits(entry)}
        self.rows.empty = Content.styled(
            "No entry matches. Esc clears the search and the filters."
            if query or self.filters != Filters()
            else "Nothing is remembered here yet.\n\na adds an entry. `memvet setup` connects agents.",
            MUTED,
        )
        found = {entry.uid: entry for entry in containing(admitted.values(), query)}
        return found | {uid: admitted[uid] for uid in self._related if uid in admitted}

    def version(self, item: Entry) -> object:
        return item.version, item.shared

    def row(self, item: Entry) -> Content:
        return lineage.row(item)

    def facts(self, item: Entry) -> Iterator[Fact]:
        self.details.border_title = words.line(f"{item.id} · {words.place(item)}")
        return lineage.facts(item, self.desk.typing.get(item.uid))

    async def look_up(self, item: Entry) -> Iterable[Fact]:
        return await self.desk.read(lambda workspace: lineage.past(workspace, item))

    def action_search(self) -> None:
        self.screen.set_focus(self.search)

    def action_leave_search(self) -> None:
        self.enter()

    def on_input_submitted(self) -> None:
        self.enter()

    def on_descendant_focus(self) -> None:
        self.post_message(Changed())

    def on_input_changed(self) -> None:
        self._related = []
        self.run_worker(self._find, group="search", exclusive=True)  # type: ignore[arg-type]

    async def _find(self) -> None:
        query = self.search.value
        await asyncio.sleep(0.02)  # so that the letter is drawn first
        self.rows.start_over(self._matching())
        self.settle()
        if not query.strip():
            return
        await asyncio.sleep(_PAUSE)
        try:
            self._related = await self.desk.find(lambda workspace: _related(workspace, query))
        except MemvetError as error:
            self.desk.say(words.text(str(error), BAD))
        if not self.rows.order:
            self.settle()
        self.rows.show(self._matching())

    async def action_filter(self, name: str) -> None:
        await self._refilter(self.filters.turned(name))

    async def _refilter(self, filters: Filters) -> None:
        stale, self.filters = filters.status != self.filters.status, filters
        self._legend.update(filters.legend())
        try:
            self.rows.start_over(await self.load() if stale else self._matching())
        except MemvetError as error:
            self.desk.say(words.text(str(error), BAD))
        self.settle()

    async def action_clear(self) -> None:  # type: ignore[override]
        if self.rows.selected or self.details.has_focus:
            super().action_clear()
        elif self.search.value or self.search.has_focus:
            self.search.value = ""
            self.enter()
        elif self.filters != Filters():
            await self._refilter(Filters())

    def action_apply(self, action: str) -> None:
        if chosen := self.chosen():
            self.change(applying([Change(Action(action), uid) for uid in chosen], [*chosen.values()]), chosen)

    def action_pin(self) -> None:
        self.action_apply(Action.UNPIN if all(e.pinned for e in self.chosen().values()) else Action.PIN)

    def action_reword(self) -> None:
        if entry := next(iter(self.chosen(one=True).values()), None):
            if entry.status is not Status.ACTIVE:
                self.desk.say(words.text(f"This is {entry.status}. Only an active entry is reworded here."))
                return
            saving = "rewords this entry"
            reword(
                self, entry, saving, lambda text: applying([Change(Action.REPLACE, entry.uid, text)], [entry])
            )

    def action_share(self) -> None:
        entries, notes = [*self.chosen().values()], []

        def share(workspace: Workspace) -> Receipt:
            from memvet.exchange.team import sharing

            result = (sharing.unshare if all(e.shared for e in entries) else sharing.share)(
                workspace, entries
            )
            notes.extend(["Commit and push .memvet/team to pass this on.", *result.notes])
            return result.receipt

        def tell(receipt: Receipt) -> None:
            self.desk.say(words.outcome(receipt) + words.text("\n" + " ".join(notes), MUTED))

        if entries:
            self.change(checked(entries, share), [entry.uid for entry in entries], tell)

    async def action_add(self) -> None:
        from memvet.tui.form import Form

        async def save(wanted: Change) -> None:
            self.point_at(await self.commit(applying([wanted]), [self.rows.key or ""]))

        def keep(text: str | None) -> None:
            self._unsaved = text or ""

        blank = Entry("", "", self._unsaved)
        await self.app.push_screen(Form("Add an entry", blank, Action.ADD, save, self.desk), keep)

    async def action_move(self) -> None:
        from memvet.tui.form import Form

        async def save(wanted: Change) -> None:
            changes = [wanted._replace(uid=uid) for uid in chosen]
            await self.commit(applying(changes, [*chosen.values()]), chosen)

        if chosen := self.chosen():
            first = next(iter(chosen.values()))
            title = f"Move {first.id}" if len(chosen) == 1 else f"Move {len(chosen):,} entries"
            await self.app.push_screen(Form(title, first, Action.REPLACE, save, self.desk))


def _related(workspace: Workspace, query: str) -> list[str]:
    from memvet.memory.finding import search

    return [entry.uid for entry in search(workspace, query, _RELATED)]
