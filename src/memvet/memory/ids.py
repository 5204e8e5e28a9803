"""Making uids, and the short ids that stand for them."""

import os
from base64 import b32encode
from hashlib import blake2b

from memvet.model import UID_PREFIX, Kind
from memvet.store import Store

_KINDS = frozenset(Kind)


def new_uid() -> str:
    return _spell(os.urandom(16))


def uid_in(project: str, uid: str) -> str:
    """The uid that a copy of an entry has in another project: always the same, so it is copied once."""
    return _spell(blake2b(f"{project} {uid}".encode(), digest_size=16).digest())


def short_id(store: Store, uid: str) -> str:
    name = uid.removeprefix(UID_PREFIX)
    rivals = [entry.uid for entry in store.entries.starting(name[:8]) if entry.uid != uid]
    length = 8
    while name[:length] in _KINDS or any(rival.startswith(UID_PREFIX + name[:length]) for rival in rivals):
        length += 1
    return name[:length]


def _spell(data: bytes) -> str:
    return UID_PREFIX + b32encode(data).decode().rstrip("=").lower()
