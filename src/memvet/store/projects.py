"""SQL on projects and their checkouts."""

from typing import Any, NamedTuple

from memvet.model import GLOBAL, Project
from memvet.store.database import Database


class Checkout(NamedTuple):
    path: str  # a git directory, or a plain folder
    marker: str  # empty where none can be left
    origin: str | None
    project: int


class Projects:
    def __init__(self, database: Database) -> None:
        self._database = database

    def _select(self, where: str, *values: Any) -> list[Project]:
        sql = f"SELECT number, id, name, origin FROM projects WHERE {where}"
        return list(map(Project._make, self._database.run(sql, *values)))

    def all(self) -> list[Project]:
        return self._select("number != ? ORDER BY name, number", GLOBAL)

    def get(self, number: int) -> Project:
        return self._select("number = ?", number)[0]

    def with_origin(self, origin: str | None) -> Project | None:
        return next(iter(self._select("origin = ?", origin)), None)

    def create(self, id: str, name: str, origin: str | None) -> Project:
        sql = "INSERT INTO projects (id, name, origin) VALUES (?, ?, ?) RETURNING number"
        return Project(self._database.value(sql, id, name, origin), id, name, origin)

    def update(self, project: Project) -> Project:
        sql = "UPDATE projects SET name = ?, origin = ? WHERE number = ?"
        self._database.run(sql, project.name, project.origin, project.number)
        return project

    def dissolve(self, number: int, into: int) -> None:
        """Hand a project's checkouts and history to another. Its entries must have moved already."""
        for table, column in (
            ("checkouts", "project"),
            ("batches", "project"),
            ("batches", "place"),
            ("verdicts", "project"),
        ):
            self._database.run(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", into, number)
        self._database.run("DELETE FROM projects WHERE number = ?", number)

    def copy_verdicts(self, number: int, to: int) -> None:
        sql = """INSERT INTO verdicts (batch, uid, project, digest, welcome)
                 SELECT batch, uid, ?, digest, welcome FROM verdicts WHERE project = ? ORDER BY number"""
        self._database.run(sql, to, number)

    def shares(self, number: int) -> bool:
        """Whether the project has a shared entry, or a proposal from its team."""
        return bool(
            self._database.value("SELECT 1 FROM entries WHERE project = ? AND shared LIMIT 1", number)
        )

    def arranged_budget(self, number: int) -> int | None:
        budget: int | None = self._database.value("SELECT budget FROM projects WHERE number = ?", number)
        return budget

    def note_budget(self, number: int, budget: int | None) -> None:
        self._database.run(
            "UPDATE projects SET budget = ?1 WHERE number = ?2 AND budget IS NOT ?1", budget, number
        )

    def _checkouts(self, where: str, *values: Any) -> list[Checkout]:
        sql = f"SELECT path, marker, origin, project FROM checkouts WHERE {where}"
        return list(map(Checkout._make, self._database.run(sql, *values)))

    def checkout(self, path: str, marker: str) -> Checkout | None:
        return next(iter(self._checkouts("path = ? AND marker = ?", path, marker)), None)

    def marked(self, marker: str) -> list[Checkout]:
        return self._checkouts("marker = ? AND marker != ''", marker)

    def checkouts(self, project: int) -> list[Checkout]:
        return self._checkouts("project = ?", project)

    def save_checkout(self, checkout: Checkout) -> None:
        self._database.run("INSERT OR REPLACE INTO checkouts VALUES (?, ?, ?, ?)", *checkout)

    def drop_checkout(self, checkout: Checkout) -> None:
        self._database.run(
            "DELETE FROM checkouts WHERE path = ? AND marker = ?", checkout.path, checkout.marker
        )
