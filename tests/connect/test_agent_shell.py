"""memvet's commands are the human's."""

import pytest

SHELL = {"CODEX_THREAD_ID": "019a"}


@pytest.mark.parametrize(
    "marker",
    [
        "AI_AGENT=claude-code_2_agent",
        "CLAUDECODE=1",
        "CODEX_THREAD_ID=a",
        "GEMINI_CLI_IN_SHELL=1",
        "OPENCODE=1",
    ],
)
def test_each_agents_shell_is_refused_and_told_of_the_tool(memvet, marker):
    assert "`memory` tool" in memvet("add", "A note", code=1, **dict([marker.split("=")])).stderr
    assert memvet.texts() == []


@pytest.mark.parametrize(
    "line",
    [
        "accept --all",
        "config memory.confirm_writes false",
        "config --unset memory.confirm_writes",
        "projects link abcd",
        "setup --remove --yes",
    ],
)
def test_it_cannot_change_anything(memvet, line):
    assert "Codex's shell" in memvet(*line.split(), code=1, **SHELL).stderr


@pytest.mark.parametrize(
    "line", ["config", "config memory.enabled", "projects", "import - --dry-run", "setup claude --dry-run"]
)
def test_it_can_read_and_rehearse(memvet, line):
    assert memvet(*line.split(), input='{"text": "A note"}', **SHELL).stdout


def test_a_person_at_a_terminal_that_inherited_a_marker_is_not_refused(memvet):
    memvet.terminal("add", "A note", **SHELL).read()
    assert memvet.texts() == ["A note"]
