"""What every agent's transcript is turned into."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

Record = Mapping[str, Any]

# What a record of an unexpected shape raises. Agents change their formats, so such a record is passed over.
MISSHAPEN = (AttributeError, LookupError, TypeError, ValueError, RecursionError)


class Voice(StrEnum):
    USER = "user"  # a person typed it
    SCRIPT = "script"  # a prompt that nobody is known to have typed
    ASSISTANT = "assistant"
    TOOL = "tool"


class Passage(NamedTuple):
    voice: Voice
    text: str
    command: str = ""  # the shell command that really ran, and printed the text
    passed: bool | None = None  # None where its exit status is not known


class Step(NamedTuple):
    passages: list[Passage]
    mark: Callable[[], str]  # where to go on after them; it holds until the next step is taken
    unreadable: int  # lines that this reading has passed over so far


@dataclass
class Reading:
    """A reader's place. What `mark` gives is saved in the store, so that holds none of the text."""

    position: int = 0
    seal: str = ""  # tells whether what was read is still there
    notes: dict[str, Any] = field(default_factory=dict)
    calls: dict[str, tuple[str, Any]] = field(default_factory=dict)  # unanswered: tool and arguments, by id
    unreadable: int = 0  # lines that were passed over

    def mark(self) -> str:
        return json.dumps({"position": self.position, "seal": self.seal, "notes": self.notes})


def prompt(text: str, *, typed: bool) -> Passage:
    return Passage(Voice.USER if typed else Voice.SCRIPT, text)


def result(tool: str, output: object, command: object = "", status: object = None) -> list[Passage]:
    """A tool's reply, unless it is the `memory` tool, under whatever name its server was given."""
    if re.fullmatch(r"(?:.*[_.])?memory", tool):
        return []
    passed = float(str(status)) == 0 if re.fullmatch(r"-?\d+(\.0)?", str(status)) else None
    return [Passage(Voice.TOOL, text_of(output), text_of(command), passed)]


def text_of(content: object) -> str:
    """Content is a string, or a list of parts of which some have a text."""
    if isinstance(content, list):
        texts = (part.get("text") if isinstance(part, dict) else part for part in content)
        return "\n".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""
