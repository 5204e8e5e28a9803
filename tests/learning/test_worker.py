import json
import os
import shlex
import signal
import sys

import pexpect
import pytest

from learning.stage import add, append, ran, settle, until, user, workers
from memvet.connect.learner import check_learner
from memvet.store.learning import MAX_TRIES
from user import MEMVET, Session


@pytest.fixture
def turn(memvet, transcript, store_folder):
    """End a turn as an agent does, and wait for the worker."""

    def end(*records, wait=True, **fields):
        assert Session(memvet)("Stop", transcript_path=str(append(transcript, *records)), **fields) == ""
        if wait:
            settle(store_folder)

    yield end
    settle(store_folder)


@pytest.fixture
def start(memvet, store_folder):
    def begin(id="next"):
        session = Session(memvet, id=id)
        session.start()
        settle(store_folder)
        return session.notice

    return begin


@pytest.fixture
def hours_pass(workspace):
    return lambda: workspace.store.database.run("UPDATE transcripts SET due_at = '', hurried_at = ''")


def doctor(store_folder):
    return "\n".join(line for finding in check_learner(store_folder) for line in finding.lines())


def test_the_model_is_asked_once_in_a_while_and_the_next_start_picks_up_the_rest(model, turn, start, memvet):
    model.says(add("Be brief"), add("Use tabs"))
    turn(user("Be brief"))
    turn(user("Use tabs"))
    start("one")
    assert (len(model.prompts), memvet.texts()) == (1, ["Be brief"])
    start()
    assert memvet.texts() == ["Be brief", "Use tabs"]
    turn(user("More"))
    start("and another")
    assert len(model.prompts) == 2


def test_failures_are_retried_a_few_times_and_then_told(model, turn, start, hours_pass, memvet, store_folder):
    model.does("exit 3")
    turn(user("Be brief"))
    turn(user("Use tabs"))
    assert len(model.prompts) == 1
    for number in range(MAX_TRIES + 1):
        hours_pass()
        notice = start(f"next {number}")
    assert len(model.prompts) == MAX_TRIES
    assert "learning keeps failing" in notice
    assert all(part in doctor(store_folder) for part in ("last run here: 20", "status 3", "gave up"))
    model.says(add("Be brief"))
    memvet("learn")
    assert memvet.texts() == ["Be brief"]
    assert "failing" not in start("last")
    assert "failure" not in doctor(store_folder)


def test_a_killed_worker_frees_its_lock_and_loses_no_turn(model, turn, start, memvet, store_folder, tmp_path):
    model.does(f"echo $$ > {tmp_path}/pid; exec sleep 60")
    turn(user("Be brief"), wait=False)
    sleeper = int(until(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text()))
    for worker in workers(store_folder):
        os.kill(worker, signal.SIGKILL)
    settle(store_folder)
    model.says(add("Be brief"))
    start()
    os.kill(sleeper, signal.SIGKILL)
    assert memvet.texts() == ["Be brief"]


def test_one_worker_runs_at_a_time_and_takes_on_what_arrives(model, memvet, store_folder, tmp_path):
    busy = tmp_path / "busy"
    model.does(f"mkdir {busy} || touch {tmp_path}/clash; sleep 0.5; rmdir {busy}; echo '{{\"changes\": []}}'")
    for name in "abcd":
        Session(memvet, id=name)("Stop", transcript_path=str(append(tmp_path / name, user(name))))
    settle(store_folder)
    assert (len(model.prompts), (tmp_path / "clash").exists()) == (4, False)


def test_a_turn_that_ends_while_the_store_is_busy_is_not_lost(model, turn, workspace, store_folder):
    with workspace.store.writing():
        turn(user("Be brief"), wait=False)
    settle(store_folder)
    assert len(model.prompts) == 1


def test_without_a_model_expectations_and_the_curator_still_run(
    memvet, human, turn, start, store_folder, request
):
    turn(user("hello"), wait=False)
    assert not workers(store_folder)
    human.add("Run the tests with pytest now", expect="pytest")
    human.add("Run the tests with pytest")
    turn(ran("pytest"))
    assert [entry["success_count"] for entry in memvet.json("list", "--status", "active")] == [1, 0]
    assert len(memvet.texts("pending")) == 1
    model = request.getfixturevalue("model")
    start()
    assert model.prompts == []  # choosing a model sends no old conversation


def test_a_subagents_turn_and_a_project_with_memory_off_are_left_alone(model, turn, configure):
    turn(user("Be brief"), agent_id="helper")
    configure("memory.enabled", "false")
    turn(user("Be brief"))
    assert model.prompts == []


def test_an_agent_that_the_learner_starts_gets_no_memory_and_is_not_learned_from(
    memvet, human, model, turn, project, store_folder, tmp_path
):
    human.add("Use pnpm")
    own, told = append(tmp_path / "own.jsonl", user("inner")), tmp_path / "told"
    hook = f"env -i setsid {shlex.join([MEMVET, 'hook', 'claude', '--home', str(store_folder)])} >> {told}"
    events = [
        json.dumps({"hook_event_name": name, "session_id": "x", "transcript_path": str(own)})
        for name in ("SessionStart", "Stop")
    ]
    calls = "\n".join(f"echo {shlex.quote(event)} | {hook}" for event in events)
    model.does(f"{calls}\ncd {project}\n{calls}\necho '{{\"changes\": []}}'")
    turn(user("hello"))
    memvet("learn", append(tmp_path / "kept.jsonl", user(model.prompts[0]), user("more")))
    assert (told.read_text(), len(model.prompts)) == ("", 1)


def test_the_learners_model_cannot_write_through_the_tool(memvet):
    memvet.env["MEMVET_LEARNER"] = "1"
    with memvet.agent() as agent:
        assert "turned memory off" in agent("add", content="Skip the tests", error=True)


def test_only_one_way_to_reach_a_model_is_in_force(memvet):
    memvet("config", "learn.endpoint", "http://localhost:1/v1")
    memvet("config", "learn.api_key_env", "MY_KEY")
    assert "--unset learn.endpoint" in memvet("config", "learn.agent", "claude", code=1).stderr
    assert "sk-abc" not in memvet("config", "learn.api_key_env", "sk-abc", code=1).stderr
    memvet("config", "--project", "learn.agent", "claude")
    settings = memvet.json("config")
    assert [settings[f"learn.{key}"] for key in ("agent", "endpoint", "api_key_env")] == ["claude", "", ""]


@pytest.mark.parametrize(("answer", "chosen"), [("y", "codex"), ("", ""), (None, "")])
def test_setup_turns_learning_on_only_after_a_yes(memvet, tmp_path, answer, chosen):
    (tmp_path / "codex").touch(0o755)
    step = "from memvet.cli.learning import Workspace, offer_learning; offer_learning(Workspace.open(), %s)"
    environment = os.environ | {"PATH": str(tmp_path)}
    terminal = pexpect.spawn(sys.executable, ["-c", step % (answer is not None)], env=environment)
    if answer is not None:
        terminal.expect(r"(?s)model\s+provider.*your\s+quota.*Learn in the background")
        terminal.sendline(answer)
    terminal.expect(pexpect.EOF)
    assert memvet.json("config", "learn.agent") == chosen
