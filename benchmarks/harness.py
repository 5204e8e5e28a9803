"""Builds stores of generated notes, and times whole processes against the start of Python."""

import itertools
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

BIN = Path(sys.executable).parent
MEMVET = str(BIN / "memvet")
TOOLS = Path(__file__).parents[1] / ".tools"
MODEL = TOOLS / "model"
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


_QUESTIONS = [
    "how do I {verb} the {part} {thing}",
    "why the {thing} {fault} on {where}",
    "which tool do we use for {part}?",
    "is it safe to change the {part} {thing} with {tool} before a release",
]


def questions(count: int) -> list[str]:
    chance = random.Random(1)
    picks = ({name: chance.choice(words.split()) for name, words in _WORDS.items()} for _ in range(count))
    return [chance.choice(_QUESTIONS).format(**words) for words in picks]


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
        self.configure("memory.confirm_writes", "true")

    def configure(self, key: str, value: str) -> None:
        self.run(MEMVET, "config", key, value)

    def use_model(self) -> None:
        self.configure("search.model", str(MODEL))

    def run(self, *command: str, input: str = "", **env: str) -> float:
        """Run a process to its end, and give the seconds that it took."""
        start = time.perf_counter()
        done = subprocess.run(
            command, cwd=self.project, env=self.env | env, input=input.encode(), capture_output=True
        )
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{done.stderr.decode()}")
        self.output = done.stdout.decode()
        return seconds

    def hook(self, event: str, session: str = "", **fields: str) -> float:
        """Send an event as `memvet setup` has Claude Code send it; without a session, in a new one."""
        payload = {"hook_event_name": event, "session_id": session or os.urandom(8).hex(), **fields}
        return self.run(MEMVET, "hook", "claude", "--home", str(self.store), input=json.dumps(payload))

    def fill(self, count: int, *, elsewhere: bool = False) -> float:
        """Import generated notes, here or into another project, and give the seconds that it took."""
        if elsewhere:
            return self.load((note | {"scope": "project"} for note in notes(count)), "-C", str(self.folder))
        return self.load(notes(count))

    def load(self, entries: Iterable[dict[str, str]], *options: str) -> float:
        path = self.folder / "notes.jsonl"
        path.write_text("".join(json.dumps(entry) + "\n" for entry in entries))
        return self.run(MEMVET, "import", *options, "--accept", str(path))


@contextmanager
def sandboxes() -> Iterator[Callable[[], Sandbox]]:
    with tempfile.TemporaryDirectory(prefix="memvet-bench-") as scratch:
        yield lambda: Sandbox(Path(tempfile.mkdtemp(dir=scratch)))


class Server:
    """An MCP server. The protocol is spoken directly, so that a client's own work is no part of a time."""

    def __init__(self, box: Sandbox, *command: str) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, cwd=box.project, env=box.env, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        self._numbers = itertools.count(1)
        client = {"name": "benchmark", "version": "1"}
        self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.communicate(timeout=20)
        self.process.kill()

    def _send(self, **message: object) -> None:
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def ask(self, method: str, **params: object) -> Any:
        self._send(id=next(self._numbers), method=method, params=params)
        return next(reply for reply in map(json.loads, self.process.stdout) if "id" in reply)["result"]

    def call(self, tool: str, arguments: dict[str, Any]) -> str:
        result = self.ask("tools/call", name=tool, arguments=arguments)
        text = "\n".join(part["text"] for part in result["content"])
        if result.get("isError"):
            sys.exit(f"{tool} failed: {text}")
        return text

    def megabytes(self) -> float:
        """Resident memory."""
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])) / 1024


def timed(function: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def table(heads: list[str], *parts: Iterable[list[str]]) -> None:
    """Print Markdown, each row as soon as it is measured."""
    for row in itertools.chain([heads, ["---"] * len(heads)], *parts):
        print(f"| {' | '.join(row)} |", flush=True)


def medians(jobs: dict[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """Each job's median time. They take turns, so other load falls on all alike; the first round warms up."""
    times = [{name: job() for name, job in jobs.items()} for _ in range(rounds + 1)][1:]
    return {name: statistics.median(each[name] for each in times) for name in jobs}
