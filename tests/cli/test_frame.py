import os
import runpy
import subprocess
from pathlib import Path

import pytest

from memvet.cli import cli
from user import MEMVET, User


@pytest.mark.parametrize("name", cli.list_commands(None))
def test_every_commands_help_ends_in_an_example(name):
    example = cli.get_command(None, name).help.split("Example")[-1]
    assert f"memvet {name}" in example


def test_help_and_version_make_no_store(memvet, store_folder):
    assert "review" in memvet("--help").stdout
    assert "--pitfall" in memvet("add", "--help").stdout
    assert memvet("--version").stdout.startswith("memvet 0.")
    assert not store_folder.exists()


@pytest.mark.parametrize(("typed", "meant"), [("lst", "list"), ("reveiw", "review"), ("rm", "forget")])
def test_a_mistyped_command_is_a_usage_error_with_a_suggestion(memvet, typed, meant):
    assert f"Did you mean '{meant}'" in memvet(typed, code=2).stderr


def test_the_manual_of_commands_is_up_to_date():
    docs = Path(__file__).parents[2] / "docs"
    page = runpy.run_path(docs / "commands.py")["page"]()
    assert (docs / "commands.md").read_text("utf-8") == page, "Run `python docs/commands.py`."


def test_the_folder_and_the_store_may_be_given_before_or_after_the_command(project, tmp_path):
    outside, other = User(tmp_path), tmp_path / "other store"
    outside("-C", project, "--home", other, "add", "First")
    outside("add", "Second", "-C", "project", "--home=other store")
    assert User(project, MEMVET_HOME=str(other)).texts() == ["First", "Second"]
    assert "Second" in outside("-C", project, "--home", other).stdout
    assert User(project).texts() == []


def test_a_folder_that_is_missing_is_named(memvet):
    assert "nowhere is not a folder" in memvet("-C", "nowhere", "list", code=1).stderr


def test_a_store_that_cannot_be_made_is_a_message(memvet, tmp_path):
    (tmp_path / "file").write_text("")
    result = memvet("add", "A note", "--home", tmp_path / "file" / "store", code=1)
    assert str(tmp_path / "file") in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize("name", ["list", "export", "prompt", "log", "config", "--help"])
def test_a_closed_pipe_is_no_error(memvet, name):
    memvet("add", "A note")
    read, write = os.pipe()
    os.close(read)
    done = subprocess.run([MEMVET, name], stdout=write, stderr=subprocess.PIPE)
    os.close(write)
    assert (done.returncode, done.stderr) == (0, b"")


def test_json_is_utf8_and_text_survives_in_any_locale(memvet):
    memvet("add", "Deploy to 東京")
    for arguments in (["list", "--json"], ["export"], ["prompt"]):
        assert "東京" in memvet(*arguments, PYTHONIOENCODING="latin-1").stdout
    assert r"\u6771\u4eac" in memvet("list", PYTHONIOENCODING="latin-1").stdout


def test_invisible_characters_are_shown_escaped(memvet):
    text = "Left \u202e right"
    outputs = [memvet("add", text).stdout]
    for arguments in (["list"], ["log"], ["search", "left"], ["show", memvet.entry(text)["id"]]):
        outputs.append(memvet(*arguments).stdout)
    outputs += [
        memvet.terminal(*arguments, PAGER="").read() for arguments in (["list", "--json"], ["prompt"])
    ]
    for output in outputs:
        assert "\u202e" not in output
        assert r"\u202e" in output
