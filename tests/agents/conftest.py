"""Real agents, run by `make test-agents` in a network namespace that has nothing but loopback."""

import os
import socket
import threading

import pytest

from agents.runners import AGENTS, PROGRAMS
from agents.scripted_model import ScriptedModel
from learning.stage import settle


@pytest.fixture(autouse=True, scope="session")
def offline():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit(
            "These tests start real agents, which must not reach the network. Run `make test-agents`."
        )


@pytest.fixture
def model(store_folder):
    with ScriptedModel() as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        settle(store_folder)
        server.shutdown()


@pytest.fixture
def agents(model, home, project, tmp_path_factory, monkeypatch):
    """All four, by name, on PATH and not yet connected to memvet."""
    monkeypatch.setenv("PATH", os.pathsep.join([str(PROGRAMS), os.environ["PATH"]]))
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("tmp")))
    monkeypatch.setenv("SHELL", "/bin/bash")
    return {kind.name: kind(model, home, project) for kind in AGENTS}


@pytest.fixture(params=[kind.name for kind in AGENTS])
def agent(request, agents, memvet):
    """Each agent in turn, after `memvet setup` has connected them all."""
    memvet("setup", "--yes")
    return agents[request.param]


@pytest.fixture
def other(agent, agents):
    """The agent after `agent`, so that each of the four takes both parts."""
    names = list(agents)
    return agents[names[(names.index(agent.name) + 1) % len(names)]]
