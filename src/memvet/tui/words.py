"""Styled text. Whatever came from the store goes through `text` or `line`, and is never read as markup."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from textual.content import Content

from memvet import views
from memvet.memory.escaping import visible
from memvet.model import Action, Entry, Receipt
from memvet.views.changes import telling, verb_of
from memvet.views.diff import words

MUTED = "$muted"
GOOD = "$success"
WARNING = "$warning"
BAD = "$error"
KEY = "bold $primary"

_SEPARATORS = {0x2028: " ", 0x2029: " "}
_LONGEST_LINE = 400  # characters; more than any row has room for


class Fact(NamedTuple):
    """A paragraph of the details, which hangs from its label."""

    label: str
    value: Content
    style: str = MUTED  # of the label


GAP = Fact("", Content())


def text(value: str, style: str = "") -> Content:
    return Content.styled(_shown(value), style)


def line(value: str, style: str = "") -> Content:
    return Content.styled(" ".join(visible(value[:_LONGEST_LINE]).split()), style)


def column(value: str, width: int, style: str = "") -> Content:
    """Exactly so many cells, and a space."""
    return line(value, style).truncate(width, ellipsis=True, pad=True) + " "


def _shown(value: str) -> str:
    return visible(value).translate(_SEPARATORS).expandtabs(4)


def difference(old: str, new: str) -> list[Fact]:
    """Both wordings, each with the words that the other lacks picked out."""
    runs = words(_shown(old), _shown(new))

    def side(name: str, style: str) -> Content:
        parts = (Content.styled(run, style * (of == name)) for of, run in runs if of in ("same", name))
        return Content().join(parts)

    return [
        Fact("- old", side("old", "bold $error on $error 15%"), BAD),
        Fact("+ new", side("new", "bold $success on $success 15%"), GOOD),
    ]


def moves(old: Entry, new: Entry) -> Iterator[Fact]:
    for field in ("kind", "scope", "target", "expect"):
        if (was := getattr(old, field)) != (now := getattr(new, field)):
            yield Fact(field, text(f"{was or 'nothing'} → {now or 'nothing'}", WARNING))


def origin(entry: Entry) -> Iterator[Fact]:
    yield Fact("from", line(entry.source) + text(f" · {ago(entry.created_at)}", MUTED))
    given = {"why": entry.why, "quote": entry.quote, "file": entry.file}
    yield from (Fact(name, text(said, "italic" * (name == "quote"))) for name, said in given.items() if said)


def place(entry: Entry) -> str:
    return f"{entry.kind} · {entry.scope} {entry.target}"


def cited(entry: Entry) -> Content:
    return text(f"{entry.id} ", MUTED) + line(entry.text).truncate(160, ellipsis=True)


def ago(at: str) -> str:
    then = datetime.fromisoformat(at)
    minutes = int((datetime.now(UTC) - then).total_seconds() // 60)
    if not 0 <= minutes < 7 * 24 * 60:
        then = then.astimezone()
        return f"{then.day} {then:%b %Y}"
    if minutes < 60:
        return f"{minutes} min ago" if minutes else "just now"
    return f"{minutes // 60} h ago" if minutes < 24 * 60 else f"{views.count(minutes // 1440, 'day')} ago"


def outcome(receipt: Receipt, lead: str = "") -> Content:
    """What a batch did, in a line."""
    events = telling(receipt.events)
    if not events:
        twin = receipt.outcomes[0].entry if receipt.outcomes else None
        return text(f"Nothing changed: {twin.id} is like that already." if twin else "Nothing changed.")
    if len(events) == 1:
        accepted = any(event.action is Action.ACCEPT for event in receipt.events)
        said = "accepted" if accepted else verb_of(events[0])
        about = line(views.opening(events[0].entry.text))
    else:
        verbs = Counter(map(verb_of, events))
        said, about = ", ".join(f"{number:,} {name}" for name, number in verbs.items()), Content()
    left = text(f"  {len(receipt.demoted):,} left the prompt.", WARNING) if receipt.demoted else ""
    return Content.assemble((f"✓ {lead}{said}  ", GOOD), about, left)


def leftovers(receipt: Receipt) -> Content:
    """What an undo could not take back."""
    kept = [e.entry.id for e in receipt.events if e.before and e.before.shared and not e.entry.shared]
    note = f"\nThe team's file stays until you run `memvet unshare {' '.join(kept)}`." if kept else ""
    return text(note, WARNING)


def keys(hints: dict[str, str]) -> Content:
    """A line breaks between hints, and never inside one."""
    return Content("  ").join(
        Content.assemble((key, KEY), f" {does}".replace(" ", "\xa0")) for key, does in hints.items()
    )
