"""What an entry would say after a change. All text enters the store through here, and through the guard."""

from memvet.errors import RuleError
from memvet.memory import guard
from memvet.model import GUARD_FLAGS, MAX_TEXT_BYTES, Change, Entry, Flag, Kind, normalise


def worded(entry: Entry, change: Change) -> Entry:
    """The entry with every field that the change gives, normalised and flagged afresh."""
    text, flags = clean("text", entry.text if change.text is None else change.text)
    if not text:
        raise RuleError("The text is empty. Write what should be remembered.")
    kind = change.kind or entry.kind
    if change.expect and kind is not Kind.PROCEDURAL:
        raise RuleError(f"Only a procedural entry can expect a command, and this one is {kind}.")
    why, why_flags = clean("reason", change.why or entry.why)
    expect, expect_flags = clean("expectation", entry.expect if change.expect is None else change.expect)
    kept = {flag for flag in entry.flags if flag not in GUARD_FLAGS and text == entry.text}
    return entry._replace(
        text=text,
        kind=kind,
        scope=change.scope or entry.scope,
        target=change.target or entry.target,
        why=why,
        expect=expect,
        # No agent sees these two, so they can be refused but flag nothing.
        quote=clean("quote", change.quote or entry.quote)[0],
        file=clean("file name", change.file or entry.file)[0],
        flags=tuple(sorted({*flags, *why_flags, *expect_flags, *kept})),
    )


def clean(name: str, text: str | None) -> tuple[str | None, tuple[Flag, ...]]:
    """A field's text as it would be stored, and its flags. Raises what the guard refuses."""
    text = text and normalise(text)
    if not text:
        return None, ()
    if (size := len(text.encode(errors="replace"))) > MAX_TEXT_BYTES:
        raise RuleError(
            f"The {name} has {size:,} bytes, and {MAX_TEXT_BYTES:,} is the most. Shorten or split it."
        )
    try:
        return text, guard.screen(text)
    except RuleError as error:
        raise error if name == "text" else RuleError(f"In the {name}: {error}") from None
