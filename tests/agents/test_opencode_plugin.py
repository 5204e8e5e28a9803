"""The plugin inside real opencode, with a stand-in for the hook that records what it is sent."""

import json
import sys
from importlib.resources import files

import pytest

RECORDER = """
import json, sys, time
event = json.load(sys.stdin)
name = event["hook_event_name"]
time.sleep(0 if name == "UserPromptSubmit" else 0.5)
with open(sys.argv[1], "a") as log:
    print(json.dumps(event), file=log)
if name == "SessionStart":
    print(json.dumps({"block": "BLOCK from " + event["source"], "notice": "NOTICE"}))
if name == "UserPromptSubmit":
    print(json.dumps({"block": "BLOCK reloaded"} if "reload" in event["prompt"] else {"update": "UPDATE"}))
"""


@pytest.fixture
def opencode(agents):
    return agents["opencode"]


def install(opencode, *command):
    plugin = (files("memvet.hosts") / "opencode.js").read_text()
    plugin = plugin.replace('["memvet", "hook", "opencode"]', json.dumps(command))
    opencode.write(".config/opencode/plugins/memvet.js", plugin)


@pytest.fixture
def events(opencode, tmp_path):
    log = tmp_path / "events.jsonl"
    install(opencode, sys.executable, "-c", RECORDER, str(log))
    return lambda: [json.loads(line) for line in log.read_text().splitlines()]


def said_by(role, request):
    return json.dumps([message for message in request.body["messages"] if message["role"] == role])


def test_a_turn_is_reported_in_order_and_its_end_is_not_lost(opencode, events, project):
    (request,) = opencode.ask("hello")
    (reloaded,) = opencode.ask("reload", resume=True)

    assert [event["hook_event_name"] for event in events()] == [
        "SessionStart",
        "UserPromptSubmit",
        "Stop",
    ] * 2
    assert len({event["session_id"] for event in events()}) == 1
    assert (events()[1]["prompt"], events()[1]["cwd"]) == ("hello", str(project))
    assert "BLOCK from startup" in said_by("system", request)
    assert "UPDATE" in said_by("user", request)
    assert "NOTICE" not in request.text
    assert "BLOCK reloaded" in said_by("system", reloaded)
    assert reloaded.text.count("BLOCK") == 1


def test_a_subagent_is_reported_under_its_conversation(opencode, events):
    opencode.ask("hello", *opencode.delegate("Count the files"))

    root, child = [event for event in events() if event["hook_event_name"] == "SessionStart"]
    assert "agent_id" not in root
    assert child["session_id"] == root["session_id"] != child["agent_id"]


def test_compaction_brings_a_fresh_block(opencode, events, monkeypatch):
    limit = {"context": 100_000, "output": 1000}
    settings = {"provider": {"scripted": {"models": {"model": {"limit": limit}}}}}
    monkeypatch.setenv("OPENCODE_CONFIG_CONTENT", json.dumps(settings))

    requests = opencode.ask("hello", opencode.shell("true")._replace(tokens=100_000))

    assert "BLOCK from compact" in requests[-1].text
    assert requests[-1].text.count("BLOCK") == 1


@pytest.mark.parametrize(
    "command",
    [["/no/such/memvet"], ["echo", "not JSON"], ["sleep", "600"]],
    ids=["is gone", "prints nonsense", "hangs"],
)
def test_opencode_works_in_silence_when_the_program(opencode, command):
    install(opencode, *command)

    opencode.ask("hello", "The answer.")

    assert "The answer." in opencode.output
    assert "error" not in opencode.output.lower()
