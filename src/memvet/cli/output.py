"""Results, messages and questions. What only a terminal needs is loaded only for one."""

import os
import sys
from collections.abc import Iterable

import click

from memvet import views
from memvet.errors import InputError
from memvet.memory.escaping import visible
from memvet.model import Receipt


def show_lines(lines: Iterable[str], *, paged: bool = False) -> None:
    """Print a result: plain in a pipe, and laid out on a terminal."""
    if os.isatty(1):
        from memvet.cli import terminal

        terminal.show(terminal.drawn(lines, sys.stdout), paged)
    elif text := "\n".join(lines):
        click.echo(visible(text))


def tell(message: str) -> None:
    """Print a message, which is no part of the result."""
    click.echo(_for_stderr([message]), err=True)


def _for_stderr(lines: Iterable[str]) -> str:
    if not os.isatty(2):
        return visible("\n".join(lines))
    from memvet.cli import terminal

    return "\n".join(terminal.drawn(lines, sys.stderr))


def show_exactly(text: str) -> None:
    """Print what may be copied or read by a program: never wrapped, and in a pipe as it is, in UTF-8."""
    if os.isatty(1):
        from memvet.cli import terminal

        terminal.show(visible(text).removesuffix("\n").split("\n"), paged=True)
    else:
        click.echo(text.encode(), nl=False)


def show_json(value: object) -> None:
    import json

    indent = 2 if sys.stdout.isatty() else None
    show_json_lines([json.dumps(value, ensure_ascii=False, check_circular=False, indent=indent)])


def show_json_lines(lines: Iterable[str]) -> None:
    """Print JSON. On a terminal, what could hide or reorder text is written as JSON's escapes."""
    text = "".join(f"{line}\n" for line in lines)
    if sys.stdout.isatty():
        import json

        hidden = [char for char in set(text) if visible(char) != char]
        text = text.translate({ord(char): json.dumps(char)[1:-1] for char in hidden})
    show_exactly(text)


def report(receipt: Receipt) -> None:
    """Print each change of a batch, what left the prompt, and how to take it back."""
    show_lines(views.summary(receipt), paged=True)


def ask(question: str, default: bool = False) -> bool:
    return click.confirm(_for_stderr([question]), default, err=True)


def confirm(question: str, otherwise: str, about: Iterable[str] = ()) -> None:
    """Go on only after a yes. Without a terminal to ask on, refuse with the other message."""
    if not os.isatty(0):
        raise InputError(otherwise)
    if shown := _for_stderr(about):
        click.echo(shown, err=True)
    if not ask(question):
        raise InputError("Nothing changed.")
