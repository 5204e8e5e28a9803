"""Going out to the human's editor with one text."""

import re
from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

from memvet.errors import InputError, MemvetError
from memvet.model import Entry, normalise
from memvet.store import drafts
from memvet.tui.changes import Job
from memvet.tui.page import Page

# Vim would obey a text that reads like a modeline.
_NO_MODELINE = "# memvet    vim: nomodeline"
_MODELINE = re.compile(r"\b(?:vi|vim\S*|ex):", re.IGNORECASE)

_Item = TypeVar("_Item")


def reword(page: Page[_Item], entry: Entry, saving: str, job: Callable[[str], Job]) -> None:
    """Apply what the human saves. Whatever stops that, the typing is kept for the next try."""
    typing, subject = page.desk.typing, entry.about or entry.uid

    async def run() -> None:
        from memvet.memory.guard import mask

        opened = typing.get(subject, entry.text)
        text, problem = _edit(page, opened, f"# Saving {saving}. To change nothing, quit without saving.")
        try:
            if problem or not text:
                raise InputError(f"{problem or 'The text is empty.'} Nothing changed.")
            await page.commit(job(text), [entry.uid])
        except MemvetError as error:
            if text in ("", entry.text):
                typing.pop(subject, None)
                raise
            typing[subject] = mask(text)
            raise InputError(f"{error} Your wording is kept: e reopens it.") from None
        typing.pop(subject, None)

    page.once(run)


def _edit(page: Page[_Item], text: str, comment: str) -> tuple[str, str | None]:
    """The text as the editor left it, and why it should not be applied."""
    from memvet.editing import editor

    draft = drafts.create(page.desk.home, "text")
    try:
        guarded = f"{_NO_MODELINE}\n" * bool(_MODELINE.search(text))
        drafts.write(draft.path, f"{guarded}{text}\n\n{comment}\n")
        unsaved = editor.backdate(draft.path)
        with nullcontext() if page.app.is_headless else page.app.suspend():
            problem = editor.launch(draft.path)
        if not draft.path.is_file():
            return text, problem
        if not problem and draft.path.stat().st_mtime_ns == unsaved:
            problem = "The file was not saved."
        lines = normalise(drafts.read(draft.path)).split("\n")
        return normalise("\n".join(line for line in lines if line not in (comment, _NO_MODELINE))), problem
    finally:
        draft.discard()
        draft.release()
