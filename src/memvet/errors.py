"""Every error that memvet expects. A message says what went wrong and what to do about it."""

from typing import NamedTuple


class MemvetError(Exception):
    """Shown to the user as a message, never as a traceback."""


class InputError(MemvetError):
    """An id, a value or a file that memvet cannot use."""


class ConfigError(MemvetError):
    """An unknown setting, a bad value, or a config.toml that does not parse."""


class StoreError(MemvetError):
    """The database cannot be opened, read or written."""


class DamagedError(StoreError):
    def __init__(self, path: object, cause: str) -> None:
        self.finding = f"{path} is damaged ({cause})."
        super().__init__(f"{self.finding} Run `memvet doctor --repair`.")


class Problem(NamedTuple):
    """Why one change of a batch was refused."""

    position: int  # of the change, in the list that was given
    message: str


class RefusedError(MemvetError):
    """A batch broke a rule, so none of it was applied."""

    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("\n".join(dict.fromkeys(problem.message for problem in problems)))
        self.problems = problems


class RuleError(MemvetError):
    """One change, or one undo, breaks a rule."""
