"""A disk that fails, fills up or is read-only, and a file that is cut short."""

import ctypes
import json
import os
import subprocess
from contextlib import suppress
from itertools import count

import apsw
import pytest

from disk import Fork, checked_state, snapshot, watch
from memvet.memory.workspace import Workspace
from memvet.model import HUMAN
from stress.size import FULL
from user import MEMVET, Session
from writer import Writer

TYPED = "Typed with care"
EDITOR = f"sed -i -e '/^\\[.*note 1 /d' -e 's/note 2 /reworded /' -e '/^## pro.*ory/a [semantic] {TYPED}'"
_NEW_MOUNT_NAMESPACE = 0x20000


@pytest.fixture
def fill(memvet, tmp_path, monkeypatch):
    """Gives the store a few entries, and the user an editor that removes, rewords and adds one."""
    monkeypatch.setenv("EDITOR", EDITOR)

    def fill():
        lines = (json.dumps({"text": f"note {number} " + "word " * 50}) + "\n" for number in range(12))
        (tmp_path / "notes.jsonl").write_text("".join(lines))
        memvet("import", "--accept", tmp_path / "notes.jsonl")
        return checked_state()

    return fill


@pytest.fixture
def mount():
    """Mounts that only this process and its children see."""
    if ctypes.CDLL(None).unshare(_NEW_MOUNT_NAMESPACE):
        pytest.skip("a mount namespace cannot be made here")
    subprocess.run(["mount", "--make-rprivate", "/"], check=True)
    points = []

    def mount(*arguments):
        subprocess.run(["mount", *arguments], check=True)
        points.append(arguments[-1])

    yield mount
    for point in set(points):
        subprocess.run(["umount", "--lazy", point], check=True)


def resume(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("EDITOR", "touch")
        ending = Fork([["edit", "--resume"]]).wait()
    assert ending.code == 0, ending.output


def is_edited(state):
    active = [text[:8] for text, status, *_ in state[0] if status == "active"]
    return (active.count(TYPED[:8]), active.count("reworded"), len(active)) == (1, 1, 12)


def failing(error, fatal, lasts):
    """One step fails. If the fault lasts, so does each later step of its kind."""

    def prepare(say):
        numbers, broken = count(), set()

        def step(name):
            if next(numbers) == fatal or (lasts and name in broken):
                broken.add(name)
                say(name)
                raise error()

        watch(step)

    return prepare


@pytest.mark.parametrize("lasts", [False, True], ids=["once", "from then on"])
@pytest.mark.parametrize("error", [apsw.IOError, apsw.FullError])
def test_a_fault_at_any_step_of_a_batch_keeps_the_old_state_and_the_draft(
    journal, error, lasts, fill, store_folder, tmp_path, monkeypatch, chance
):
    fill()
    refused = survived = 0
    with Workspace.open() as workspace:  # so that the log holds an acknowledged change
        Writer(workspace, HUMAN)("pin", workspace.active()[0])
        restore = snapshot(store_folder, tmp_path)
    before = checked_state()
    restore()
    steps = Fork([["edit"]], watch).wait().said[:-1]
    for fatal, name in enumerate(steps):
        if not FULL and name == "write" and chance.random() > 0.05:
            continue
        restore()
        ending = Fork([["edit"]], failing(error, fatal, lasts)).wait()
        assert ending.said[0] == name
        if ending.code:
            assert ending.code == 1, ending.output
            assert str(store_folder / "memory.db") in ending.output
            assert checked_state() == before, (fatal, name, ending.output)
            assert "edit --resume" in ending.output
            resume(monkeypatch)
        assert is_edited(checked_state())
        refused += bool(ending.code)
        survived += not ending.code
    assert refused
    print(f"{journal}, {error.__name__}: {refused} faults refused the batch, and {survived} came after it")


def test_a_disk_that_is_really_full_keeps_the_old_state_and_the_draft(
    journal, mount, fill, memvet, store_folder, monkeypatch
):
    store_folder.mkdir()
    mount("-t", "tmpfs", "-o", "size=2m,mode=700", "tmpfs", store_folder)
    before = fill()
    ballast = store_folder / "ballast"
    monkeypatch.setenv("EDITOR", f'f() {{ {EDITOR} "$1"; cat /dev/zero > "{ballast}"; true; }}; f')
    refusal = memvet("edit", code=1).stderr
    assert str(store_folder / "memory.db") in refusal
    assert "edit --resume" in refusal
    for command in ["edit", "--resume"], ["add", "More"], ["backup"]:
        with suppress(OSError), ballast.open("ab", buffering=0) as file:
            while True:
                file.write(bytes(4096))
        assert str(store_folder) in memvet(*command, code=1, EDITOR="touch").stderr
    ballast.unlink()
    assert checked_state() == before
    resume(monkeypatch)
    assert is_edited(checked_state())
    assert list(store_folder.glob("drafts/*")) == []


@pytest.mark.parametrize("way", ["mount", "permissions"])
def test_a_read_only_folder_keeps_the_old_state_and_the_draft(
    journal, way, fill, memvet, store_folder, monkeypatch, request
):
    before = fill()
    memvet("edit", code=1, EDITOR=f'f() {{ {EDITOR} "$1"; false; }}; f')
    powerless = []
    if way == "mount":
        request.getfixturevalue("mount")("--bind", "-o", "ro", store_folder, store_folder)
    else:
        subprocess.run(["chmod", "-R", "a-w", store_folder], check=True)
        powerless = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] * (os.geteuid() == 0)
    for command in ["add", "More"], ["edit"], ["edit", "--resume"], ["backup"], ["doctor", "--repair", "-y"]:
        result = subprocess.run([*powerless, MEMVET, *command], capture_output=True, text=True, input="")
        assert (result.returncode, "Traceback" in result.stderr) == (1, False), result.stderr
        assert str(store_folder) in result.stderr
    undo = ["mount", "-o", "remount,bind,rw"] if way == "mount" else ["chmod", "-R", "u+w"]
    subprocess.run([*undo, store_folder], check=True)
    assert checked_state() == before
    resume(monkeypatch)
    assert is_edited(checked_state())


def test_a_file_cut_at_any_length_is_named_left_alone_and_restored(
    fill, memvet, store_folder, tmp_path, monkeypatch, chance
):
    before = fill()
    memvet("edit", code=1, EDITOR=f'f() {{ {EDITOR} "$1"; false; }}; f')
    path = store_folder / "memory.db"
    whole = path.read_bytes()
    lengths = [*range(0, len(whole), 4096), *chance.sample(range(len(whole) - 4096), 20)]
    restore = snapshot(store_folder, tmp_path)
    for length in lengths if FULL else chance.sample(lengths, 4):
        restore()
        path.write_bytes(whole[:length])
        ending = Fork([["edit", "--resume"]]).wait()
        assert (ending.code, f"{path} is damaged" in ending.output) == (1, True), ending.output
        assert path.read_bytes() == whole[:length]
        Fork([["doctor", "--repair", "--yes"]]).wait()
        assert checked_state() == before
        resume(monkeypatch)
        assert is_edited(checked_state())


def test_a_file_cut_while_the_editor_is_open_keeps_the_draft(fill, memvet, store_folder, monkeypatch):
    before = fill()
    path = store_folder / "memory.db"
    refusal = memvet("edit", code=1, EDITOR=f'truncate -s 8192 "{path}"; {EDITOR}').stderr
    assert str(path) in refusal
    assert "edit --resume" in refusal
    session = Session(memvet)
    assert (session.start(), str(path) in session.notice) == ("", True)
    memvet("doctor", "--repair", "--yes")
    assert checked_state() == before
    resume(monkeypatch)
    assert is_edited(checked_state())
