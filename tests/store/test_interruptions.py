"""One case of each fault that tests/stress found."""

import os
import signal
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import apsw
import pytest

from disk import Fork, checked_state, holders, overwrite, pretend_network, watch
from memvet.errors import StoreError
from memvet.memory.workspace import Workspace
from memvet.store import drafts, erasure
from memvet.store.database import Database
from user import Session, User

forks = pytest.mark.skipif(sys.platform == "win32", reason="needs fork")


@pytest.fixture
def path(memvet, store_folder):
    memvet("add", "the safe opens with swordfish")
    memvet("add", "Be brief")
    return store_folder / "memory.db"


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def killed_at(event, name, *command):
    """Run a command until it is about to rename or remove the file of this name for the first time."""

    def audit(seen, arguments):
        if seen == event and Path(arguments[0]).name == name:
            die()

    assert Fork([command], lambda say: sys.addaudithook(audit)).wait().code == -signal.SIGKILL


def texts():
    return [text for text, *_ in checked_state()[0]]


@contextmanager
def locked_for_a_while(path, begin, seconds):
    with closing(apsw.Connection(str(path))) as other:
        other.execute(begin).fetchall()
        release = threading.Timer(seconds, other.execute, ["ROLLBACK"])
        release.start()
        yield
        release.join()


@forks
@pytest.mark.parametrize("moment", [("os.rename", "unfinished.db"), ("os.remove", "unfinished.db.ousted")])
def test_a_repair_killed_as_it_swaps_the_files_leaves_a_whole_store(memvet, path, moment):
    overwrite(path, "entries_by_digest")
    killed_at(*moment, "doctor", "--repair")
    assert texts() == ["Be brief", "the safe opens with swordfish"]
    assert memvet.json("search", "brief")


@forks
def test_a_purge_killed_in_a_backup_leaves_it_whole_and_can_be_run_again(memvet, path):
    id = memvet.entry("the safe opens with swordfish")["id"]
    Fork([["purge", "--yes", id]], lambda say: watch(lambda step: step == "sync" and die())).wait()
    assert len(texts()) == 2
    memvet("purge", "--yes", id)
    assert holders(path.parent, "swordfish") == []


@forks
def test_a_write_that_could_not_be_synced_does_not_turn_up_later(path):
    servers = []

    def break_the_disk(say):
        def step(name):
            if servers and name == "sync":
                raise apsw.IOError()

        watch(step)
        server = Workspace.open()  # keeps an earlier write in the log
        server.store.database.run("UPDATE entries SET use_count = 1")
        servers.append(server)

    ending = Fork([["add", "Use pnpm"]], break_the_disk).wait()
    assert (ending.code, str(path) in ending.output) == (1, True)
    assert "Use pnpm" not in texts()


def test_a_purge_waits_for_another_programs_checkpoint(path):
    started, finish = threading.Event(), threading.Event()
    with closing(apsw.Connection(str(path))) as other, closing(Database(path, 30)) as database:
        other.set_busy_handler(lambda tries: started.set() or not finish.wait(30))
        checkpoint = threading.Thread(target=lambda: other.pragma("wal_checkpoint", "TRUNCATE"))
        with database.writing():
            checkpoint.start()
            assert started.wait(30)
        threading.Timer(0.5, finish.set).start()
        erasure.wipe(database)
        checkpoint.join()
        assert Path(f"{path}-wal").stat().st_size == 0


def test_the_first_hook_in_a_new_folder_waits_out_a_write(memvet, path, tmp_path):
    memvet("add", "--global", "Use pnpm")
    with locked_for_a_while(path, "BEGIN IMMEDIATE", 1.5):
        assert "Use pnpm" in Session(User(tmp_path)).start()


def test_a_hook_on_a_network_file_system_waits_out_a_commit(memvet, path, tmp_path, monkeypatch):
    pretend_network(tmp_path, monkeypatch)
    with Workspace.open(), locked_for_a_while(path, "BEGIN EXCLUSIVE", 1.5):
        assert "Be brief" in Session(memvet).start()


def test_a_draft_that_cannot_be_replaced_leaves_no_stray_copy(tmp_path):
    (draft := tmp_path / "draft/memvet.md").mkdir(parents=True)
    with pytest.raises(StoreError):
        drafts.write(draft, "Use pnpm")
    assert list(draft.parent.iterdir()) == [draft]
