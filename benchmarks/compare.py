"""Search quality and speed beside the peers, in one run: `make bench ARGS="--data FOLDER"`.

FOLDER may hold locomo-facts.json and coding-prompts.json. Without it, quality is measured only on
data/developer-notes.json.
"""

import argparse
import json
import statistics
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from harness import BASELINE, Sandbox, Server, medians, notes, questions, sandboxes, table, timed
from systems import SYSTEMS, System

ENTRIES = 2_000

Collection = tuple[list[str], list[tuple[str, list[int]]]]  # texts, and queries with their answers' indexes


def collections(path: Path) -> list[Collection]:
    data = json.loads(path.read_text("utf-8"))
    if isinstance(data, list):
        return [(each["facts"], [(q["question"], q["gold"]) for q in each["questions"]]) for each in data]
    return [([m["text"] for m in data["memories"]], [(p["text"], p["needs"]) for p in data["prompts"]])]


def ranking(reply: str, texts: list[str]) -> list[int]:
    """The texts that a reply holds, plain or inside JSON, in its order."""
    places = {
        index: place
        for index, text in enumerate(texts)
        for form in (text.strip(), json.dumps(text.strip())[1:-1])
        if (place := reply.find(form)) >= 0
    }
    return sorted(places, key=places.__getitem__)


def quality(system: System, path: Path, fresh: Callable[[], Sandbox]) -> str:
    ranks = []
    for texts, queries in collections(path):
        system.prepare(box := fresh())
        with Server(box, *system.server) as server:
            for text in texts:
                server.call(*system.add(text))
            for query, answers in queries:
                found = ranking(server.call(*system.search(query)), texts)
                ranks.append(next((rank for rank, index in enumerate(found) if index in answers), 99))
    return " / ".join(f"{100 * statistics.mean(rank < k for rank in ranks):.1f}" for k in (1, 5, 10))


def recall(path: Path, box: Sandbox) -> str:
    """Through the prompt hook, with no entry in the opening block."""
    ((texts, prompts),) = collections(path)
    box.use_model()
    box.configure("memory.project_budget", "0")
    box.load([{"text": text} for text in texts])

    def told(prompt: str) -> list[int]:
        box.hook("SessionStart", "one")
        box.hook("UserPromptSubmit", "one", prompt=prompt)
        return ranking(box.output, texts)

    unrelated = json.loads(path.read_text("utf-8"))["no_memory_prompts"]
    silent = sum(not told(prompt) for prompt in unrelated)
    found = sum(not set(answers).isdisjoint(told(prompt)) for prompt, answers in prompts)
    return f"silent on {silent} of {len(unrelated)} unrelated prompts; recalled for {found} of {len(prompts)}"


def speed(systems: dict[str, System], fresh: Callable[[], Sandbox]) -> Iterator[list[str]]:
    boxes = {name: fresh() for name in systems}
    texts = [note["text"] for note in notes(ENTRIES + 101)]

    def calls(servers: dict[str, Server], kind: str, inputs: list[str]) -> dict[str, float]:
        def job(name: str, rest: Iterator[str]) -> float:
            return timed(servers[name].call, *getattr(systems[name], kind)(next(rest)))

        return medians({name: partial(job, name, iter(inputs)) for name in systems}, len(inputs) - 1)

    with ExitStack() as stack:
        for name, system in systems.items():
            system.prepare(boxes[name])
            with Server(boxes[name], *system.server) as server:
                for text in texts[:ENTRIES]:
                    server.call(*system.add(text))
                for query in questions(3):  # lets one that indexes late catch up
                    server.call(*system.search(query))
        servers = {name: stack.enter_context(Server(boxes[name], *systems[name].server)) for name in systems}
        for title, kind, inputs in ("Warm search", "search", questions(101)), ("Add", "add", texts[ENTRIES:]):
            yield [f"{title}, ms", *(f"{t * 1000:.1f}" for t in calls(servers, kind, inputs).values())]
        yield ["Server's memory, MB", *(f"{server.megabytes():.0f}" for server in servers.values())]

    (query,) = questions(1)
    jobs = {name: partial(boxes[name].run, *s.shell, query) for name, s in systems.items() if s.shell}
    times = medians(jobs | {"F": partial(fresh().run, *BASELINE)}, 7)
    cold = {name: f"{seconds * 1000:,.0f} ({seconds / times['F']:.0f} F)" for name, seconds in times.items()}
    yield ["Cold search, ms", *(cold.get(name, "no command") for name in systems)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--only", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    arguments = parser.parse_args()
    systems = {name: SYSTEMS[name] for name in arguments.only}
    given = (
        [arguments.data / f"{n}.json" for n in ("locomo-facts", "coding-prompts")] if arguments.data else []
    )
    files = [*filter(Path.exists, given), Path(__file__).parent / "data/developer-notes.json"]
    with sandboxes() as fresh:
        qualities = (
            [f"{path.stem}, hit@1 / 5 / 10", *(quality(system, path, fresh) for system in systems.values())]
            for path in files
        )
        table(["", *systems], qualities, speed(systems, fresh))
        for path in files:
            if "locomo" not in path.name:
                print(f"\nmemvet's recall on {path.stem}: {recall(path, fresh())}")


if __name__ == "__main__":
    main()
