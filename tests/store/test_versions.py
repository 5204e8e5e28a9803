import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import apsw
import pytest

from memvet.memory.workspace import Workspace
from memvet.store import backups, mounts, schema
from memvet.store.database import Database
from user import MEMVET


@pytest.fixture
def later_release(monkeypatch, tmp_path):
    """From now on, this process is a memvet with one migration more."""

    def upgrade():
        folder = shutil.copytree(schema._MIGRATIONS, tmp_path / "migrations")
        (folder / "999_later.sql").write_text("CREATE TABLE later (x)")
        monkeypatch.setattr(schema, "_MIGRATIONS", folder)

    return upgrade


def test_a_store_is_copied_once_before_a_migration_that_several_race_to_make(
    memvet, later_release, store_folder
):
    memvet("add", "Use pnpm")
    later_release()

    def texts(_):
        with Workspace.open() as workspace:
            return [entry.text for entry in workspace.active()]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(texts, range(8))) == [["Use pnpm"]] * 8
    (before,) = [backup for backup in backups.listed(store_folder) if backup.reason == "before"]
    with closing(Database(before.path, 0)) as database:
        assert (schema.due(database), database.value("SELECT text FROM entries")) == (
            ["999_later"],
            "Use pnpm",
        )


def test_processes_can_race_to_make_a_store(memvet):
    racers = [subprocess.Popen([MEMVET, "add", f"note {number}"]) for number in range(8)]
    assert [racer.wait() for racer in racers] == [0] * 8
    assert len(memvet.texts()) == 8


def test_a_newer_store_is_refused_untouched_also_by_a_running_server(memvet, later_release, store_folder):
    with memvet.agent() as agent:
        agent("add", content="Use pnpm")
        later_release()
        Workspace.open().store.close()
        assert "newer memvet" in agent("add", content="Be brief", error=True)
    before = (store_folder / "memory.db").read_bytes()
    for command in ["list"], ["add", "Be brief"], ["doctor", "--repair", "--yes"]:
        assert "newer memvet" in memvet(*command, code=1).stderr
    assert (store_folder / "memory.db").read_bytes() == before


@pytest.mark.parametrize("pause", [0, 1])
def test_a_running_server_follows_a_store_that_was_replaced(memvet, store_folder, tmp_path, pause):
    memvet("add", "Use pnpm")
    memvet("backup", tmp_path / "copy.db")
    with memvet.agent() as agent:
        agent("add", content="Lost with the old file")
        subprocess.run(["sleep", str(pause)], check=True)
        (tmp_path / "copy.db").replace(store_folder / "memory.db")
        assert "Lost" not in agent("view")
        agent("add", content="Be brief")
        assert memvet.texts() == ["Use pnpm", "Be brief"]
    memvet("doctor")


def test_a_running_server_follows_a_store_that_was_deleted(memvet, store_folder):
    with memvet.agent() as agent:
        agent("add", content="Use pnpm")
        agent("view")
        (store_folder / "memory.db").unlink()
        agent("add", content="Be brief")
    assert memvet.texts() == ["Be brief"]


@pytest.mark.parametrize(("kind", "journal"), [("nfs4", "delete"), ("fuse.sshfs", "delete"), ("ext4", "wal")])
def test_a_network_file_system_gets_the_rollback_journal(
    memvet, home, store_folder, monkeypatch, kind, journal
):
    memvet("add", "Use pnpm")
    point = str(home).replace(" ", r"\040")
    (home / "mounts").write_text(f"a / nfs rw 0 0\nb {point} {kind} rw 0 0\nc {point}/sto cifs rw 0 0\n")
    monkeypatch.setattr(mounts, "_LINUX_TABLE", home / "mounts")
    with Workspace.open() as workspace:
        assert len(workspace.active()) == 1
    with closing(apsw.Connection(str(store_folder / "memory.db"))) as connection:
        assert connection.pragma("journal_mode") == journal
