"""The store's folder, and all SQL on its database."""

from pathlib import Path

from memvet.store.backups import FILE
from memvet.store.conversations import Conversations
from memvet.store.database import Database
from memvet.store.entries import Entries
from memvet.store.history import History
from memvet.store.opening import open_store
from memvet.store.projects import Projects
from memvet.store.vectors import Vectors
from memvet.store.words import Words


class Store:
    def __init__(self, home: Path, patience: float) -> None:
        self.database = Database(home / FILE, patience, open_store)
        self.reading = self.database.reading
        self.writing = self.database.writing
        self.close = self.database.close
        self.conversations = Conversations(self.database)
        self.entries = Entries(self.database)
        self.history = History(self.database)
        self.projects = Projects(self.database)
        self.vectors = Vectors(self.database)
        self.words = Words(self.database)
