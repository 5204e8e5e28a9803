"""What a document showed: enough to tell later what the human changed, and what changed meanwhile."""

import json
from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

from memvet.editing.document import Heading, heading_of, label_of
from memvet.model import Entry, digest


class Shown(NamedTuple):
    """One block. It holds no text, so that a draft has one copy of each for `purge` to find."""

    uid: str
    id: str
    heading: str  # where the block stood
    place: str  # the heading for its scope and target
    label: str
    fingerprint: str  # of the exact text
    digest: int  # shared by equal texts
    version: str | None  # None once an error has said that it is gone
    about: str | None
    about_version: str | None


def record(entry: Entry, heading: Heading | str, about: Entry | None = None) -> Shown:
    return Shown(
        entry.uid,
        entry.id,
        heading,
        heading_of(entry),
        label_of(entry),
        fingerprint(entry.text),
        digest(entry.text),
        entry.version,
        entry.about,
        about.version if about else None,
    )


def fingerprint(text: str) -> str:
    return blake2b(text.encode(errors="surrogateescape"), digest_size=8).hexdigest()


def dumps(records: Iterable[Shown]) -> str:
    return "".join(f"{json.dumps(shown)}\n" for shown in records)


def loads(text: str) -> list[Shown]:
    return [Shown(*json.loads(line)) for line in text.splitlines()]
