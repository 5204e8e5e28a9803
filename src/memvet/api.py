"""memvet for the author of an agent."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from memvet import notice, tool, views
from memvet.conversation import Conversation
from memvet.editing import workflow
from memvet.errors import MemvetError
from memvet.files import write_atomically
from memvet.learning import schedule
from memvet.memory.escaping import visible
from memvet.memory.resident import Resident
from memvet.memory.workspace import Workspace
from memvet.model import agent
from memvet.tool import Reply

_HELP = """\
/memory               list what is remembered
/memory edit [QUERY]  reword, add and forget entries in your editor
/memory review        accept or reject what was proposed
/memory reload        give the model the block afresh
`edit --resume` and `review --resume` reopen a kept draft."""


class Memory:
    """One conversation's view of a project's memory. Threads may share it."""

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        home: str | os.PathLike[str] | None = None,
        name: str = "python",
    ) -> None:
        """`folder` is the project's, and `home` the store's. What the model writes is credited to `name`."""
        self._resident = Resident(Path(folder) if folder else None, Path(home) if home else None)
        with self._resident.job() as self._workspace:
            self._conversation = Conversation(self._workspace, None)
        self._author = agent(name)
        self._block = ""
        self._scratch: TemporaryDirectory[str] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._resident.rest()
        if self._scratch:
            self._scratch.cleanup()

    def prompt(self) -> str:
        """The block for the system prompt. It stays the same until `reload`, so the prompt cache holds."""
        if block := self._block:
            return block
        with self._resident.job(), self._workspace.store.reading():
            block = self._block = self._block or self._conversation.start()
        return block

    def reload(self) -> None:
        """Have `prompt` render the block afresh. Call this after compacting the conversation."""
        self._block = ""

    def context(self, message: str) -> str:
        """What to send along with a user's message: what has changed, and what bears on it. Usually empty."""
        self.prompt()
        with self._resident.job():
            if not self._workspace.settings.enabled:
                return ""
            recalled = self._conversation.recall(message)
            with self._workspace.store.reading():
                return "".join(self._conversation.catch_up(recalled))

    def notice(self) -> str:
        """A line for the human, never for the model. Empty unless it is news."""
        with self._resident.job():
            line = notice.notice(self._workspace)
            return line if self._conversation.is_news(line) else ""

    @property
    def tool(self) -> dict[str, Any]:
        """The tool's `name`, `description` and `parameters`, the last as JSON Schema."""
        return {"name": tool.NAME, "description": tool.DESCRIPTION, "parameters": deepcopy(tool.SCHEMA)}

    def call(self, arguments: Mapping[str, object] | str) -> Reply:
        """Run one call of the tool, given its arguments or their JSON. It goes through the gate."""
        try:
            given = json.loads(arguments) if isinstance(arguments, str) else arguments
        except (ValueError, RecursionError):
            given = None
        if not isinstance(given, Mapping):
            return Reply("The arguments must be one JSON object.", is_error=True)
        try:
            with self._resident.job():
                return tool.call(self._workspace, given, self._author)
        except MemvetError as error:
            return Reply(str(error), is_error=True)

    def command(self, line: str, *, ask: Callable[[str, bool], bool] | None = None) -> str:
        """Run a `/memory` command that the human typed. The result is for the human alone.

        `ask(question, default)` puts a yes-or-no question to them; without it, none is asked.
        """
        said: list[str] = []
        try:
            with self._resident.job():
                said += self._run(line.strip().removeprefix("/memory").split(), ask, said.append)
        except MemvetError as error:
            said.append(str(error))
        return visible("\n".join(said))

    def end_turn(self, transcript: str | os.PathLike[str]) -> None:
        """Leave a conversation's JSON Lines file to the background worker, and return at once."""
        with self._resident.job():
            if self._workspace.settings.enabled:
                schedule.turn_ended(self._workspace, str(Path(transcript).absolute()))

    def learn(
        self, conversation: str | os.PathLike[str] | Iterable[Mapping[str, Any]], *, dry_run: bool = False
    ) -> str:
        """Run the review and the expectation pass now, on what is new in a transcript or a list of messages.

        The result is for the human alone.
        """
        from memvet.learning import on_demand

        path = self._as_file(conversation)
        with self._apart() as workspace:
            lines = on_demand.learn(workspace, [path], rehearse=dry_run, progress=lambda message: None)
            return visible("\n".join(lines))

    def curate(self) -> str:
        """Run the curator now. The result is for the human alone."""
        from memvet.learning import on_demand

        with self._apart() as workspace:
            return visible("\n".join(on_demand.curate(workspace, progress=lambda message: None)))

    def _apart(self) -> Workspace:
        """A connection of its own for a long job, so that other threads need not wait."""
        return Workspace.open(self._workspace.folder, self._workspace.home)

    def _as_file(self, conversation: str | os.PathLike[str] | Iterable[Mapping[str, Any]]) -> Path:
        """Messages always go to one file, so that a longer list is read on from the shorter one's end."""
        if isinstance(conversation, str | os.PathLike):
            return Path(conversation)
        with self._resident.job():
            self._scratch = self._scratch or TemporaryDirectory(prefix="memvet-")
            path = Path(self._scratch.name, "messages.jsonl")
            write_atomically(
                path, "".join(json.dumps(dict(each), default=str) + "\n" for each in conversation)
            )
        return path

    def _run(
        self, words: list[str], ask: Callable[[str, bool], bool] | None, tell: Callable[[str], None]
    ) -> list[str]:
        workspace = self._workspace
        match words:
            case [] | ["list"]:
                unseen = workspace.store.history.unseen(workspace.places)
                workspace.store.history.mark_seen(unseen)
                return views.overview(workspace, workspace.active(), unseen, filtered=False)
            case ["edit", *query]:
                resume = query == ["--resume"]
                return views.summary(
                    workflow.edit(workspace, " ".join(query), resume=resume, ask=ask, tell=tell)
                )
            case ["review"] | ["review", "--resume"]:
                return views.summary(workflow.review(workspace, resume=len(words) > 1, ask=ask, tell=tell))
            case ["reload"]:
                self.reload()
                return ["The model gets the block afresh with your next message."]
        return [_HELP]
