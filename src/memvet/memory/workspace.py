"""The store as one project sees it: its own entries, the global ones, and the settings in force."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Self

from memvet.config import Settings, home_folder, load_settings
from memvet.errors import InputError
from memvet.memory import shelving
from memvet.memory.lines import size
from memvet.memory.projects import identify
from memvet.model import GLOBAL, UID_PREFIX, Entry, Project, Scope, Status
from memvet.store import Store

if TYPE_CHECKING:
    from memvet.search.meaning import Meaning

_ID = re.compile(r"[a-z2-7]{4,26}")


class Workspace:
    project: Project
    root: Path  # the work tree, or the folder itself outside git
    settings: Settings
    meaning: "Meaning | None" = None  # kept between searches

    def __init__(self, folder: Path, home: Path, store: Store) -> None:
        self.folder = folder
        self.home = home
        self.store = store
        self.refresh()

    @classmethod
    def open(cls, folder: Path | None = None, home: Path | None = None, *, patience: float = 60) -> Self:
        """`patience` is how many seconds to wait for another process's write."""
        folder = (folder or Path.cwd()).resolve()
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder.")
        home = home_folder(home)
        store = Store(home, patience)
        try:
            return cls(folder, home, store)
        except BaseException:
            store.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.store.close()

    def refresh(self) -> None:
        """Catch up with the folder and the settings. A process that stays up calls this before each job."""
        self.project, self.root = identify(self.store, self.home, self.folder)
        self.settings = load_settings(self.home, self.project.id)
        for scope in Scope:
            place, budget = self.place(scope), self.settings.budget(scope)
            if self.store.projects.arranged_budget(place) != budget:
                with self.store.writing():
                    shelving.settle(self.store, place, budget)

    @property
    def places(self) -> tuple[int, int]:
        return self.project.number, GLOBAL

    def place(self, scope: Scope) -> int:
        return GLOBAL if scope is Scope.GLOBAL else self.project.number

    def budget(self, scope: Scope) -> tuple[int, int]:
        """The bytes of the prompt that a scope uses, and may use."""
        place = self.place(scope)
        return sum(map(size, self.store.entries.hot((place, place)))), self.settings.budget(scope)

    def entries(self, *statuses: Status) -> list[Entry]:
        """Oldest first; of every status when none is named."""
        return self.store.entries.listed(self.places, statuses or Status)

    def active(self) -> list[Entry]:
        return self.entries(Status.ACTIVE)

    def proposals(self) -> list[Entry]:
        return self.entries(Status.PENDING)

    def get(self, uid: str | None) -> Entry | None:
        entry = self.store.entries.get(uid) if uid else None
        return entry if entry and entry.project in self.places else None

    def with_id(self, name: str, statuses: Collection[Status] = frozenset(Status)) -> list[Entry]:
        """The entries that an id, a uid or a prefix of one could mean."""
        prefix = name.strip().strip("[]").lower().removeprefix(UID_PREFIX)
        found = self.store.entries.starting(prefix) if _ID.fullmatch(prefix) else []
        found = [entry for entry in found if entry.project in self.places and entry.status in statuses]
        return [entry for entry in found if entry.id == prefix] or found

    def resolve(self, name: str, *statuses: Status) -> Entry:
        """The one entry that the human means by an id."""
        found = self.with_id(name, statuses or frozenset(Status)) or self.with_id(name)
        if not found:
            raise InputError(
                f"No entry here has the id {name!r:.60}. An id takes 4 characters or more; "
                "`memvet list --status all` shows them."
            )
        if len(found) > 1:
            raise InputError(
                f"{name!r} could be {' or '.join(entry.id for entry in found)}. Give more of the id."
            )
        if statuses and found[0].status not in statuses:
            raise InputError(f"[{found[0].id}] is {found[0].status}, not {' or '.join(statuses)}.")
        return found[0]
