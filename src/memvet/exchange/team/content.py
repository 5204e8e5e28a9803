"""What a team file says: a kind and a target in front matter, then the text. These functions are pure."""

import re
from hashlib import blake2b
from typing import NamedTuple

from memvet.errors import InputError
from memvet.model import MAX_TEXT_BYTES, Entry, Kind, Target, choose, normalise

MAX_BYTES = 4 * MAX_TEXT_BYTES  # leaves room for front matter and CRLF

_MARKER = re.compile(r"^(?:<{7}|>{7}|\|{7})(?: |$)", re.M)
_FRONT_MATTER = re.compile(r"---\n(.*?)^---$", re.M | re.S)
_MISPLACED = re.compile(r"^---\n\s*(?:kind|target)\s*:", re.M | re.I)
_FIELD = re.compile(r"^[ \t]*(kind|target)[ \t]*:([^#\n]*)", re.M)


class Content(NamedTuple):
    text: str
    kind: Kind
    target: Target

    @property
    def version(self) -> str:
        """The same however the file is laid out or saved."""
        return blake2b(render(self).encode(), digest_size=8).hexdigest()


def content_of(entry: Entry) -> Content:
    return Content(entry.text, entry.kind, entry.target)


def render(content: Content) -> str:
    return f"---\nkind: {content.kind}\ntarget: {content.target}\n---\n\n{content.text}\n"


def parse(data: bytes) -> Content:
    """Raises InputError, which never quotes the file: it may hold a credential."""
    if len(data) > MAX_BYTES:
        raise InputError(f"It is too large: an entry has {MAX_TEXT_BYTES:,} bytes at most. Split it.")
    try:
        text = normalise(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("It is not UTF-8. Save it as UTF-8.") from None
    if has_markers(text):
        raise InputError("It has conflict markers. Resolve the conflict, then sync again.")
    fields = {"kind": "procedural", "target": "memory"}
    front = _FRONT_MATTER.match(text)
    if front and (":" in front[1] or not front[1].strip()):
        fields |= {name: value.strip(" \t\"'") for name, value in _FIELD.findall(front[1].lower())}
        text = text[front.end() :].strip()
    elif _MISPLACED.search(text):
        raise InputError("Its kind and target must stand at the very top, between two `---` lines.")
    if not text:
        raise InputError("It has no text. Write some, or delete the file.")
    try:
        return Content(text, choose(Kind, fields["kind"]), choose(Target, fields["target"]))
    except InputError:
        raise InputError(
            f"Its kind must be one of {', '.join(Kind)}, and its target {' or '.join(Target)}."
        ) from None


def has_markers(text: str) -> bool:
    return bool(_MARKER.search(text))
