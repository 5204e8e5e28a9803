"""The list of a page's keys."""

from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from memvet.tui.words import KEY, column

_EVERYWHERE = {
    "↑ ↓ j k": "move; also PgUp, PgDn, g and G",
    "tab": "go to the details and back, to scroll them",
    "1-4 ← →": "change page",
    "u": "undo your last change in this view",
    "t": "light or dark",
    "q": "quit",
}


class Keys(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q,question_mark,enter", "dismiss", priority=True)
    ]

    def __init__(self, bindings: Iterable[BindingType]) -> None:
        super().__init__()
        self._described = [each for each in Binding.make_bindings(bindings) if each.description]

    def compose(self) -> ComposeResult:
        here = {self.app.get_key_display(each): each.description for each in self._described}
        parts = [
            Content("\n").join(column(key, 9, KEY) + does for key, does in keys.items())
            for keys in (here, _EVERYWHERE)
            if keys
        ]
        with VerticalScroll(classes="dialog") as box:
            box.border_title, box.border_subtitle = "Keys", "esc closes"
            yield Static(Content("\n\n").join(parts))
