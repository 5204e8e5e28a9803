"""What setup says."""

from collections.abc import Mapping, Sequence
from difflib import unified_diff
from pathlib import Path

from memvet.connect.connection import Connection, Edit, Plan
from memvet.views import paragraphs, table


def planned(plans: Mapping[Connection, Plan], remove: bool, as_diff: bool) -> list[str]:
    parts = []
    for connection, (edits, _) in plans.items():
        if not edits:
            parts.append([f"{connection.title} is {'not' if remove else 'already'} connected."])
        elif as_diff:
            parts += [_diff(edit) for edit in edits if edit.purpose]
        else:
            rows = [_row(edit, remove) for edit in sorted(edits, key=lambda edit: not edit.purpose)]
            parts.append([connection.title, *table(rows)])
    return paragraphs(*parts)


def done(connections: Sequence[Connection], remove: bool) -> str:
    titles = ", ".join(connection.title for connection in connections)
    return f"{'Disconnected' if remove else 'Connected'} {titles}. Restart any that is running."


def closing(connections: Sequence[Connection], snippet: str) -> list[str]:
    left = [f"  {each.title}: {text}" for each in connections if (text := each.wiring.left_to_do)]
    own = [f"  {each.title}: {text}." for each in connections if (text := each.wiring.own_memory)]
    unvetted = "An agent's built-in memory is not vetted by memvet. To keep it off:"
    return [
        "",
        *paragraphs(
            left and ["Left for you to do:", *left],
            own and [unvetted, *own],
            ["For any other MCP client, paste this into its settings:", f"  {snippet}"],
            ["`memvet doctor` checks that it all works."],
        ),
    ]


def _row(edit: Edit, remove: bool) -> list[str]:
    verb = "create" if edit.before is None else "delete" if edit.after is None else "change"
    home = Path.home()
    path = Path("~", edit.path.relative_to(home)) if edit.path.is_relative_to(home) else edit.path
    purpose = edit.purpose or "a record of these changes, for --remove"
    return ["", verb, str(path), "" if remove else purpose]


def _diff(edit: Edit) -> list[str]:
    """Without context, since the lines nearby may hold the user's keys."""
    before, after = ((text or "").splitlines() for text in (edit.before, edit.after))
    return list(unified_diff(before, after, str(edit.path), str(edit.path), n=0, lineterm=""))
