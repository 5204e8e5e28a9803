"""The write path, one change at a time, for tests of its rules."""

from memvet.memory.writes import apply
from memvet.model import Action, Change


class Writer:
    def __init__(self, workspace, author):
        self.workspace = workspace
        self.author = author

    def __call__(self, action, entry=None, text=None, **fields):
        """Apply one change, and return its outcome."""
        self.workspace.refresh()
        change = Change(Action(action), entry and entry.uid, text, **fields)
        (outcome,) = apply(self.workspace, [change], self.author).outcomes
        return outcome

    def add(self, text, **fields):
        return self("add", text=text, **fields).entry


def texts(entries):
    return [entry.text for entry in entries]
