"""The `memory` tool: its definition, and its replies."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from memvet.errors import InputError, MemvetError
from memvet.memory import block, finding, lines
from memvet.memory.bookkeeping import count_outcome, count_use
from memvet.memory.workspace import Workspace
from memvet.memory.writes import apply
from memvet.model import (
    MAX_TEXT_BYTES,
    Action,
    Author,
    Change,
    Effect,
    Entry,
    Kind,
    Outcome,
    Scope,
    Status,
    Target,
    Tier,
    normalise,
)

NAME = "memory"
DESCRIPTION = """\
Memory that lasts between sessions, which the user can read and edit. Save what will matter again: the \
user's corrections and preferences, commands that work, conventions, traps. One self-contained fact per \
entry. Never save secrets, or what the code or git already says. Search before you ask the user something \
that they may have told you.
view: the entries in your prompt, as they are now
search(query): find entries, also those outside your prompt
expand(old_text): read one entry whole
add(content): save a new entry
replace(old_text, content): reword an entry
supersede(old_text, content): retire an entry that is no longer true, for a new one
remove(old_text), restore(old_text): forget an entry, or bring it back
mark(old_text, outcome): record whether following an entry worked
A write may be queued for the user's approval. It is then not saved yet: do not repeat it."""

_NEEDS = {
    "view": (),
    "search": ("query",),
    "expand": ("old_text",),
    "add": ("content",),
    "replace": ("old_text",),
    "supersede": ("old_text", "content"),
    "remove": ("old_text",),
    "restore": ("old_text",),
    "mark": ("old_text", "outcome"),
}
_ARGUMENTS: dict[str, dict[str, Any]] = {
    "action": {"type": "string", "enum": list(_NEEDS)},
    "content": {"type": "string", "description": "The entry's whole text"},
    "old_text": {"type": "string", "description": "An entry's id, or a substring of exactly one entry"},
    "query": {"type": "string"},
    "kind": {
        "type": "string",
        "enum": [kind.value for kind in Kind],
        "description": "procedural (default): how to; semantic: a fact; identity: about the user; "
        "episodic: what happened; working: unfinished work; overview: the one project summary",
    },
    "target": {"type": "string", "enum": [target.value for target in Target]},
    "scope": {
        "type": "string",
        "enum": [scope.value for scope in Scope],
        "description": "global: every project",
    },
    "why": {"type": "string", "description": "The reason, for the user"},
    "expect": {
        "type": "string",
        "description": "COMMAND, or COMMAND before TRIGGER, that shows it was followed",
    },
    "outcome": {"type": "string", "enum": ["success", "failure"]},
    "harsh": {"type": "boolean", "description": "supersede: the user flatly denied the old entry"},
}
SCHEMA = {"type": "object", "properties": _ARGUMENTS, "required": ["action"]}

_LONGEST_ARGUMENT = 4 * MAX_TEXT_BYTES  # not worth normalising to see whether it then fits
_SEARCH_RESULTS = 10
_DONE = {
    Action.ADD: "Saved as",
    Action.REPLACE: "Updated",
    Action.SUPERSEDE: "Superseded by",
    Action.REMOVE: "Removed",
    Action.RESTORE: "Restored",
}


class Reply(NamedTuple):
    text: str
    is_error: bool = False


def call(workspace: Workspace, arguments: Mapping[str, object], author: Author) -> Reply:
    try:
        if not workspace.settings.enabled:
            raise InputError("The user has turned memory off for this project. Go on without it.")
        return Reply(_answer(workspace, checked(arguments), author))
    except MemvetError as error:
        return Reply(str(error), is_error=True)


def recital(workspace: Workspace) -> str:
    """The slash command's text. It reaches the model, so of the proposals it gives only their number."""
    if not workspace.settings.enabled:
        return "Tell me that memory is turned off for this project."
    waiting = workspace.store.entries.count(workspace.places, Status.PENDING)
    return (
        f"{block.render(workspace).text}\n"
        "Show me these memories as they are, with their ids, and change none. "
        f"Proposals that wait for my review: {waiting}. Remind me that I can run `memvet edit`"
        f"{' and `memvet review`' if waiting else ''} in my own terminal."
    )


def checked(arguments: Mapping[str, object]) -> dict[str, Any]:
    """The arguments that were really given. Models often send null or "" for those that they mean to omit."""
    given = {name: value for name, value in arguments.items() if value is not None and value != ""}
    for name, value in given.items():
        spec = _ARGUMENTS.get(name)
        if spec is None:
            raise InputError(f"Unknown argument {name!r:.60}. The arguments are: {', '.join(_ARGUMENTS)}.")
        if "enum" in spec and value not in spec["enum"]:
            raise InputError(f"Unknown {name} {value!r:.60}. Use one of: {', '.join(spec['enum'])}.")
        if not isinstance(value, bool if spec["type"] == "boolean" else str):
            raise InputError(f"`{name}` must be a {spec['type']}.")
        if isinstance(value, str) and len(value) > _LONGEST_ARGUMENT:
            raise InputError(
                f"`{name}` has {len(value):,} characters, and {MAX_TEXT_BYTES:,} bytes is the most. "
                "Shorten it."
            )
    if "action" not in given:
        raise InputError(f"Give an `action`: one of {', '.join(_NEEDS)}.")
    action = str(given["action"])
    missing = [name for name in _NEEDS[action] if not str(given.get(name, "")).strip()]
    if action == "replace" and given.keys().isdisjoint(("content", "kind", "scope", "target", "expect")):
        missing.append("content")
    if missing:
        raise InputError(f"{action} needs `{missing[0]}`, which is missing or empty.")
    return given


def as_change(workspace: Workspace, arguments: Mapping[str, Any]) -> Change:
    """The change that the checked arguments of a writing action ask for."""
    action = Action(arguments["action"])
    status = Status.TOMBSTONED if action is Action.RESTORE else Status.ACTIVE
    return Change(
        action,
        uid=None if action is Action.ADD else _find(workspace, arguments["old_text"], status).uid,
        text=arguments.get("content"),
        kind=Kind(arguments["kind"]) if "kind" in arguments else None,
        scope=Scope(arguments["scope"]) if "scope" in arguments else None,
        target=Target(arguments["target"]) if "target" in arguments else None,
        why=arguments.get("why"),
        expect=arguments.get("expect"),
        harsh=arguments.get("harsh", False),
    )


def _answer(workspace: Workspace, arguments: dict[str, Any], author: Author) -> str:
    match arguments["action"]:
        case "view":
            return block.render(workspace).text
        case "search":
            found = finding.search(workspace, arguments["query"], _SEARCH_RESULTS)
            return "".join(map(lines.excerpt, found)) or "Nothing found."
        case "expand":
            entry = _find(workspace, arguments["old_text"])
            count_use(workspace, entry)
            return lines.line(entry, placed=True) + (f"Why: {lines.inert(entry.why)}\n" if entry.why else "")
        case "mark":
            entry = _find(workspace, arguments["old_text"])
            count_outcome(workspace, entry, success=arguments["outcome"] == "success")
            return f"Noted a {arguments['outcome']} for [{entry.id}]."
    with workspace.store.writing():
        change = as_change(workspace, arguments)
        (outcome,) = apply(workspace, [change], author).outcomes
    return _told(change, outcome) + (_similar(workspace, outcome) if change.action is Action.ADD else "")


def _find(workspace: Workspace, old_text: str, status: Status = Status.ACTIVE) -> Entry:
    """The one entry of this status that an id or a substring names."""
    needle = normalise(old_text.encode(errors="replace").decode())
    by_id = workspace.with_id(needle, [status])
    # A short word can be the start of an id by chance, so only a whole id overrules the texts.
    if len(by_id) == 1 and by_id[0].id in needle.lower():
        return by_id[0]
    found = list(dict.fromkeys(by_id + workspace.store.entries.containing(workspace.places, status, needle)))
    if len(found) == 1:
        return found[0]
    noun = "active entry" if status is Status.ACTIVE else "removed entry"
    if not found:
        raise InputError(f"No {noun} has that id or contains that text. Use `search` to find its id.")
    listed = [
        lines.index_line(entry) if status is Status.ACTIVE else f"- [{entry.id}]\n" for entry in found[:5]
    ]
    raise InputError(f"`old_text` matches {len(found)} entries. Give the id of one:\n{''.join(listed)}")


def _told(change: Change, outcome: Outcome) -> str:
    entry = outcome.entry
    match outcome.effect:
        case Effect.QUEUED:
            return (
                f"Queued for the user's review as [{entry.id}], not stored: {outcome.reason}. "
                "Nothing changes until the user accepts it. Do not send it again."
            )
        case Effect.DUPLICATE if entry.status is Status.PENDING:
            return "Nothing added: this is already queued for the user's review, and is not stored yet."
        case Effect.DUPLICATE:
            return f"Nothing added: [{entry.id}] already says this."
        case Effect.UNCHANGED:
            return f"Nothing changed: [{entry.id}] already says this."
    outside = entry.status is Status.ACTIVE and entry.tier is Tier.BREADCRUMB
    return f"{_DONE[change.action]} [{entry.id}]." + (
        " It is outside the prompt; `search` finds it." if outside else ""
    )


def _similar(workspace: Workspace, outcome: Outcome) -> str:
    if outcome.effect is Effect.DUPLICATE:
        return ""
    near = finding.similar(workspace, outcome.entry)
    listed = "".join(map(lines.index_line, near))
    return f"\nSimilar entries (`remove` one that this makes wrong or redundant):\n{listed}" if near else ""
