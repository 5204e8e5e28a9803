"""What one conversation is told: the block once, and then only what has changed."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from memvet.errors import StoreError
from memvet.memory import block, lines
from memvet.memory.workspace import Workspace
from memvet.model import UID_PREFIX, Entry, Status, Tier, digest
from memvet.store.conversations import Told

_MAX_CHANGES = 200  # past this, a fresh block is the shorter way to say it
_MAX_BREADCRUMBS = 10  # new entries outside the prompt that are still worth a line each
_RECALL_BYTES = 3 * (lines.EXCERPT_BYTES + 50)
_OPENING_ONLY = 0


class Conversation:
    def __init__(self, workspace: Workspace, told: Told | None) -> None:
        self.workspace = workspace
        self.told = told or Told("", None, {}, 0)

    def start(self) -> str:
        """The block, for a model that holds none."""
        self.told = self.told._replace(shown={})
        return self._afresh()

    def lose_block(self) -> None:
        self.told = self.told._replace(cursor=None, shown={})

    def recall(self, prompt: str) -> list[Entry]:
        """This may load the model, so call it before taking a lock."""
        from memvet.memory import finding

        whole = [uid for uid, mark in self.told.shown.items() if mark != _OPENING_ONLY]
        return [] if self.told.cursor is None else finding.recall(self.workspace, prompt, whole)

    def catch_up(self, recalled: Sequence[Entry]) -> tuple[str, str]:
        """Either a whole block, where one is owed, or an update. Usually neither."""
        if self.told.cursor is None:
            return self._afresh(), ""
        conversations = self.workspace.store.conversations
        drift = conversations.drift(self.workspace.places, self.told.cursor, _MAX_CHANGES + 1)
        if len(drift) > _MAX_CHANGES:
            return self._afresh(), ""

        shown = dict(self.told.shown)
        current = {
            entry.uid: entry for entry in self.workspace.store.entries.visible(self.workspace.places, shown)
        }
        withdrawn = {uid: _id(self.workspace.get(uid), uid) for uid in shown if uid not in current}
        reworded = {
            uid: entry for uid, entry in current.items() if shown[uid] not in (_OPENING_ONLY, _mark(entry))
        }
        added = []
        for entry, was, by_agent in drift:
            was = was if was and was.status is Status.ACTIVE else None
            if entry.status is not Status.ACTIVE:
                if was or by_agent:  # the model may know it from its own calls to the tool
                    withdrawn[entry.uid] = entry.id
            elif shown.get(entry.uid):
                continue  # compared with what was shown, above
            elif was and _mark(was) != _mark(entry):
                reworded[entry.uid] = entry
            elif not was or entry.pinned:
                added.append(entry)

        if sum(entry.tier is not Tier.HOT for entry in added) > _MAX_BREADCRUMBS:
            added = [entry for entry in added if entry.tier is Tier.HOT]
        shown = {uid: mark for uid, mark in shown.items() if uid not in withdrawn}
        shown |= {entry.uid: _mark(entry) for entry in (*reworded.values(), *added)}
        sections = {
            "Withdrawn, so no longer to be followed": "".join(f"- [{id}]\n" for id in withdrawn.values()),
            "Reworded since you were last told": "".join(map(_line, reworded.values())),
            "Added since you were last told": "".join(map(_line, added)),
        }
        if len(_update(sections).encode()) > block.MAX_BYTES - _RECALL_BYTES:
            return self._afresh(), ""
        sections["May bear on this prompt"] = self._recite(recalled, shown)
        self.told = self.told._replace(cursor=conversations.cursor(), shown=shown)
        return "", _update(sections)

    def _recite(self, recalled: Sequence[Entry], shown: dict[str, int]) -> str:
        """Those that are still as they were found, and have not been shown meanwhile."""
        text = ""
        for entry in recalled:
            current = self.workspace.get(entry.uid)
            if current and current.version == entry.version and not shown.get(entry.uid):
                text += lines.excerpt(entry)
                shown[entry.uid] = _mark(entry)
        return text

    def is_news(self, notice: str) -> bool:
        """Whether the human has yet to see this notice in this conversation."""
        before, self.told = self.told, self.told._replace(notice=digest(notice))
        return before.notice != self.told.notice

    def _afresh(self) -> str:
        rendered = block.render(self.workspace, again=bool(self.told.shown))
        shown = {entry.uid: _mark(entry) for entry in rendered.whole}
        shown |= {entry.uid: _OPENING_ONLY for entry in rendered.indexed}
        self.told = self.told._replace(cursor=self.workspace.store.conversations.cursor(), shown=shown)
        return rendered.text


@contextmanager
def tracked(workspace: Workspace, key: str) -> Iterator[Conversation]:
    """A conversation that is remembered between processes.

    The write lock keeps an event that fires twice from telling the model twice. Without the lock, or on a
    full disk, the model is still told, and may be told again.
    """
    store = workspace.store
    with ExitStack() as transaction:
        try:
            transaction.enter_context(store.writing())
            locked = True
        except StoreError:
            transaction.enter_context(store.reading())
            locked = False
        told = store.conversations.get(key)
        conversation = Conversation(workspace, told)
        yield conversation
        after = conversation.told._replace(folder=str(workspace.folder).encode(errors="replace").decode())
        if locked and after != told:
            with suppress(StoreError), transaction.pop_all():
                store.conversations.save(key, workspace.project.number, after)


def _update(sections: dict[str, str]) -> str:
    body = "".join(f"\n## {heading}\n{listed}" for heading, listed in sections.items() if listed)
    return body and block.wrap(f"From your memory of earlier sessions.\n{body}")


def _line(entry: Entry) -> str:
    return lines.line(entry, placed=True)


def _mark(entry: Entry) -> int:
    """Differs when a model would read the entry differently."""
    return digest(f"{entry.scope} {entry.target} {entry.text}")


def _id(entry: Entry | None, uid: str) -> str:
    return entry.id if entry else uid.removeprefix(UID_PREFIX)[:8]
