"""Adding to one of the user's settings files, and taking out exactly what was added."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from pathlib import Path
from typing import Any, NamedTuple

from memvet.connect.jsonc import Jsonc, is_void
from memvet.connect.toml import Toml
from memvet.hosts.wiring import Hook, Item, Keys, Setting

_HOOK_LINE = re.compile(r".*memvet.* hook \w+ --home .+ 2>/dev/null \|\| true", re.DOTALL)


class Did(StrEnum):
    """In the order in which steps at one place are taken back."""

    LISTED = auto()  # `text` is the item
    FILLED = auto()  # an object or array; `text` is how it was spelt, if it was there and empty
    WIDENED = auto()  # a lone word into an object; `text` is the word as it was spelt
    SET = auto()  # `text` is the value that it replaced, if any


class Step(NamedTuple):
    """Enough about one edit to take it back."""

    did: Did
    keys: Keys
    text: str | None = None


class SettingsFile:
    """Raises ValueError for a file that does not parse, or has the wrong shape."""

    def __init__(self, path: Path, text: str, steps: Sequence[Step] = ()) -> None:
        self.steps = list(steps)
        self._bom = "\ufeff" if text.startswith("\ufeff") else ""
        self._newline = "\r\n" if 0 < text.count("\r\n") == text.count("\n") else "\n"
        text = text.removeprefix(self._bom).replace(self._newline, "\n")
        self._document: Jsonc | Toml
        if path.suffix == ".toml":
            self._document = Toml(text)
        elif is_void(text):
            self._note(Did.SET, (), text)
            self._document = Jsonc(_with_object(text))
        else:
            self._document = Jsonc(text)

    @property
    def text(self) -> str:
        return self._bom + self._document.text.replace("\n", self._newline)

    def get(self, keys: Keys) -> Any:
        value = self._document.data
        for key in keys:
            try:
                value = value[key]
            except (LookupError, TypeError):
                return None
        return value

    def hooks(self) -> Iterator[Keys]:
        """Where memvet's hooks are, whichever program and store they name."""
        for event in _keys(self.get(("hooks",))):
            for group in _keys(self.get(("hooks", event))):
                handlers = ("hooks", event, group, "hooks")
                for index in _keys(self.get(handlers)):
                    if _HOOK_LINE.fullmatch(str(self.get((*handlers, index, "command")))):
                        yield (*handlers, index)

    def add(self, addition: Setting | Item | Hook) -> None:
        match addition:
            case Setting(keys, value, shorthand):
                self._open(keys[:-1], dict, shorthand)
                self._set(keys, value)
            case Item(keys, item):
                if item not in (items := self._open(keys, list)):
                    self._note(Did.LISTED, keys, item)
                    self._document.put((*keys, len(items)), item)
            case Hook(event, handler):
                groups = self._open(("hooks", event), list)
                # Changed where it stands: Codex knows the hooks that it trusts by their positions.
                if old := next((keys for keys in self.hooks() if keys[1] == event), None):
                    if self.get((*old, "command")) != handler["command"]:
                        self._document.put((*old, "command"), handler["command"])
                else:
                    self._document.put(("hooks", event, len(groups)), {"hooks": [handler]})

    def adopt(self, addition: Setting | Item | Hook) -> None:
        """Take an addition for memvet's own, where the record of setup is missing."""
        keys = ("hooks", addition.event) if isinstance(addition, Hook) else addition.keys
        if isinstance(self._document, Jsonc):
            self._note(Did.FILLED, (), "{}")
            for depth in range(1, len(keys) + (not isinstance(addition, Setting))):
                self._note(Did.FILLED, keys[:depth])
        if isinstance(addition, Setting):
            self._note(Did.SET, keys)
        elif isinstance(addition, Item):
            self._note(Did.LISTED, keys, addition.value)

    def revert(self) -> None:
        document = self._document
        for keys in reversed(list(self.hooks())):
            document.delete(keys if len(self.get(keys[:-1])) > 1 else keys[:-2])
        for step in sorted(self.steps, key=lambda step: (-len(step.keys), list(Did).index(step.did))):
            did, keys, text = step
            value = self.get(keys)
            if did is Did.SET and not keys:
                if text is not None and document.text == _with_object(text):
                    document.text = text
            elif did is Did.LISTED:
                if isinstance(value, list) and text in value:
                    document.delete((*keys, value.index(text)))
            elif self._untouched(step, value):
                if text is None:
                    document.delete(keys)
                else:
                    document.respell(keys, text)
        self.steps = []

    def _untouched(self, step: Step, value: object) -> bool:
        """Whether taking a step back would lose nothing that the user has added since."""
        if step.did is Did.WIDENED:
            return isinstance(value, dict) and list(value.values()) == [Jsonc(step.text or "").data]
        if step.did is Did.FILLED:
            return value in ({}, []) and not self._document.spell(step.keys)[1:-1].strip()
        return value is not None

    def _open(self, keys: Keys, kind: type, shorthand: str = "") -> Any:
        """The object or array at these keys, made if it is missing."""
        document = self._document
        parent = self._open(keys[:-1], dict, shorthand) if keys else None
        value = self.get(keys)
        if isinstance(document, Toml) and (value is None or isinstance(value, dict)):
            return {}  # a table's header implies its parents
        if parent is not None and keys[-1] not in parent:
            self._note(Did.FILLED, keys)
            document.put(keys, kind())
        elif keys and shorthand and isinstance(value, str):
            self._note(Did.WIDENED, keys, document.spell(keys))
            document.put(keys, {shorthand: value})
        elif not isinstance(value, kind):
            name = f"`{'.'.join(map(str, keys))}`" if keys else "its content"
            raise ValueError(f"{name} should be {'a list' if kind is list else 'an object'}")
        elif not value:
            self._note(Did.FILLED, keys, document.spell(keys))
        elif keys:
            self._note(Did.FILLED, keys)
        return self.get(keys)

    def _set(self, keys: Keys, value: object) -> None:
        current = self.get(keys)
        if isinstance(value, dict) and isinstance(current, dict):
            if not current:
                self._open(keys, dict)  # which notes how it was spelt
            for key, inner in value.items():
                self._set((*keys, key), inner)
        elif current != value:
            is_there = keys[-1] in _keys(self.get(keys[:-1]))  # perhaps as null
            self._note(Did.SET, keys, self._document.spell(keys) if is_there else None)
            self._document.put(keys, value)

    def _note(self, did: Did, keys: Keys, text: str | None = None) -> None:
        """The first note of a place holds what the user had there, and stands for all that is inside it."""
        step = Step(did, keys, text)
        for old in self.steps:
            same = old == step if did is Did.LISTED else old[:2] == step[:2]
            if same or (old.did is Did.SET and old.keys and old.keys == keys[: len(old.keys)]):
                return
        self.steps.append(step)


def _with_object(void: str) -> str:
    return f"{void}\n{{}}\n" if void else "{}\n"


def _keys(container: object) -> Sequence[str | int]:
    if isinstance(container, list):
        return range(len(container))
    return list(container) if isinstance(container, dict) else ()
