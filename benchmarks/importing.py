"""Measures `memvet import` on real instruction and memory files, and how its time grows.

    python benchmarks/importing.py DATA [--sample 50]

DATA holds a folder for each repository, with the files at their paths in it. Every file is imported, and
the entries are accepted in an untouched `memvet review`. A word counts as reached as often as the entries
of its own file hold it. Front matter is no part of a body; titles, comments and an index's links are.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from harness import BASELINE, MEMVET, Sandbox, medians, notes
from memvet.exchange.prose import frontmatter
from memvet.exchange.reading import Reading


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text))


def coverage(repositories: dict[Path, list[Path]], sample: int) -> None:
    total, missed, entries = 0, Counter[str](), {}
    for root, files in repositories.items():
        for file in files:
            found = Reading(root, [file]).found
            body = words(frontmatter.split(file.read_text("utf-8-sig"))[1])
            total += body.total()
            lost = body - words(" ".join(each.entry.text for each in found))
            missed[str(file.relative_to(root.parent))] = lost.total()
            entries |= {f"{root.name}/{each.where}": each.entry.text for each in found}
    print(f"{len(missed)} files, {total:,} words, {1 - missed.total() / total:.2%} reach an entry")
    for name, count in missed.most_common(5):
        print(f"  {count:4} left out of {name}")
    for where in random.Random(0).sample(sorted(entries), min(sample, len(entries))):
        print(f"\n{where}\n{entries[where]}")


def through_review(repositories: dict[Path, list[Path]], scratch: Path) -> None:
    tally = Counter[str]()
    for number, (root, files) in enumerate(repositories.items()):
        box = Sandbox(scratch / f"review{number}")
        shutil.copytree(root, box.project, dirs_exist_ok=True)

        def memvet(*arguments: str, box: Sandbox = box) -> subprocess.CompletedProcess[str]:
            env = box.env | {"EDITOR": "touch"}
            return subprocess.run(
                [MEMVET, *arguments],
                cwd=box.project,
                env=env,
                input="",
                capture_output=True,
                encoding="utf-8",
            )

        def listed() -> dict[str, dict[str, str]]:
            return {
                each["uid"]: each for each in json.loads(memvet("list", "--status", "all", "--json").stdout)
            }

        imported = memvet("import", *(str(file.relative_to(root)) for file in files))
        if imported.returncode:
            print(f"{root.name}: {imported.stderr}")
        before = listed()
        memvet("review")
        after = listed()
        for uid, entry in before.items():
            same = all(after[uid][key] == entry[key] for key in ("text", "kind", "scope", "target"))
            tally[f"{'unchanged' if same else 'CHANGED'} and {after[uid]['status']}"] += 1
        tally["added by review"] += len(after) - len(before)
    print("Through review:", ", ".join(f"{count:,} {fate}" for fate, count in tally.items()))


def scaling(scratch: Path) -> None:
    box = Sandbox(scratch / "scaling")

    def job(path: Path, *options: str) -> float:
        shutil.rmtree(box.store)
        return box.run(MEMVET, "import", *options, str(path))

    jobs = {"python": lambda: box.run(*BASELINE)}
    for count in (10, 1000, 10_000):
        lines, items = scratch / f"{count}.jsonl", scratch / f"{count}.md"
        lines.write_text("".join(json.dumps(note) + "\n" for note in notes(count)))
        items.write_text("".join("- " + note["text"].replace("\n", "\n  ") + "\n" for note in notes(count)))
        for path in (lines, items):
            jobs[path.name] = lambda path=path: job(path)
            jobs[f"{path.name} --accept"] = lambda path=path: job(path, "--accept")
    times = medians(jobs, rounds=3)
    for name, seconds in times.items():
        smaller = times.get(name.replace("10000", "1000")) if "10000" in name else None
        print(f"{name:22} {seconds:6.2f} s", f" {seconds / smaller:.1f} times 1,000" if smaller else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sample", type=int, default=0, help="also print this many entries, to read")
    arguments = parser.parse_args()
    roots = sorted(path for path in arguments.data.resolve().iterdir() if path.is_dir())
    repositories = {root: sorted(path for path in root.rglob("*") if path.is_file()) for root in roots}
    coverage(repositories, arguments.sample)
    with tempfile.TemporaryDirectory() as scratch:
        through_review(repositories, Path(scratch))
        scaling(Path(scratch))


if __name__ == "__main__":
    main()
