import asyncio
import shlex
import sys
from contextlib import asynccontextmanager

import pytest
from textual.events import Key

from memvet.tui.app import Memvet
from memvet.tui.desk import REPEAT


class View:
    """The full-screen view at 80 by 24, as a person sees it and types into it."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.strips).replace("\xa0", " ")

    @property
    def cursor(self):
        return next((line for line in self.text.split("\n") if "▌" in line), "")

    async def until(self, condition):
        for _ in range(1000):
            if condition():
                return
            await asyncio.sleep(0.02)
        pytest.fail(f"The screen stayed like this:\n{self.text}")

    async def shows(self, *words):
        await self.until(lambda: all(each in self.text for each in words))

    async def lacks(self, words):
        await self.until(lambda: words not in self.text)

    async def points_at(self, words):
        await self.until(lambda: words in self.cursor)

    def strike(self, key, at=None):
        """A key, with no wait for what it does."""
        event = Key(key, key)
        event.time = at or event.time
        self.app.post_message(event)

    async def press(self, *keys):
        for key in keys:
            await self.until(lambda: not self.app.desk.busy)
            if key == self.app.desk.keyboard.key:
                await asyncio.sleep(REPEAT)
            await self.pilot.press(key)
            await self.until(lambda: not self.app.desk.busy)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def ui(workspace):
    @asynccontextmanager
    async def opened(size=(80, 24)):
        app = Memvet(workspace)
        try:
            async with app.run_test(size=size) as pilot:
                view = View(pilot)
                await view.until(lambda: app.shell.page.loaded)
                await pilot.pause()
                yield view
        finally:
            app.desk.close()

    return opened


@pytest.fixture
def propose(bot):
    return lambda text, **fields: bot.add(text, queue=True, **fields)


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Sets $EDITOR to a program that runs Python statements on `text`, and saves it."""

    def use(steps):
        script = tmp_path / "editor.py"
        script.write_text(
            "import pathlib, subprocess, sys\npath = pathlib.Path(sys.argv[1])\n"
            f"text, status = path.read_text(), 0\n{steps}\npath.write_text(text)\nsys.exit(status)\n"
        )
        monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-S", str(script)]))

    return use
