"""Every command, hook event, tool action and API call as the store grows: `python benchmarks/growth.py`."""

import argparse
import itertools
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial

from harness import BASELINE, MEMVET, Sandbox, Server, medians, notes, questions, sandboxes, table, timed

EDITOR = r'printf "\nA note from process %s.\n" $$ >>'
API = """
import json, statistics, sys, time, memvet
def median(call):
    times = []
    for question in sys.argv[1:]:
        start = time.perf_counter(); call(question); times.append(time.perf_counter() - start)
    return statistics.median(times)
memory = memvet.Memory()
print(json.dumps({
    "Memory()": median(lambda _: memvet.Memory().close()),
    "prompt": median(lambda _: (memory.reload(), memory.prompt())),
    "context": median(memory.context),
    "notice": median(lambda _: memory.notice()),
    "call(search)": median(lambda query: memory.call({"action": "search", "query": query})),
}))
"""

Job = Callable[[], float]
_texts = (f"{note['text']} Noted." for note in notes(100_000, seed=1))
_questions = itertools.cycle(questions(100))


def jobs(box: Sandbox, server: Server) -> dict[str, Job]:
    def memvet(*arguments: str, **env: str) -> float:
        return box.run(MEMVET, *arguments, **env)

    def tool(action: str, **arguments: str) -> float:
        return timed(server.call, "memory", {"action": action, **arguments})

    def new(**arguments: str) -> str:
        """Adds an entry, outside the time, and gives its id."""
        reply = server.call("memory", {"action": "add", "content": next(_texts), **arguments})
        return reply.partition("[")[2].partition("]")[0]

    def after(prepare: Callable[[], object], job: Job) -> Job:
        return lambda: (prepare(), job())[1]

    propose = partial(new, scope="global")
    box.hook("SessionStart", "open")
    return {
        "F: `import sqlite3`": partial(box.run, *BASELINE),
        **{f"`{line}`": partial(memvet, *line.split()) for line in ("list", "list --json", "prompt", "log")},
        **{f"`{line}`": partial(memvet, line) for line in ("export", "projects", "config", "curate", "sync")},
        "`search`": lambda: memvet("search", next(_questions)),
        "`add`": lambda: memvet("add", next(_texts)),
        "`undo`": after(lambda: memvet("add", next(_texts)), partial(memvet, "undo")),
        "`show`": lambda: memvet("show", new()),
        "`forget`": lambda: memvet("forget", new()),
        "`purge`": lambda: memvet("purge", "--yes", new()),
        "`accept`": lambda: memvet("accept", propose()),
        "`review`": after(propose, partial(memvet, "review", MEMVET_EDITOR="sed -i s/Noted/Seen/")),
        "`edit`": partial(memvet, "edit", MEMVET_EDITOR=EDITOR),
        "hook: start": partial(box.hook, "SessionStart"),
        "hook: prompt": lambda: box.hook("UserPromptSubmit", "open", prompt=next(_questions)),
        "hook: 1 MB prompt": lambda: box.hook("UserPromptSubmit", "open", prompt=next(_questions) * 25_000),
        "hook: turn end": partial(box.hook, "Stop", "open"),
        "tool: view": partial(tool, "view"),
        "tool: search": after(
            partial(tool, "search", query="warm"), lambda: tool("search", query=next(_questions))
        ),
        "tool: add": lambda: tool("add", content=next(_texts)),
        "tool: expand": lambda: tool("expand", old_text=new()),
        "tool: replace": lambda: tool("replace", old_text=new(), content=next(_texts)),
        "tool: supersede": lambda: tool("supersede", old_text=new(), content=next(_texts)),
        "tool: remove": lambda: tool("remove", old_text=new()),
        "tool: mark": lambda: tool("mark", old_text=new(), outcome="success"),
    }


def rows(boxes: list[Sandbox], rounds: int, only: str) -> Iterator[list[str]]:
    def row(name: str, times: list[float]) -> list[str]:
        return [name, *(f"{seconds * 1000:,.{int(seconds < 0.02)}f}" for seconds in times)]

    with ExitStack() as stack:
        sets = [jobs(box, stack.enter_context(Server(box, MEMVET, "mcp"))) for box in boxes]
        for name in sets[0]:
            if only not in name:
                continue
            count = rounds * 5 if name.startswith("tool") else rounds
            times = medians({str(number): each[name] for number, each in enumerate(sets)}, count)
            yield row(name, list(times.values()))
    for box in boxes:
        box.run(sys.executable, "-c", API, *questions(5 * rounds))
    results = [json.loads(box.output) for box in boxes]
    yield from (row(f"API: `{name}`", [each[name] for each in results]) for name in results[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[20, 2_000, 20_000])
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", default="", help="rows whose name holds this")
    arguments = parser.parse_args()
    with sandboxes() as fresh:
        boxes = [fresh() for _ in arguments.sizes]
        for box, size in zip(boxes, arguments.sizes, strict=True):
            box.configure("memory.confirm_writes", "false")
            box.fill(size)
            box.use_model()
            box.run(MEMVET, "reindex")
        heads = ["ms", *(f"{size:,} entries" for size in arguments.sizes)]
        table(heads, rows(boxes, arguments.rounds, arguments.only))


if __name__ == "__main__":
    main()
