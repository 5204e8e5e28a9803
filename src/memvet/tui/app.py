"""The application: its colours, its start and its end."""

import os

from textual import events
from textual.app import App
from textual.content import Content
from textual.theme import Theme

from memvet.memory.workspace import Workspace
from memvet.tui.desk import Desk
from memvet.tui.shell import Shell, Standing

DARK = Theme(
    "dark",
    primary="#7ab0f5",
    accent="#c9a2f2",
    success="#7cc98a",
    warning="#e5b95c",
    error="#f5877f",
    foreground="#dde2ea",
    background="#15181e",
    surface="#1d222b",
    variables={"muted": "#939dad", "faint": "#3b4352", "cursor": "#26344b"},
)
LIGHT = Theme(
    "light",
    primary="#1a5fc2",
    accent="#7a3fc0",
    success="#17722f",
    warning="#8f5a00",
    error="#c0232c",
    foreground="#1e232b",
    background="#fcfcfd",
    surface="#eef1f5",
    dark=False,
    variables={"muted": "#5d6675", "faint": "#c5ccd6", "cursor": "#dbe8fb"},
)


class Memvet(App[None]):
    CSS_PATH = "app.tcss"
    TITLE = "memvet"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]
        self.desk = Desk(workspace.folder, workspace.home)
        self.shell = Shell(self.desk, Standing.of(workspace))
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        background = os.environ.get("COLORFGBG", "").rpartition(";")[2]
        light = os.environ.get("MEMVET_THEME", "light" * (background in ("7", "15"))) == "light"
        self.theme = "light" if light else "dark"

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return DARK.variables

    def get_default_screen(self) -> Shell:
        return self.shell

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            self.desk.keyboard.note(event.key, event.time)
            if not self.desk.busy:
                self.desk.say(Content())
        await super().on_event(event)

    async def action_quit(self) -> None:
        """A change that is on its way gets to finish, so that its fate is known."""
        if self.desk.busy:
            self.set_timer(0.05, self.action_quit)
        else:
            self.exit()

    def action_toggle_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"

    def on_unmount(self) -> None:
        self.desk.say = lambda message: None
