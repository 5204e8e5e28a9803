"""TOML, edited in place.

A whole table is added and deleted as lines. tomlkit would leave blank lines behind, and would take
the comments above the next table with it.
"""

import re
import tomllib
from functools import reduce
from operator import getitem
from typing import Any

import tomlkit

from memvet.hosts.wiring import Keys


class Toml:
    def __init__(self, text: str) -> None:
        self._load(text)

    def _load(self, text: str) -> None:
        self.data: Any = tomllib.loads(text)
        self.text = text

    def spell(self, keys: Keys) -> str:
        """A value as the file has it."""
        return str(self._parent(keys)[1].item(keys[-1]).as_string())

    def respell(self, keys: Keys, spelling: str) -> None:
        self._assign(keys, tomlkit.value(spelling))

    def put(self, keys: Keys, value: object) -> None:
        if not isinstance(value, dict):
            self._assign(keys, value)
            return
        table = f"[{'.'.join(map(str, keys))}]\n{tomlkit.dumps(value)}".rstrip()
        body = self.text.removesuffix("\n")
        try:
            self._load(f"{body}\n\n{table}{self.text[len(body) :]}" if self.text else f"{table}\n")
        except ValueError:  # its parent is an inline table, which a header cannot extend
            inline = tomlkit.inline_table()
            inline.update(value)
            self._assign(keys, inline)

    def delete(self, keys: Keys) -> None:
        document, parent = self._parent(keys)
        del parent[keys[-1]]
        name = re.escape(".".join(map(str, keys)))
        table = rf"^\[{name}[].].*(?:(?:\n[ \t]*(?:#.*)?)*\n[ \t]*[^[#\s].*)*"
        cut = re.sub(rf"\A{table}\n?|\n?\n{table}", "", self.text, flags=re.MULTILINE)
        text = tomlkit.dumps(document)
        try:
            self._load(cut if tomllib.loads(cut) == tomllib.loads(text) else text)
        except ValueError:
            self._load(text)

    def _assign(self, keys: Keys, value: object) -> None:
        document, parent = self._parent(keys)
        parent[keys[-1]] = value
        self._load(tomlkit.dumps(document))

    def _parent(self, keys: Keys) -> tuple[tomlkit.TOMLDocument, Any]:
        document: Any = tomlkit.parse(self.text)
        return document, reduce(getitem, keys[:-1], document)
