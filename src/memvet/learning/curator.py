"""The curator: it ages entries and flags them, and only ever proposes to forget one."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from memvet.learning import worktrees
from memvet.memory.bookkeeping import revise
from memvet.memory.ledger import Ledger
from memvet.memory.workspace import Workspace
from memvet.memory.writes import apply_valid
from memvet.model import LEARNER, Action, Change, Entry, Flag, Kind, Scope, Tier, now
from memvet.store.learning import Learning

WORKING_DAYS = 7
_UNUSED_DAYS = 30
_AGEING_DAYS, _AGEING_STEP, _LEAST_SALIENCE = 7, 0.02, 0.1
_FAILURES = 3
_ALIKE = 0.8  # the share of two entries' words that both have
_MAX_WAITING = 20  # proposals to forget; the rest come once these are decided
_MAX_CANDIDATES = 500
_STALE = "It names a file that is gone: "


class Curated(NamedTuple):
    expired: list[Entry]
    stale: list[Entry]
    cleared: list[Entry]  # whose file is back
    aged: list[Entry]
    proposed: list[Entry]


def curate(workspace: Workspace) -> Curated:
    store, learning = workspace.store, Learning(workspace.store.database)
    entries = workspace.active()
    names = {entry.uid: worktrees.names_in(entry.text) for entry in entries if entry.scope is Scope.PROJECT}
    gone = worktrees.gone(workspace, set(chain.from_iterable(names.values())))
    lost = {uid: name for uid, named in names.items() for name in named if name in gone}
    repeats = dict(_repeats(entries))

    with store.writing():
        # What was changed while git ran is left for the next time.
        read = {(entry.uid, entry.text) for entry in entries}
        entries = [entry for entry in workspace.active() if (entry.uid, entry.text) in read]
        week_ago = now(days_ago=WORKING_DAYS)
        old = {e.uid for e in entries if e.kind is Kind.WORKING and e.updated_at < week_ago and not e.pinned}
        aged = _age(workspace, entries)
        expired, _ = _flag(workspace, entries, Flag.EXPIRED, old)
        stale, cleared = _flag(workspace, entries, Flag.STALE, set(lost))
        _withdraw(workspace, cleared)
        proposed = _propose(workspace, entries, lost, repeats)
        learning.job_done(workspace.project.number, "curator")
    for transcript in learning.transcripts(workspace.project.number):
        if not transcript.path.exists():
            learning.forget(transcript)
    return Curated(expired, stale, cleared, aged, proposed)


def _flag(
    workspace: Workspace, entries: Sequence[Entry], flag: Flag, due: set[str]
) -> tuple[list[Entry], list[Entry]]:
    """Have just these entries bear the flag. Gives those that gained it, and those that lost it."""
    changed = [entry for entry in entries if (flag in entry.flags) != (entry.uid in due)]
    uids = [entry.uid for entry in changed]
    revise(workspace, uids, lambda entry: entry._replace(flags=tuple(sorted({*entry.flags} ^ {flag}))))
    return [entry for entry in changed if entry.uid in due], [e for e in changed if e.uid not in due]


def _age(workspace: Workspace, entries: Sequence[Entry]) -> list[Entry]:
    """One step a week, however often the curator runs and from however many projects."""
    learning, long_ago = Learning(workspace.store.database), now(days_ago=_UNUSED_DAYS)
    places = [p for p in workspace.places if not learning.ran_since(p, "ageing", now(days_ago=_AGEING_DAYS))]
    unused = [
        entry
        for entry in entries
        if entry.project in places
        and entry.tier is Tier.BREADCRUMB
        and entry.salience > _LEAST_SALIENCE
        and max(entry.updated_at, entry.last_used_at or "") < long_ago
    ]

    def older(entry: Entry) -> Entry:
        return entry._replace(salience=max(_LEAST_SALIENCE, round(entry.salience - _AGEING_STEP, 4)))

    revise(workspace, [entry.uid for entry in unused], older)
    for place in {entry.project for entry in unused}:
        learning.job_done(place, "ageing")
    return unused


def _withdraw(workspace: Workspace, cleared: Sequence[Entry]) -> None:
    """Take back the proposals to forget entries whose file has returned."""
    ledger = Ledger(workspace, LEARNER)
    for entry in cleared:
        for proposal in workspace.store.entries.proposals_about(entry.uid):
            if proposal.source == LEARNER.source and (proposal.why or "").startswith(_STALE):
                ledger.drop(Action.WITHDRAW, proposal)
    ledger.close()


def _propose(
    workspace: Workspace, entries: Sequence[Entry], lost: Mapping[str, str], repeats: Mapping[str, Entry]
) -> list[Entry]:
    waiting = workspace.proposals()
    spoken_for = {proposal.about for proposal in waiting}  # a new proposal would displace the one that waits
    active = {entry.uid for entry in entries}
    changes = []
    for entry in entries:
        why = None
        if entry.uid in lost:
            why = f"{_STALE}{lost[entry.uid]}"
        elif entry.failure_count >= max(_FAILURES, 2 * entry.success_count + 1):
            why = f"It failed {entry.failure_count} times and worked {entry.success_count}."
        elif (newer := repeats.get(entry.uid)) and newer.uid in active and newer.uid not in spoken_for:
            why = f"[{newer.id}] is newer, and says nearly the same."
        if why and entry.uid not in spoken_for and not entry.pinned:
            changes.append(Change(Action.REMOVE, entry.uid, why=why, queue=True))

    room = _MAX_WAITING - sum(proposal.action is Action.REMOVE for proposal in waiting)
    proposed: list[Entry] = []
    del changes[_MAX_CANDIDATES:]
    while changes and (count := room - len(proposed)) > 0:  # the gate refuses what the user has rejected
        proposed += [
            outcome.entry for outcome in apply_valid(workspace, changes[:count], LEARNER)[0].outcomes
        ]
        del changes[:count]
    return proposed


def _repeats(entries: Sequence[Entry]) -> Iterator[tuple[str, Entry]]:
    """The uid of each entry that a newer one nearly repeats, with that one.

    Two sets that overlap so much must share one of their few rarest words, so only those are looked up.
    """
    words = {entry.uid: set(re.findall(r"\w+", entry.text.casefold())) for entry in entries}
    frequency = Counter(chain.from_iterable(words.values()))
    newer: dict[tuple[Scope, str], list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.created_at)[::-1]:
        own = words[entry.uid]
        count = len(own) - math.floor(_ALIKE * len(own)) + 1
        rarest = [newer[entry.scope, w] for w in sorted(own, key=lambda w: (frequency[w], w))[:count]]
        for other in chain.from_iterable(holders[:50] for holders in rarest):
            shared = len(own & words[other.uid])
            if shared >= _ALIKE * (len(own) + len(words[other.uid]) - shared):
                yield entry.uid, other
                break
        else:
            for holders in rarest:
                holders.append(entry)
