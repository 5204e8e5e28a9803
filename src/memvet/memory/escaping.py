"""Shows a human the characters that a screen would hide or obey."""

import re

# Patterns stay strings until `re` is asked for them: most runs meet only plain text and compile nothing.
CONTROL = r"\x00-\x08\x0b-\x1f\x7f-\x9f"
# Unicode's default-ignorable code points, and the annotation marks, which also draw nothing.
INVISIBLE = (
    r"\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    r"\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
_SUSPECT = rf"[{CONTROL}{INVISIBLE}\ud800-\udfff]"

_EMOJI = (
    r"[\xa9\xae\u203c\u2049\u2122\u2139\u2194-\u21aa\u231a-\u23ff\u24c2\u25aa-\u27bf\u2934\u2935"
    r"\u2b05-\u2b55\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
)
# Arabic and its neighbours, the scripts of India and Sri Lanka, Myanmar and Khmer.
_JOINING = r"[\u0620-\u0dff\u1000-\u109f\u1780-\u17b3\u17b6-\u17ff\ufb50-\ufdff\ufe70-\ufefc]"
# Only the flags that Unicode recommends: other tags draw nothing, so a row of flags could spell a message.
_FLAG_TAGS = "|".join(
    "".join(chr(0xE0000 + ord(letter)) for letter in region) for region in ("gbeng", "gbsct", "gbwls")
)
_ORDINARY = (
    rf"(?<={_EMOJI})(?:\ufe0f?\u200d(?={_EMOJI})|[\ufe0e\ufe0f])"
    r"|(?<=[0-9#*])\ufe0f(?=\u20e3)"
    rf"|(?<={_JOINING})[\u200c\u200d]|(?<=\w)[\u200c\u200d](?={_JOINING})"
    rf"|(?<=\U0001f3f4)(?:{_FLAG_TAGS})\U000e007f"
)
_ORDINARY_OR_HIDDEN = rf"(?={_SUSPECT})(?:{_ORDINARY}|(?P<hidden>.))"


def visible(text: str) -> str:
    r"""The text with invisible, direction-changing and control characters written as `\u200b`."""
    if text.isascii() and text.replace("\n", "").replace("\t", "").isprintable():
        return text
    if not re.search(_SUSPECT, text):
        return text
    return re.sub(_ORDINARY_OR_HIDDEN, _escape, text)


def _escape(match: re.Match[str]) -> str:
    if not match["hidden"]:
        return match[0]
    code = ord(match[0])
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
