"""What a check of `memvet doctor` reports."""

from enum import StrEnum, auto
from typing import NamedTuple

from memvet.errors import MemvetError
from memvet.views.layout import hang


class Level(StrEnum):
    OK = auto()
    NOTE = auto()
    FAILURE = auto()


class Finding(NamedTuple):
    subject: str
    level: Level
    message: str
    fix: str = ""

    def lines(self) -> list[str]:
        lead = f"{self.level:<8} {self.subject:<9} "
        return hang(lead, self.message + (f"\nFix: {self.fix}" if self.fix else ""))


def failure(subject: str, error: MemvetError, addition: str = "") -> Finding:
    """An error's last sentence says what to do."""
    message, _, fix = str(error).rpartition(". ")
    return Finding(subject, Level.FAILURE, f"{message}{addition}.", fix)
