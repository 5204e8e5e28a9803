"""Times `memvet ui` in a pseudo-terminal: opening, against an empty Textual app, and typing during a search.

python benchmarks/screen.py [ENTRIES]
"""

import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

import pexpect

from harness import MEMVET, MODEL, Sandbox, medians, notes, sandboxes, table

EMPTY_APP = "from textual.app import App; App().run()"
DRAWN = {sys.executable: "48;2;18;18;18m", MEMVET: "1 of "}  # the one's background; the other's rows
QUERY = "why the billing queue hangs on staging"


@contextmanager
def opened(box: Sandbox, *command: str) -> Iterator[tuple[pexpect.spawn, float]]:
    """A program that has drawn its screen, and the seconds until it had."""
    start = time.perf_counter()
    env = box.env | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
    child = pexpect.spawn(command[0], list(command[1:]), cwd=box.project, env=env, encoding="utf-8")
    child.delaybeforesend = None
    try:
        child.expect_exact(DRAWN[command[0]])
        yield child, time.perf_counter() - start
    finally:
        child.sendcontrol("q")
        child.expect(pexpect.EOF)
        child.close()


def opening(box: Sandbox, *command: str) -> float:
    with opened(box, *command) as (_, seconds):
        return seconds


def typing(box: Sandbox) -> list[float]:
    """The seconds until each letter is drawn. The pause after each word lets a search start."""
    delays = []
    with opened(box, MEMVET, "ui") as (child, _):
        child.send("2/")
        child.expect_exact("results")
        for length, letter in enumerate(QUERY, 1):
            start = time.perf_counter()
            child.send(letter)
            child.expect_exact(f"m{QUERY[:length]}\x1b")  # between two changes of colour
            delays.append(time.perf_counter() - start)
            with suppress(pexpect.TIMEOUT):
                child.expect(pexpect.EOF, timeout=0.3 if letter == " " else 0.06)
    return delays


def measure(box: Sandbox, name: str) -> list[str]:
    jobs = {
        "empty": partial(opening, box, sys.executable, "-c", EMPTY_APP),
        "ui": partial(opening, box, MEMVET, "ui"),
    }
    empty, ui = medians(jobs, rounds=5).values()
    delays = typing(box)
    times = (f"{1000 * seconds:.0f} ms" for seconds in (empty, ui, statistics.median(delays), max(delays)))
    return [name, f"{ui / empty:.2f}", *times]


def rows(box: Sandbox, count: int) -> Iterator[list[str]]:
    box.fill(count)
    yield measure(box, f"{count:,} entries")
    waiting = box.folder / "waiting.md"
    waiting.write_text("".join(f"- {' '.join(note['text'].split())}\n" for note in notes(200, seed=1)))
    box.run(MEMVET, "import", str(waiting))
    yield measure(box, "and 200 proposals")
    if MODEL.is_dir():
        box.run(MEMVET, "reject", "--all")
        box.use_model()
        yield measure(box, "with a model that has yet to read them")


if __name__ == "__main__":
    with sandboxes() as new:
        heads = ["Store", "Opening, ratio", "Empty app", "memvet ui", "A letter, median", "A letter, worst"]
        table(heads, rows(new(), int(sys.argv[1]) if sys.argv[1:] else 10_000))
