import json
import shutil

import apsw
import pytest

OLD, NEW = "urn:ump:" + "a" * 26, "urn:ump:" + "b" * 26
TIME = "2026-03-01T10:00:00.123456789+00:00"
TABLE = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE memories (
        id INTEGER PRIMARY KEY, uid TEXT, target TEXT DEFAULT 'memory', kind TEXT DEFAULT 'procedural',
        content TEXT, status TEXT DEFAULT 'active', tier TEXT DEFAULT 'hot', salience REAL DEFAULT 0.5,
        created_at TEXT, updated_at TEXT, last_used_at TEXT, use_count INTEGER DEFAULT 0, superseded_by TEXT
    )
"""


@pytest.fixture
def path(project):
    (project / ".dirge/sessions").mkdir(parents=True)
    return project / ".dirge/sessions/state.db"


@pytest.fixture
def dirge(path):
    """A running dirge, with an early release's columns."""
    connection = apsw.Connection(str(path))
    connection.execute(TABLE).fetchall()
    yield connection
    connection.close()


def insert(connection, **row):
    row = {"uid": NEW, "created_at": TIME, "updated_at": TIME, **row}
    connection.execute(
        f"INSERT INTO memories ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", [*row.values()]
    )


def files(path):
    return {each.name: (each.stat().st_size, each.stat().st_mtime_ns) for each in path.parent.iterdir()}


def test_lineage_status_and_chain_are_kept(memvet, dirge, path):
    for column in ("success_count INTEGER DEFAULT 0", "confidence REAL DEFAULT 0.6", "expectation TEXT"):
        dirge.execute(f"ALTER TABLE memories ADD COLUMN {column}")
    insert(dirge, uid=OLD, content="Use npm", status="superseded", superseded_by=NEW)
    kept = {"use_count": 4, "success_count": 2, "confidence": 0.7, "salience": 0.8, "target": "pitfalls"}
    insert(dirge, content="Use pnpm\n§\nalways", expectation="command_ran:git push|make test", **kept)
    memvet("import", path)
    memvet("accept", "--all")
    old, new = memvet.json("list", "--status", "all")
    assert (old["uid"], old["status"], old["superseded_by"]) == (OLD, "superseded", NEW)
    assert new | kept == new
    assert (new["uid"], new["created_at"]) == (NEW, "2026-03-01T10:00:00Z")
    assert (new["expect"], new["file"]) == ("make test before git push", ".dirge/sessions/state.db")
    assert "2 entries skipped" in memvet("import", path).stdout


@pytest.mark.parametrize("state", ["running", "closed", "crashed"])
def test_no_row_is_missed_and_nothing_beside_the_database_changes(memvet, dirge, path, project, state):
    insert(dirge, content="Recent")
    if state == "closed":
        dirge.close()
    elif state == "crashed":
        path = (
            shutil.copytree(path.parent, project / "odd ?#% name", ignore=shutil.ignore_patterns("*-shm"))
            / path.name
        )
    before = files(path)
    assert ("state.db-wal" in before) == (state != "closed")
    memvet("import", path)
    assert memvet.texts("pending") == ["Recent"]
    assert files(path) == before


def test_the_global_database_goes_to_global(memvet, dirge, path):
    insert(dirge, content="Likes tea")
    dirge.close()
    memvet("import", path.rename(path.with_name("global-memory.db")))
    assert memvet.entry("Likes tea")["scope"] == "global"


def test_a_bad_row_is_named_and_the_rest_goes_on(memvet, dirge, path):
    insert(dirge, uid=OLD, content="Odd", kind="fact")
    insert(dirge, content="Fine")
    assert 'state.db, row 1: "kind" must be' in memvet("import", path, code=1).stderr
    assert memvet.texts("all") == ["Fine"]


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:5000], lambda data: data[:4096] + b"\xff" * 4096, lambda data: b"junk" + data[4:]],
    ids=["cut short", "a bad page", "a bad header"],
)
def test_a_damaged_database_is_named(memvet, dirge, path, damage):
    insert(dirge, content="Lost")
    dirge.close()
    path.write_bytes(damage(path.read_bytes()))
    assert "state.db: This database is damaged" in memvet("import", path, code=1).stderr


def test_another_programs_database_is_named(memvet, dirge, path):
    dirge.execute("DROP TABLE memories")
    assert "state.db: This database has no table" in memvet("import", path, code=1).stderr


def test_separated_files_give_their_entries_whole_with_what_the_sidecars_know(memvet, write):
    write(".dirge/memory/MEMORY.md", "\ufefffoobar\r\n§\r\nTwo:\r\n* a\r\n\r\n# b\r\n§\r\n")
    write(".dirge/memory/PITFALLS.md", "Slow\n§\nSee § 3")
    key = "85944171f73967e8"  # FNV-1a's published value for "foobar"
    write(".dirge/memory/.meta.json", json.dumps({key: {"id": OLD, "kind": "semantic"}}))
    write(".dirge/memory/.usage.json", json.dumps({key: {"first_seen_at": TIME}}))
    memvet("import", "--accept", ".dirge")
    assert memvet.texts() == ["foobar", "Two:\n* a\n\n# b", "Slow", "See § 3"]
    entry = memvet.entry("foobar")
    assert (entry["uid"], entry["kind"], entry["created_at"][:10]) == (OLD, "semantic", "2026-03-01")
    assert memvet.entry("Slow")["target"] == "pitfalls"
