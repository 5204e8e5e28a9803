"""A list that draws only the rows in sight, and keeps its cursor on one item while the list changes."""

from collections.abc import Callable, Collection, Mapping
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from memvet.tui.words import MUTED

Item = TypeVar("Item")


class Rows(Widget, Generic[Item], can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(keys, action, show=False, priority=True)
        for keys, action in {
            "down,j": "step(1)",
            "up,k": "step(-1)",
            "pagedown,ctrl+d": "page(1)",
            "pageup,ctrl+u": "page(-1)",
            "end,G": "jump(-1)",
            "home,g": "jump(0)",
        }.items()
    ]

    def __init__(self, draw: Callable[[Item], Content], moved: Callable[[], None]) -> None:
        super().__init__()
        self._draw, self._moved = draw, moved
        self.items: dict[str, Item] = {}
        self.order: list[str] = []
        self.cursor = 0
        self.top = 0
        self.selected: dict[str, Item] = {}  # each as it was when it was selected
        self.gone: set[str] = set()  # taken away by others, and kept in sight so that nothing slides in
        self.empty = Content()

    @property
    def key(self) -> str | None:
        return self.order[self.cursor] if self.order else None

    @property
    def current(self) -> Item | None:
        return self.items[self.order[self.cursor]] if self.order else None

    @property
    def in_sight(self) -> list[str]:
        return self.order[self.top : self.top + self.size.height]

    def show(self, items: Mapping[str, Item], leaving: Collection[str] = ()) -> None:
        """Follow the store. Of the rows in use, only those that are `leaving` may disappear."""
        in_use = {self.key, *self.selected}.difference(leaving)
        self.gone = {key for key in in_use if key and key not in items}
        order = list(items)
        for position, key in enumerate(self.order if self.gone else ()):
            if key in self.gone:
                order.insert(position, key)
        self.items = {**items, **{key: self.items[key] for key in self.gone}}
        self.selected = {key: item for key, item in self.selected.items() if key not in leaving}
        stay = next((key for key in self.order[self.cursor :] if key in self.items), None)
        cursor = order.index(stay) if stay else len(order) - 1 if self.order else 0
        self.order, self.top = order, self.top + cursor - self.cursor
        self.go(cursor)

    def start_over(self, items: Mapping[str, Item]) -> None:
        self.order, self.selected, self.cursor, self.top = [], {}, 0, 0
        self.show(items)

    def go(self, position: int) -> None:
        self.cursor = max(0, min(position, len(self.order) - 1))
        height = max(self.size.height, 1)
        margin = min(2, (height - 1) // 2)
        self.top = max(self.cursor + margin + 1 - height, min(self.top, self.cursor - margin))
        self.top = max(0, min(self.top, len(self.order) - height))
        counts = [f"{len(self.selected):,} selected"] * bool(self.selected)
        counts += [f"{self.cursor + 1:,} of {len(self.order):,}"] * bool(self.order)
        self.border_subtitle = " · ".join(counts)
        self.refresh()
        self._moved()

    def action_step(self, rows: int) -> None:
        self.go(self.cursor + rows)

    def action_page(self, pages: int) -> None:
        self.go(self.cursor + pages * self.size.height)

    def action_jump(self, position: int) -> None:
        self.go(position % max(len(self.order), 1))

    def on_resize(self) -> None:
        self.go(self.cursor)

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            self.go(self.top + offset.y)

    def on_mouse_scroll_down(self) -> None:
        self.action_step(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-1)

    def render(self) -> Content:
        return Content("\n").join(map(self._row, self.in_sight)) if self.order else self.empty

    def _row(self, key: str) -> Content:
        body = self._draw(self.items[key])
        if key in self.gone:
            body = Content.styled(body.plain, f"strike {MUTED}")
        here = key == self.key
        marks = ("▌" if here else " ") + ("●" if key in self.selected else " ") + " " * bool(self.selected)
        row = Content.styled(marks, "$primary") + body
        row = row.truncate(self.size.width, ellipsis=True, pad=True)
        return row.stylize_before("bold on $cursor") if here else row
