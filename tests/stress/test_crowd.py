"""Sixteen processes at work on one store."""

import itertools
import random
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from disk import checked_state
from learning.stage import Model, append, settle, user
from memvet.memory.workspace import Workspace
from stress.size import FULL, SEED
from user import Session

WRITES = {"wal": 10_000 if FULL else 1_000, "delete": 1_500 if FULL else 300}
WORDS = [f"{a}{b}{c}" for a in "bdfgklmnprstv" for b in ("al", "en", "ir", "ov", "um") for c in "aeiou"]

# Proposes the line that the user typed.
MODEL = r"""
said=$(grep -o 'SAY [a-z0-9 ]*' "$(ls "$(dirname "$0")"/*.prompt | tail -1)" | tail -1 | cut -c5-)
printf '{"changes": [{"action": "add", "content": "%s", "quote": "%s"}]}' "$said" "$said"
"""


class Crowd:
    """Each lane keeps one process at work, until enough writes have been acknowledged."""

    def __init__(self, memvet, folder, wanted):
        self.memvet, self.folder, self.wanted = memvet, folder, wanted
        self.acknowledged, self.others = [], []
        self.failed = False

    def run(self, number, lane):
        try:
            lane(self.texts(f"{lane.__name__} {number}"))
        except BaseException:
            self.failed = True
            raise

    def texts(self, name):
        chance = random.Random(f"{SEED} {name}")
        for number in itertools.count():
            if self.failed or (number and len(self.acknowledged) >= self.wanted):
                return
            yield f"{name} note {number} {' '.join(chance.sample(WORDS, 8))}"

    def server(self, texts):
        with self.memvet.agent() as agent:
            for number, text in enumerate(texts):
                assert agent("add", content=text).startswith("Saved")
                self.acknowledged.append(text)
                if number % 25 == 24:
                    assert text in agent("search", query=text)
                    self.others.append("searches")

    def command(self, texts):
        for text in texts:
            self.memvet("add", text)
            self.acknowledged.append(text)

    def worker(self, texts):
        for text in texts:
            transcript = append(self.folder / f"{text}.jsonl", user(f"SAY {text}"))
            Session(self.memvet, id=text)("Stop", transcript_path=str(transcript))
            self.acknowledged.append(text)

    def hook(self, texts):
        for text in texts:
            session = Session(self.memvet, id=text)
            assert "<memvet>" in session.start(), session.notice
            session.prompt(text)
            assert "no memory" not in session.notice
            self.others += ["hooks"] * 2

    def purge(self, texts):
        for text in texts:
            id = re.search(r"\b[a-z2-7]{8,}\b", self.memvet("add", text).stdout)[0]
            self.memvet("purge", "--yes", id)
            self.others.append("purges")

    def reader(self, texts):
        for number, text in enumerate(texts):
            self.memvet("search", text)
            self.others.append("searches")
            if number % 10 == 0:
                self.memvet("backup", self.folder / f"{text}.db")
                self.others.append("backups")


def test_each_acknowledged_write_is_there_once_and_nobody_is_locked_out(
    journal, memvet, configure, store_folder, tmp_path
):
    model = Model(tmp_path / "model")
    model.does(MODEL)
    configure("learn.command", model.command)
    crowd = Crowd(memvet, tmp_path, WRITES[journal])
    lanes = [*[crowd.server] * 8, *[crowd.command] * 3, *[crowd.hook] * 2]
    lanes += [crowd.worker, crowd.purge, crowd.reader]
    began = time.monotonic()
    try:
        with ThreadPoolExecutor(len(lanes)) as pool:
            list(pool.map(crowd.run, itertools.count(), lanes))
    finally:
        settle(store_folder)
    entries, _ = checked_state()
    assert Counter(text for text, status, *_ in entries if status == "active") == Counter(crowd.acknowledged)
    with Workspace.open() as workspace:
        assert workspace.store.database.value("PRAGMA journal_mode") == journal
        assert workspace.store.database.run("SELECT name, error FROM jobs WHERE error != ''") == []
    writers = Counter(text.split()[0] for text in crowd.acknowledged)
    print(f"{journal}: {writers.total():,} writes in {time.monotonic() - began:.0f} s, by {dict(writers)}")
    print(f"beside {dict(Counter(crowd.others))}")
