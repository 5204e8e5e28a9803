"""Reading what is new in a conversation's transcript, whichever agent wrote it."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from memvet import learner_run
from memvet.errors import InputError
from memvet.hosts.transcripts import lines, opencode
from memvet.hosts.transcripts.passages import Passage, Reading, Step, Voice
from memvet.memory.lines import TAG

__all__ = ["Passage", "Step", "Voice", "is_read_whole", "read", "threads"]

_INJECTED = re.compile(rf"(?:<|&lt;){TAG}(?:>|&gt;)\n.*?(?:(?:<|&lt;)/{TAG}(?:>|&gt;)|\Z)", re.DOTALL)
_OWN_COMMAND = re.compile(r"(?:^|[;&|]\s*+)(?:[^\s;&|]*/)?memvet(?:\s|$)")


def read(path: Path, thread: str, mark: str) -> Iterator[Step]:
    """What follows a mark, as a stream, without what memvet itself said. The empty mark is the start."""
    reading = Reading(**json.loads(mark or "{}"))
    for passages in opencode.read(path, thread, reading) if thread else lines.read(path, reading):
        if any(map(_is_the_learners_prompt, passages)):
            reading.notes["learner"] = True
        kept = [] if reading.notes.get("learner") else list(map(_without_memory, passages))
        yield Step([each for each in kept if each.text or each.command], reading.mark, reading.unreadable)


def threads(path: Path, root: Path) -> list[str]:
    """The conversations in a file that the user named. Of a database, those that were held under `root`."""
    if not path.is_file():
        raise InputError(f"{path} is not a file. Name a conversation's transcript.")
    if opencode.is_database(path):
        return opencode.threads(path, root)
    if not lines.is_transcript(path):
        raise InputError(
            f"{path} is not a transcript. Name one that an agent wrote, or a UTF-8 file in which each line "
            'is like {"role": "user", "content": "..."}.'
        )
    return [""]


def is_read_whole(path: Path, mark: str) -> bool:
    """Whether the file is just what was read up to a mark, perhaps under another name."""
    return bool(mark) and lines.ends_at(path, Reading(**json.loads(mark)))


def _is_the_learners_prompt(passage: Passage) -> bool:
    return passage.voice in (Voice.USER, Voice.SCRIPT) and f"{learner_run.OPENING}\n" in passage.text


def _without_memory(passage: Passage) -> Passage:
    text = passage.text
    if TAG in passage.command and _OWN_COMMAND.search(passage.command):
        text = ""
    return passage._replace(text=(_INJECTED.sub("", text) if TAG in text else text).strip())
