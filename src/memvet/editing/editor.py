"""Runs the human's editor, as git does."""

import os
import re
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from memvet.config import home_folder
from memvet.store import drafts

_WAIT = ("--wait", "-w")
# The flag that keeps each from returning at once, then its other spellings.
_WAIT_FLAGS = {
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor", "windsurf", "zed", "zeditor"), _WAIT),
    **dict.fromkeys(("subl", "sublime_text", "atom", "mate", "bbedit", "gedit"), _WAIT),
    **dict.fromkeys(("idea", "pycharm", "webstorm", "goland", "clion", "rubymine"), _WAIT),
    **dict.fromkeys(("gvim", "mvim"), ("-f", "--nofork")),
    "kate": ("--block", "-b"),
    "open": ("-W", "--wait-apps"),
}


def edit_text(text: str, home: Path | None = None) -> str | None:
    """The text as the human left it in their editor, or None if the editor was aborted."""
    draft = drafts.create(home_folder(home), "text")
    try:
        drafts.write(draft.path, text)
        return None if launch(draft.path) else drafts.read(draft.path)
    finally:
        draft.discard()
        draft.release()


def chosen() -> str:
    """The editor's shell command."""
    named = (os.environ.get(name, "").strip() for name in ("MEMVET_EDITOR", "VISUAL", "EDITOR"))
    command = next(filter(None, named), "notepad" if sys.platform == "win32" else "vi")
    try:
        program, *arguments = shlex.split(command, posix=sys.platform != "win32")
    except ValueError:
        return command  # the shell will say what is wrong with it
    flags = _WAIT_FLAGS.get(Path(program.strip('"')).stem.lower())
    if not flags or set(flags) & set(arguments) or re.search(r"[;|&]", command):
        return command
    return f"{command} {flags[0]}"


def launch(path: Path) -> str | None:
    """Open the file and wait. Says what went wrong, if the editor was aborted."""
    editor = chosen()
    windows = sys.platform == "win32"
    command = f'{editor} "{path}"' if windows else ["/bin/sh", "-c", f'{editor} "$@"', editor, str(path)]
    try:
        with _terminal() as (stdin, stdout, stderr), _patiently():
            status = subprocess.call(command, shell=windows, stdin=stdin, stdout=stdout, stderr=stderr)
    except OSError:
        status = 127
    if status in (126, 127):
        return f"The editor `{editor}` could not be started. Name another in $MEMVET_EDITOR or $EDITOR."
    if status:
        ending = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
        return f"The editor `{editor}` {ending}."
    return None if path.is_file() else f"The editor `{editor}` left no file to read."


def backdate(path: Path) -> int:
    """Give the file a time that any save will change, however quick the editor or coarse the clock."""
    past = int(time.time()) - 10
    os.utime(path, (past, past))
    return path.stat().st_mtime_ns


@contextmanager
def _terminal() -> Iterator[list[int | None]]:
    """The editor's three streams: the terminal in place of each that is redirected."""
    with ExitStack() as stack:
        streams: list[int | None] = [None, 2, None]  # what a scripted editor prints is no result of ours
        with suppress(OSError):
            tty = os.open("/dev/tty", os.O_RDWR)
            stack.callback(os.close, tty)
            streams = [None if os.isatty(number) else tty for number in range(3)]
        yield streams


@contextmanager
def _patiently() -> Iterator[None]:
    """Leave Ctrl-C to the editor. A handler, unlike SIG_IGN, is not inherited."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in {signal.SIGINT, getattr(signal, "SIGQUIT", signal.SIGINT)}:
                stack.callback(signal.signal, number, signal.signal(number, lambda *_: None))
        yield
