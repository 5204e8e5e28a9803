"""`edit` and `review`, for any door. Without `ask` there is no terminal, and nothing is asked."""

from collections.abc import Sequence

from memvet import views
from memvet.editing import comments, document, shown
from memvet.editing.attempts import Ask, Attempts, Tell, command, headings, nothing, whereabouts
from memvet.editing.document import Heading, Item, heading_of
from memvet.errors import InputError
from memvet.memory.finding import nearest, search
from memvet.memory.queue import survey
from memvet.memory.workspace import Workspace
from memvet.model import Receipt
from memvet.store import drafts


def _silent(message: str) -> None:
    pass


def edit(
    workspace: Workspace,
    query: str | None = None,
    *,
    resume: bool = False,
    ask: Ask | None = None,
    tell: Tell = _silent,
) -> Receipt:
    """Open the active entries, or those that match the query, and apply what the human saves."""
    if resume:
        return _resume(workspace, False, ask, tell)
    entries = workspace.active()
    if query:
        named = [entry for entry in entries if query in (entry.id, entry.uid)]
        entries = named or search(workspace, query, limit=max(len(entries), 1))
        if not entries:
            raise InputError("No entry matches. Try other words, or `memvet edit` for every entry.")
    items = [Item(entry, heading_of(entry), comments.on_entry(entry)) for entry in entries]
    records = [shown.record(item.entry, item.heading) for item in items]
    return _start(workspace, items, records, False, ask, tell)


def review(
    workspace: Workspace, *, resume: bool = False, ask: Ask | None = None, tell: Tell = _silent
) -> Receipt:
    """Open the proposals, and apply what the human saves."""
    if resume:
        return _resume(workspace, True, ask, tell)
    proposals = survey(workspace)
    if not proposals:
        tell(views.elsewhere(workspace))
        _mention_draft(workspace, True, tell)
        return nothing()
    items, records = [], []
    for proposal, near in zip(proposals, nearest(workspace, [each.entry for each in proposals]), strict=True):
        entry, about, replaces, held = proposal
        heading = Heading.LATER if held else heading_of(entry)
        neighbour = next((other for other in near if not replaces or other.uid != replaces.uid), None)
        items.append(Item(entry, heading, comments.on_proposal(proposal, neighbour)))
        records.append(shown.record(entry, heading, about))
    return _start(workspace, items, records, True, ask, tell)


def _start(
    workspace: Workspace,
    items: Sequence[Item],
    records: list[shown.Shown],
    reviewing: bool,
    ask: Ask | None,
    tell: Tell,
) -> Receipt:
    _mention_draft(workspace, reviewing, tell)
    header, number = comments.header(reviewing=reviewing), len(items)
    while not document.leaves_room(text := document.render(header, items[:number], headings(reviewing))):
        number //= 2
    if number < len(items):
        rest = "Review again for the rest." if reviewing else "`memvet edit QUERY` opens the others."
        tell(f"Only the first {number:,} of {len(items):,} fit in one file. {rest}")
    draft = drafts.create(workspace.home, _name(workspace, reviewing))
    return Attempts(workspace, draft, reviewing, ask, tell).start(text, records[:number])


def _resume(workspace: Workspace, reviewing: bool, ask: Ask | None, tell: Tell) -> Receipt:
    draft = drafts.latest(workspace.home, _name(workspace, reviewing))
    if draft is None:
        raise InputError(
            f"This project has no draft to resume. Run `memvet {command(reviewing)}` to start afresh."
        )
    return Attempts(workspace, draft, reviewing, ask, tell).resume()


def _mention_draft(workspace: Workspace, reviewing: bool, tell: Tell) -> None:
    if draft := drafts.latest(workspace.home, _name(workspace, reviewing)):
        draft.release()
        tell(whereabouts(draft, reviewing))


def _name(workspace: Workspace, reviewing: bool) -> str:
    return f"{command(reviewing)}-{workspace.project.id}"
