"""JSON with comments and trailing commas, edited in place: `delete` undoes `put` byte for byte."""

import json
import re
from typing import Any, NamedTuple

from memvet.hosts.wiring import Keys

# What is never closed is matched to the end, so that it is scanned once. The JSON parser then refuses it.
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)|/\*.*", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{]\s*+,|(,)(?=\s*[]}}])")
_GAP = re.compile(r"[\s,:]*")
_decode = json.JSONDecoder().raw_decode


class _Span(NamedTuple):
    start: int  # of the key, if there is one
    value: int
    end: int


class Jsonc:
    def __init__(self, text: str) -> None:
        self._load(text)

    def _load(self, text: str) -> None:
        # Blanking keeps every offset, so the standard parser can find the places to edit.
        self.text = self._bare = self._plain = text
        try:
            self.data: Any = json.loads(text)
        except ValueError:
            self._bare = _blank(_COMMENT, text)
            self._plain = _blank(_TRAILING_COMMA, self._bare)
            self.data = json.loads(self._plain)

    def spell(self, keys: Keys) -> str:
        """A value as the file has it."""
        span = self._find(keys)
        return self.text[span.value : span.end]

    def respell(self, keys: Keys, spelling: str) -> None:
        span = self._find(keys)
        self._load(self.text[: span.value] + spelling + self.text[span.end :])

    def put(self, keys: Keys, value: object) -> None:
        """Replace a value, or add it after the last one of its object or array."""
        parent = self._find(keys[:-1])
        members = self._members(parent)
        if keys[-1] in members:
            self.respell(keys, self._dump(value, self._margin(members[keys[-1]].start)))
            return
        text, last = self.text, max(members.values(), default=None)
        at = len(text[: parent.end - 1].rstrip())
        outer = self._line_indent(parent.start)
        margin = self._margin(last.start) if last else outer + self._indent()
        if margin is None and last and "//" in text[last.end : at]:
            margin = outer + self._indent()
        label = f"{json.dumps(keys[-1])}: " if isinstance(keys[-1], str) else ""
        member = (" " if margin is None else f"\n{margin}") + label + self._dump(value, margin)
        if last is None:
            closing = f"\n{outer}" if at == parent.value + 1 and "\n" not in text[at : parent.end] else ""
            self._load(text[:at] + member + closing + text[at:])
        elif "," in self._bare[last.end : at]:
            self._load(f"{text[:at]}{member},{text[at:]}")
        else:
            self._load(f"{text[: last.end]},{text[last.end : at]}{member}{text[at:]}")

    def delete(self, keys: Keys) -> None:
        parent = self._find(keys[:-1])
        span = self._members(parent)[keys[-1]]
        start = len(self.text[: span.start].rstrip())
        comma = self._bare.find(",", span.end, parent.end)
        if comma < 0:
            comma = self._bare.rfind(",", parent.value, span.start)
        # A // comment before the member must not swallow what follows the member on its line.
        follows = re.split("[\r\n]", self.text[span.end :], maxsplit=1)[0].strip(", \t")
        if follows and _blank(_COMMENT, self.text[:start] + "}").endswith(" "):
            start = span.start
        text = self.text
        for first, end in sorted([(start, span.end), *[(comma, comma + 1)] * (comma >= 0)], reverse=True):
            text = text[:first] + text[end:]
        self._load(text)

    def _find(self, keys: Keys) -> _Span:
        start = self._skip(0)
        span = _Span(start, start, len(self._plain.rstrip()))
        for key in keys:
            span = self._members(span)[key]
        return span

    def _members(self, parent: _Span) -> dict[str | int, _Span]:
        members: dict[str | int, _Span] = {}
        named, end = self._plain[parent.value] == "{", parent.value + 1
        while (start := self._skip(end)) < parent.end - 1:
            key, end = _decode(self._plain, start) if named else (len(members), start)
            value = self._skip(end)
            end = _decode(self._plain, value)[1]
            members[key] = _Span(start, value, end)
        return members

    def _skip(self, at: int) -> int:
        gap = _GAP.match(self._plain, at)
        return gap.end() if gap else at

    def _line_indent(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip())]

    def _margin(self, at: int) -> str | None:
        """The indent of a member that opens its line."""
        indent = self._line_indent(at)
        return indent if self.text.endswith(f"\n{indent}", 0, at) else None

    def _indent(self) -> str:
        first = re.search(r'\n([ \t]+)"', self.text)
        return first[1] if first else "  "

    def _dump(self, value: object, margin: str | None) -> str:
        indent = None if margin is None else self._indent()
        return json.dumps(value, ensure_ascii=False, indent=indent).replace("\n", f"\n{margin}")


def is_void(text: str) -> bool:
    """Whether a file holds nothing but comments, if that."""
    return not text.lstrip().startswith("{") and not _blank(_COMMENT, text).strip()


def _blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: re.sub(".", " ", match[0]) if match[1] else match[0], text)
