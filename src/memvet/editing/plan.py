"""From a parsed document to the changes that make the store match it. Nothing here writes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from memvet.editing.document import (
    FORGET,
    PLACES,
    Block,
    Document,
    Heading,
    Mistake,
    heading_of,
    label_of,
    one_line,
)
from memvet.editing.shown import Shown, fingerprint, record
from memvet.memory.guard import MARKER
from memvet.model import UID_PREFIX, Action, Change, Entry, Kind, Status, digest
from memvet.store.drafts import PURGED

Lookup = Callable[[str], Entry | None]
_KINDS = frozenset(Kind)


class Plan(NamedTuple):
    changes: list[Change]  # without those of blocks that have a mistake
    lines: list[int]  # where each change comes from; 0 for a deleted block
    mistakes: list[Mistake]
    shown: list[Shown]  # to judge the next attempt against, once the human has seen the mistakes


def plan(document: Document, shown: Sequence[Shown], current: Lookup, *, reviewing: bool) -> Plan:
    planner = _Planner(shown, current, reviewing)
    kept, new = planner.match(document.blocks)
    planner.check_headings(document.headings, kept)
    # What leaves goes first, so that its text, its room and its place as the overview are free.
    for before in shown:
        if before.uid not in kept:
            planner.judge(before, None)
    for uid, block in kept.items():
        if planner.is_sound(block, planner.shown[uid]):
            planner.judge(planner.shown[uid], block)
    for block in new:
        if planner.is_sound(block, None):
            planner.add(block)
    mistakes = document.mistakes + planner.mistakes
    return Plan(planner.changes, planner.lines, mistakes, list(planner.shown.values()))


class _Planner:
    def __init__(self, shown: Sequence[Shown], current: Lookup, reviewing: bool) -> None:
        self.shown = {before.uid: before for before in shown}
        self.current = current
        self.reviewing = reviewing
        self.changes: list[Change] = []
        self.lines: list[int] = []
        self.mistakes: list[Mistake] = []
        self.by_prefix: dict[str, list[Shown]] = defaultdict(list)
        for before in shown:
            self.by_prefix[before.id[:4]].append(before)

    def match(self, blocks: Sequence[Block]) -> tuple[dict[str, Block], list[Block]]:
        """The blocks that stand for shown entries, by uid, and those that are new."""
        kept: dict[str, Block] = {}
        for block in blocks:
            if block.id and (uid := self._resolve(block.id, block)):
                if uid in kept:
                    self._refuse(block, f"[{block.id}] is used twice. Delete the id to make a new entry.")
                else:
                    kept[uid] = block
        deleted = {
            before.digest: uid
            for uid, before in self.shown.items()
            if uid not in kept and not before.about and before.version
        }
        new = []
        for block in blocks:
            if not block.id:
                if retyped := deleted.pop(digest(block.text), None):
                    kept[retyped] = block
                else:
                    new.append(block)
        return kept, new

    def check_headings(self, headings: set[Heading], kept: dict[str, Block]) -> None:
        orphaned: dict[str, Block] = {}
        for uid, block in kept.items():
            before = self.shown[uid]
            if before.heading not in headings:
                orphaned.setdefault(before.heading, block)
            elif block.heading and block.heading != before.heading:
                self.shown[uid] = before._replace(heading=block.heading)
        for heading, block in orphaned.items():
            self._refuse(
                block, f"The heading `## {heading}`, which this block stood under, is gone. Put it back."
            )

    def is_sound(self, block: Block, before: Shown | None) -> bool:
        if message := next(_faults(block, before), None):
            self._refuse(block, message)
        return not message and block.heading is not None

    def add(self, block: Block) -> None:
        change = _differences(Action.ADD, block, None)
        self._emit(block, change._replace(queue=block.heading is Heading.LATER))

    def judge(self, before: Shown, block: Block | None) -> None:
        """Plan what a kept or deleted block asks for, unless its entry has changed meanwhile."""
        deferred = block is not None and block.heading is Heading.LATER
        if block and (deferred or not self.reviewing) and not _differs(block, before):
            return
        now = self.current(before.uid)
        if now is None or (now.status is not Status.PENDING and (before.about or deferred)):
            self._judge_gone(before, block, now)
            return
        about = self.current(now.about) if now.about else None
        latest = record(now, before.heading, about)
        if (latest.version, latest.about_version) == (before.version, before.about_version):
            if change := _change(now, latest, block):
                self._emit(block, change)
        elif not self._agrees(block, now, latest):
            self._conflict(
                latest, block, now, about if latest.about_version != before.about_version else None
            )

    def _agrees(self, block: Block | None, now: Entry, latest: Shown) -> bool:
        """Whether what happened meanwhile is just what the human asks for."""
        if block is None:
            return now.status in (Status.TOMBSTONED, Status.REJECTED)
        return not self.reviewing and now.status is Status.ACTIVE and not _differs(block, latest)

    def _judge_gone(self, before: Shown, block: Block | None, now: Entry | None) -> None:
        if block is None and (not self.reviewing or (now and now.status is Status.REJECTED)):
            return
        if before.version is None and not (block and _differs(block, before)):
            return
        fate = "was accepted, rejected or replaced" if self.reviewing else "was purged or left this project"
        lines = [f"Conflict: [{before.id}] {fate} meanwhile.", _yours(block)]
        if block:
            lines.append("Delete the block, or delete its id to store it as a new entry.")
        self._refuse(block, "\n".join(lines))
        self.shown[before.uid] = before._replace(version=None)

    def _conflict(self, latest: Shown, block: Block | None, now: Entry, about: Entry | None) -> None:
        subject = f"the entry that [{now.id}] would change has" if about else f"[{now.id}] has"
        lines = [f"Conflict: {subject} changed meanwhile.", _theirs(now)]
        lines += [_theirs(about)] if about else []
        lines += [_yours(block), "Make the file say what you want: the next save counts."]
        self._refuse(block, "\n".join(lines))
        self.shown[now.uid] = latest

    def _resolve(self, name: str, block: Block) -> str | None:
        near = self.by_prefix.get(name[:4], [])
        found = [before for before in near if before.id == name]
        found = found or [before for before in near if before.uid.startswith(UID_PREFIX + name)]
        if len(found) == 1:
            return found[0].uid
        if found:
            self._refuse(
                block, f"[{name}] could be {' or '.join(one.id for one in found)}. Give the whole id."
            )
        else:
            self._refuse(
                block,
                f"[{name}] is not the id of an entry in this document. "
                f"If it is text, put a kind in front: [procedural] [{name}] ...",
            )
        return None

    def _emit(self, block: Block | None, change: Change) -> None:
        self.changes.append(change)
        self.lines.append(block.line if block else 0)

    def _refuse(self, block: Block | None, message: str) -> None:
        self.mistakes.append(Mistake(block.line if block else 0, message))


def _faults(block: Block, before: Shown | None) -> Iterator[str]:
    reworded = before is None or fingerprint(block.text) != before.fingerprint
    if before and before.label == FORGET:
        if reworded or block.label not in (None, FORGET):
            yield "A proposed removal cannot be changed. Keep it as it was to accept, or delete it to reject."
    elif block.label == FORGET:
        yield "[forget] marks only a proposed removal. To forget or reject this, delete the block."
    elif block.label and block.label not in _KINDS:
        kinds = ", ".join(Kind)
        yield f"[{block.label}] is not a kind. Use one of: {kinds}. If it is text, put a kind in front."
    if not block.text:
        yield "This block has no text. Write some, or delete the block."
    for marker in (MARKER, PURGED):
        if reworded and marker in block.text:
            yield f"{marker} stands where text was taken out of this draft. Reword the block without it."


def _differences(action: Action, block: Block, before: Shown | None) -> Change:
    """A change that sets only the fields in which the block differs from what was shown."""
    text = None if before and fingerprint(block.text) == before.fingerprint else block.text
    kind = Kind(block.label) if block.label and not (before and block.label == before.label) else None
    scope = target = None
    if block.heading in PLACES and not (before and (block.heading == before.place or before.label == FORGET)):
        scope, target = PLACES[block.heading]
    return Change(action, before.uid if before else None, text, kind, scope, target)


def _differs(block: Block, before: Shown) -> bool:
    return _differences(Action.REPLACE, block, before) != Change(Action.REPLACE, before.uid)


def _change(now: Entry, before: Shown, block: Block | None) -> Change | None:
    if block is None:
        action = {Status.PENDING: Action.REJECT, Status.ACTIVE: Action.REMOVE}.get(now.status)
        return Change(action, now.uid) if action else None
    if now.status is Status.PENDING:
        return _differences(Action.AMEND if block.heading is Heading.LATER else Action.ACCEPT, block, before)
    if now.status is Status.ACTIVE:
        return _differences(Action.REPLACE, block, before) if _differs(block, before) else None
    # It was retired meanwhile, and the human, having been told, keeps the block.
    return _differences(Action.RESTORE, block, before)


def _theirs(entry: Entry) -> str:
    state = f"{entry.status}{', pinned' * entry.pinned}, {heading_of(entry)}"
    return f"  now:   [{entry.id}] [{label_of(entry)}] {one_line(entry.text)}  ({state})"


def _yours(block: Block | None) -> str:
    if block is None:
        return "  yours: deleted"
    brackets = "".join(f"[{word}] " for word in (block.id, block.label) if word)
    return f"  yours: {brackets}{one_line(block.text)}  ({block.heading})"
