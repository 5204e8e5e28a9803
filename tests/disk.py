"""A disk that fails: commands run in a fork of this process, where each step on the disk can be watched."""

import os
import shutil
import signal
import sys
import tempfile
import time
import traceback
from contextlib import closing, suppress
from typing import NamedTuple

import apsw

from memvet.cli import cli
from memvet.memory.workspace import Workspace
from memvet.store import backups, repair
from memvet.store.database import Database

# Imported once here, so that no fork spends its time on them.
cli.get_help(cli.make_context("memvet", []))
for module in "memory.purge", "memory.ids":
    __import__(f"memvet.{module}")


def watch(step):
    """From now on, call `step(name)` before SQLite writes, syncs or truncates a file."""

    class File(apsw.VFSFile):
        def xWrite(self, data, offset):
            step("write")
            super().xWrite(data, offset)

        def xSync(self, flags):
            step("sync")
            super().xSync(flags)

        def xTruncate(self, size):
            step("truncate")
            super().xTruncate(size)

    class Disk(apsw.VFS):
        def xOpen(self, name, flags):
            return File("unix", name, flags)

    sys.unraisablehook = lambda *_: None  # apsw would print each error that SQLite chooses to survive
    watch.registered = Disk("watched", "unix", makedefault=True)


class Fork:
    """Runs commands one after another. It tells of its progress through a pipe, in one-word lines."""

    def __init__(self, commands, prepare=lambda say: None):
        self.output = tempfile.TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115
        reader, writer = os.pipe()
        self.pid = os.fork()
        if not self.pid:
            self._run(commands, prepare, lambda word: os.write(writer, f"{word}\n".encode()))
        os.close(writer)
        self.words = os.fdopen(reader)

    def _run(self, commands, prepare, say):
        code = 70
        try:
            os.setsid()
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            sys.stdin, sys.stdout, sys.stderr = os.fdopen(0), self.output, self.output
            prepare(say)
            for command in commands:
                if code := cli.main(list(map(str, command)), "memvet", standalone_mode=False) or 0:
                    break
                say("acknowledged")
        except BaseException:
            code = 70
            traceback.print_exc()
        finally:
            self.output.flush()
            os._exit(code)

    def kill_after(self, seconds):
        time.sleep(seconds)
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)

    def wait(self):
        with self.words, self.output:
            said = self.words.read().split()
            code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
            self.output.seek(0)
            return Ending(code, said, self.output.read())


class Ending(NamedTuple):
    code: int
    said: list[str]
    output: str


def snapshot(folder, tmp_path):
    """Gives a function that puts the folder back as it is now."""
    saved = tmp_path / "snapshot"
    if folder.exists():
        shutil.copytree(folder, saved)

    def restore():
        shutil.rmtree(folder, ignore_errors=True)
        if saved.exists():
            shutil.copytree(saved, folder)

    return restore


def overwrite(path, table):
    with closing(Database(path, 0)) as database:
        page = database.value("SELECT rootpage FROM sqlite_schema WHERE name = ?", table)
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


def checked_state():
    """What the next command finds, once the store, its indexes and its backups have passed their checks."""
    with Workspace.open() as workspace:
        database = workspace.store.database
        repair.check_file(database)
        assert repair.indexes_agree(database)
        for backup in backups.listed(workspace.home):
            assert list(backup.path.parent.glob(f"{backup.path.name}*")) == [backup.path]
            with closing(Database(backup.path, 0)) as copy:
                repair.check_file(copy)
        entries = sorted((e.text, e.status.value, e.pinned, e.use_count) for e in workspace.entries())
        return entries, database.run("SELECT count(*), count(DISTINCT batch) FROM history")


def holders(folder, text):
    return [path for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def pretend_network(tmp_path, monkeypatch):
    """This process, and each that it starts, takes every folder to be on NFS."""
    (tmp_path / "mounts").write_text("server:/ / nfs4 rw 0 0\n")
    monkeypatch.setattr("memvet.store.mounts._LINUX_TABLE", tmp_path / "mounts")
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(
        f"from memvet.store import mounts\nmounts._LINUX_TABLE = mounts.Path({str(tmp_path / 'mounts')!r})\n"
    )
    monkeypatch.setenv("PYTHONPATH", os.fspath(tmp_path / "site"))
