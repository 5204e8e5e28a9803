"""Which entries are in the prompt. These functions are pure."""

import math
from collections.abc import Collection, Iterable

from memvet.memory.lines import size
from memvet.model import Entry, Flag, Kind, Tier, now

_RECENT_DAYS = 14


def reserved(entry: Entry) -> bool:
    """The overview and pins have their room before the rest compete."""
    return entry.pinned or entry.kind is Kind.OVERVIEW


def merit(entry: Entry) -> float:
    net = entry.success_count - entry.failure_count
    outcomes = math.copysign(min(0.3, 0.15 * math.log10(1 + abs(net))), net)
    return entry.salience + 0.25 * (entry.confidence - 0.6) + outcomes


def score(entry: Entry) -> float:
    """The order in which breadcrumbs get free room."""
    recent = entry.last_used_at is not None and entry.last_used_at > now(days_ago=_RECENT_DAYS)
    return merit(entry) + 0.15 * recent


def arrange(contenders: Iterable[Entry], written: Collection[str], budget: int) -> list[Entry]:
    """The contenders that win a place. Those just `written` are sure of one, unless they are bulky.

    Recent use plays no part here: a breadcrumb contends only when it is new or has just been used, and a
    hot entry never needs expanding.
    """
    eligible = [entry for entry in contenders if reserved(entry) or Flag.EXPIRED not in entry.flags]
    if sum(size(entry) for entry in eligible if entry.uid in written and not reserved(entry)) > budget / 4:
        written = ()

    def rank(entry: Entry) -> tuple[object, ...]:
        return reserved(entry), entry.uid in written, entry.vetted, merit(entry), entry.tier is Tier.HOT

    # Between equals the newer wins: contenders come oldest first, and the sort is stable.
    return fill(sorted(eligible, key=rank)[::-1], budget)


def fill(ranked: Iterable[Entry], room: int) -> list[Entry]:
    """Take each entry that still fits."""
    taken = []
    for entry in ranked:
        if (needed := size(entry)) <= room:
            taken.append(entry)
            room -= needed
    return taken
