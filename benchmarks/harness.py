"""Builds stores of generated notes, and times whole processes against the start of Python."""

import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

BIN = Path(sys.executable).parent
MEMVET = str(BIN / "memvet")
BASELINE = [sys.executable, "-c", "import sqlite3"]

_WORDS = {
    "part": "billing auth search checkout inventory mailer gateway scheduler reports uploads admin ledger",
    "thing": "cache queue index migration fixture client worker schema token session webhook snapshot lock",
    "tool": "pytest cargo pnpm make gradle terraform docker ruff alembic kubectl bazel vite",
    "verb": "build check test lint migrate deploy format generate clean seed",
    "fault": "deadlocks hangs leaks crashes stalls overflows drifts flakes",
    "where": "CI staging production macOS Windows Zürich 東京 arm64",
    "type": "py ts rs go sql toml",
}
_NOTES = [
    (
        "procedural",
        "Run `{tool} {verb} --only {part}` before changing the {thing}; it takes about {n} seconds.",
    ),
    ("procedural", "To {verb} {part}:\n1. stop the {thing}\n2. run `{tool} {verb}`\n3. wait for port {n}"),
    ("procedural", "Never edit src/{part}/{thing}_{n}.{type} by hand: `{tool} {verb}` writes it."),
    ("semantic", "The {part} {thing} holds at most {n} items on {where}."),
    ("semantic", "{part}/{thing}.{type} reads its settings from .env, with max_{thing}s={n} by default."),
    (
        "semantic",
        "We chose {tool} for {part} because the old {thing} {fault} under load on {where}. Going back would "
        "mean rewriting about {n} lines, and nobody has found the cause, so keep the two apart for now.",
    ),
    ("episodic", "The {part} {thing} {fault} on {where} since pull request {n}; `{tool} {verb}` shows it."),
    ("working", "Halfway through moving {part} to the new {thing}: {n} call sites are left."),
    ("identity", "Prefers {tool} for {part}, and changes to the {thing} of under {n} lines."),
]


def notes(count: int, seed: int = 0) -> Iterator[dict[str, str]]:
    """Distinct notes of the sort that developers keep, as lines for `memvet import`."""
    chance = random.Random(seed)
    choices = {name: words.split() for name, words in _WORDS.items()}
    seen: set[str] = set()
    while len(seen) < count:
        kind, template = chance.choice(_NOTES)
        words = {name: chance.choice(options) for name, options in choices.items()}
        text = template.format(n=chance.randint(2, 9999), **words)
        if text not in seen:
            seen.add(text)
            yield {
                "text": text,
                "kind": kind,
                "scope": "global" if kind == "identity" else "project",
                "target": "pitfalls" if text.startswith("Never") else "memory",
            }


class Sandbox:
    """A git checkout with a home folder, a store and an environment of its own.

    As for most people, the store is in the default folder under that home and has a config.toml.
    Finding the one and reading the other both take time.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.project = folder / "project"
        self.store = folder / ".local/share/memvet"
        self.project.mkdir(parents=True)
        self.env = {
            "HOME": str(folder),
            "PATH": os.pathsep.join([str(BIN), os.defpath]),
            "LANG": "C.UTF-8",
            "HF_HUB_OFFLINE": "1",
            "ORT_DISABLE_TELEMETRY": "1",
        }
        self.run("git", "init", "--quiet")
        self.run("git", "remote", "add", "origin", "git@example.com:team/project.git")
        self.run(MEMVET, "config", "memory.confirm_writes", "true")

    def run(self, *command: str, input: str = "", **env: str) -> float:
        """Run a process to its end, and give the seconds that it took."""
        start = time.perf_counter()
        done = subprocess.run(
            command, cwd=self.project, env=self.env | env, input=input.encode(), capture_output=True
        )
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{done.stderr.decode()}")
        return seconds

    def hook(self, event: str, session: str = "", **fields: str) -> float:
        """Send an event as `memvet setup` has Claude Code send it; without a session, in a new one."""
        payload = {"hook_event_name": event, "session_id": session or os.urandom(8).hex(), **fields}
        return self.run(MEMVET, "hook", "claude", "--home", str(self.store), input=json.dumps(payload))

    def fill(self, count: int, *, elsewhere: bool = False) -> float:
        """Import generated notes, here or into another project, and give the seconds that it took."""
        path = self.folder / "notes.jsonl"
        lines = (note | {"scope": "project"} if elsewhere else note for note in notes(count))
        path.write_text("".join(json.dumps(note) + "\n" for note in lines))
        folder = self.folder if elsewhere else self.project
        return self.run(MEMVET, "import", "-C", str(folder), "--accept", str(path))


def medians(jobs: dict[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """Each job's median time. They take turns, so other load falls on all alike; the first round warms up."""
    times = [{name: job() for name, job in jobs.items()} for _ in range(rounds + 1)][1:]
    return {name: statistics.median(each[name] for each in times) for name in jobs}
