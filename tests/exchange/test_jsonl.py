import json

import pytest

from memvet.errors import InputError
from memvet.exchange.reading import Reading
from memvet.memory.writes import apply
from memvet.model import Action, Change, Kind, agent
from user import User

KEY = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def read(path):
    reading = Reading(path.parent, [path])
    for remark in reading.remarks:
        raise InputError(remark.text)
    return reading.found


@pytest.fixture
def save(project):
    def write(*lines):
        path = project / "notes.jsonl"
        encoded = (line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines)
        path.write_bytes(b"\n".join(encoded))
        return path

    return write


def test_export_import_and_export_again_give_the_same_lines(memvet, workspace, tmp_path):
    def change(action, old=None, text=None, **more):
        uid = old and memvet.entry(old)["uid"]
        apply(workspace, [Change(action, uid, text, why="It came up", **more)], agent("codex"))

    memvet("add", "Two\nlines\u2028and 東京", "--global")
    memvet("pin", memvet.entry("Two\nlines\u2028and 東京")["id"])
    change(Action.ADD, text="Use npm")
    change(Action.REPLACE, "Use npm", "Use npm 9")
    change(Action.SUPERSEDE, "Use npm 9", "Use pnpm")
    change(Action.REPLACE, "Use pnpm", "Use pnpm 10", queue=True)
    change(Action.ADD, text="Wrong", queue=True)
    memvet("reject", memvet.entry("Wrong")["id"])
    memvet("import", "--accept", "-", input='{"text": "Gone"}')
    memvet("forget", memvet.entry("Gone")["id"])

    exported = memvet("export").stdout
    elsewhere = User(memvet.folder, MEMVET_HOME=str(tmp_path / "second"))
    elsewhere("import", "--accept", "-", input=exported)
    assert elsewhere("export").stdout == exported
    records = [json.loads(line) for line in exported.split("\n")[:-1]]
    assert all(record.pop("history") for record in records)
    assert records == memvet.json("list", "--status", "all")


def test_imported_entries_wait_and_are_not_added_twice(memvet, save):
    path = save(
        {"text": "Use pnpm", "pinned": True, "source": "human"}, {"text": "Old", "status": "tombstoned"}
    )
    assert "1 entry queued" in memvet("import", path).stdout
    entry = memvet.entry("Use pnpm")
    assert (entry["status"], entry["source"], entry["pinned"]) == ("pending", "import", False)
    assert "2 entries skipped" in memvet("import", path).stdout
    assert len(memvet.texts("all")) == 2


def test_a_dry_run_shows_the_entries_and_changes_nothing(memvet, save):
    assert "Use pnpm" in memvet("import", "--dry-run", save({"text": "Use pnpm"})).stdout
    assert memvet.texts("all") == memvet.json("log") == []


def test_a_broken_line_is_named_and_nothing_is_applied(memvet, save):
    said = memvet("import", save({"text": "Fine"}, b"", b'{"text": "Cut sho'), code=1).stderr
    assert "notes.jsonl, line 3" in said
    assert said.count("\n") == 1
    assert memvet.texts("all") == []


@pytest.mark.parametrize(
    "record",
    [
        {"text": f"The token is {KEY}"},
        {"text": "A note", "quote": KEY},
        {"text": "A note", "source": KEY},
        {
            "text": "A note",
            "history": [{"at": "2026-01-01", "source": "a", "action": "add", "after": {"text": KEY}}],
        },
    ],
)
def test_a_refused_line_is_named_and_the_rest_goes_on(memvet, save, record):
    result = memvet("import", "--accept", save({"text": "Before"}, record, {"text": "After"}), code=1)
    assert "notes.jsonl, line 2" in result.stderr
    assert KEY not in result.stdout + result.stderr
    assert memvet.texts("all") == ["Before", "After"]


def test_a_missing_file_is_named(memvet):
    assert "nowhere.jsonl: No such file" in memvet("import", "nowhere.jsonl", code=1).stderr


def test_a_key_that_means_nothing_is_pointed_out(memvet, save):
    assert "knd" in memvet("import", save({"text": "A note", "knd": "semantic"})).stderr


def test_a_bom_crlf_and_blank_lines_change_nothing_and_only_lf_ends_a_line(save):
    path = save('\ufeff{"text": "One\u2028line"}\r'.encode(), b" \r", b'{"text": "Two"}\r', b"")
    assert [found.entry.text for found in read(path)] == ["One\u2028line", "Two"]


def test_salience_follows_the_kind_and_times_are_brought_to_utc(save):
    record = {"text": "A", "kind": "identity", "created_at": "2026-03-01 01:30:00.25+02:00", "salience": None}
    ((_, entry, _, _),) = read(save(record))
    assert (entry.kind, entry.salience, entry.created_at) == (Kind.IDENTITY, 0.75, "2026-02-28T23:30:00Z")


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("text", None),
        ("text", 5),
        ("text", "\ud800"),
        ("uid", "abc"),
        ("kind", "fact"),
        ("scope", ["global"]),
        ("salience", 1.5),
        ("salience", float("nan")),
        ("confidence", True),
        ("use_count", -1),
        ("use_count", 1.5),
        ("use_count", 10**400),
        ("pinned", "yes"),
        ("flags", "stale"),
        ("flags", ["shiny"]),
        ("created_at", "01/02/2026"),
        ("created_at", 1700000000),
        ("updated_at", "0001-01-01T00:00:00+05:00"),
        ("history", {}),
        ("history", [{"at": "2026-01-01", "source": "a", "action": "add"}]),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_value_of_the_wrong_type_or_range_is_named(save, key, value):
    with pytest.raises(InputError, match=f'line 1: .*"{key}"'):
        read(save({"text": "A note", key: value}))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'[{"text": "A"}]', "one whole JSON object"),
        (b'{"text": "caf\xe9"}', "UTF-8"),
        ('{"text": "A"}'.encode("utf-16"), "UTF-8"),
        (b"[" * 100_000, "too deep"),
    ],
    ids=["array", "latin-1", "utf-16", "nested"],
)
def test_a_file_of_another_shape_or_encoding_gets_its_cause(save, line, cause):
    with pytest.raises(InputError, match=cause):
        read(save(line))


def test_history_without_times_of_its_own_can_be_exported_and_imported_again(memvet):
    step = {"at": "2026-03-01T10:00:00Z", "source": "me", "action": "add", "after": {"text": "Use npm"}}
    memvet("import", "--accept", "-", input=json.dumps({"text": "Use pnpm", "history": [step]}))
    exported = memvet("export").stdout
    memvet("import", "--accept", "-", input=exported, MEMVET_HOME="other")
    assert memvet("export", MEMVET_HOME="other").stdout == exported
