"""The exact block that agents get."""

from textual.app import ComposeResult

from memvet.memory.block import MAX_BYTES, render
from memvet.tui import words
from memvet.tui.page import Page
from memvet.tui.words import MUTED, Fact


class Prompt(Page[str]):
    def compose(self) -> ComposeResult:
        yield self.details

    def hints(self) -> dict[str, str]:
        return {"↑↓": "scroll"}

    def enter(self) -> None:
        self.screen.set_focus(self.details)

    async def load(self) -> dict[str, str]:
        return {"block": (await self.desk.read(render)).text}

    def facts(self, item: str) -> list[Fact]:
        self.details.border_title = f"what agents get · {len(item.encode()):,} of {MAX_BYTES:,} bytes"
        block = words.text(item.removesuffix("\n") or "Agents get no block here: memory.enabled is false.")
        block = block.highlight_regex(r"(?m)^## .*", style="bold $primary")
        return [Fact("", block.highlight_regex(r"(?m)^- \[\w+\]|\A<.*|^</.*\Z", style=MUTED))]
