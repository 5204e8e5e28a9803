"""What a sync has to do. Planning changes neither the store nor the work tree."""

import re
from functools import cache
from typing import NamedTuple

from memvet.errors import RuleError
from memvet.exchange.team.commits import GONE
from memvet.exchange.team.content import Content, content_of, has_markers
from memvet.exchange.team.folder import path_of
from memvet.exchange.team.state import State
from memvet.memory.ids import new_uid
from memvet.memory.wording import clean
from memvet.model import TEAM, UID_PREFIX, Action, Change, Entry, Scope, Status, digest
from memvet.store.team import Link


class Incoming(NamedTuple):
    name: str
    version: str
    change: Change


class Plan:
    def __init__(self, state: State) -> None:
        self.incoming: list[Incoming] = []
        self.withdrawn: dict[str, Change] = {}  # proposals that a file has overtaken, by uid
        self.outgoing: dict[str, Entry] = {}  # by file name
        self.skipped = dict(state.folder.skipped)
        self._state = state
        self._store = state.workspace.store
        self._answered = cache(self._answered_in)
        absent = sorted({*state.links, *state.past.revisions} - {*state.folder.files, *self.skipped})
        self._departed = {
            arrival.version: name
            for name in absent
            if name in state.links and not state.has_had(name, GONE)
            for arrival in state.seen[name]
        }
        # All links come first: a file that is missing may only have been renamed.
        for name, content in state.folder.files.items():
            self._recognise(name, content)
        for name, content in state.folder.files.items():
            self._present(name, content)
        for name in absent:
            self._absent(name)

    @property
    def due(self) -> bool:
        state = self._state
        stranded = (  # by an undone `share`, and about to be committed
            name in state.folder and not entry.shared and state.past.complete and not state.past.head(name)
            for name, entry in state.holders.items()
        )
        return bool(self.incoming or self.withdrawn or self.outgoing or self.skipped or any(stranded))

    def _recognise(self, name: str, content: Content) -> None:
        """Find the entry of a file that has none. A name alone never leads to an entry that is not shared."""
        state, version = self._state, content.version
        holder = state.holders.get(name)
        if name not in state.links and (former := self._departed.get(version)):
            state.link(name, state.links[former])
            state.meet(name, version)
        elif not holder or holder.status not in (Status.ACTIVE, Status.PENDING):
            equal = self._store.entries.equal(state.workspace.places, digest(content.text))
            named = [] if name in state.links else state.workspace.with_id(name.removesuffix(".md"))
            for entry in (*equal, *(each for each in named if each.shared and not state.names[each.uid])):
                if entry.status is Status.ACTIVE and entry.scope is Scope.PROJECT:
                    state.link(name, Link(entry.uid, content_of(entry).version))
                    if entry in equal and (not entry.shared or state.present(entry) != [name]):
                        state.meet(name, version)
                    return

    def _present(self, name: str, content: Content) -> None:
        state, version = self._state, content.version
        holder = state.holders.get(name)
        active = holder if holder and holder.status is Status.ACTIVE else None
        news = state.is_news(name, version)
        if active and content_of(active) == content:
            self._withdraw(name, [each for each in state.waiting(active) if news or _moot(each, content)])
            state.meet(name, version)
            if active.shared:
                state.settle(name, version)
        elif not news:
            if active and self._owes(name, active):
                self._write(name, active)
        elif holder and holder.status is Status.PENDING and content_of(holder) == content:
            state.meet(name, version)
        elif active and content_of(active) in map(state.folder.files.get, state.names[active.uid]):
            self._propose(name, content, None, None)  # one of its two files has become another entry
        else:
            self._propose(name, content, holder, active)

    def _propose(self, name: str, content: Content, holder: Entry | None, active: Entry | None) -> None:
        state, version = self._state, content.version
        try:
            clean("text", content.text)
        except RuleError as error:
            self.skipped[name] = str(error)
            return
        if holder and (active or state.present(holder) == [name]):
            self._withdraw(name, state.waiting(holder))
        versions = state.past.versions(name)
        *earlier, _ = state.past.arrivals(name, version)
        verb = "reworded" if active or (earlier and earlier[-1].version != GONE) else "added"
        change = Change(
            Action.REPLACE if active else Action.ADD,
            text=content.text,
            kind=content.kind,
            target=content.target,
            why=f"{verb} {state.past.credit(name, version)}",
            file=path_of(name),
        )
        if active:
            mine = content_of(active).version
            forked = mine != state.links[name].settled or bool({*versions} - {version})
            change = change._replace(uid=active.uid, queue=forked and mine not in versions)
        elif name not in state.links:
            change = change._replace(uid=self._uid_for(name))
        self.incoming.append(Incoming(name, version, change))

    def _uid_for(self, name: str) -> str | None:
        """A uid that gives the entry the id that its file is named by, if that is free."""
        id = re.fullmatch(r"([a-z2-7]{8,26})\.md", name)
        if not id or self._store.entries.starting(id[1][:8]):
            return None
        stem = UID_PREFIX + id[1]
        return stem + new_uid()[len(stem) :]

    def _absent(self, name: str) -> None:
        state = self._state
        holder = state.holders.get(name)
        last = holder if holder and not state.present(holder) else None
        shared = last if last and last.shared and last.status is Status.ACTIVE else None
        if shared and state.links[name].settled is None:  # its `unshare` was undone
            self._write(name, shared)
        elif state.past.head(name) == GONE and state.is_news(name, GONE):
            if last:
                self._withdraw(name, state.waiting(last))
            if shared:
                why = f"deleted {state.past.credit(name, GONE)}"
                change = Change(Action.REMOVE, shared.uid, why=why, file=path_of(name))
                self.incoming.append(Incoming(name, GONE, change))
            else:
                state.meet(name, GONE)

    def _owes(self, name: str, entry: Entry) -> bool:
        """Whether the human has reworded an entry since its file was last given, or had, its wording."""
        state, mine = self._state, content_of(entry).version
        if not entry.shared or mine == state.links[name].settled or state.waiting(entry):
            return False
        if not any(state.has_had(each, mine) for each in state.names[entry.uid]):
            return True
        # A wording that the file has had goes out again only if the human went back to it. Accepting it
        # on another branch is not that, and nor is undoing the acceptance of a newer one.
        for event in reversed(self._store.history.of(entry.uid)):
            if event.before and event.after and content_of(event.before) != content_of(event.after):
                return event.batch > 0 and entry.uid not in self._answered(event.batch)
        return entry.source != TEAM.source

    def _answered_in(self, batch: int) -> set[str | None]:
        """The entries about which a batch settled, or put back, a proposal of the team's."""
        rows = (event.entry for event in self._store.history.events(batch))
        return {row.about for row in rows if row.source == TEAM.source}

    def _write(self, name: str, entry: Entry) -> None:
        if has_markers(entry.text):
            self.skipped[name] = f"[{entry.id}] has a line that reads as a conflict marker. Indent it."
        elif entry.vetted:
            self.outgoing[name] = entry

    def _withdraw(self, name: str, proposals: list[Entry]) -> None:
        for proposal in proposals:
            if not proposal.vetted:  # or the human has reworded it
                self.withdrawn[proposal.uid] = Change(Action.WITHDRAW, proposal.uid)
                version = GONE if proposal.action is Action.REMOVE else content_of(proposal).version
                if version not in self._state.past.versions(name):
                    self._state.unmeet(name, version)  # it is another branch's, and still news there


def _moot(proposal: Entry, content: Content) -> bool:
    return proposal.action is Action.REPLACE and content_of(proposal) == content
