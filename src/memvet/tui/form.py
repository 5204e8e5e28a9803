"""The form that adds an entry, or moves some."""

from collections.abc import Awaitable, Callable
from enum import StrEnum
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Static, TextArea

from memvet.errors import MemvetError
from memvet.model import Action, Change, Entry
from memvet.tui import words
from memvet.tui.desk import Desk
from memvet.tui.words import BAD, MUTED


class Choice(Widget, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l,space", "turn(1)", priority=True),
        Binding("left,h", "turn(-1)", priority=True),
        Binding("down,j", "app.focus_next", priority=True),
        Binding("up,k", "app.focus_previous", priority=True),
    ]

    def __init__(self, value: StrEnum) -> None:
        super().__init__()
        self.value = self.initial = value
        self.field = type(value).__name__.lower()

    def action_turn(self, step: int) -> None:
        options = list(type(self.value))
        self.value = options[(options.index(self.value) + step) % len(options)]
        self.refresh()

    def render(self) -> Content:
        options = (
            (f"[{option}]", "bold $primary") if option is self.value else (f" {option} ", MUTED)
            for option in type(self.value)
        )
        return Content.assemble(("▌" if self.has_focus else " ", "$primary"), f"{self.field:<7}", *options)


class Form(ModalScreen[str]):
    """Stays open until its change is stored. If it is left, its result is what had been typed."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "save", priority=True),
        Binding("escape", "leave", priority=True),
        Binding("tab", "app.focus_next", priority=True),
    ]

    def __init__(
        self, title: str, like: Entry, action: Action, save: Callable[[Change], Awaitable[None]], desk: Desk
    ) -> None:
        super().__init__()
        self._title, self._action, self._save, self._desk = title, action, save, desk
        self._text = TextArea(like.text, compact=True, highlight_cursor_line=False)
        self._choices = [Choice(like.scope), Choice(like.target), Choice(like.kind)]
        self._problem = Static(classes="problem")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = self._title
            if self._action is Action.ADD:
                yield self._text
            yield from self._choices
            yield self._problem
            yield Static(words.keys({"enter": "save", "tab": "next field", "←→": "choose", "esc": "cancel"}))

    def action_save(self) -> None:
        # Letters that came just before the key may still be on their way to the field.
        (self.focused or self).call_later(lambda: self.run_worker(self._submit()))

    async def _submit(self) -> None:
        if self._desk.busy or not self.is_active:
            return
        adding = self._action is Action.ADD
        fields: dict[str, Any] = {c.field: c.value for c in self._choices if c.value is not c.initial}
        self._desk.busy = True
        try:
            await self._save(Change(self._action, text=self._text.text if adding else None, **fields))
        except MemvetError as error:
            self._problem.update(words.text(str(error), BAD))
        else:
            self.dismiss("")
        finally:
            self._desk.busy = False

    def action_leave(self) -> None:
        if not self._desk.busy:
            self.dismiss(self._text.text)
