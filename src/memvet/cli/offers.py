"""Other tools' files: asking which to import, and saying who goes on loading them."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from memvet import views
from memvet.cli.output import show_lines, tell
from memvet.memory.workspace import Workspace
from memvet.model import Scope
from memvet.views.line import verbatim

# `setup` and `--help` load this module too, and need no parser.
if TYPE_CHECKING:
    from memvet.exchange.importing import Offer
    from memvet.exchange.locations import Place


def mention_loaders(workspace: Workspace, places: Sequence["Place"]) -> None:
    groups: dict[tuple[str, bool], dict[str, None]] = {}
    for place in places:
        groups.setdefault((place.loader, place.built_in), {})[_shown(workspace, place.path)] = None
    for (loader, built_in), (first, *more) in groups.items():
        files = f"{first} and {views.count(len(more), 'more file')}" if more else first
        until = "its own memory is turned off" if built_in else "you take the text out"
        tell(f"{loader} will go on loading {files} until {until}, whatever you decide in memvet.")


def _shown(workspace: Workspace, path: Path) -> str:
    if path.is_relative_to(workspace.root):
        return os.path.relpath(path)
    return f"~/{path.relative_to(Path.home())}" if path.is_relative_to(Path.home()) else str(path)


def choose(workspace: Workspace, offers: Sequence["Offer"], may_ask: bool) -> list[Path]:
    """List the offers, and give the paths that the human picks."""
    for offer in offers:
        if offer.failure:
            tell(offer.failure)
    if not (offers := [offer for offer in offers if offer.new]):
        return []
    rows = []
    for number, offer in enumerate(offers, start=1):
        notes = [views.count(offer.new, "entry", "entries")]
        notes += ["global"] * (offer.place.scope is Scope.GLOBAL and not offer.place.built_in)
        notes += ["loaded anyway"] * (not offer.selected)
        box = f"  {number:>2} [{'x' if offer.selected else ' '}]" if may_ask else " "
        rows.append(verbatim(f"{box} {_shown(workspace, offer.place.path)}  ({', '.join(notes)})"))
    show_lines(["Found memory that can be imported:", *rows])
    if not all(offer.selected for offer in offers):
        show_lines(["What an agent loads anyway would reach it twice, unless you then empty the file."])
    if not may_ask:
        example = next((offer for offer in offers if offer.selected), offers[0]).place.path
        name = _shown(workspace, example)
        quoted = f"~/{shlex.quote(name[2:])}" if name.startswith("~/") else shlex.quote(name)
        advice = f"To choose, run `memvet import` in a terminal. Or name a path: memvet import {quoted}"
        show_lines([verbatim(advice)])
        return []
    default = " ".join(str(number) for number, offer in enumerate(offers, start=1) if offer.selected)
    numbers = click.prompt(
        "Import which? Give numbers, all or none",
        default or "none",
        value_proc=lambda answer: _numbers(answer, len(offers)),
        err=True,
    )
    return [offers[number - 1].place.path for number in numbers]


def _numbers(answer: str, most: int) -> list[int]:
    answer = answer.strip().lower()
    if answer in ("none", "no", "n"):
        return []
    numbers: set[int] = set()
    for word in (f"1-{most}" if answer in ("all", "a") else answer).replace(",", " ").split():
        span = re.fullmatch(r"(\d{1,6})(?:-(\d{1,6}))?", word)
        if not span or not 1 <= int(span[1]) <= int(span[2] or span[1]) <= most:
            raise click.UsageError(f"Give numbers from 1 to {most}, as in `1 3-4`, or all, or none.")
        numbers.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return sorted(numbers)
