"""What `share`, `unshare` and `sync` did, for the human."""

from memvet import views
from memvet.exchange.team.syncing import Result
from memvet.model import Action
from memvet.views.entries import brief, would_do

_LISTED = 50  # proposals; `review` shows them all
_VERBS = {Action.SHARE: "shared", Action.UNSHARE: "unshared", Action.WITHDRAW: "withdrawn"}


def summary(result: Result) -> list[str]:
    events = result.receipt.events
    proposals = [event.entry for event in events if event.action is Action.PROPOSE]
    lines = [brief(_VERBS[event.action], event.entry) for event in events if event.action in _VERBS]
    for proposal in proposals[:_LISTED]:
        facts = [would_do(proposal), proposal.why, *(f"flagged {flag}" for flag in proposal.flags)]
        lines += [brief("proposed", proposal), f"{'':<22}{'; '.join(filter(None, facts))}"]
    if len(proposals) > _LISTED:
        lines.append(f"and {len(proposals) - _LISTED:,} more")
    lines += (f"{'wrote':<10}  {path}" for path in result.written)
    lines += (f"{'deleted':<10}  {path}" for path in result.deleted)
    if result.written or result.deleted:
        lines.append("Commit and push .memvet/team to pass this on.")
    if proposals:
        lines.append(f"{views.count(len(proposals), 'change')} from your team: run `memvet review`.")
    return lines or ["Nothing changed."]
