"""Output to a terminal: its size, whether it wants colour, and the pager."""

import os
import re
import shutil
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import tee
from typing import TextIO

import click

from memvet.views.drawing import draw
from memvet.views.layout import width

_NOT_STARTED = (126, 127)  # as a shell reports it


def drawn(lines: Iterable[str], stream: TextIO) -> Iterator[str]:
    return draw(lines, _size(stream)[0], colour=not os.environ.get("NO_COLOR") and not _is_dumb())


def show(rows: Iterable[str], paged: bool) -> None:
    """Print rows, through the pager if that is wanted and they do not fit on the screen."""
    if paged and (pager := _pager()):
        rows, ahead = tee(rows)
        if _overflow(ahead):
            rows, given = tee(rows)
            if _page(pager, given):
                return
    if text := "".join(f"{row}\n" for row in rows):
        click.echo(text, nl=False)


def _size(stream: TextIO) -> tuple[int, int]:
    columns, lines = os.get_terminal_size(stream.fileno())
    return columns or 80, lines or 24


def _is_dumb() -> bool:
    return os.environ.get("TERM") == "dumb"


def _overflow(rows: Iterable[str]) -> bool:
    columns, left = _size(sys.stdout)
    for row in rows:
        left -= max(1, -(-width(re.sub(r"\x1b\[[\d;]*m", "", row)) // columns))
        if left < 1:  # the shell's prompt needs a row too
            return True
    return False


def _pager() -> str | None:
    """As in git, an empty setting or `cat` means none."""
    command = os.environ.get("MEMVET_PAGER", os.environ.get("PAGER", shutil.which("less") and "less"))
    return None if _is_dumb() or not command or command.strip() in ("", "cat") else command


def _page(command: str, rows: Iterable[str]) -> bool:
    """Feed the pager as it reads, so that it shows the first screen at once. False if it did not start."""
    import subprocess

    # Whatever else the user has asked of less, it must pass colours on.
    env = {"LV": "-c", **os.environ, "LESS": f"-R {os.environ.get('LESS', '-FX')}"}
    sys.stdout.flush()
    # Ctrl-C is the pager's: leaving before it does would leave the terminal raw.
    interrupt = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        pager = subprocess.Popen(
            command,
            shell=True,
            stdin=subprocess.PIPE,
            env=env,
            encoding=sys.stdout.encoding,
            errors="backslashreplace",
        )
        assert pager.stdin
        with suppress(BrokenPipeError), pager.stdin:
            pager.stdin.writelines(f"{row}\n" for row in rows)
        return pager.wait() not in _NOT_STARTED
    finally:
        signal.signal(signal.SIGINT, interrupt)
