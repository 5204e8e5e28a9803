"""Whole processes against memvet's speed targets: `python benchmarks/speed.py`. Exits 1 on a miss."""

import argparse
import itertools
import json
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from harness import BASELINE, MEMVET, Sandbox, Server, medians, sandboxes

SMALL, LARGE, CROWD = 2_000, 20_000, 100_000
EDITOR = r'printf "\nA note from process %s.\n" $$ >>'
EMPTY_SERVER = """
import anyio
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.types import ListToolsResult

async def list_tools(context, params):
    return ListToolsResult(tools=[])

async def main():
    server = Server("empty", on_list_tools=list_tools)
    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())

anyio.run(main)
"""


class Figure(NamedTuple):
    name: str
    value: float
    target: float
    detail: str


def ratio(name: str, seconds: float, against: float, target: float) -> Figure:
    return Figure(name, seconds / against, target, f"{seconds * 1000:,.0f} ms / {against * 1000:,.0f} ms")


def commands(small: Sandbox, large: Sandbox, rounds: int) -> Iterator[Figure]:
    for name, target in {"list": 6, "prompt": 5}.items():
        jobs = {
            "python": partial(small.run, *BASELINE),
            "small": partial(small.run, MEMVET, name),
            "large": partial(large.run, MEMVET, name),
        }
        times = medians(jobs, rounds)
        yield ratio(f"{name}, {SMALL:,} entries / import sqlite3", times["small"], times["python"], target)
        yield growth(name, times)


def hooks(small: Sandbox, crowded: Sandbox, rounds: int) -> Iterator[Figure]:
    crowded.fill(SMALL)
    crowded.fill(CROWD, elsewhere=True)
    jobs = {
        "python": partial(small.run, *BASELINE),
        "start": partial(small.hook, "SessionStart"),
        "crowded": partial(crowded.hook, "SessionStart"),
        "end": partial(small.hook, "Stop"),
    }
    times = medians(jobs, rounds)
    yield ratio(f"start hook, {SMALL:,} entries / import sqlite3", times["start"], times["python"], 5)
    yield ratio(f"start hook, with {CROWD:,} elsewhere / without", times["crowded"], times["start"], 1.1)
    yield ratio(f"turn-end hook, {SMALL:,} entries / import sqlite3", times["end"], times["python"], 5)


def bulk(small: Sandbox, large: Sandbox, fresh: Callable[[], Sandbox], rounds: int) -> Iterator[Figure]:
    boxes = {"small": small, "large": large}
    edits = {size: partial(box.run, MEMVET, "edit", MEMVET_EDITOR=EDITOR) for size, box in boxes.items()}
    yield growth("edit", medians(edits, rounds))
    imports = {"small": lambda: fresh().fill(SMALL), "large": lambda: fresh().fill(LARGE)}
    yield growth("import", medians(imports, rounds))


def growth(name: str, times: dict[str, float]) -> Figure:
    return ratio(f"{name}, {LARGE:,} entries / {SMALL:,}", times["large"], times["small"], 10)


def server(box: Sandbox, rounds: int) -> Iterator[Figure]:
    def start(*command: str) -> float:
        began = time.perf_counter()
        with Server(box, *command) as started:
            started.ask("tools/list")
            return time.perf_counter() - began

    jobs = {
        "ours": partial(start, MEMVET, "mcp"),
        "empty": partial(start, sys.executable, "-c", EMPTY_SERVER),
    }
    times = medians(jobs, rounds)
    yield ratio("spawn to tools/list / an empty SDK server", times["ours"], times["empty"], 1.1)
    with Server(box, MEMVET, "mcp") as started:
        (tool,) = started.ask("tools/list")["tools"]
    characters = len(json.dumps(tool))
    yield Figure("the tool's definition, in tokens", characters / 4, 600, f"{characters:,} characters / 4")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15, help="a fifth as many for edit and import")
    rounds = parser.parse_args().rounds
    with sandboxes() as fresh:
        small, large = fresh(), fresh()
        small.fill(SMALL)
        large.fill(LARGE)
        figures = itertools.chain(
            commands(small, large, rounds),
            hooks(small, fresh(), rounds),
            server(small, rounds),
            bulk(small, large, fresh, max(1, rounds // 5)),
        )
        missed = False
        for name, value, target, detail in figures:
            verdict = "ok" if value <= target else "MISSED"
            missed |= value > target
            print(f"{name:<48}{value:>8.2f}  at most {target:<4} {verdict:<7} {detail}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
