import subprocess
import time
from unittest.mock import patch

import pytest

from memvet.learning.curator import curate
from memvet.model import Flag, Kind, Tier


def git(*arguments):
    subprocess.run(["git", *map(str, arguments)], check=True, capture_output=True)


def days_later(days):
    return patch("time.time", return_value=time.time() + days * 86400)


@pytest.fixture
def file(project):
    path = project / "src/api/old.py"
    path.parent.mkdir(parents=True)
    path.write_text("x")
    git("add", ".")
    git("commit", "-m", "Add it")
    return path


def test_an_entry_is_stale_while_its_file_is_gone(memvet, human, file):
    named = [human.add(f"Routes are in {name}.") for name in ("`src/api/old.py`", "old.py:12", "./src/api/")]
    human.add("Node.js reads and/or writes dist/app.js, /etc/old.py and https://example.com/old.py")
    git("rm", file)
    git("commit", "-m", "Remove it")
    memvet("curate")
    assert memvet("prompt").stdout.count("(stale)") == 3
    assert memvet.texts("pending") == [entry.text for entry in named]
    assert len(memvet.texts()) == 4
    git("revert", "--no-edit", "HEAD")
    assert "not stale" in memvet("curate").stdout
    assert ("stale" in memvet("prompt").stdout, memvet.texts("pending")) == (False, [])
    memvet("log")


def test_a_file_that_another_worktree_has_is_not_gone(workspace, human, file, tmp_path):
    human.add("See src/api/old.py")
    git("worktree", "add", tmp_path / "other")
    file.unlink()
    assert curate(workspace).stale == []
    git("worktree", "remove", tmp_path / "other")
    assert len(curate(workspace).stale) == 1


def test_a_file_that_git_never_knew_counts_once_it_was_seen(workspace, human, project):
    human.add("Settings are in local.toml")
    (project / "local.toml").touch()
    assert curate(workspace).stale == []
    (project / "local.toml").unlink()
    assert len(curate(workspace).stale) == 1


def test_a_working_note_leaves_the_prompt_after_a_week(memvet, workspace, human):
    note = human.add("Halfway through the importer", kind=Kind.WORKING)
    with days_later(6):
        assert curate(workspace).expired == []
    with days_later(8):
        curate(workspace)
    assert "importer" not in memvet("prompt").stdout
    assert "importer" in memvet("search", "importer").stdout
    assert Flag.EXPIRED not in human("replace", note, "The importer is nearly done").entry.flags


def test_only_unused_breadcrumbs_age_and_no_faster_for_being_curated_often(workspace, human):
    hot, crumb = human.add("Be brief"), human.add("long " * 1500)
    assert (hot.tier, crumb.tier) == (Tier.HOT, Tier.BREADCRUMB)
    for days in 1, 40, 40, 41, 48:
        with days_later(days):
            curate(workspace)
    assert [entry.salience for entry in workspace.active()] == [0.5, 0.46]


def test_failing_and_repeated_entries_are_proposed_once(memvet, workspace, human):
    failing = human.add("Deploy with the old script")
    older = human.add("Run the unit tests with pytest from the root folder")
    human.add("Always run the unit tests with pytest from the root folder")
    human.add("Run the browser tests with playwright from the web folder")
    with memvet.agent() as agent:
        for _ in range(3):
            agent("mark", old_text=failing.id, outcome="failure")
    proposed = curate(workspace).proposed
    assert [(entry.action, entry.about) for entry in proposed] == [
        ("remove", e.uid) for e in (failing, older)
    ]
    assert curate(workspace).proposed == []
    memvet("reject", "--all")
    assert (curate(workspace).proposed, len(workspace.active())) == ([], 4)
