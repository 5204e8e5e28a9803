"""The one screen: tabs above a page, and the budgets, a message and the keys below it."""

import asyncio
from contextlib import suppress
from typing import Any, ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Input, Static

from memvet.errors import MemvetError
from memvet.memory.workspace import Workspace
from memvet.model import Scope, Status
from memvet.tui import words
from memvet.tui.activity import Activity
from memvet.tui.desk import Desk
from memvet.tui.entries import Entries
from memvet.tui.keys import Keys
from memvet.tui.page import Page
from memvet.tui.prompt import Prompt
from memvet.tui.queue import Queue
from memvet.tui.words import BAD, MUTED, WARNING

PAGES: list[type[Page[Any]]] = [Queue, Entries, Activity, Prompt]
_POLL = 0.25  # seconds
_GAUGE = 12  # cells


class Standing(NamedTuple):
    project: str
    waiting: int
    active: int
    unseen: int
    budgets: dict[Scope, tuple[int, int]]

    @classmethod
    def of(cls, workspace: Workspace) -> "Standing":
        store, places = workspace.store, workspace.places
        with store.reading():
            return cls(
                workspace.project.name,
                store.entries.count(places, Status.PENDING),
                store.entries.count(places, Status.ACTIVE),
                len(store.history.unseen_batches(places)),
                {scope: workspace.budget(scope) for scope in Scope},
            )


class Shell(Screen[None]):
    AUTO_FOCUS = ""
    # With priority, each key has had its effect before the next is looked at.
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(number + 1), f"open({number})", priority=True) for number in range(len(PAGES))),
        Binding("right", "turn(1)", priority=True),
        Binding("left", "turn(-1)", priority=True),
        Binding("tab,shift+tab", "swap", priority=True),
        Binding("u", "undo", priority=True),
        Binding("t", "app.toggle_theme", priority=True),
        Binding("question_mark", "keys", priority=True),
        Binding("ctrl+z", "app.suspend_process", priority=True),
        Binding("q,ctrl+c", "app.quit", priority=True),
    ]

    def __init__(self, desk: Desk, standing: Standing) -> None:
        super().__init__()
        self.desk, self.standing = desk, standing
        self.number = 0 if standing.waiting else 1
        self._pages = {self.number: PAGES[self.number](desk)}
        self._tabs, self._gauges = Static(id="tabs"), Static(id="gauges")
        self._message, self._keys = Static(id="message"), Static(id="keys")
        self._revision: object = None
        self._stirred = asyncio.Event()
        desk.say = self.say

    @property
    def page(self) -> Page[Any]:
        return self._pages[self.number]

    def compose(self) -> ComposeResult:
        with Horizontal(id="top"):
            yield self._tabs
            yield Static(words.line(self.standing.project), id="project")
        yield Container(self.page, id="pages")
        yield from (self._gauges, self._message, self._keys)

    def on_mount(self) -> None:
        self.page.enter()
        self._draw()
        self.run_worker(self._follow())

    async def _follow(self) -> None:
        """Keep up with other processes. A store that fails is reported, and tried again."""
        failing = False
        while True:
            try:
                revision = await self.desk.read(_revision)
                if revision != self._revision and not self.desk.busy:
                    await self.page.reload()
                    self._revision = None if self.desk.busy else revision
                    self.standing = await self.desk.read(Standing.of)
                    self._draw()
                if failing:
                    self.say(Content())
                failing = False
            except MemvetError as error:
                failing, self._revision = True, None
                self.say(words.text(str(error), BAD))
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stirred.wait(), _POLL)
            self._stirred.clear()

    def say(self, message: Content) -> None:
        _set(self._message, message)

    def on_changed(self) -> None:
        self._stirred.set()
        self._draw()

    def _draw(self) -> None:
        _, waiting, active, unseen, budgets = self.standing
        counts = [f" {waiting:,}" * bool(waiting), f" {active:,}", f" {unseen:,} new" * bool(unseen), ""]
        _set(self._tabs, Content(" ").join(map(self._tab, range(len(PAGES)), counts)))
        _set(self._gauges, Content("   ").join(_gauge(scope, *budgets[scope]) for scope in Scope))
        hints = self.page.hints()
        if not isinstance(self.focused, Input):
            hints |= {"u": "undo", "?": "keys", "q": "quit"}
        _set(self._keys, words.keys(hints))

    def _tab(self, number: int, count: str) -> Content:
        name = PAGES[number].__name__
        if number == self.number:
            return Content.styled(f" {number + 1} {name}{count} ", "bold reverse $primary")
        tab = Content.assemble(
            (f" {number + 1} ", words.KEY), name, (f"{count} ", MUTED if number == 1 else WARNING)
        )
        return tab.stylize_before(f"@click=screen.open({number})")

    async def action_open(self, number: int) -> None:
        self.page.display = False
        self.number = number
        if number not in self._pages:
            self._pages[number] = PAGES[number](self.desk)
            await self.query_one("#pages").mount(self.page)
        self.page.display = True
        self.page.enter()
        try:
            await self.page.reload([self.page.rows.key or ""])
        except MemvetError as error:
            self.say(words.text(str(error), BAD))
        self._draw()

    async def action_turn(self, step: int) -> None:
        await self.action_open((self.number + step) % len(PAGES))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "turn" or not isinstance(self.focused, Input)

    def action_swap(self) -> None:
        if self.focused is self.page.rows and self.page.rows.order:
            self.set_focus(self.page.details)
        else:
            self.page.enter()

    def action_undo(self) -> None:
        self.page.undo()

    def action_keys(self) -> None:
        self.app.push_screen(Keys(self.page.BINDINGS))


def _revision(workspace: Workspace) -> object:
    return workspace.store.history.revision(), workspace.project, workspace.settings


def _set(widget: Static, content: Content) -> None:
    if not (isinstance(widget.content, Content) and widget.content.is_same(content)):
        widget.update(content)


def _gauge(scope: Scope, used: int, budget: int) -> Content:
    full = min(_GAUGE, -(-_GAUGE * used // max(budget, 1)))
    return Content.assemble(
        (f"{scope} ", MUTED),
        ("━" * full, WARNING if used > 0.9 * budget else "$primary"),
        ("─" * (_GAUGE - full), "$faint"),
        (f" {used:,}/{budget:,} B", MUTED),
    )
