from contextlib import closing

import apsw
import pytest

from disk import overwrite


@pytest.fixture
def path(memvet, store_folder):
    """A store whose backup holds one of its two entries."""
    memvet("add", "Use pnpm")
    memvet("add", "Be brief")
    return store_folder / "memory.db"


def sql(path, statement):
    with closing(apsw.Connection(str(path))) as connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize("table", ["words", "vectors"])
def test_search_indexes_that_are_out_of_step_are_found_and_rebuilt(memvet, path, table):
    sql(path, f"DELETE FROM {table}")
    assert "doctor --repair" in memvet("doctor", code=1).stdout
    memvet("doctor", "--repair")
    assert [entry["text"] for entry in memvet.json("search", "brief")] == ["Be brief"]


@pytest.mark.parametrize("index", ["entries_by_digest", "words_data"])
def test_damage_to_an_index_loses_nothing(memvet, path, index):
    overwrite(path, index)
    damaged = path.read_bytes()
    assert str(path) in memvet("doctor", code=1).stdout
    memvet("doctor", "--repair")
    assert memvet.texts() == ["Use pnpm", "Be brief"]
    assert [entry["text"] for entry in memvet.json("search", "brief")] == ["Be brief"]
    assert [kept.read_bytes() for kept in path.parent.glob("damaged/*/memory.db")] == [damaged]


def test_a_backup_is_offered_with_what_would_be_missing(memvet, path):
    overwrite(path, "entries")
    damaged = path.read_bytes()
    assert "doctor --repair" in memvet("list", code=1).stderr
    offer = memvet("doctor", "--repair", code=1).stderr
    assert ("Be brief" in offer, "Use pnpm" in offer, path.read_bytes() == damaged) == (True, False, True)
    memvet("doctor", "--repair", "--yes")
    assert memvet.texts() == ["Use pnpm"]
    assert [kept.read_bytes() for kept in path.parent.glob("damaged/*/memory.db")] == [damaged]


@pytest.mark.parametrize("length", [0, 1, 100, 4096, 50_000])
def test_a_truncated_store_is_named_left_alone_and_restored(memvet, path, length):
    path.write_bytes(cut := path.read_bytes()[:length])
    assert str(path) in memvet("add", "Lint first", code=1).stderr
    assert path.read_bytes() == cut
    memvet("doctor", "--repair", "--yes")
    assert memvet.texts() == ["Use pnpm"]


def test_a_damaged_backup_is_passed_over(memvet, path):
    memvet("backup")
    overwrite(max(path.parent.glob("backups/*")), "entries")
    path.write_text("damaged")
    memvet("doctor", "--repair", "--yes")
    assert memvet.texts() == ["Use pnpm"]


def test_without_a_good_backup_the_store_stays_as_it_is(memvet, path):
    for file in path, *path.parent.glob("backups/*"):
        file.write_text("damaged")
    assert "no good backup" in memvet("doctor", "--repair", "--yes", code=1).stderr
    assert path.read_text() == "damaged"
