"""dirge's earlier files, MEMORY.md and PITFALLS.md, in which a line with only § ends an entry."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from memvet.errors import InputError
from memvet.exchange import fields
from memvet.exchange.jsonl import MAX_LINE_BYTES
from memvet.exchange.prose.blocks import parse, unfenced
from memvet.exchange.prose.passages import whole
from memvet.exchange.source import Finding, Found, Remark, Source
from memvet.model import MAX_TEXT_BYTES, Target

_SEPARATOR = re.compile(r"^[ \t]*§[ \t]*$", re.MULTILINE)


def recognises(source: Source) -> bool:
    if "§" in source.text and _SEPARATOR.search(unfenced(source.text)):
        return True
    # A lone entry has no separator.
    return (
        source.path.name.startswith(("MEMORY.md", "PITFALLS.md")) and _beside(source, ".meta.json").is_file()
    )


def read(source: Source) -> Iterator[Finding]:
    lineage, usage = _sidecar(source, ".meta.json"), _sidecar(source, ".usage.json")
    target = Target.PITFALLS if source.path.name.upper().startswith("PITFALLS") else Target.MEMORY
    start = 1
    for chunk in _SEPARATOR.split(source.text):
        text = chunk.strip()
        line = start + chunk.count("\n", 0, len(chunk) - len(chunk.lstrip()))
        start += chunk.count("\n")
        if len(text.encode()) > MAX_TEXT_BYTES:
            yield from (source.found(*part, target=target) for part in whole(parse(text, line)))
        elif text:
            key = _fnv(text) if lineage or usage else ""
            record = _record(lineage.get(key), usage.get(key))
            record |= {"text": text, "target": target, "scope": source.scope, "file": source.name}
            try:
                yield Found(source.at(line), fields.entry(record))
            except InputError as error:
                yield Remark(f"{source.at(line)}: In its .meta.json or .usage.json, {error}", failed=True)


def _record(lineage: object, usage: object) -> dict[str, object]:
    record: dict[str, object] = {}
    if isinstance(lineage, dict):
        record |= {"uid": lineage.get("id"), "kind": lineage.get("kind")}
        if isinstance(lifecycle := lineage.get("lifecycle"), dict):
            record |= {"salience": lifecycle.get("salience"), "status": lifecycle.get("status")}
    if isinstance(usage, dict):
        record["created_at"] = usage.get("first_seen_at")
    return record


def _beside(source: Source, name: str) -> Path:
    return source.path.with_name(name + ".imported" * (source.path.suffix == ".imported"))


def _sidecar(source: Source, name: str) -> dict[str, Any]:
    path = _beside(source, name)
    if path.is_file() and path.stat().st_size > MAX_LINE_BYTES:
        raise InputError(f"{path.name} beside it is larger than {MAX_LINE_BYTES // 2**20} MB. Move it away.")
    try:
        values = json.loads(path.read_bytes()) if path.is_file() else {}
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict):
        raise InputError(f"{path.name} beside it is not a JSON object. Correct that file, or move it away.")
    return values


def _fnv(text: str) -> str:
    """The 64-bit FNV-1a hash, by which the sidecars know an entry."""
    value = 0xCBF29CE484222325
    for byte in text.encode():
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return f"{value:016x}"
