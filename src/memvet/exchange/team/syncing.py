"""`sync`: queue what the team changed, and write out what the human did."""

from typing import NamedTuple

from memvet.exchange.team import due
from memvet.exchange.team.commits import is_ignored
from memvet.exchange.team.content import content_of
from memvet.exchange.team.folder import path_of
from memvet.exchange.team.plan import Plan
from memvet.exchange.team.state import Checkout, State
from memvet.memory.workspace import Workspace
from memvet.memory.writes import apply, apply_valid
from memvet.model import TEAM, Action, Effect, Entry, Receipt, Scope, Status
from memvet.store.team import Link


class Result(NamedTuple):
    """What `share`, `unshare` or `sync` did."""

    receipt: Receipt
    written: list[str]  # paths in the repository
    deleted: list[str]
    notes: list[str]  # for the human: what was skipped or is out of step, and what to do about it


def sync(workspace: Workspace) -> Result:
    checkout = Checkout.read(workspace)
    with workspace.store.writing():
        state = State(workspace, checkout)
        plan = Plan(state)
        receipt, repeats = _take_in(state, plan)
        for name, entry in plan.outgoing.items():
            write(state, name, entry)
        state.save()
        due.remember(workspace, state, due=False)
        notes = [f"Skipped {path_of(name)}: {why}" for name, why in plan.skipped.items()]
        notes += repeats + _out_of_step(state)
    if state.past.caveat and (plan.incoming or any(name not in state.folder for name in state.links)):
        notes.append(state.past.caveat)
    written = list(plan.outgoing)
    return Result(receipt, list(map(path_of, written)), [], notes + ignored(workspace, written))


def write(state: State, name: str, entry: Entry) -> None:
    content = content_of(entry)
    state.folder.write(name, content)
    state.settle(name, content.version)


def ignored(workspace: Workspace, written: list[str]) -> list[str]:
    if written and is_ignored(workspace.root, written[0]):
        path = path_of(written[0])
        return [
            f"git ignores {path}, so your team will not get it. "
            f"Remove the rule that `git check-ignore -v {path}` names."
        ]
    return []


def _take_in(state: State, plan: Plan) -> tuple[Receipt, list[str]]:
    withdrawals = apply(state.workspace, list(plan.withdrawn.values()), TEAM)
    receipt, problems = apply_valid(state.workspace, [each.change for each in plan.incoming], TEAM)
    refusals, outcomes = dict(problems), iter(receipt.outcomes)
    repeats = []
    for position, (name, version, change) in enumerate(plan.incoming):
        if position in refusals:
            plan.skipped[name] = refusals[position]
            continue
        effect, entry, _ = next(outcomes)
        if effect is Effect.DUPLICATE:
            repeats.append(f"{path_of(name)} repeats [{entry.id}], so it was not proposed.")
            if change.action is Action.REPLACE or entry.about:
                continue  # it stays news, for when the other has gone
        state.meet(name, version, receipt.batch if entry.shared else None)
        if change.action is Action.ADD and entry.scope is Scope.PROJECT:
            state.link(name, Link(entry.uid, version))
    return receipt._replace(events=withdrawals.events + receipt.events), repeats


def _out_of_step(state: State) -> list[str]:
    """What a sync leaves alone, though the human may not expect it to."""
    private, different, fileless = [], [], []
    for name, content in state.folder.files.items():
        entry = state.holders.get(name)
        if entry and entry.status is Status.ACTIVE and not state.waiting(entry):
            if not entry.shared:
                private.append(entry)
            elif content_of(entry) != content:
                different.append(entry)
    for entry in filter(None, map(state.workspace.get, state.team.shared())):
        if not state.present(entry) and not state.waiting(entry):
            fileless.append(entry)
    notes = {
        "Not shared, but in a file here: {}. `memvet unshare ID` deletes the file, and `share` adopts it.": (
            private
        ),
        "Worded differently in this checkout: {}. `memvet share ID` writes your wording here.": different,
        "Shared, but with no file in this checkout: {}. `memvet share ID` writes one here.": fileless,
    }
    return [note.format(_some(entries)) for note, entries in notes.items() if entries]


def _some(entries: list[Entry]) -> str:
    ids = list(dict.fromkeys(entry.id for entry in entries))
    return " ".join(ids[:5]) + (f" and {len(ids) - 5:,} more" if len(ids) > 5 else "")
