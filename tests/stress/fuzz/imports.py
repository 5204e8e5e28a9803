"""Every format that `import` and `sync` read."""

import json
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import apsw

from memvet.errors import MemvetError
from memvet.exchange import jsonl, markdown
from memvet.exchange.importing import bring_in
from memvet.exchange.reading import Reading
from memvet.exchange.team import content
from memvet.memory.workspace import Workspace
from memvet.memory.writes import apply
from memvet.model import Action, Change, normalise


@cache
def _workspace(folder):
    return Workspace.open(folder)


def _read(name, data):
    (path := Path(name).absolute()).write_bytes(data)
    return Reading(Path.cwd(), [path])


def _check_stored(found):
    """Whatever the store takes can be exported, and read again."""
    workspace = _workspace(Path.cwd())
    with workspace.store.writing(keep=False):
        bring_in(workspace, found[:5], accept=True, rehearse=False)
        again = _read("export.jsonl", "\n".join(jsonl.export(workspace)).encode())
        assert not again.remarks, again.remarks
        assert [each.entry.text for each in again.found] == [entry.text for entry in workspace.entries()]


def check_notes(data):
    Path("other.md").write_text("Linked.\n")
    for each in _read("MEMORY.md", data).found:
        each.entry.text.encode()
    workspace = _workspace(Path.cwd())
    with suppress(MemvetError), workspace.store.writing(keep=False):
        apply(workspace, [Change(Action.ADD, text=(text := normalise(data.decode(errors="replace"))))])
        again = _read("export.md", markdown.export(workspace).encode())
        assert [each.entry.text for each in again.found] == [text], again.remarks


def check_records(data):
    _check_stored(_read("memory.jsonl", data).found)


def check_dirge(data):
    """The first line is a row of its database, and the second a sidecar of its earlier files."""
    row, _, sidecar = data.partition(b"\n")
    (path := Path("state.db").absolute()).unlink(missing_ok=True)
    with closing(apsw.Connection(str(path))) as database, suppress(apsw.Error):
        database.execute("PRAGMA synchronous = OFF")
        columns = ", ".join(f"?1 ->> '{name}' AS {name}" for name in ROW)
        database.execute(f"CREATE TABLE memories AS SELECT {columns}", (row.decode(errors="replace"),))
    for name in (".meta.json", ".usage.json"):
        Path(name).write_bytes(sidecar)
    _check_stored(Reading(Path.cwd(), [path]).found + _read("PITFALLS.md", "a\n§\nb".encode()).found)


def check_team(data):
    try:
        parsed = content.parse(data)
    except MemvetError:
        return
    if len(rendered := content.render(parsed).encode()) <= content.MAX_BYTES:
        assert content.parse(rendered) == parsed


NOTES = [
    "---\ndescription: 'A b'\nglobs: [\"*.{a,b}\", c] # d\nalwaysApply: false\n---\n# Title\n\n## Do NOT\n\n"
    "Avoid these:\n\n- a\n  - b:\n-\tc\n\nExcept d.\n\n1. e\n2. f\n\n```sh\ng\n```\n\n@other.md\n",
    "Notes\n\n<rules>\n\n    - a\n\n</rules>\n<!-- b -->\n**Bad**\n> c\n\n| d | e |\n|---|---|\n| f | g |\n\n"
    "### Step 1\nThis is h.\n\n<memvet>\ni\n</memvet>\n\nj\n---\nname: k\n---\n",
    "---\nname: a\nmetadata:\n  type: feedback\n---\n# A\n## B\nc\n\n**Why:** d\n",
    "# Memory\n- [A](other.md#b) - c\n- [D](lost.md)\n",
    "# Task Group: a\napplies_to: cwd=~/b; c\n\n## Gotchas\n- d [Task 1] [Task 2]\n## keywords\n- e\n",
    "v1\n\n## User Profile\na\n",
    "a\n§\nb\n\n<<<<<<< c\n",
    "<!-- memvet export -->\n\n## Global pitfalls\n\n- a\n  b\n- ```text\n  # c\n  ```\n\n"
    "<!-- end of memvet export -->\n",
]
UID, TIME = "urn:ump:" + "a" * 26, "2026-03-01T10:00:00+01:00"
LINEAGE = {"uid": UID, "kind": "procedural", "status": "active", "salience": 0.5, "created_at": TIME}
EVENT = {"at": TIME, "source": "b", "action": "add", "why": "c", "after": {"text": "d"}}
RECORDS = [
    [{"text": "a", **LINEAGE, "flags": ["stale"], "pinned": True, "source": "b", "history": [EVENT]}],
    [
        {"text": "a", "uid": UID, "kind": "overview", "scope": "global", "use_count": 2, "file": "b"},
        {"text": "c", "status": "pending", "action": "replace", "about": UID, "expect": "make"},
        {"text": "d", "status": "superseded", "superseded_by": UID, "last_used_at": TIME},
    ],
    [
        {"type": "entity", "name": "a", "entityType": "b", "observations": ["c", "d"]},
        {"type": "relation", "from": "a", "relationType": "e_f", "to": "g"},
    ],
]
ROW = {"id": 1, "content": "a", **LINEAGE, "use_count": 1, "expectation": "command_ran:git commit|make"}
SIDECAR = {"af63dc4c8601ec8c": {"id": UID, "lifecycle": {"salience": 0.5}, "first_seen_at": TIME}}
TARGETS = {
    "notes": (check_notes, NOTES),
    "records": (check_records, ["\n".join(map(json.dumps, records)) for records in RECORDS]),
    "dirge": (check_dirge, [f"{json.dumps(ROW)}\n{json.dumps(SIDECAR)}"]),
    "team": (
        check_team,
        ["---\nkind: 'semantic' # a\ntarget: pitfalls\n---\n\nb\n", "a\n---\nb: c\n<<<<<< d"],
    ),
}
