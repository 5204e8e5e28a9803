import shutil
import stat
import time

import pytest

from disk import holders
from memvet.store import backups


def texts_in(memvet, backup, tmp_path):
    (home := tmp_path / backup.stem).mkdir()
    shutil.copy(backup, home / "memory.db")
    return [entry["text"] for entry in memvet.json("list", "--home", home)]


def test_a_backup_holds_what_is_still_in_the_log_and_is_the_owners_alone(memvet, human, tmp_path):
    human.add("Use pnpm")
    memvet("backup", tmp_path / "copy.db")
    assert texts_in(memvet, tmp_path / "copy.db", tmp_path) == ["Use pnpm"]
    assert stat.S_IMODE((tmp_path / "copy.db").stat().st_mode) == 0o600


def test_a_backup_replaces_no_file(memvet, human, tmp_path, store_folder):
    human.add("Use pnpm")
    assert "exists already" in memvet("backup", store_folder / "memory.db", code=1).stderr
    assert "does not exist" in memvet("backup", tmp_path / "no/copy.db", code=1).stderr
    assert memvet("backup", tmp_path).stdout.startswith(str(tmp_path / "memvet-"))
    assert memvet.texts() == ["Use pnpm"]


def test_one_is_made_a_day_when_the_store_has_changed_and_seven_are_kept(
    memvet, human, store_folder, monkeypatch, tmp_path
):
    manual = memvet("backup").stdout.strip()
    today = time.time()
    for day in range(1, 13):
        monkeypatch.setattr(time, "time", lambda day=day: today + day * 86400)
        for change in range(2 * (day < 10)):
            human.add(f"day {day}, change {change}")
            backups.keep_daily(store_folder)
        backups.keep_daily(store_folder)
    *daily, oldest = backups.listed(store_folder)
    assert (len({backup.day for backup in daily}), len(daily), str(oldest.path)) == (7, 7, manual)
    assert texts_in(memvet, daily[0].path, tmp_path) == memvet.texts()
    assert texts_in(memvet, daily[-1].path, tmp_path)[-1] == "day 4, change 0"
    assert {stat.S_IMODE(path.stat().st_mode) for path in (store_folder / "backups").iterdir()} == {0o600}


@pytest.mark.parametrize("through", ["command", "server"])
def test_the_daily_one_needs_no_agent_with_hooks(memvet, store_folder, through):
    if through == "command":
        memvet("add", "Use pnpm")
    else:
        with memvet.agent() as agent:
            agent("add", content="Use pnpm")
    assert [backup.reason for backup in backups.listed(store_folder)] == ["daily"]


def test_purge_reaches_every_backup_and_keeps_the_rest_of_them(memvet, human, store_folder, tmp_path):
    human.add("Use pnpm")
    entry = human.add("the safe opens with swordfish")
    memvet("backup")
    human("replace", entry, "the safe opens with marlin")
    memvet("add", "Be brief")
    memvet("backup")
    shutil.copy(backups.listed(store_folder)[0].path, store_folder / "unfinished.db")
    memvet("purge", entry.id, "--yes")
    assert holders(store_folder, "swordfish") + holders(store_folder, "marlin") == []
    kept = [texts_in(memvet, backup.path, tmp_path) for backup in backups.listed(store_folder)]
    assert kept == [["Use pnpm", "Be brief"], ["Use pnpm"], ["Use pnpm"]]


def test_purge_offers_to_delete_damaged_files(memvet, store_folder):
    memvet("add", "the safe opens with swordfish")
    memvet("add", "Use pnpm")
    (backup,) = backups.listed(store_folder)
    backup.path.write_bytes(b"damage" + backup.path.read_bytes())
    terminal = memvet.terminal("purge", memvet.entry("the safe opens with swordfish")["id"])
    for question, answer in ("for good", "y"), ("Delete them", "n"):
        terminal.expect(question)
        terminal.sendline(answer)
    terminal.read()
    assert [path.name for path in holders(store_folder / "damaged", "swordfish")] == [backup.path.name]
    memvet("purge", memvet.entry("Use pnpm")["id"], "--yes")
    assert holders(store_folder, "swordfish") == []
