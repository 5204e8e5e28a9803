import json
import subprocess
import sys

import pytest

from memvet.memory.purge import purge
from memvet.memory.writes import apply
from memvet.model import Action, Change, Scope
from user import Session


@pytest.fixture
def session(memvet):
    return Session(memvet)


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_the_block_comes_at_the_start_and_after_compaction_but_not_twice(memvet, human, agent):
    human.add("Use pnpm")
    session, block = Session(memvet, agent), memvet("prompt").stdout
    assert (session.start(), session.prompt()) == (block, "")
    assert session.start("resume") == (block if agent == "gemini" else "")  # Gemini resumes without it
    assert (session.start("compact"), session.prompt()) == (block, "")
    assert Session(memvet, agent, "never started").prompt() == block


def test_opencode_gets_the_parts_apart(memvet, human):
    human.add("Use pnpm")
    payload = json.dumps({"hook_event_name": "SessionStart", "session_id": "a"})
    assert json.loads(memvet("hook", "opencode", input=payload).stdout) == {"block": memvet("prompt").stdout}


def test_each_change_is_told_once_to_each_conversation_and_subagent(memvet, workspace, human, session):
    kept, reworded, forgotten, purged = map(human.add, ["kept", "Use npm", "Push to main", "a secret"])
    other = Session(memvet, "codex")
    session.start(), other.start()
    human("pin", kept)
    human("replace", reworded, "Use pnpm")
    human("remove", forgotten)
    human("remove", human.add("came and went"))
    purge(workspace, [purged])
    added = human.add("Be brief", scope=Scope.GLOBAL)
    assert "Use pnpm" in session("SubagentStart", agent_id="helper")
    update = session.prompt()
    assert sorted(line for line in update.splitlines() if line.startswith("-")) == sorted(
        [
            f"- [{forgotten.id}]",
            f"- [{purged.id}]",
            f"- [{reworded.id}] Use pnpm",
            f"- [{added.id}] (global) Be brief",
        ]
    )
    assert (session.prompt(), other.prompt()) == ("", update)


def test_what_the_agent_saved_itself_is_withdrawn_too(human, bot, session):
    session.start()
    entry = bot.add("Push to main")
    human("remove", entry)
    update = session.prompt()
    assert entry.id in update
    assert "main" not in update


def test_gemini_gets_the_block_again_only_after_a_manual_compression(memvet, human):
    human.add("Use pnpm")
    session = Session(memvet, "gemini")
    block = session.start()
    assert (session("PreCompress", trigger="auto"), session.prompt()) == ("", "")
    assert (session("PreCompress", trigger="manual"), session.prompt(), session.prompt()) == ("", block, "")


def test_reload_resends_the_whole_block_once(memvet, human, session):
    human.add("Use pnpm")
    session.start()
    memvet("reload")
    again = session.prompt()
    assert "Use pnpm" in again
    assert "replaces all earlier memory" in again
    assert session.prompt() == ""


def test_a_conversation_stays_with_its_project_when_its_shell_wanders(human, session, tmp_path):
    human.add("Use pnpm")
    session.start()
    assert session("UserPromptSubmit", cwd=str(tmp_path)) == ""


def test_the_human_is_told_of_proposals_and_the_model_is_not(memvet, bot, configure, session):
    saved = bot.add("Lint with ruff\nbefore each commit")
    configure("memory.confirm_writes", "true")
    proposal = bot.add("Deploy on Fridays")
    assert "Fridays" not in session.start()
    assert all(
        part in session.notice for part in ("1 proposal", "memvet review", saved.id, "Lint with ruff before")
    )
    assert (session.prompt(), session.notice) == ("", "")
    memvet("list")
    memvet("reject", proposal.id)
    assert (session.prompt(), session.notice) == ("", "")
    assert Session(memvet, id="two").start()
    bot.add("Deploy on Mondays")
    assert (session.prompt(), session.notice) == ("", "memvet: 1 proposal waits: run `memvet review`")


@pytest.mark.parametrize("count", [150, 400])
def test_output_stays_under_the_cap_whatever_changes(workspace, session, count):
    def write(word):
        apply(workspace, [Change(Action.REPLACE, e.uid, f"{word}{e.text}") for e in workspace.active()])

    apply(workspace, [Change(Action.ADD, text=f"{number} " + "数据库连接" * 12) for number in range(count)])
    assert len(session.start().encode()) <= 9000
    write("改")
    assert 0 < len(session.prompt().encode()) <= 9000
    assert session.prompt() == ""


@pytest.mark.parametrize(
    "payload",
    [
        "",
        "{broken",
        "[1]",
        "[" * 100_000,
        '{"hook_event_name": ["SessionStart"]}',
        '{"hook_event_name": "SessionStart", "cwd": "/no/such/folder", "session_id": "a"}',
        '{"hook_event_name": "SessionStart", "cwd": "a\\u0000b", "session_id": "a"}',
        '{"hook_event_name": "sessionStart", "conversation_id": "a", "cursor_version": "2"}',
        '{"hook_event_name": "Stop", "session_id": "a"}',
    ],
    ids=lambda payload: payload[:40],
)
def test_input_that_means_nothing_gets_silence(memvet, payload):
    result = memvet("hook", "claude", input=payload)
    assert result.stdout + result.stderr == ""


def test_huge_input_does_no_harm(session):
    session.start()
    assert session.prompt("word " * 8_000_000) == ""
    assert "32 MB" in session.notice


def test_a_locked_store_still_gives_the_block(workspace, human, session):
    human.add("Use pnpm")
    with workspace.store.writing():
        assert "Use pnpm" in session.start()


def test_a_corrupt_store_is_named_to_the_human_and_left_as_it_is(session, store_folder):
    store_folder.mkdir()
    (store_folder / "memory.db").write_text("not a database " * 100)
    assert session.start() == ""
    assert "memory.db" in session.notice
    assert [(path.name, path.read_text()) for path in store_folder.iterdir()] == [
        ("memory.db", "not a database " * 100)
    ]


def test_nothing_is_injected_where_memory_is_off(human, configure, session):
    human.add("Use pnpm")
    configure("memory.enabled", "false")
    assert session.start() + session.prompt() + session.notice == ""


def test_the_hook_imports_nothing_heavy(project):
    payload = '{"hook_event_name": "SessionStart", "session_id": "a"}'
    command = [sys.executable, "-X", "importtime", "-m", "memvet", "hook", "claude"]
    result = subprocess.run(command, input=payload, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "additionalContext" in result.stdout
    assert imported.isdisjoint({"click", "rich", "mcp", "numpy", "dataclasses", "tomlkit"})


def test_the_start_tells_the_human_of_something_to_sync(memvet, project, session):
    (project / ".memvet/team").mkdir(parents=True)
    (project / ".memvet/team/note.md").write_text("Deploy on Fridays")
    assert "Fridays" not in session.start()
    assert "memvet sync" in session.notice
    memvet("sync")
    assert "Fridays" not in session.start()
    assert session.notice == "memvet: 1 proposal waits: run `memvet review`"
