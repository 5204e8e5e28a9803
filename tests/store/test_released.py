"""Each folder in `released` is a store as that release left it, with what `memvet export` printed then."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest


def holds(now, then):
    """A later release may add keys."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize(
    "release", sorted(Path(__file__).with_name("released").iterdir()), ids=lambda path: path.name
)
def test_a_released_store_opens_whole(release, memvet, store_folder):
    shutil.copytree(release, store_folder)
    subprocess.run(["git", "remote", "add", "origin", "https://example.com/team/shop"], check=True)
    exported = (memvet("export").stdout, (release / "export.jsonl").read_text("utf-8"))
    assert holds(*([json.loads(line) for line in text.splitlines()] for text in exported))
    assert memvet.json("config", "memory.project_budget") == 4000
    assert [entry["text"] for entry in memvet.json("search", "pnpm")] == ["Use pnpm, never npm"]
    assert "Prefers short answers" in memvet("prompt").stdout
    with memvet.agent() as agent:
        assert "rejected" in agent("add", content="Deploy on Fridays", error=True)
    memvet("accept", "--all")
    memvet("undo")
    memvet("doctor")
