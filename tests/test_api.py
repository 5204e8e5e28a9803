import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from learning.stage import Model, add, append, settle, user
from memvet import Memory
from scripted_model import scripted_model

CHAT = Path(__file__).parents[1] / "examples" / "chat.py"


def test_the_block_is_frozen_and_changes_come_with_the_next_message(memvet):
    memvet("add", "Use npm")
    with Memory() as memory:
        block = memory.prompt()
        assert block == memvet("prompt").stdout
        memvet("add", "Lint with ruff")
        assert memory.prompt() == block
        assert "Lint with ruff" in memory.context("hello")
        assert memory.context("hello") == ""
        memory.command("/memory reload")
        assert "Lint with ruff" in memory.prompt()


def test_calls_go_through_the_gate_and_commands_are_the_humans(memvet, monkeypatch):
    memvet("config", "memory.confirm_writes", "true")
    monkeypatch.setenv("EDITOR", "sed -i s/npm/pnpm/")
    with Memory(name="mine") as memory:
        assert "not stored" in memory.call('{"action": "add", "content": "Use npm"}').text
        assert memory.call("{broken").is_error
        assert ("memvet review" in memory.notice(), memory.notice()) == (True, "")
        assert "accepted" in memory.command("/memory review")
        assert "Use pnpm" in memory.command("/memory")
        assert "/memory edit" in memory.command("/memory nonsense")
    assert memvet.entry("Use pnpm")["source"] == "mine"


def test_threads_can_share_one_memory(memvet):
    with Memory() as memory, ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda n: memory.call({"action": "add", "content": f"note {n}"}), range(40)))
    assert not any(reply.is_error for reply in replies)
    assert len(memvet.texts()) == 40


def test_the_passes_run_now_or_in_the_background(memvet, configure, store_folder, tmp_path):
    model = Model(tmp_path / "model")
    configure("learn.command", model.command)
    model.says(add("Be brief"), add("Use tabs"))
    with Memory() as memory:
        messages = [user(memory.prompt() + "Be brief")]
        assert "Be brief" in memory.learn(messages)
        memory.learn([*messages, user("Thanks")])
        assert '"role": "user", "content": "Be brief"' not in model.prompts[1]
        assert memory.curate() == "Nothing to tidy."
        memory.end_turn(append(tmp_path / "chat.jsonl", user("Use tabs")))
    settle(store_folder)
    assert memvet.texts() == ["Be brief", "Use tabs"]


def test_the_example_chat_remembers_and_composes_in_the_editor(memvet):
    memvet("add", "Be brief")
    with scripted_model({"action": "add", "content": "Use pnpm"}, "Noted.", "Hello.") as (url, requests):
        env = os.environ | {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "none", "EDITOR": "echo composed >"}
        typed = "we use pnpm\n/memory\n/learn\n/edit\n/quit\n"
        chat = subprocess.run(
            [sys.executable, CHAT, "model"],
            input=typed,
            env=env,
            capture_output=True,
            text=True,
            start_new_session=True,
        )
    assert chat.returncode == 0, chat.stderr
    assert all(
        said in chat.stdout for said in ("Noted.", "chat saved", "Project memory", "No model is", "Hello.")
    )
    assert "Be brief" in requests[0]["messages"][0]["content"]
    assert requests[1]["messages"][-1]["content"].startswith("Saved as")
    assert requests[2]["messages"][0] == requests[0]["messages"][0]
    assert requests[2]["messages"][-1]["content"].endswith("composed")
