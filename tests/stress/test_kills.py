"""SIGKILL inside the work: by turns at a random time, and at a random one of its steps on the disk."""

import json
import os
import shutil
import signal
import sys
import time
from collections import Counter, defaultdict

import pytest

from disk import Fork, checked_state, holders, overwrite, snapshot, watch
from memvet.errors import DamagedError
from memvet.memory.workspace import Workspace
from memvet.memory.writes import apply
from memvet.model import Action, Change, agent
from memvet.store import schema
from stress.size import FULL

SECRET = "swordfish"


def notes(name, number, **fields):
    return [Change(Action.ADD, text=f"{name} {n} " + f"word{n} " * 30, **fields) for n in range(number)]


@pytest.fixture
def ids(memvet, store_folder, tmp_path):
    """A store with backups and proposals, whose last acknowledged batch is still in its log."""
    with Workspace.open() as workspace:
        first = apply(workspace, [Change(Action.ADD, text=f"it opens with {SECRET}"), *notes("old", 60)])
        memvet("backup")
        apply(workspace, notes("proposed", 40, queue=True), agent("bot"))
        shutil.copytree(store_folder, tmp_path / "open")
    shutil.rmtree(store_folder)
    (tmp_path / "open").rename(store_folder)
    return [outcome.entry.id for outcome in first.outcomes]


def writes(ids, **_):
    return [["add", "Use pnpm"], ["forget", *ids[:20]], ["undo"], ["pin", ids[0]], ["add", "Be brief"]]


def review(monkeypatch, **_):
    monkeypatch.setenv("EDITOR", "sed -i -e '/^\\[.*proposed 1/d' -e 's/proposed 2/reworded 2/'")
    return [["review"]]


def imports(tmp_path, **_):
    for name in "queued", "accepted":
        lines = (json.dumps({"text": change.text}) + "\n" for change in notes(name, 100))
        (tmp_path / f"{name}.jsonl").write_text("".join(lines))
    return [["import", tmp_path / "queued.jsonl"], ["import", "--accept", tmp_path / "accepted.jsonl"]]


def migration(tmp_path, monkeypatch, **_):
    """Its first half would show if it ran twice, or alone."""
    folder = shutil.copytree(schema._MIGRATIONS, tmp_path / "migrations")
    (folder / "998_later.sql").write_text("UPDATE entries SET use_count = use_count + 1")
    (folder / "999_later.sql").write_text("CREATE TABLE later AS SELECT * FROM history")
    monkeypatch.setattr(schema, "_MIGRATIONS", folder)
    return [["add", "Use pnpm"]]


def creation(store_folder, **_):
    shutil.rmtree(store_folder)
    return [["add", "Use pnpm"]]


def backup(**_):
    return [["backup"]]


def purge(ids, **_):
    return [["purge", "--yes", ids[0]]]


def salvage(store_folder, **_):
    overwrite(store_folder / "memory.db", "entries_by_digest")
    return [["doctor", "--repair", "--yes"]]


def going_back(store_folder, **_):
    overwrite(store_folder / "memory.db", "entries")
    return [["doctor", "--repair", "--yes"]]


KILLS = {writes: 130, review: 130, imports: 130, migration: 110}
KILLS |= dict.fromkeys([creation, backup, purge, salvage, going_back], 40)


def start(commands, store_folder, fatal=None):
    """Says the name of each step, and dies before the one that is named, as in `("sync", 3)`."""

    def prepare(say):
        taken = Counter()

        def step(name):
            if (name, taken[name]) == fatal:
                os.killpg(0, signal.SIGKILL)
            taken[name] += 1
            say(name)

        def audit(event, arguments):
            if event in ("os.rename", "os.remove") and str(arguments[0]).startswith(str(store_folder)):
                step(event)

        watch(step)
        sys.addaudithook(audit)
        say("started")

    fork = Fork(commands, prepare)
    assert fork.words.readline() == "started\n"
    return fork


def state_once_repaired(commands, store_folder):
    """A repair that was cut short may leave the damage as it was, for the next to mend."""
    try:
        return checked_state()
    except DamagedError:
        start(commands, store_folder).wait()
    return checked_state()


@pytest.mark.parametrize("work", KILLS, ids=lambda work: work.__name__)
def test_a_kill_leaves_each_batch_whole_or_absent_and_loses_nothing_acknowledged(
    work, ids, store_folder, tmp_path, monkeypatch, chance
):
    commands = work(ids=ids, store_folder=store_folder, tmp_path=tmp_path, monkeypatch=monkeypatch)
    repairs = work in (salvage, going_back)

    def state():
        return state_once_repaired(commands, store_folder) if repairs else checked_state()

    restore = snapshot(store_folder, tmp_path)
    states = []
    for done in range(len(commands) + 1):
        restore()
        fork, began = start(commands[:done], store_folder), time.monotonic()
        whole = fork.wait()
        seconds = time.monotonic() - began
        assert whole.said.count("acknowledged") == done, whole.output
        states.append(state())
    assert repairs or work is backup or states[0] != states[-1]
    steps = Counter(word for word in whole.said if word != "acknowledged")

    wanted, tally = KILLS[work] if FULL else KILLS[work] // 8, defaultdict(int)
    while tally["inside"] < wanted:
        assert tally["missed"] < 5 * wanted
        restore()
        if timed := tally["inside"] % 2:
            fork = start(commands, store_folder)
            fork.kill_after(chance.uniform(0, seconds))
        else:
            name = chance.choice(sorted(steps))
            fork = start(commands, store_folder, (name, chance.randrange(steps[name])))
        ending = fork.wait()
        done = ending.said.count("acknowledged")
        assert ending.code in (0, -signal.SIGKILL), ending.output
        found = state()
        assert found in states[done : done + 2], ending
        if work is purge and found == states[1]:
            assert holders(store_folder, SECRET) == []
        if done == len(commands):
            tally["missed"] += 1
            seconds *= 0.95 if timed else 1
            continue
        tally["inside"] += 1
        tally["after its first step on the disk"] += bool(ending.said)
        tally["batch there but unacknowledged"] += found != states[done]
    print(f"{work.__name__}: {dict(tally)}")
