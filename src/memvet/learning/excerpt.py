"""As much of a transcript's new part as one question can hold, with credentials masked."""

import re
import unicodedata
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from memvet.hosts.transcripts import Passage, Step, Voice
from memvet.memory import guard
from memvet.memory.escaping import visible
from memvet.model import normalise

# In characters: how much of one passage is kept, and how much of all that one voice said.
_LONGEST = {Voice.USER: 12_000, Voice.SCRIPT: 4000, Voice.ASSISTANT: 2000, Voice.TOOL: 1000}
_ROOM = {Voice.ASSISTANT: 12_000, Voice.TOOL: 12_000}
_ROOM_FOR_PROMPTS = 24_000
_LONGEST_COMMAND = 300
_FRAME = 40  # what a passage takes besides its text
_MARGIN = 8000  # longer than any credential, so that one which a cut would split is still recognised
_GAP = "\n[...]\n"
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Excerpt(NamedTuple):
    passages: list[Passage]
    mark: str  # where the next one starts
    is_last: bool


def take(steps: Iterable[Step], mark: str) -> Excerpt:
    """No prompt is left out: the excerpt ends when they fill it. Of replies and outputs, the latest stay."""
    kept: dict[Voice, deque[tuple[int, Passage]]] = {voice: deque() for voice in Voice}
    used = dict.fromkeys(Voice, 0)
    number, is_last = 0, True
    for step in steps:
        if step.passages and used[Voice.USER] + used[Voice.SCRIPT] >= _ROOM_FOR_PROMPTS:
            is_last = False
            break
        for passage in step.passages:
            voice, number = passage.voice, number + 1
            text = _ends(passage.text, _LONGEST[voice] + 2 * _MARGIN)
            command = _ends(passage.command, _LONGEST_COMMAND + 2 * _MARGIN)
            kept[voice].append((number, passage._replace(text=text, command=command)))
            used[voice] += _size(passage)
            while used[voice] > _ROOM.get(voice, used[voice]):
                used[voice] -= _size(kept[voice].popleft()[1])
        mark = step.mark()
    passages = [
        passage._replace(
            text=sendable(passage.text, _LONGEST[passage.voice]),
            command=sendable(passage.command, _LONGEST_COMMAND),
        )
        for _, passage in sorted(pair for pairs in kept.values() for pair in pairs)
    ]
    return Excerpt(passages, mark, is_last)


def sendable(text: str, length: int) -> str:
    """Text that may leave the machine, and that the guard would accept as a quote."""
    text = unicodedata.normalize("NFC", normalise(_COLOUR.sub("", text)))  # as a model would copy it
    return _ends(visible(guard.mask_widely(text)), length)


def _ends(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length // 2] + _GAP + text[-length // 2 :]


def _size(passage: Passage) -> int:
    text, command = len(passage.text), len(passage.command)
    return _FRAME + min(text, _LONGEST[passage.voice]) + min(command, _LONGEST_COMMAND)
