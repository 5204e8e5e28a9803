"""A workspace for a process that stays up."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from threading import RLock, Timer

from memvet.memory.workspace import Workspace
from memvet.store import backups

_IDLE = 0.25  # seconds


class Resident:
    """Lets go of the file when idle. `memory.db` alone is then the whole store, safe to copy or replace."""

    def __init__(self, folder: Path | None, home: Path | None) -> None:
        self._location = folder, home
        self._lock = RLock()
        self._timer: Timer | None = None

    @cached_property
    def _workspace(self) -> Workspace:
        return Workspace.open(*self._location)

    @contextmanager
    def job(self) -> Iterator[Workspace]:
        """One at a time, whatever the thread."""
        with self._lock:
            workspace = self._workspace
            if self._timer:
                self._timer.cancel()
            try:
                workspace.refresh()
                yield workspace
            finally:
                self._timer = Timer(_IDLE, self.rest)
                self._timer.daemon = True
                self._timer.start()

    def rest(self) -> None:
        with self._lock:
            if self._timer is None:
                return
            self._timer.cancel()
            self._timer = None
            self._workspace.store.close()
            backups.keep_daily(self._workspace.home)
