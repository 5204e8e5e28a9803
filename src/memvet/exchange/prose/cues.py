"""Wording that shows how one block bears on another.

A cue only ever adds context to a passage, so a false match makes an entry longer and never changes its sense.
"""

import re

_EMPHASIS = "*_ "

NEGATES = re.compile(
    r"\b(?:never|not|no|nots|cannot|don'?ts?|avoid\w*|forbid\w*|prohibit\w*|disallow\w*|banned|bad|wrong"
    r"|incorrect|anti\W?patterns?|mistakes?|deprecated|obsolete|rejected|off.limits|out.of.scope|non.goals?"
    r"|nicht|nie|niemals|vermeid\w*|verbot\w*|jamais|pas|interdit\w*|nunca|não|[eé]vit\w*|proh?ibido"
    r"|не|нельзя|никогда|запрещ\w*)\b"
    r"|n['\u2019]ts?\b|[❌🚫⛔✗]|禁|不要|不得|不可|不能|勿|避|いけない|ない(?:こと|で)|금지|하지 ?마|말 것",
    re.IGNORECASE,
)
# The items that follow count only as a whole.
BINDS = re.compile(
    r"\b(?:(?:one|all|each) of|either|both|order|steps?|two|three|four|five|six|seven|eight|nine|ten)\b"
    r"|\b(?:only (?:if|when)|unless|except)\W*$",
    re.IGNORECASE,
)
POINTS_AHEAD = re.compile(r"\b(?:following|follows|below|these)\b|以下|如下|下列|次の|다음", re.IGNORECASE)
# Says something of the whole list above it.
QUALIFIES = re.compile(
    r"\W*(?:except(?:ions?)?|unless|otherwise|but|however|(?:the )?only exception"
    r"|(?:why|reason|rationale|how to apply)(?=\**:))\b",
    re.IGNORECASE,
)
POINTS_BACK = re.compile(
    r"\W*(?:this(?! (?:project|repo|repository|file|document|codebase)\b)|that|these|those|it|they|then|or"
    r"|instead|so|because|for example|e\.g|examples?)\b"
    r"|\[[^\]\n]+\]: ",
    re.IGNORECASE,
)
STEP = re.compile(r"\W*(?:(?P<word>step )|(?=\d+[.)]\**\s))(?P<number>\d{1,3})\b", re.IGNORECASE)
PITFALLS = re.compile(r"\b(?:pitfalls?|gotchas?|footguns?|failures and how)\b", re.IGNORECASE)

_ORDER = re.compile(
    r"\W*(?:always|never|do|don'?t|no|use|run|prefer|avoid|keep|be|write|make|follow|read|ask|only|please"
    r"|reply|respond|answer|you|we|i)\s|.*\b(?:must|should|is|are|uses?)\s",
    re.IGNORECASE,
)


def ends_in_colon(text: str) -> bool:
    return text.rstrip(_EMPHASIS).endswith((":", "\uff1a"))


def is_sentence(text: str) -> bool:
    return text.rstrip(_EMPHASIS + ")\"'").endswith((".", "!", "?", "。", "\uff01", "\uff1f"))


def last_sentence(text: str) -> str:
    return re.split(r"(?<=[.!?])\s+", text)[-1]


def is_label(text: str) -> bool:
    """A line in bold that does the work of a heading."""
    return bool(re.fullmatch(r"[^\w*]{0,4}(\*\*|__)[^*\n]{1,80}\1\W{0,3}", text)) and not is_sentence(text)


def is_statement(text: str) -> bool:
    """Whether a line says something by itself, as a title does not."""
    return is_sentence(text) or len(text) > 100 or bool(_ORDER.match(text))
