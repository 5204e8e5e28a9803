"""The keys between two `---` lines.

They are read line by line, as the agents read them: Cursor itself writes `globs: *.py`, which is not YAML.
"""

import re

_KEY = r"[a-z][\w-]*[ \t]*:"
_RULE = r"---[ \t]*(?:\n|\Z)"
_KNOWN = r"(?:name|description|globs|paths|applyTo|alwaysApply):"
_CLOSED = rf"(?P<all>{_RULE}(?P<keys>{_KNOWN}.*\n(?:.+\n){{0,30}}?){_RULE})"
_AT_THE_TOP = rf"\A\s*(?P<all>{_RULE}(?P<keys>(?:.*\n){{0,200}}?)(?:{_RULE}|\.\.\.\n))"
_NEVER_CLOSED = rf"\A\s*(?P<all>{_RULE}(?P<keys>(?:{_KNOWN}.*\n(?:[ \t]+\S.*\n)*)+))"
_UNDER_A_TITLE = rf"\A(?:.*\n){{1,4}}?{_CLOSED}"
_AT_THE_END = rf"(?m)^{_CLOSED}\s*\Z"


def split(text: str) -> tuple[dict[str, str], str]:
    """The keys, nested ones too, and the text with blank lines in their place: lines keep their numbers."""
    for pattern in (_AT_THE_TOP, _NEVER_CLOSED, _UNDER_A_TITLE, _AT_THE_END) if "---" in text else ():
        if (match := re.search(pattern, text)) and _holds_only_keys(match["keys"]):
            start, end = match.span("all")
            return _keys(match["keys"]), text[:start] + "\n" * match["all"].count("\n") + text[end:]
    return {}, text


def _holds_only_keys(block: str) -> bool:
    """Prose can stand between two horizontal rules too."""
    *known, last = re.split(rf"(?m)^{_KNOWN}", block)
    if not known and not re.match(rf"\s*{_KEY}", block):
        return False
    return not re.search(rf"\n[ \t]*\n(?!{_KEY})\S", last)


def _keys(block: str) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in block.split("\n"):
        key = re.match(rf"([ \t]*)({_KEY})(.*)", line)
        # An indented line belongs to a value that has begun, even when it holds a colon.
        if key and not (key[1] and lines and "metadata" not in values):
            line, lines = key[3], values.setdefault(key[2].rstrip(": \t"), [])
        if line.strip() and not line.lstrip().startswith("#"):
            lines.append(line.strip())
    return {key: re.sub(r"\A[>|][-+]?\n", "", "\n".join(lines)) for key, lines in values.items()}


def phrase(value: str) -> str:
    """A value as one line of text, without its quotes."""
    value = " ".join(value.split())
    quoted = re.fullmatch(r"""(["'])(.*)\1""", value)
    return quoted[2].replace('\\"', '"') if quoted else value


def patterns(value: str) -> list[str]:
    """Globs, whether given bare, quoted, with commas between them, as an array or as a list."""
    value = re.sub(r"(?m)^[-*+][ \t]+|[ \t]#.*", "", value).strip()
    if re.match(r"""\[(?:\s|["'*]|[^\]]*\Z|.*\]\Z)""", value, re.DOTALL):
        value = value[1:].removesuffix("]")
    found = (each.strip(" \t\"'") for each in re.findall(r"(?:\{[^{}\n]*\}|[^,\n])+", value))
    return [each for each in dict.fromkeys(found) if each not in ("", "null", "~")]
