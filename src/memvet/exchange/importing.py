"""How what was read reaches the write path."""

from collections.abc import Sequence
from typing import NamedTuple

from memvet.exchange import locations
from memvet.exchange.locations import Place
from memvet.exchange.reading import Reading
from memvet.exchange.source import Found
from memvet.memory.workspace import Workspace
from memvet.memory.writes import Progress, apply_valid
from memvet.model import Action, Change, Effect, Receipt


class Offer(NamedTuple):
    """A place that holds something to import."""

    place: Place
    new: int  # how many entries it would add
    failure: str = ""  # why some of it cannot be read

    @property
    def selected(self) -> bool:
        """An instruction file would reach the prompt twice, so it has to be asked for."""
        return bool(self.new) and (self.place.built_in or not self.place.loader)


def bring_in(
    workspace: Workspace,
    found: Sequence[Found],
    *,
    accept: bool,
    rehearse: bool,
    progress: Progress | None = None,
) -> tuple[Receipt, list[str]]:
    """Import as one batch. What is refused is left out, and named by file and line."""
    changes = [Change(Action.IMPORT, entry=each.entry, past=each.past, queue=not accept) for each in found]
    receipt, problems = apply_valid(workspace, changes, rehearse=rehearse, progress=progress)
    return receipt, [f"{found[position].where}: {message}" for position, message in sorted(problems)]


def offers(workspace: Workspace) -> list[Offer]:
    """What other tools hold for this project and this user, and memvet does not know yet."""
    result = []
    for place in locations.discover(workspace.root):
        reading = Reading(workspace.root, [place.path])
        receipt, _ = bring_in(workspace, reading.found, accept=False, rehearse=True)
        new = sum(outcome.effect is not Effect.DUPLICATE for outcome in receipt.outcomes)
        failure = next((remark.text for remark in reading.remarks if remark.failed), "")
        if new or failure:
            result.append(Offer(place, new, failure))
    return result
