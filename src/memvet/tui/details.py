"""The pane that says all about the row under the cursor."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from memvet.tui.words import Fact

_LABEL = 9  # cells


class Details(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._facts: list[Fact] = []
        self._body = Static(markup=False)

    def compose(self) -> ComposeResult:
        yield self._body

    def show(self, facts: Iterable[Fact]) -> None:
        self._facts = list(facts)
        self.on_resize()

    def on_resize(self) -> None:
        if self.size.width:
            width = self.size.width - 2
            lines = [line for fact in self._facts for line in _hung(fact, width)]
            self._body.update(Content("\n").join(lines))
            beyond = len(lines) - self.size.height
            self.border_subtitle = "tab, then ↓ for more" if beyond > 0 and self.siblings else ""


def _hung(fact: Fact, width: int) -> Iterator[Content]:
    indent = _LABEL * bool(fact.label)
    for number, line in enumerate(fact.value.wrap(max(width - indent, 8))):
        yield Content.styled(("" if number else fact.label).ljust(indent), fact.style) + line
