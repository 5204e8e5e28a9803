"""One batch in the making: the rows that it touches, the rules that its end state must keep, its history."""

from collections.abc import Iterator
from typing import NamedTuple

from memvet.memory import shelving, tiers
from memvet.memory.lines import size
from memvet.memory.verdicts import verdicts
from memvet.memory.workspace import Workspace
from memvet.model import (
    GLOBAL,
    IMPORTED,
    Action,
    Author,
    Entry,
    Event,
    Kind,
    Role,
    Scope,
    Status,
    Tier,
    digest,
    now,
)


class Step(NamedTuple):
    """All that the batch has done to one row so far."""

    position: int  # of the change that last touched it
    action: Action
    why: str | None
    before: Entry | None
    after: Entry | None

    @property
    def active(self) -> Entry | None:
        return self.after if self.after and self.after.status is Status.ACTIVE else None

    @property
    def was_active(self) -> Entry | None:
        return self.before if self.before and self.before.status is Status.ACTIVE else None

    @property
    def written(self) -> bool:
        """Whether it put a text into a scope where that was not active before."""
        old, new = self.was_active, self.active
        return new is not None and (old is None or (old.text, old.scope) != (new.text, new.scope))


class Breach(NamedTuple):
    position: int
    message: str
    obstacle: Entry  # the entry in the way


class Ledger:
    def __init__(self, workspace: Workspace, author: Author) -> None:
        self.workspace = workspace
        self.store = workspace.store
        self.author = author
        self.at = now()
        self.position = 0
        self.steps: dict[str, Step] = {}
        self.pasts: dict[str, tuple[Event, ...]] = {}  # imported history, by uid

    def put(self, action: Action, before: Entry | None, after: Entry, why: str | None = None) -> Entry:
        """Save a row, and return it as saved."""
        if before and _state(before) == _state(after):
            after = after._replace(updated_at=before.updated_at)
        elif action is not Action.IMPORT:
            after = after._replace(updated_at=self.at)
        subject = self.workspace.get(after.about)
        place = self.workspace.place(after.scope) or (subject.project if subject else GLOBAL)
        after = after._replace(
            project=place, tier=after.tier if after.status is Status.ACTIVE else Tier.BREADCRUMB
        )
        shelving.save(self.store, after)
        self._note(after.uid, Step(self.position, action, why, before, after))
        return after

    def drop(self, action: Action, proposal: Entry) -> None:
        """Leave a proposal in history alone."""
        self.store.words.drop([proposal.uid])
        self.store.entries.delete(proposal.uid)
        self._note(proposal.uid, Step(self.position, action, None, proposal, None))

    def _note(self, uid: str, step: Step) -> None:
        if earlier := self.steps.get(uid):
            step = step._replace(before=earlier.before, why=step.why or earlier.why)
        self.steps[uid] = step

    def twins(self, text: str, status: Status) -> list[Entry]:
        """The entries here that hold this text, or the proposals that bring it."""
        equal = self.store.entries.equal(self.workspace.places, digest(text))
        return [twin for twin in equal if twin.status is status and twin.action is not Action.REMOVE]

    def breaches(self) -> Iterator[Breach]:
        for step in self.steps.values():
            entry = step.active
            if entry and step.written and step.action is not Action.IMPORT:
                for twin in self.twins(entry.text, Status.ACTIVE):
                    if twin.uid != entry.uid:
                        yield Breach(
                            step.position, f"[{twin.id}] already has this text. Keep one of the two.", twin
                        )
            if entry and entry.kind is Kind.OVERVIEW:
                for other in self.store.entries.overviews(entry.project):
                    if other.uid != entry.uid:
                        yield Breach(step.position, f"[{other.id}] is the {entry.scope} overview.", other)
        for scope in Scope:
            yield from self._overflow(scope)

    def _overflow(self, scope: Scope) -> Iterator[Breach]:
        def reserves(entry: Entry | None) -> int:
            return size(entry) if entry and entry.scope is scope and tiers.reserved(entry) else 0

        grown = [step for step in self.steps.values() if reserves(step.active) > reserves(step.was_active)]
        if not grown:
            return
        others = [
            entry for entry in self.store.entries.hot(self.workspace.places) if entry.uid not in self.steps
        ]
        needed = sum(map(reserves, others)) + sum(reserves(step.active) for step in self.steps.values())
        if needed > (budget := self.workspace.settings.budget(scope)):
            message = (
                f"The {scope} overview and pins would take {needed:,} bytes, and memory.{scope}_budget is "
                f"{budget:,}. Shorten the text, or unpin an entry."
            )
            for step in grown:
                assert step.active
                obstacle = max(
                    filter(reserves, others), key=lambda entry: entry.updated_at, default=step.active
                )
                yield Breach(step.position, message, obstacle)

    def close(self, *, always: bool = False) -> tuple[int | None, list[Event], list[Entry]]:
        """Write history, index and tiers. Returns the batch, its events, and what left the prompt."""
        demoted = [entry for scope in Scope for entry in self._settle(scope)]
        steps = [step for step in self.steps.values() if _state(step.before) != _state(step.after)]
        steps.sort(key=lambda step: step.position)
        if not steps and not always:
            return None, [], []
        history, project = self.store.history, self.workspace.project.number
        rows = [row for step in steps for row in (step.before, step.after) if row]
        unseen = self.author.role is Role.AGENT and any(row.status is not Status.PENDING for row in rows)
        place = project if any(row.project != GLOBAL for row in rows) else GLOBAL
        batch = history.open_batch(project, place, self.at, self.author, unseen)
        events = [Event(batch, self.at, self.author.source, *step[1:]) for step in steps]
        past = [event for events in self.pasts.values() for event in events]
        history.append([*past, *events])
        if self.author.role is Role.HUMAN:
            history.add_verdicts(batch, verdicts(past, events))
        shelving.index(
            self.store, [step.after for step in steps if step.after and (step.active or step.was_active)]
        )
        return batch, events, demoted

    def _settle(self, scope: Scope) -> list[Entry]:
        steps = sorted(self.steps.values(), key=lambda step: step.position)
        if not any(
            entry and entry.scope is scope for step in steps for entry in (step.active, step.was_active)
        ):
            return []
        contenders, written = [], set()
        for step in steps:
            entry = step.active
            if not entry or entry.scope is not scope:
                continue
            # An entry that comes back from an export keeps the tier that it had.
            if entry.tier is Tier.HOT or tiers.reserved(entry) or entry.uid not in self.pasts:
                contenders.append(entry)
            if step.written and step.action is not Action.IMPORT and entry.source != IMPORTED:
                written.add(entry.uid)
        place, budget = self.workspace.place(scope), self.workspace.settings.budget(scope)
        return shelving.settle(self.store, place, budget, contenders, written)


def _state(entry: Entry | None) -> tuple[object, ...] | None:
    """What history keeps track of."""
    if entry is None:
        return None
    return (
        entry.text,
        entry.kind,
        entry.scope,
        entry.target,
        entry.status,
        entry.pinned,
        entry.shared,
        entry.expect,
    )
