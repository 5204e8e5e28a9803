"""Which entries the list shows."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from textual.content import Content

from memvet.model import Entry, Flag, Kind, Scope, Status
from memvet.tui.words import KEY, MUTED

ANY = "any"
_CHOICES: dict[str, tuple[str, ...]] = {
    "scope": (ANY, *Scope),
    "kind": (ANY, *Kind),
    "status": (Status.ACTIVE, Status.TOMBSTONED, Status.SUPERSEDED, Status.REJECTED, Status.PENDING, ANY),
    "flag": (ANY, "flagged", "pinned", "shared", *Flag),
}
KEYS = {"S": "scope", "K": "kind", "T": "status", "F": "flag"}


class Filters(NamedTuple):
    scope: str = ANY
    kind: str = ANY
    status: str = Status.ACTIVE
    flag: str = ANY

    @property
    def statuses(self) -> list[Status]:
        return list(Status) if self.status == ANY else [Status(self.status)]

    def turned(self, name: str) -> Self:
        """With the next value of one filter."""
        choices = _CHOICES[name]
        return self._replace(**{name: choices[(choices.index(getattr(self, name)) + 1) % len(choices)]})

    def admits(self, entry: Entry) -> bool:
        if self.scope not in (ANY, entry.scope) or self.kind not in (ANY, entry.kind):
            return False
        marks = {"flagged": bool(entry.flags), "pinned": entry.pinned, "shared": entry.shared}
        return self.flag == ANY or marks.get(self.flag, self.flag in entry.flags)

    def legend(self) -> Content:
        return Content("   ").join(
            Content.assemble((key, KEY), (f" {name} ", MUTED), (value, "bold $accent" * (value != usual)))
            for (key, name), value, usual in zip(KEYS.items(), self, Filters(), strict=True)
        )


def containing(entries: Iterable[Entry], query: str) -> list[Entry]:
    """Those whose text or id holds every word, so that half a word finds something too."""
    found = list(entries)
    for word in dict.fromkeys(query.casefold().split()):
        found = [entry for entry in found if word in entry.text.casefold() or entry.id.startswith(word)]
    return found
