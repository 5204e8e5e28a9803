"""The plain data that every layer shares.

Records are named tuples: a hook has a few milliseconds to start in, and `list` builds thousands of
entries, and both cost several times more with dataclasses.
"""

import time
from enum import StrEnum
from typing import NamedTuple, TypeVar

from memvet.errors import InputError

UID_PREFIX = "urn:ump:"
MAX_TEXT_BYTES = 8000
GLOBAL = 0  # the number that stands in for a project on global entries


class Scope(StrEnum):
    PROJECT = "project"
    GLOBAL = "global"


class Target(StrEnum):
    MEMORY = "memory"
    PITFALLS = "pitfalls"


class Kind(StrEnum):
    WORKING = "working"
    EPISODIC = "episodic"
    PROCEDURAL = "procedural"
    SEMANTIC = "semantic"
    IDENTITY = "identity"
    OVERVIEW = "overview"


STARTING_SALIENCE = {
    Kind.WORKING: 0.30,
    Kind.EPISODIC: 0.45,
    Kind.PROCEDURAL: 0.50,
    Kind.SEMANTIC: 0.60,
    Kind.IDENTITY: 0.75,
    Kind.OVERVIEW: 0.95,
}


class Status(StrEnum):
    ACTIVE = "active"
    PENDING = "pending"
    TOMBSTONED = "tombstoned"
    SUPERSEDED = "superseded"
    REJECTED = "rejected"


class Tier(StrEnum):
    HOT = "hot"
    BREADCRUMB = "breadcrumb"


class Flag(StrEnum):
    # Set by the guard. Text that carries one of these waits for the human.
    INJECTION = "injection"
    EXFILTRATION = "exfiltration"
    PASSWORD = "password"
    INVISIBLE = "invisible"
    # Set by the curator.
    STALE = "stale"  # names a file that is gone
    EXPIRED = "expired"  # an old working note: out of the prompt and of recall, still searchable


GUARD_FLAGS = frozenset({Flag.INJECTION, Flag.EXFILTRATION, Flag.PASSWORD, Flag.INVISIBLE})


class Action(StrEnum):
    # Open to agents, through the gate.
    ADD = "add"
    REPLACE = "replace"
    SUPERSEDE = "supersede"
    REMOVE = "remove"
    RESTORE = "restore"
    # The human's alone.
    IMPORT = "import"
    ACCEPT = "accept"
    REJECT = "reject"
    AMEND = "amend"  # reword a proposal and leave it pending
    PIN = "pin"
    UNPIN = "unpin"
    SHARE = "share"
    UNSHARE = "unshare"
    # Found only in history.
    PROPOSE = "propose"
    WITHDRAW = "withdraw"  # a newer proposal took this one's place
    UNDO = "undo"


class Role(StrEnum):
    HUMAN = "human"
    AGENT = "agent"  # background passes included
    TEAM = "team"  # a repository's shared files


class Author(NamedTuple):
    role: Role
    source: str


HUMAN = Author(Role.HUMAN, "human")
LEARNER = Author(Role.AGENT, "learn")
TEAM = Author(Role.TEAM, "team")
IMPORTED = "import"  # the source of an entry that came from a file


def agent(name: str) -> Author:
    """The author for a client that names itself, and so could claim to be anyone."""
    name = " ".join("".join(char for char in name[:60] if char.isprintable()).split()) or "agent"
    reserved = name.casefold() in (HUMAN.source, LEARNER.source, TEAM.source, IMPORTED)
    return Author(Role.AGENT, f"{name} (agent)" if reserved else name)


class Entry(NamedTuple):
    """One memory or, while its status is pending, one proposal."""

    uid: str
    id: str
    text: str
    scope: Scope = Scope.PROJECT
    target: Target = Target.MEMORY
    kind: Kind = Kind.PROCEDURAL
    status: Status = Status.ACTIVE
    tier: Tier = Tier.BREADCRUMB
    created_at: str = ""
    updated_at: str = ""
    salience: float = 0.5
    use_count: int = 0
    last_used_at: str | None = None
    confidence: float = 0.6
    success_count: int = 0
    failure_count: int = 0
    superseded_by: str | None = None
    pinned: bool = False
    shared: bool = False
    flags: tuple[Flag, ...] = ()
    expect: str | None = None
    source: str = HUMAN.source
    why: str | None = None
    file: str | None = None
    quote: str | None = None
    action: Action | None = None  # of a proposal
    about: str | None = None  # the uid of the entry that a proposal would change
    vetted: bool = False  # the human wrote or accepted this text
    # The rest means something only inside one store, and is not exported.
    project: int = GLOBAL
    basis: str | None = None  # the version that `about` had when this was proposed

    @property
    def version(self) -> str:
        """Differs once the entry has changed; bookkeeping leaves it alone."""
        from hashlib import blake2b

        state = f"{self.kind} {self.scope} {self.target} {self.status} {self.pinned:d} {self.text}"
        return blake2b(state.encode(), digest_size=8).hexdigest()

    @property
    def flagged(self) -> bool:
        return not GUARD_FLAGS.isdisjoint(self.flags)

    def public(self) -> dict[str, object]:
        """The entry as `--json` and `export` give it."""
        return dict(zip(_PUBLIC_FIELDS, self, strict=False))


_PUBLIC_FIELDS = Entry._fields[: Entry._fields.index("project")]


class Event(NamedTuple):
    """One line of history: what one batch did to one entry."""

    batch: int
    at: str
    source: str
    action: Action
    why: str | None
    before: Entry | None  # None when the batch made the row
    after: Entry | None  # None for a proposal that now remains only in history

    @property
    def entry(self) -> Entry:
        latest = self.after or self.before
        assert latest is not None
        return latest


class Batch(NamedTuple):
    number: int
    at: str
    role: Role
    source: str
    undoes: int | None
    undone: bool


class Change(NamedTuple):
    """One request to the write path. A field left as None keeps the entry's value, or the default."""

    action: Action
    uid: str | None = None  # of the entry or proposal to act on
    text: str | None = None
    kind: Kind | None = None
    scope: Scope | None = None
    target: Target | None = None
    why: str | None = None
    quote: str | None = None
    file: str | None = None
    expect: str | None = None
    harsh: bool = False
    queue: bool = False  # propose this whatever the gate says
    entry: Entry | None = None  # to import, with its lineage
    past: tuple[Event, ...] = ()  # the history that comes with it


class Effect(StrEnum):
    APPLIED = "applied"
    QUEUED = "queued"
    DUPLICATE = "duplicate"  # the outcome's entry holds this text already
    UNCHANGED = "unchanged"


class Outcome(NamedTuple):
    effect: Effect
    entry: Entry  # as the batch left it; the proposal, when queued
    reason: str = ""  # why it was queued


class Receipt(NamedTuple):
    batch: int | None  # None when nothing changed
    outcomes: list[Outcome]  # one for each change, in the order given
    events: list[Event]
    demoted: list[Entry]  # what left the prompt to make room


class Project(NamedTuple):
    number: int
    id: str
    name: str
    origin: str | None


def now(days_ago: float = 0) -> str:
    """A UTC time in RFC 3339. All have one length, so they compare as text."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - days_ago * 86400))


def normalise(text: str) -> str:
    """LF line ends, no blanks at the end of a line, and none around the whole."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return "\n".join(line.rstrip(" \t") for line in lines).strip()


def canonical(text: str) -> str:
    """The form in which two texts count as equal: spacing, a final stop and the first letter's case aside."""
    text = " ".join(text.split()).removesuffix(".").rstrip()
    return text[:1].lower() + text[1:]


def digest(text: str) -> int:
    """A key that equal texts share."""
    from hashlib import blake2b

    return int.from_bytes(blake2b(canonical(text).encode(), digest_size=8).digest(), signed=True)


_Choice = TypeVar("_Choice", bound=StrEnum)


def choose(choices: type[_Choice], value: object) -> _Choice:
    """The member that a user or an agent named."""
    for choice in choices:
        if choice == value:
            return choice
    raise InputError(f"Unknown {choices.__name__.lower()} {value!r:.60}. Use one of: {', '.join(choices)}.")
