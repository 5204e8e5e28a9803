"""One draft's life: open the editor, ask, apply, and after an error offer another attempt."""

import json
from collections.abc import Callable, Sequence
from itertools import pairwise

from memvet import views
from memvet.editing import document, editor, shown
from memvet.editing.document import PLACES, Heading, Mistake
from memvet.editing.plan import plan
from memvet.errors import InputError, MemvetError, RefusedError
from memvet.memory.guard import mask
from memvet.memory.workspace import Workspace
from memvet.memory.writes import apply
from memvet.model import Receipt
from memvet.store import drafts

Ask = Callable[[str, bool], bool]  # a yes-or-no question and its default
Tell = Callable[[str], None]


def nothing() -> Receipt:
    return Receipt(None, [], [], [])


def headings(reviewing: bool) -> list[Heading]:
    return list(Heading if reviewing else PLACES)


def command(reviewing: bool) -> str:
    return "review" if reviewing else "edit"


def whereabouts(draft: drafts.Draft, reviewing: bool) -> str:
    resume = f"memvet {command(reviewing)} --resume"
    return f"A draft is kept in {draft.path}\nReopen it with `{resume}`, or delete it."


class Attempts:
    def __init__(
        self, workspace: Workspace, draft: drafts.Draft, reviewing: bool, ask: Ask | None, tell: Tell
    ) -> None:
        self.workspace = workspace
        self.draft = draft
        self.reviewing = reviewing
        self.ask = ask
        self.tell = tell
        self.shown: list[shown.Shown] = []
        self.opened = ""  # the document as the editor last got it
        self.opened_at = 0
        self.typed = False  # whether the draft holds work of the human's

    def start(self, text: str, records: list[shown.Shown]) -> Receipt:
        self.shown = records
        drafts.write(self.draft.shown, shown.dumps(records))
        drafts.write(self.draft.path, text)
        return self._run()

    def resume(self) -> Receipt:
        self.shown = shown.loads(drafts.read(self.draft.shown))
        self.typed = True
        return self._run()

    def _run(self) -> Receipt:
        try:
            return self._until_applied()
        except MemvetError as error:
            error.args = (f"{error}\nNothing changed. {self._leave()}".rstrip(),)
            raise
        except BaseException:
            self.tell(f"\nNothing changed. {self._leave()}".rstrip())
            raise
        finally:
            self.draft.release()

    def _until_applied(self) -> Receipt:
        while True:
            text = self._edit()
            if text is None:
                return nothing()
            mistakes = document.undecodable(text)
            if not mistakes:
                receipt, mistakes = self._apply(text)
                if receipt:
                    self.draft.discard()
                    return receipt
            errors = self._record(text, mistakes)
            if not self.ask:
                raise InputError(errors)
            self.tell(errors)
            if not self.ask("Reopen the draft with the errors marked?", True):
                raise InputError("The draft has errors.")

    def _edit(self) -> str | None:
        """The document to apply, or None if the human wants nothing done."""
        if (text := self._read()) is not None:
            self.opened = self._marked(text)
            drafts.write(self.draft.path, self.opened)
        self.opened_at = editor.backdate(self.draft.path)
        if failure := editor.launch(self.draft.path):
            raise InputError(failure)
        if not self._saved() and not self._goes_on_unsaved():
            self.tell(f"The file was not saved. {self._leave()}".rstrip())
            return None
        if (text := self._read()) is None:
            raise InputError(
                f"The file is too large: {document.MAX_BYTES // 2**20} MB and {document.MAX_LINES:,} lines "
                "are the most. Take out what you added, and bring that in with `memvet import`."
            )
        if self.ask and document.is_empty(text) and (number := len(self.shown)):
            verb, nouns = ("Reject", ["proposal"]) if self.reviewing else ("Forget", ["entry", "entries"])
            if not self.ask(f"The file is empty. {verb} {views.count(number, *nouns)}?", False):
                self.draft.path.unlink()
                if kept := self._leave():
                    self.tell(kept)
                return None
        self.typed = True
        return text

    def _read(self) -> str | None:
        """None for a file that is too large, which is left as it is."""
        if self.draft.path.stat().st_size > document.MAX_BYTES:
            return None
        text = drafts.read(self.draft.path)
        return text if max(map(text.count, "\r\n")) <= document.MAX_LINES else None

    def _goes_on_unsaved(self) -> bool:
        if not self.ask or not (self.reviewing or self.typed):
            return False
        action = "Accept everything above `## later`" if self.reviewing else "Apply it as it stands"
        return self.ask(f"The file was not saved. {action}?", False)

    def _apply(self, text: str) -> tuple[Receipt | None, list[Mistake]]:
        """Apply the document, or find every reason why not."""
        parsed = document.parse(text, headings(self.reviewing))
        try:
            with self.workspace.store.writing():
                planned = plan(parsed, self.shown, self.workspace.get, reviewing=self.reviewing)
                receipt = apply(self.workspace, planned.changes, rehearse=bool(planned.mistakes))
            mistakes = planned.mistakes
        except RefusedError as refusal:
            refused = [Mistake(planned.lines[position], message) for position, message in refusal.problems]
            mistakes = planned.mistakes + refused
        if not mistakes:
            return receipt, []
        self.shown = planned.shown
        drafts.write(self.draft.shown, shown.dumps(self.shown))
        return None, mistakes

    def _record(self, text: str, mistakes: list[Mistake]) -> str:
        """Keep the draft and its mistakes, and describe them. Marks wait, so that line numbers hold."""
        masked, mistakes = _masked(text, sorted(set(mistakes)))
        self._rewrite(text, masked)
        drafts.write(self.draft.errors, json.dumps([shown.fingerprint(masked), mistakes]))
        lines = document.split(masked)
        return "\n".join(_described(mistake, lines) for mistake in mistakes)

    def _marked(self, text: str) -> str:
        if not self.draft.errors.exists():
            return text
        fingerprint, mistakes = json.loads(drafts.read(self.draft.errors))
        if fingerprint != shown.fingerprint(text) or "\0" in text:
            return text
        return document.mark(text, (Mistake(*mistake) for mistake in mistakes))

    def _leave(self) -> str:
        """Keep the draft and say where it is, unless it holds nothing of the human's."""
        path = self.draft.path
        if self.typed and not path.is_file():
            drafts.write(path, self.opened)
        if not (self.typed or (path.is_file() and self._saved())):
            self.draft.discard()
            return ""
        if text := self._read():
            self._rewrite(text, mask(text))
        return whereabouts(self.draft, self.reviewing)

    def _rewrite(self, text: str, masked: str) -> None:
        if masked != text:
            drafts.write(self.draft.path, masked)
            self.draft.sweep()

    def _saved(self) -> bool:
        return self.draft.path.stat().st_mtime_ns != self.opened_at


def _masked(text: str, mistakes: Sequence[Mistake]) -> tuple[str, list[Mistake]]:
    """Both without credentials. A private key spans lines, so the lines after it get new numbers."""
    if mask(text) != text:
        lines = document.split(text)
        starts = sorted({1, *(line for line, _ in mistakes if line)})
        kept: list[str] = []
        moved = {0: 0}
        for start, end in pairwise([*starts, len(lines) + 1]):
            moved[start] = len(kept) + 1
            kept += mask("\n".join(lines[start - 1 : end - 1])).split("\n")
        text = mask(text)
        # Where a credential spans two blocks, no number after it can be trusted.
        exact = len(document.split(text)) == len(kept)
        mistakes = [Mistake(moved[line] if exact else 0, message) for line, message in mistakes]
    return text, [Mistake(line, mask(message)) for line, message in mistakes]


def _described(mistake: Mistake, lines: Sequence[str]) -> str:
    if not mistake.line:
        return mistake.message
    quoted = document.one_line(views.opening(lines[mistake.line - 1]))
    return f"line {mistake.line}: {quoted}\n  " + mistake.message.replace("\n", "\n  ")
