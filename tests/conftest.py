"""Every test runs in a cleared environment, with a home folder and a store of its own."""

import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from memvet.config import set_setting
from memvet.memory.workspace import Workspace
from memvet.model import HUMAN, agent
from user import BIN, User
from writer import Writer

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The user's home folder. Its name has a space and an accent, as some people's do."""
    folder = tmp_path / "José Home"
    folder.mkdir()
    for name in [name for name in os.environ if name not in ("PYTEST_CURRENT_TEST", "SYSTEMROOT")]:
        monkeypatch.delenv(name)
    environment = {
        "HOME": str(folder),
        "USERPROFILE": str(folder),
        "MEMVET_HOME": str(folder / "store"),
        "PATH": os.pathsep.join([str(BIN), "/usr/bin", "/bin"]),
        "LANG": "C.UTF-8",
        "TERM": "xterm",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_NAME": "tester",
        "GIT_AUTHOR_EMAIL": "tester@example.com",
        "GIT_COMMITTER_NAME": "tester",
        "GIT_COMMITTER_EMAIL": "tester@example.com",
        "HF_HUB_OFFLINE": "1",
        "ORT_DISABLE_TELEMETRY": "1",
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    return folder


@pytest.fixture
def store_folder(home):
    return Path(os.environ["MEMVET_HOME"])


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A git checkout, which is also the current folder."""
    folder = tmp_path / "project"
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def memvet(project):
    """The installed command, run in the project."""
    return User(project)


@pytest.fixture
def workspace(project):
    with Workspace.open() as opened:
        yield opened


@pytest.fixture
def human(workspace):
    return Writer(workspace, HUMAN)


@pytest.fixture
def bot(workspace):
    return Writer(workspace, agent("bot"))


@pytest.fixture
def configure(store_folder):
    """Change a setting, as in `configure("memory.confirm_writes", "true")`."""
    return lambda key, value: set_setting(store_folder, key, value)
