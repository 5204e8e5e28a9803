"""What the pages share: threads that reach the store, the keyboard's timing, and what there is to undo."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

from textual.content import Content
from textual.message import Message

from memvet.errors import InputError
from memvet.memory.workspace import Workspace
from memvet.model import Receipt

REPEAT = 0.11  # seconds; a held key comes more often than this, and a finger does not
_FIRST_REPEAT = 0.8  # the longest that a keyboard waits before it starts to repeat

_Result = TypeVar("_Result")


class Lane:
    """A thread with a workspace of its own, so that the screen never waits for the store."""

    def __init__(self, folder: Path, home: Path, patience: float) -> None:
        self._open = partial(Workspace.open, folder, home, patience=patience)
        self._workspace: Workspace | None = None
        self._thread = ThreadPoolExecutor(1)

    async def __call__(self, job: Callable[[Workspace], _Result]) -> _Result:
        return await asyncio.wrap_future(self._thread.submit(self._run, job))

    def _run(self, job: Callable[[Workspace], _Result]) -> _Result:
        self._workspace = self._workspace or self._open()
        try:
            self._workspace.refresh()
            return job(self._workspace)
        except OSError as error:
            raise InputError(f"Cannot use {error.filename or 'a file'}: {error.strerror}.") from error

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        if self._workspace:
            self._workspace.store.close()


class Keyboard:
    """Tells a held key from presses. A terminal reports no release, so only the timing can."""

    def __init__(self) -> None:
        self.key = ""
        self.at = 0.0
        self._since_same = float("inf")
        self._repeats = 0

    def note(self, key: str, at: float) -> None:
        self._since_same = at - self.at if key == self.key else float("inf")
        self._repeats += self._since_same < REPEAT
        self.key, self.at = key, at

    def held(self) -> Awaitable[bool]:
        """Whether the latest key was a repeat. The first repeat shows only in the one that follows it."""
        gap, repeats = self._since_same, self._repeats

        async def judge() -> bool:
            if not REPEAT <= gap < _FIRST_REPEAT:
                return gap < REPEAT
            await asyncio.sleep(REPEAT)
            return self._repeats > repeats

        return judge()


class Desk:
    def __init__(self, folder: Path, home: Path) -> None:
        self.home = home
        self.read = Lane(folder, home, patience=1)
        self.find = Lane(folder, home, patience=0.2)  # may load the embedding model
        self.write = Lane(folder, home, patience=3)
        self.keyboard = Keyboard()
        self.busy = False  # a change is on its way, so what comes next is not on screen yet
        self.done: list[Receipt] = []  # this view's own batches
        self.typing: dict[str, str] = {}  # rewordings that were not saved, by the uid of what they reword
        self.say: Callable[[Content], None] = lambda message: None

    def close(self) -> None:
        for lane in self.read, self.find, self.write:
            lane.close()


def clock() -> float:
    """Now, by the clock that times keys."""
    return Message().time
