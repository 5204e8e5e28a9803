import os
import shutil

import pytest

from user import BIN


@pytest.fixture(autouse=True)
def no_real_agents(home, tmp_path, monkeypatch):
    """A PATH with none of the agents that this machine may have."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("git", "true"):
        (folder / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", os.pathsep.join([str(BIN), str(folder)]))
    monkeypatch.setenv("EDITOR", "true")
    return folder


@pytest.fixture
def write(home):
    def write(name, content):
        path = home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def snapshot(home, store_folder):
    """Everything in the home folder but the store."""
    return lambda: {
        path: (path.is_file() and path.read_bytes(), path.lstat().st_mode)
        for path in home.rglob("*")
        if not path.is_relative_to(store_folder)
    }
