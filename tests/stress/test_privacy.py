"""What is purged is gone, and nothing calls out."""

import json
import os
import re
import socket
import subprocess
import sys

import pytest

import user as shell
from disk import checked_state, holders
from learning.stage import Model, add, append, settle, user
from search.conftest import MODEL
from user import Session

SECRETS = ("zanzibarquux", "kilimanjarofoo", "timbuktubaz")


@pytest.fixture
def model(tmp_path, configure):
    scripted = Model(tmp_path / "model")
    configure("learn.command", scripted.command)
    return scripted


def test_a_purged_text_is_in_no_file_of_the_folder(journal, memvet, model, store_folder, tmp_path):
    first, second, third = (f"The vault is called {secret}" for secret in SECRETS)
    if MODEL.exists():
        memvet("config", "search.model", MODEL)
    with memvet.agent() as agent:
        agent("add", content="Use pnpm")
        model.says(add(first, f"Remember: {first}", why=f"the user named {SECRETS[0]}"))
        transcript = append(tmp_path / "chat.jsonl", user(f"Remember: {first}"))
        session = Session(memvet)
        session("Stop", transcript_path=str(transcript))
        settle(store_folder)
        entry = memvet.entry(first)
        assert SECRETS[0] in entry["quote"]
        memvet("backup")
        assert first in session.start() + agent("search", query="vault")
        memvet("share", entry["id"])
        memvet("edit", EDITOR=f"sed -i s/{SECRETS[0]}/{SECRETS[1]}/")
        memvet("sync")
        session.prompt(second)
        assert "Queued" in agent("replace", old_text=entry["id"], content=third)
        for command in "edit", "review":
            memvet(command, code=1, EDITOR='f() { cp "$1" "$1~"; echo "[nonesuch] More" >> "$1"; }; f')
        memvet("backup")
        for secret in SECRETS:
            assert store_folder / "backups" in {path.parent for path in holders(store_folder, secret)}
        assert holders(store_folder / "drafts", SECRETS[2])

        agent("view")
        memvet("purge", "--yes", entry["id"])
        assert [holders(store_folder, secret[:8]) for secret in SECRETS] == [[], [], []]
        assert "vault" not in agent("view") + agent("search", query="vault")
        memvet("sync")
        session.prompt()
    assert [holders(store_folder, secret[:8]) for secret in SECRETS] == [[], [], []]
    assert [text for text, *_ in checked_state()[0]] == ["Use pnpm"]
    assert len(holders(store_folder / "drafts", "[nonesuch] More")) == 2


@pytest.fixture
def traced(tmp_path, monkeypatch):
    """Has each memvet, and whatever it starts, run under strace. Gives a function that reads the traces."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.skip("this needs a network namespace with only loopback; `make stress` makes one")
    (folder := tmp_path / "traces").mkdir()
    tracer = tmp_path / "traced"
    tracer.write_text(
        "#!/bin/sh\nexec env -u ORT_DISABLE_TELEMETRY -u HF_HUB_OFFLINE strace -f --seccomp-bpf -qq -s 200 "
        f'-e trace=%network,execve,openat -o {folder}/$$ "${{PROGRAM:-{shell.MEMVET}}}" "$@"\n'
    )
    tracer.chmod(0o700)
    monkeypatch.setattr(shell, "MEMVET", str(tracer))
    return lambda: [path.read_text(errors="replace") for path in folder.iterdir()]


def calls_out(trace):
    """A socket of any family but the local one. A name lookup through nscd or systemd counts too."""
    return re.findall(r"(?m)^\d+ +(socket\((?!AF_UNIX).*|connect\(.*)", trace)


def test_the_trace_would_show_a_connection(traced):
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = f"import socket; socket.create_connection({server.getsockname()})"
        subprocess.run([shell.MEMVET, "-c", script], env=os.environ | {"PROGRAM": sys.executable}, check=True)
    assert calls_out(*traced())


@pytest.mark.parametrize("by_meaning", [False, True], ids=["no model yet", "with the model"])
def test_everyday_work_attempts_no_connection(by_meaning, traced, memvet, model, configure, tmp_path):
    if by_meaning:
        if not (MODEL / "tokenizer.json").exists():
            pytest.skip("the embedding model is missing; `make stress` fetches it")
        configure("search.model", str(MODEL))
    configure("memory.project_budget", "0")
    (tmp_path / "notes.jsonl").write_text(json.dumps({"text": "Lint with ruff"}))
    memvet("add", "Passwords are hashed with argon2id")
    id = memvet.json("list")[0]["id"]
    for command in (
        *(["search", "hashing"], ["show", id], ["prompt"], ["import", tmp_path / "notes.jsonl"], ["review"]),
        *(["edit"], ["share", id], ["sync"], ["forget", id], ["undo"], ["log"], ["export"], ["curate"]),
        *(["backup"], ["doctor"]),
    ):
        memvet(*command, EDITOR="touch")
    session = Session(memvet)
    session.start()
    assert "argon2id" in session.prompt("Are passwords hashed with argon2id?")
    model.says(add("Be brief"))
    session("Stop", transcript_path=str(append(tmp_path / "chat.jsonl", user("Be brief"))))
    with memvet.agent() as agent:
        agent("add", content="Use pnpm")
        assert "Be brief" in agent("search", query="brief")
    memvet("purge", "--yes", id)

    traces = traced()
    assert [call for trace in traces for call in calls_out(trace)] == []
    for door in "search", "hook", "mcp", "worker":
        ran = [trace for trace in traces if re.search(rf'execve\(.*"{door}"', trace)]
        assert ran
        assert any("onnxruntime_pybind11_state" in trace for trace in ran) == by_meaning, door
    print(f"{len(traces)} runs of memvet were traced")
