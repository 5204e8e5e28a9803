"""`share` and `unshare`. Each checks every entry before it touches a file."""

from collections.abc import Sequence

from memvet.errors import RuleError
from memvet.exchange.team.content import content_of, has_markers
from memvet.exchange.team.folder import path_of
from memvet.exchange.team.state import Checkout, State
from memvet.exchange.team.syncing import Result, ignored, write
from memvet.memory.workspace import Workspace
from memvet.memory.writes import apply
from memvet.model import UID_PREFIX, Action, Change, Entry, Status, digest
from memvet.store.team import Link


def share(workspace: Workspace, entries: Sequence[Entry]) -> Result:
    """Give each entry a file in this work tree, with the wording that the human sees."""
    checkout = Checkout.read(workspace)
    with workspace.store.writing():
        state = State(workspace, checkout)
        receipt = apply(workspace, [Change(Action.SHARE, entry.uid) for entry in entries])
        unclaimed = {
            digest(content.text): name
            for name, content in state.folder.files.items()
            if name not in state.holders or state.holders[name].status is not Status.ACTIVE
        }
        files: dict[str, Entry] = {}
        for asked, (_, entry, _) in zip(entries, receipt.outcomes, strict=True):
            if entry.version != asked.version:
                raise RuleError(f"[{entry.id}] has just changed. Read it, then share it again.")
            if has_markers(entry.text):
                raise RuleError(f"[{entry.id}] has a line that reads as a conflict marker. Indent it.")
            for name in state.present(entry) or [_name(state, entry, unclaimed.get(digest(entry.text)))]:
                _check_overwrite(state, name, entry)
                files[name] = entry
        written = [name for name, entry in files.items() if state.folder.files.get(name) != content_of(entry)]
        for name, entry in files.items():
            if name not in state.names[entry.uid]:
                state.link(name, Link(entry.uid, None))
            state.settle(name, content_of(entry).version)
        for name in written:
            write(state, name, files[name])
        state.save()
    notes = [state.past.caveat] if written and not state.past.complete else []
    return Result(receipt, list(map(path_of, written)), [], notes + ignored(workspace, list(files)))


def unshare(workspace: Workspace, entries: Sequence[Entry]) -> Result:
    """Delete each entry's file from this work tree. The entry stays, as the human's own."""
    checkout = Checkout.read(workspace)
    with workspace.store.writing():
        state = State(workspace, checkout)
        names, notes = [], []
        for entry in entries:
            if entry.shared and not state.present(entry):
                notes.append(f"[{entry.id}] has no file in this checkout. Unshare it where it has one, too.")
            names += state.present(entry)
        for name in names:
            _check_readable(state, name)
            version = state.folder.files[name].version
            if state.is_news(name, version) and state.past.head(name) != version:
                raise _unread(name)  # git has no copy of it
        receipt = apply(workspace, [Change(Action.UNSHARE, entry.uid) for entry in entries])
        for name in names:
            state.folder.delete(name)
            state.link(name, state.links[name]._replace(settled=None))
        state.save()
    return Result(receipt, [], list(map(path_of, names)), notes)


def _name(state: State, entry: Entry, twin: str | None) -> str:
    """A teammate's file with the same text, the name that the entry has on other branches, or its id."""
    if known := twin or next(reversed(state.names[entry.uid]), None):
        return known
    for stem in entry.id, entry.uid.removeprefix(UID_PREFIX):
        if (name := f"{stem}.md") not in state.folder and name not in state.holders:
            return name
    raise RuleError(f"{path_of(name)} holds another entry. Rename that file, then share [{entry.id}].")


def _check_overwrite(state: State, name: str, entry: Entry) -> None:
    _check_readable(state, name)
    content = state.folder.files.get(name)
    if content and digest(content.text) != digest(entry.text):
        if state.is_news(name, content.version):
            raise _unread(name)
        if state.waiting(entry):
            raise RuleError(f"The team's change to [{entry.id}] is waiting. Run `memvet review` first.")


def _check_readable(state: State, name: str) -> None:
    if name in state.folder.skipped:
        raise RuleError(f"Cannot change {path_of(name)}. {state.folder.skipped[name]}")


def _unread(name: str) -> RuleError:
    return RuleError(f"{path_of(name)} has a change that you have not seen. Run `memvet sync` first.")
