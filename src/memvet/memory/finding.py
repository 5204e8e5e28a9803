"""Finding entries: for a query, for a prompt, and for a text that may repeat or contradict one."""

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from memvet.errors import InputError, MemvetError, StoreError
from memvet.memory.workspace import Workspace
from memvet.model import MAX_TEXT_BYTES, Entry, Flag, Status
from memvet.search import models
from memvet.search.ranking import Match, Ranking
from memvet.search.terms import query_terms, terms

if TYPE_CHECKING:
    from memvet.search.meaning import Meaning

MAX_QUERY = MAX_TEXT_BYTES  # characters
_RECALLED = 3
_TELLING = 8  # terms; long words tend to be the rare ones
_RELATED = 0.65  # closeness
_PROMPT_ENDS = 300  # characters; what a long prompt asks for stands at its start or its end
_LONG_QUEUE = 200  # texts; for more, meaning would keep the reviewer waiting


def search(workspace: Workspace, query: str, limit: int = 10) -> list[Entry]:
    """Active entries, best first."""
    if len(query) > MAX_QUERY:
        raise InputError(
            f"A query may have {MAX_QUERY:,} characters, and this has {len(query):,}. Shorten it."
        )
    query = query.encode(errors="replace").decode()
    wanted = query_terms(query) or dict.fromkeys(terms(query), False)
    if not wanted:
        return []
    meaning = _caught_up(workspace, seconds=5)
    with workspace.store.reading():
        return Ranking(workspace.store, workspace.places, meaning).best(query, wanted, limit, _related)


def recall(workspace: Workspace, prompt: str, shown: Collection[str]) -> list[Entry]:
    """The few entries that a prompt is clearly about, those with these uids aside. Usually none."""
    if len(prompt) > 2 * _PROMPT_ENDS:
        prompt = f"{prompt[:_PROMPT_ENDS]}\n{prompt[-_PROMPT_ENDS:]}"
    prompt = prompt.encode(errors="replace").decode()
    wanted = query_terms(prompt)
    if not wanted or not workspace.store.entries.any_besides(workspace.places, shown):
        return []
    meaning = _caught_up(workspace, seconds=0)
    with workspace.store.reading():
        found = Ranking(workspace.store, workspace.places, meaning).best(
            prompt, wanted, 2 * _RECALLED, _clear
        )
    return [entry for entry in found if entry.uid not in shown and Flag.EXPIRED not in entry.flags][
        :_RECALLED
    ]


def nearest(workspace: Workspace, entries: Sequence[Entry]) -> list[list[Entry]]:
    """For each entry or proposal, the few other active entries that are most like it."""
    if not entries or not workspace.store.entries.count(workspace.places, Status.ACTIVE):
        return [[] for _ in entries]
    meaning = _caught_up(workspace, seconds=1) if len(entries) <= _LONG_QUEUE else None
    with workspace.store.reading():
        ranking = Ranking(workspace.store, workspace.places, meaning)
        found = [ranking.best(entry.text, query_terms(entry.text), 3, _related) for entry in entries]
    return [
        [other for other in near if other.uid not in (entry.uid, entry.about)]
        for entry, near in zip(entries, found, strict=True)
    ]


def similar(workspace: Workspace, entry: Entry) -> list[Entry]:
    """Other active entries with much of an entry's wording. By words alone, so a write stays quick."""
    wanted = query_terms(entry.text)
    longest = {term: wanted[term] for term in sorted(wanted, key=len, reverse=True)[:_TELLING]}
    with workspace.store.reading():
        found = Ranking(workspace.store, workspace.places, None).best(entry.text, longest, 3, _alike)
    return [other for other in found if other.uid != entry.uid][:2]


def _related(matches: list[Match]) -> list[Match]:
    """Where even the closest is only just related, the runners-up are about as likely to be the one."""
    closest = max((match.closeness for match in matches), default=0)
    bar = _RELATED if closest < _RELATED else min(_RELATED, closest / 2)
    return [match for match in matches if match.terms or match.closeness >= bar]


def _clear(matches: list[Match]) -> list[Match]:
    return [
        m
        for m in matches
        if m.named or m.closeness >= 1 or (m.terms >= 3 and m.share + m.closeness / 4 >= 0.55)
    ]


def _alike(matches: list[Match]) -> list[Match]:
    return [match for match in matches if match.share >= 0.25]


def meaning_of(workspace: Workspace) -> "Meaning | None":
    """Loads the model at first need. None where search is by words alone."""
    folder = models.prepared(workspace.home, workspace.settings.search_model)
    held = workspace.meaning
    if folder is None:
        workspace.meaning = None
    elif held is None or (held.store, held.places, held.model) != (
        workspace.store,
        workspace.places,
        folder.name,
    ):
        embedder = models.load(folder)
        from memvet.search.meaning import Meaning

        workspace.meaning = Meaning(workspace.store, workspace.places, folder.name, embedder)
    return workspace.meaning


def catch_up(workspace: Workspace) -> Iterator[int]:
    """Embed every entry here that lacks a vector. Yields how many each step did."""
    if lacking(workspace) and (meaning := meaning_of(workspace)) is not None:
        yield from meaning.catch_up()


def lacking(workspace: Workspace) -> int:
    """How many entries here the model has yet to read. Does not load it."""
    with suppress(MemvetError, OSError):
        if folder := models.prepared(workspace.home, workspace.settings.search_model):
            return workspace.store.vectors.count_lacking(workspace.places, folder.name)
    return 0


def _caught_up(workspace: Workspace, seconds: float) -> "Meaning | None":
    """The entries that there is no time for are found by their words until a later search gets to them."""
    try:
        meaning = meaning_of(workspace)
    except (MemvetError, OSError):
        return None  # `memvet doctor` tells why
    if meaning is not None:
        deadline = time.monotonic() + seconds
        with suppress(StoreError):  # a store that cannot be written can still be searched
            for _ in meaning.catch_up():
                if time.monotonic() >= deadline:
                    break
    return meaning
