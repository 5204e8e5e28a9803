"""The review pass: one question about an excerpt, and the changes that the reply has evidence for."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from memvet import tool
from memvet.errors import InputError
from memvet.hosts.transcripts import Passage
from memvet.learning import asking, evidence, excerpt, question
from memvet.memory.lines import opening
from memvet.memory.workspace import Workspace
from memvet.memory.writes import apply_valid
from memvet.model import LEARNER, Action, Change, Effect, Kind, Outcome, Scope, canonical

_ACTIONS = (Action.ADD, Action.REPLACE, Action.SUPERSEDE, Action.REMOVE, Action.RESTORE)


class Answer(NamedTuple):
    passages: Sequence[Passage]
    shown: question.Known
    suggestions: list[dict[str, Any]]  # checked arguments of the tool, each with a `quote`
    dropped: list[str]  # why, for each that was not well formed


class Reviewed(NamedTuple):
    changes: list[tuple[Change, Outcome]]
    dropped: list[str]  # why, for each
    batch: int | None


def consult(workspace: Workspace, passages: Sequence[Passage]) -> Answer:
    """Ask the model. This takes long, so hold no lock on the store."""
    shown = question.known(workspace, passages)
    reply = asking.ask(workspace.settings, workspace.home, question.question(shown, passages))
    suggestions, dropped = [], []
    for given in question.changes_in(reply):
        try:
            suggestions.append(_checked(given))
        except InputError as error:
            dropped.append(str(error))
    if dropped and not suggestions:
        raise asking.failure("None of the changes in the model's reply was well formed.", reply)
    dropped += ["The reply had too many changes."] * (len(suggestions) - question.MAX_CHANGES)
    return Answer(passages, shown, suggestions[: question.MAX_CHANGES], dropped)


def settle(workspace: Workspace, answer: Answer, *, rehearse: bool) -> Reviewed:
    """Send the suggestions through the gate as one batch. Those without the user's word go to the queue."""
    judged: list[tuple[Change, str | None]] = []
    dropped = list(answer.dropped)
    for suggestion in answer.suggestions:
        try:
            judged.append(_judge(workspace, suggestion, answer, [change for change, _ in judged]))
        except InputError as error:
            what = opening(excerpt.sendable(suggestion.get("content") or suggestion["action"], 200))
            dropped.append(f"{what}  ({str(error).splitlines()[0]})")
    receipt, problems = apply_valid(workspace, [change for change, _ in judged], LEARNER, rehearse=rehearse)
    refused = {problem.position for problem in problems}
    accepted = [pair for position, pair in enumerate(judged) if position not in refused]
    changes = [
        (change, outcome._replace(reason=doubt) if doubt and outcome.effect is Effect.QUEUED else outcome)
        for (change, doubt), outcome in zip(accepted, receipt.outcomes, strict=True)
    ]
    return Reviewed(changes, dropped + [problem.message for problem in problems], receipt.batch)


def _checked(given: object) -> dict[str, Any]:
    if not isinstance(given, dict) or given.get("action") not in _ACTIONS:
        raise InputError(f"A change needs an `action`: one of {', '.join(_ACTIONS)}.")
    names: Any = tool.SCHEMA["properties"]
    arguments = tool.checked({name: value for name, value in given.items() if name in names})
    return arguments | {"quote": given["quote"] if isinstance(given.get("quote"), str) else ""}


def _judge(
    workspace: Workspace, suggestion: Mapping[str, Any], answer: Answer, earlier: Sequence[Change]
) -> tuple[Change, str | None]:
    """The change, and why it has to wait. Raises InputError for one that is dropped."""
    found = evidence.find(suggestion["quote"], answer.passages)
    if found is None:
        raise InputError("Its quote is not in the transcript.")
    change = tool.as_change(workspace, suggestion)
    if change.kind is Kind.OVERVIEW and change.action is Action.ADD:
        change = _as_the_one_overview(workspace, change, earlier)
    old = workspace.get(change.uid)
    kind = change.kind or (old.kind if old else Kind.PROCEDURAL)
    if kind is Kind.OVERVIEW and len(change.text or "") > question.MAX_OVERVIEW:
        raise InputError(f"An overview may have {question.MAX_OVERVIEW} characters.")
    if kind is not Kind.PROCEDURAL:
        change = change._replace(expect=None)

    offered = [entry.text for entry in answer.shown.offered]
    doubt = evidence.doubt(change, found, old.text if old else None, offered)
    if old and any(seen.uid == old.uid and seen.version != old.version for seen in answer.shown.entries):
        doubt = "the entry changed while the model was reading"
    if old and kind is Kind.OVERVIEW and old.kind is not kind:
        doubt = "it would take the overview's place"
    # Agents can read an entry's reason too, so it gets in unasked only on the same terms as the text.
    if not doubt and change.why and evidence.unsupported(change.why, found, offered):
        change = change._replace(why=None)
    return change._replace(quote=found.quote, queue=bool(doubt)), doubt


def _as_the_one_overview(workspace: Workspace, change: Change, earlier: Sequence[Change]) -> Change:
    if any(other.kind is Kind.OVERVIEW for other in earlier):
        raise InputError("The reply has another overview.")
    for current in workspace.store.entries.overviews(workspace.place(change.scope or Scope.PROJECT)):
        return change._replace(action=Action.SUPERSEDE, uid=current.uid)
    for waiting in workspace.proposals():
        if waiting.kind is Kind.OVERVIEW and canonical(waiting.text) != canonical(change.text or ""):
            raise InputError(f"The overview [{waiting.id}] already waits for review.")
    return change
