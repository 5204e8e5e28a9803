"""What a document says around its blocks."""

from datetime import datetime

from memvet import views
from memvet.editing.document import heading_of
from memvet.memory.escaping import visible
from memvet.memory.guard import explain
from memvet.memory.queue import Proposal
from memvet.model import Action, Entry, Status, Tier

_GRAMMAR = """\
A block is one paragraph: `[id] [kind] text`, or `[kind] text` for a new one.
Indent further lines by two spaces; a lone dot is an empty line.
Kinds: working, episodic, procedural, semantic, identity, overview.
To change nothing, quit without saving. Lines like this one are comments."""

# Without `nomodeline`, vim would obey an entry near the end of the file that reads like a modeline.
_EDIT = """\
memvet edit    vim: nomodeline
Make this file say what you want remembered, then save and quit.

  reword a block    change its text or kind
  delete a block    forget it (`memvet restore` brings it back)
  move a block      change its scope or target
"""
_REVIEW = """\
memvet review    vim: nomodeline
Saving accepts every block above `## later`, as you leave it.

  delete a block    reject it
  move to `later`   leave it waiting
  move a block      change its scope or target
"""
_EFFECTS = {
    Action.REPLACE: "rewords",
    Action.SUPERSEDE: "supersedes",
    Action.REMOVE: "forgets",
    Action.RESTORE: "restores",
}


def header(*, reviewing: bool) -> str:
    return f"{_REVIEW if reviewing else _EDIT}\n{_GRAMMAR}"


def on_entry(entry: Entry) -> list[str]:
    facts = [
        "not in the prompt" * (entry.tier is not Tier.HOT),
        "pinned" * entry.pinned,
        "shared" * entry.shared,
        f"used {views.count(entry.use_count, 'time')}" if entry.use_count else "",
        _origin(entry),
    ]
    return [" · ".join(filter(None, facts)), *_warnings(entry)]


def on_proposal(proposal: Proposal, nearest: Entry | None) -> list[str]:
    entry, about, replaces, held = proposal
    lines = [f"{_origin(entry)} · for {heading_of(entry)}"]
    given = {"why": entry.why, "quote": entry.quote, "file": entry.file, "expect": entry.expect}
    lines += [f"{name}: {value}" for name, value in given.items() if value]
    if about and entry.action:
        lines.append(f"{_EFFECTS[entry.action]}: {_cited(about, entry)}")
    if replaces and not (about and about.uid == replaces.uid):
        lines.append(f"replaces: {_cited(replaces, entry)}")
    if nearest:
        lines.append(f"nearest: {_cited(nearest, entry)}")
    lines += [f"held back: {reason}" for reason in held if not reason.startswith("flagged")]
    return lines + _warnings(entry)


def _origin(entry: Entry) -> str:
    day = datetime.fromisoformat(entry.created_at).astimezone()
    return f"{entry.source}, {day.day} {day:%b %Y}"


def _cited(other: Entry, proposal: Entry) -> str:
    notes = [
        f"{other.kind}" * (other.kind is not proposal.kind),
        f"{heading_of(other)}" * (heading_of(other) is not heading_of(proposal)),
        f"{other.status}" * (other.status is not Status.ACTIVE),
        "pinned" * other.pinned,
        "shared" * other.shared,
    ]
    return f"[{other.id}] {other.text}" + (f"  ({', '.join(filter(None, notes))})" if any(notes) else "")


def _warnings(entry: Entry) -> list[str]:
    lines = [f"flagged {flag}: it {explain(flag)}" for flag in entry.flags]
    if visible(entry.text) != entry.text:
        lines.append(f"with nothing hidden: {entry.text}")
    return lines
