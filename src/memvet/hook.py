"""What an agent's hooks run. Whatever goes wrong, the agent goes on."""

import json
import sys
from contextlib import closing, suppress
from pathlib import Path

from memvet import learner_run, notice
from memvet.config import home_folder
from memvet.conversation import Conversation, tracked
from memvet.errors import MemvetError
from memvet.hosts import host
from memvet.hosts.events import HookEvent, Moment, Reply
from memvet.learning import schedule
from memvet.memory.workspace import Workspace
from memvet.model import Entry
from memvet.store import Store

MAX_INPUT_BYTES = 32 * 2**20
_PATIENCE = 3  # seconds to wait for what the answer needs: to read, and to register a new checkout
_WRITE_PATIENCE = 0.5  # and for writes that it can do without


def run(agent: str, home: Path | None) -> None:
    """Answer the event on standard input."""
    with suppress(Exception):
        if output := _answer(agent, sys.stdin.buffer.read(MAX_INPUT_BYTES + 1), home_folder(home)):
            sys.stdout.buffer.write(json.dumps(output, ensure_ascii=False).encode(errors="replace") + b"\n")
            sys.stdout.buffer.flush()


def _answer(agent: str, payload: bytes, home: Path) -> dict[str, object]:
    module = host(agent)
    if len(payload) > MAX_INPUT_BYTES:
        line = notice.worded(f"no memory for this turn. The hook's input is over {MAX_INPUT_BYTES >> 20} MB.")
        return module.write_reply(HookEvent("", Moment.PROMPT, "", "", "", "", ""), Reply(notice=line))
    event = module.read_event(json.loads(payload))
    return module.write_reply(event, _reply(agent, event, home)) if event else {}


def _reply(agent: str, event: HookEvent, home: Path) -> Reply:
    if Path(event.folder).name == learner_run.FOLDER or event.prompt.startswith(learner_run.OPENING):
        return Reply()
    try:
        with closing(Store(home, _PATIENCE)) as store:
            folder = _folder(store, agent, event)
            workspace = Workspace(folder, home, store) if folder else None
            if not workspace or not workspace.settings.enabled:
                return Reply()
            store.database.write_patience = _WRITE_PATIENCE
            if event.moment is Moment.TURN_END:
                if not event.subagent:
                    schedule.turn_ended(workspace, event.transcript, event.thread, event.session)
                return Reply()
            if not event.session:  # nothing to know it by later
                started = event.moment is Moment.START
                return _tell(Conversation(workspace, None), event, []) if started else Reply()
            key = _key(agent, event.session, event.subagent)
            asked = event.moment is Moment.PROMPT
            recalled = (
                Conversation(workspace, store.conversations.get(key)).recall(event.prompt) if asked else []
            )
            with tracked(workspace, key) as conversation:
                reply = _tell(conversation, event, recalled)
            if _opens(event):
                schedule.conversation_started(workspace, event.session)
                reply = reply._replace(notice=notice.with_team(reply.notice, workspace))
            return reply
    except (MemvetError, OSError) as error:
        if event.moment is Moment.TURN_END:
            return Reply()
        return Reply(notice=notice.worded(f"no memory for this turn. {error} `memvet doctor` says more."))


def _tell(conversation: Conversation, event: HookEvent, recalled: list[Entry]) -> Reply:
    match event.moment:
        case Moment.COMPACTING:
            conversation.lose_block()
            return Reply()
        case Moment.START | Moment.COMPACTED:
            reply = Reply(block=conversation.start())
        case _:
            reply = Reply(*conversation.catch_up(recalled))
    line = "" if event.subagent else notice.notice(conversation.workspace)
    return (
        reply._replace(notice=line) if conversation.is_news(line) or event.moment is Moment.RESUME else reply
    )


def _folder(store: Store, agent: str, event: HookEvent) -> Path | None:
    """Where the conversation began, which is where its MCP server runs, even if its shell has moved on."""
    told = None if _opens(event) else store.conversations.get(_key(agent, event.session, ""))
    folders = [Path(told.folder), Path(event.folder)] if told else [Path(event.folder)]
    return next((folder.resolve() for folder in folders if folder.is_dir()), None)


def _opens(event: HookEvent) -> bool:
    return event.moment in (Moment.START, Moment.RESUME) and not event.subagent


def _key(agent: str, session: str, subagent: str) -> str:
    return f"{agent} {session:.200} {subagent:.200}"
