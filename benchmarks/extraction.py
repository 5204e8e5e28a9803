"""How well a model picks out what is worth remembering, scored for precision and recall.

    python benchmarks/extraction.py --agent claude [--model haiku]
    python benchmarks/extraction.py --endpoint http://localhost:11434/v1 --model NAME [--api-key-env NAME]
    python benchmarks/extraction.py --command 'llm -m NAME'

Each case in extraction.jsonl has the entries that the store starts with, a short conversation, and the
changes that are due. The cases were written and labelled by a model. Each runs through the real review pass
in a store of its own, and costs one request. A change counts whether it was applied or queued. It is right
if it has the action that is due, is about the right entry, and mentions each listed word (`a|b` is either).
"""

import argparse
import json
import re
import tempfile
from pathlib import Path

from memvet.config import set_setting
from memvet.errors import MemvetError
from memvet.learning import passes
from memvet.memory.workspace import Workspace
from memvet.memory.writes import apply
from memvet.model import Action, Change, Effect

CASES = Path(__file__).with_suffix(".jsonl")
_OPTIONS = ("agent", "endpoint", "command", "model", "api_key_env", "timeout")


def changes_made(case: dict, settings: dict[str, str]) -> list[tuple[str, int | None, str]]:
    """Each with its action, the position of the entry that it is about, and its text."""
    with tempfile.TemporaryDirectory() as name:
        folder, home, transcript = Path(name), Path(name, "store"), Path(name, "chat.jsonl")
        transcript.write_text("".join(json.dumps(message) + "\n" for message in case["messages"]))
        for key, value in settings.items():
            set_setting(home, f"learn.{key}", value)
        with Workspace.open(folder, home) as workspace:
            stored = apply(workspace, [Change(Action.ADD, text=text) for text in case["entries"]])
            positions = {outcome.entry.uid: place for place, outcome in enumerate(stored.outcomes)}
            (conversation,) = passes.named(workspace, [transcript], rehearse=False)
            return [
                (change.action.replace("replace", "supersede"), positions.get(change.uid), change.text or "")
                for reviewed in passes.reviews(workspace, conversation)
                for change, outcome in reviewed.changes
                if outcome.effect in (Effect.APPLIED, Effect.QUEUED)
            ]


def count_right(made: list[tuple[str, int | None, str]], due: list[dict]) -> int:
    """One change answers for one that is due, at most."""
    left = list(made)
    for wanted in due:
        for change in left:
            mentions = all(re.search(word, change[2], re.IGNORECASE) for word in wanted["mentions"])
            if mentions and change[:2] == (wanted["action"], wanted.get("entry")):
                left.remove(change)
                break
    return len(made) - len(left)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    ways = parser.add_mutually_exclusive_group(required=True)
    for position, key in enumerate(_OPTIONS):
        (ways if position < 3 else parser).add_argument(f"--{key.replace('_', '-')}", help=f"as learn.{key}")
    settings = {key: value for key, value in vars(parser.parse_args()).items() if value}
    cases = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()]
    right = made = failed = left_alone = 0
    for case in cases:
        try:
            changes = changes_made(case, settings)
        except MemvetError as error:
            failed += 1
            print(f"{case['name']:<30} failed: {error}", *getattr(error, "__notes__", ()), flush=True)
            continue
        hits = count_right(changes, case["due"])
        right, made = right + hits, made + len(changes)
        left_alone += not changes and not case["due"]
        print(f"{case['name']:<30} due {len(case['due'])}  made {len(changes)}  right {hits}", flush=True)
    print()
    for name, part, whole in (
        ("precision", right, made),
        ("recall", right, sum(len(case["due"]) for case in cases)),
        ("rightly left alone", left_alone, sum(not case["due"] for case in cases)),
        ("no usable reply", failed, len(cases)),
    ):
        print(f"{name:<20} {f'{part / whole:.2f}' if whole else '-':>4}  ({part} of {whole})")


if __name__ == "__main__":
    main()
