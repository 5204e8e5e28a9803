import json
import os
import subprocess
from pathlib import Path

import pytest

from memvet.config import AGENTS
from user import MEMVET


def found(memvet, level, code, **env):
    findings = json.loads(memvet("doctor", "--json", code=code, **env).stdout)
    assert all(finding["fix"] for finding in findings if finding["level"] != "ok")
    return {
        each["subject"]: f"{each['message']} {each['fix']}" for each in findings if each["level"] == level
    }


def test_all_is_well_after_setup_and_the_agents_files_are_untouched(memvet, snapshot):
    memvet("setup", *AGENTS, "--yes")
    before = snapshot()
    assert set(found(memvet, "ok", 0)) == {"store", "editor", *AGENTS}
    assert snapshot() == before


def test_an_agent_that_is_not_connected_is_only_noted(memvet, write):
    write(".gemini/settings.json", "{}")
    assert "memvet setup gemini" in found(memvet, "note", 0)["gemini"]


def test_codex_is_noted_until_its_hooks_are_trusted(memvet, home):
    memvet("setup", "codex", "--yes")
    assert "Hooks need review" in memvet("doctor").stdout
    with (home / ".codex/config.toml").open("a") as config:
        for event in ("session_start", "subagent_start", "user_prompt_submit", "stop"):
            config.write(f'[hooks.state."{home}/.codex/hooks.json:{event}:0:0"]\ntrusted_hash = "x"\n')
    assert "codex" not in found(memvet, "note", 0)


def test_a_lost_file_is_a_failure_that_setup_mends(memvet, home):
    memvet("setup", "opencode", "--yes")
    (home / ".config/opencode/plugins/memvet.js").unlink()
    assert "memvet setup opencode" in found(memvet, "failure", 1)["opencode"]
    memvet("setup", "opencode", "--yes")
    assert found(memvet, "failure", 0) == {}


def test_an_agent_on_another_store_is_a_failure(memvet, tmp_path):
    memvet("setup", "claude", "--yes", "--home", tmp_path / "old")
    assert "another program or store" in found(memvet, "failure", 1)["claude"]


def test_hooks_that_are_turned_off_are_a_failure(memvet, write):
    write(".claude/settings.json", '{"disableAllHooks": true}')
    memvet("setup", "--yes")
    assert "disableAllHooks" in found(memvet, "failure", 1)["claude"]


def test_a_program_that_works_only_in_the_users_shell_is_found_out(project, write):
    shebang, script = Path(MEMVET).read_text().split("\n", 1)
    needy = "import os, sys; 'NEEDED' in os.environ or sys.exit('No module named memvet')"
    program = write("bin/memvet", "\n".join([shebang, needy, script]))
    program.chmod(0o755)
    env = os.environ | {"NEEDED": "1"}
    subprocess.run([program, "setup", "claude", "--yes"], env=env, check=True, capture_output=True)

    done = subprocess.run([program, "doctor"], env=env, capture_output=True, text=True)

    assert done.returncode == 1
    assert "it gave no memory" in done.stdout
    assert "No module named memvet" in done.stdout


@pytest.mark.parametrize(("name", "subject"), [("memory.db", "store"), ("config.toml", "settings")])
def test_a_broken_file_is_named_and_kept_and_the_other_checks_run(memvet, store_folder, name, subject):
    memvet("setup", "claude", "--yes")
    (store_folder / name).write_text("not what it should be" * 100)
    failures = found(memvet, "failure", 1, EDITOR="no-such-editor --wait")
    assert set(failures) == {subject, "editor"}
    assert name in failures[subject]
    assert (store_folder / name).read_text() == "not what it should be" * 100
