"""Fuzz targets for memvet's parsers. `python -m stress.fuzz` runs one; see `__main__`."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

NAMES = ["document", "transcript", "opencode", "shell", "reply", "notes", "records", "dirge", "team"]
NAMES += ["hook", "jsonc", "terms"]


class Target(NamedTuple):
    check: Callable[[bytes], None]  # raises if the parser crashes or breaks a promise
    seeds: list[bytes]


def target(name):
    """Imported only now, so that atheris can instrument what it brings in."""
    for module in ("documents", "transcripts", "imports", "agents"):
        if found := import_module(f"{__name__}.{module}").TARGETS.get(name):
            check, seeds = found
            return Target(check, [seed.encode() for seed in seeds])
    raise LookupError(f"The targets are: {', '.join(NAMES)}")
