"""The three sides of a team's entries: the work tree, its history, and the store."""

from collections import defaultdict
from typing import NamedTuple, Self

from memvet.exchange.team.commits import GONE, Past, read_past
from memvet.exchange.team.folder import Folder
from memvet.memory.workspace import Workspace
from memvet.model import TEAM, Entry, Scope, Status
from memvet.store.team import Arrival, Link, Team


class Checkout(NamedTuple):
    """Read before the store is locked, since git may be slow."""

    folder: Folder
    past: Past

    @classmethod
    def read(cls, workspace: Workspace, patience: float = 120) -> Self:
        return cls(Folder(workspace.root), read_past(workspace.root, patience))


class State:
    """Make it, and save it, inside one transaction."""

    def __init__(self, workspace: Workspace, checkout: Checkout) -> None:
        self.workspace = workspace
        self.folder, self.past = checkout
        self.team = Team(workspace.store.database, workspace.project.number)
        self.links = self.team.links()
        self.seen = self.team.arrivals()
        self._saved = dict(self.links)
        self._met: list[tuple[str, Arrival, int | None]] = []
        self._unmet: list[tuple[str, Arrival]] = []
        self._linked = {link.uid for link in self.links.values()}
        self.holders: dict[str, Entry] = {}  # by file name; of any status
        self.names: dict[str, list[str]] = defaultdict(list)  # of an entry's files, by its uid
        for name, link in self._saved.items():
            self.link(name, link)

    def link(self, name: str, link: Link) -> None:
        if former := self.holders.pop(name, None):
            self.names[former.uid].remove(name)
        self.links[name] = link
        if holder := self._heir(link.uid):
            self.holders[name] = holder
            self.names[holder.uid].append(name)

    def _heir(self, uid: str) -> Entry | None:
        """A successor takes over the file, unless it has one of its own."""
        entry, passed = self.workspace.get(uid), {uid}
        while entry and entry.status is Status.SUPERSEDED and (successor := entry.superseded_by):
            if successor in passed or successor in self._linked:
                break
            passed.add(successor)
            entry = self.workspace.get(successor)
        return entry if entry and entry.scope is Scope.PROJECT else None

    def present(self, entry: Entry) -> list[str]:
        """An entry's files in this work tree. It has several when two people shared one text."""
        return [name for name in self.names[entry.uid] if name in self.folder]

    def waiting(self, entry: Entry) -> list[Entry]:
        """The team's proposals that would bring this entry, or change it."""
        pending = entry.status is Status.PENDING
        proposals = [entry] if pending else self.workspace.store.entries.proposals_about(entry.uid)
        return [proposal for proposal in proposals if proposal.source == TEAM.source]

    def is_news(self, name: str, version: str) -> bool:
        return self.past.arrivals(name, version)[-1] not in self.seen[name]

    def has_had(self, name: str, version: str) -> bool:
        return Arrival(version, 1) in self.seen[name]

    def meet(self, name: str, version: str, batch: int | None = None) -> None:
        """Count a version as dealt with while `batch` stands, and for good all that came before it."""
        *earlier, latest = self.past.arrivals(name, version)
        if self.past.head(name) not in (version, GONE):
            earlier = earlier[:-1]  # what an uncommitted change hides may yet come back
        for arrival in (*earlier, latest):
            if arrival not in self.seen[name]:
                self.seen[name].add(arrival)
                self._met.append((name, arrival, batch if arrival is latest else None))

    def unmeet(self, name: str, version: str) -> None:
        if latest := max((each for each in self.seen[name] if each.version == version), default=None):
            self.seen[name].remove(latest)
            self._unmet.append((name, latest))

    def settle(self, name: str, version: str) -> None:
        """Note that the file has been given, or already has, this version of its entry."""
        self.links[name] = self.links[name]._replace(settled=version)
        self.meet(name, version)

    def save(self) -> None:
        changed = {name: link for name, link in self.links.items() if link != self._saved.get(name)}
        self.team.drop_arrivals(self._unmet)
        self.team.save(changed, self._met)
