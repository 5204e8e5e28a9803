"""The one write path. Every change from every interface is applied here, in one transaction."""

from collections.abc import Callable, Sequence

from memvet.errors import Problem, RefusedError, RuleError
from memvet.memory.adoption import adopt
from memvet.memory.gate import admit
from memvet.memory.ledger import Ledger
from memvet.memory.operations import keep_one_overview, perform
from memvet.memory.workspace import Workspace
from memvet.model import HUMAN, Action, Author, Change, Outcome, Receipt, Role, Status, Tier

Progress = Callable[[int], None]  # is told how many changes have been carried out

# A batch is judged by its end state, so what frees a text runs before what might take it.
_FIRST = {Action.REMOVE: 0, Action.REJECT: 0, Action.AMEND: 1, Action.REPLACE: 1, Action.ACCEPT: 2}


def apply(
    workspace: Workspace,
    changes: Sequence[Change],
    author: Author = HUMAN,
    *,
    rehearse: bool = False,
    progress: Progress | None = None,
) -> Receipt:
    """Apply all of the changes, or raise RefusedError, which names each that is in the way.

    With `rehearse`, tell what would happen and change nothing.
    """
    ledger = Ledger(workspace, author)
    outcomes: dict[int, Outcome] = {}
    problems = []
    with workspace.store.writing(keep=not rehearse):
        for position, change in sorted(enumerate(changes), key=lambda item: _FIRST.get(item[1].action, 3)):
            ledger.position = position
            try:
                outcomes[position] = _carry_out(ledger, change)
            except RuleError as error:
                problems.append(Problem(position, str(error)))
            if progress:
                progress(len(outcomes) + len(problems))
        keep_one_overview(ledger)
        problems += [Problem(position, message) for position, message, _ in ledger.breaches()]
        if problems:
            raise RefusedError(sorted(set(problems)))
        batch, events, demoted = ledger.close()
        return Receipt(
            batch, _as_left(ledger, [outcomes[position] for position in sorted(outcomes)]), events, demoted
        )


def apply_valid(
    workspace: Workspace,
    changes: Sequence[Change],
    author: Author = HUMAN,
    *,
    rehearse: bool = False,
    progress: Progress | None = None,
) -> tuple[Receipt, list[Problem]]:
    """Apply, as one batch, all but the changes that are refused. The receipt has no outcome for those."""
    positions = list(range(len(changes)))
    problems: list[Problem] = []
    while True:
        try:
            remaining = [changes[position] for position in positions]
            return apply(workspace, remaining, author, rehearse=rehearse, progress=progress), sorted(problems)
        except RefusedError as error:
            refused = {positions[index]: message for index, message in error.problems}
            problems += map(Problem._make, refused.items())
            positions = [position for position in positions if position not in refused]


def _carry_out(ledger: Ledger, change: Change) -> Outcome:
    if ledger.author.role is not Role.HUMAN:
        return admit(ledger, change)
    if change.action is Action.IMPORT:
        return adopt(ledger, change)
    return perform(ledger, change, ledger.author.source)


def _as_left(ledger: Ledger, outcomes: list[Outcome]) -> list[Outcome]:
    """The outcomes, each with its entry as the whole batch left it."""
    hot = ledger.store.entries.hot_uids(ledger.workspace.places)
    for position, outcome in enumerate(outcomes):
        step = ledger.steps.get(outcome.entry.uid)
        if step and (entry := step.after):
            tier = Tier.HOT if entry.status is Status.ACTIVE and entry.uid in hot else Tier.BREADCRUMB
            outcomes[position] = outcome._replace(
                entry=entry if entry.tier is tier else entry._replace(tier=tier)
            )
    return outcomes
