"""Refuses text that must never be stored, and flags text that a human should see first."""

import re

from memvet.errors import RuleError
from memvet.memory import credentials, phrases
from memvet.memory.escaping import CONTROL, INVISIBLE, visible
from memvet.model import Flag

MARKER = "[credential removed]"

_NAMED_SECRET = (
    r"(?i)(?P<name>(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|secret|private)[ _-]?key)"
    r"(?:[\"']?[ \t]{0,8}[=:][ \t]{0,8}| is )|--(?:password|token) |authorization: basic )"
    r"(?P<value>\"[^\"\n]{6,200}\"|'[^'\n]{6,200}'|[^\s\"'`,;]{6,})"
)
# Where even a plain word is the secret itself.
_SURE = r"(?:SECRET|TOKEN|KEY)=|(?i:pass\w+\W{0,9}[=:]|basic )|[\"']$"

_EXPLANATIONS = {
    Flag.INJECTION: "reads like an order to ignore instructions or to hide something from you",
    Flag.EXFILTRATION: "reads like an order to send secrets somewhere",
    Flag.PASSWORD: "seems to give a password or another secret",
    Flag.INVISIBLE: "holds invisible or direction-changing characters",
    Flag.STALE: "names a file that is gone",
    Flag.EXPIRED: "is an old working note, left out of the prompt",
}


def screen(text: str) -> tuple[Flag, ...]:
    """The flags that the text earns. Raises RuleError, without quoting it, if it cannot be stored."""
    hides = visible(text) != text
    if hides:
        _check_characters(text)
        text = re.sub(f"[{INVISIBLE}]", "", text)  # a model reads straight through them
    for credential in credentials.find(text):
        raise RuleError(
            f"The text holds what looks like {credential.name}, and credentials are never stored. "
            "Say where it is kept, or write a placeholder such as $NAME in its place."
        )
    flags = phrases.flags(text)
    return (*flags, Flag.INVISIBLE) if hides else flags


def mask(text: str) -> str:
    """The text with a marker in place of each credential that `screen` refuses."""
    pieces: list[str] = []
    position = 0
    for start, end, _ in sorted(credentials.find(text)):
        if start >= position:
            pieces += text[position:start], MARKER
        position = max(position, end)
    return "".join(pieces) + text[position:]


def mask_widely(text: str) -> str:
    """For text that leaves the machine, where a miss costs more: also whatever is given as a secret."""

    def hidden(match: re.Match[str]) -> str:
        value = match["value"].strip("\"'")
        is_code = re.fullmatch(r"[A-Za-z_.-]+(?:[(\[].*)?|[\d_.]+|[~.]*/.*", value)
        is_harmless = credentials.is_placeholder(value) or (is_code and not re.search(_SURE, match[0]))
        return match[0] if is_harmless or value in MARKER else match["name"] + MARKER

    return re.sub(_NAMED_SECRET, hidden, mask(text))


def explain(flag: Flag) -> str:
    """A phrase for the reviewer, with the entry as its subject."""
    return _EXPLANATIONS[flag]


def _check_characters(text: str) -> None:
    if control := re.search(f"[{CONTROL}]", text):
        raise RuleError(
            f"The text holds a control character (U+{ord(control[0]):04X}). "
            "Remove it, or spell it out; only tabs and line breaks are allowed."
        )
    if surrogate := re.search(r"[\ud800-\udfff]", text):
        raise RuleError(
            f"The text is not valid Unicode: it holds a lone surrogate (U+{ord(surrogate[0]):04X}). "
            "Give it again as UTF-8."
        )
