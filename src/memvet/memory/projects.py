"""Which project a folder belongs to.

A checkout is known by the marker in its git directory, else by its origin; a plain folder by its path.
"""

import os
from pathlib import Path

from memvet import git
from memvet.errors import InputError
from memvet.model import Project
from memvet.store import Store
from memvet.store.projects import Checkout


def identify(store: Store, home: Path, folder: Path) -> tuple[Project, Path]:
    """A folder's project, and the root of its work tree. Writes only when something is new."""
    repository = git.find_repository(folder)
    root = repository.root if repository else folder
    path, marker, origin = _look(repository, folder)
    with store.reading():
        known = store.projects.checkout(path, marker)
        if known and known.origin == origin:
            return store.projects.get(known.project), root
    with store.writing():
        if repository:
            marker = git.leave_marker(repository.folder) or ""
        name = _text(Path(origin).name if origin else root.name or root)
        known = store.projects.checkout(path, marker) or _recognise(store, marker, root)
        if known and (marker or known.origin == origin):
            checkout = known._replace(path=path, marker=marker)
            project = _follow_origin(store, home, checkout, origin, name)
        else:
            project = store.projects.with_origin(origin) or _create(store, name, origin)
        store.projects.save_checkout(Checkout(path, marker, origin, project.number))
        return project, root


def link(store: Store, home: Path, folder: Path, id: str) -> Project:
    """Join a folder to another project, and bring along what it remembers."""
    from memvet.memory.carrying import copy_project, merge_project

    with store.writing():
        old, _ = identify(store, home, folder)
        found = [project for project in store.projects.all() if len(id) >= 4 and project.id.startswith(id)]
        if len(found) != 1:
            raise InputError(f"{id!r:.60} is not the id of one project. `memvet projects` lists them.")
        (new,) = found
        if new != old:
            checkout = Checkout(*_look(git.find_repository(folder), folder), new.number)
            store.projects.save_checkout(checkout)
            if any(map(_exists, store.projects.checkouts(old.number))):
                copy_project(store, home, old, new)
            else:
                merge_project(store, home, old, new)
                new = store.projects.update(new._replace(origin=new.origin or old.origin))
        return new


def _look(repository: git.Repository | None, folder: Path) -> tuple[str, str, str | None]:
    if not repository:
        return _text(folder), "", None
    origin = git.read_origin(repository.folder)
    return _text(repository.folder), git.read_marker(repository.folder) or "", origin and _text(origin)


def _recognise(store: Store, marker: str, root: Path) -> Checkout | None:
    """What a checkout was before it was moved or copied, or before `git init`."""
    earlier = store.projects.marked(marker)
    if copied := next(filter(_exists, earlier), None):
        return next((checkout for checkout in earlier if not _exists(checkout)), copied)
    known = earlier[0] if earlier else store.projects.checkout(_text(root), "")
    if known:
        store.projects.drop_checkout(known)
    return known


def _follow_origin(store: Store, home: Path, checkout: Checkout, origin: str | None, name: str) -> Project:
    """The project of a known checkout, whose origin may have changed."""
    project = store.projects.get(checkout.project)
    if origin in (checkout.origin, project.origin) or checkout.origin != project.origin:
        return project  # nothing changed, or `projects link` put it here whatever its origin
    from memvet.memory.carrying import copy_project, merge_project

    holder = store.projects.with_origin(origin)
    others = filter(_exists, store.projects.checkouts(project.number))
    if project.origin and any(git.read_origin(Path(other.path)) == project.origin for other in others):
        holder = holder or _create(store, name, origin)
        copy_project(store, home, project, holder)
    elif holder:
        merge_project(store, home, project, holder)
    return holder or store.projects.update(project._replace(name=name, origin=origin))


def _create(store: Store, name: str, origin: str | None) -> Project:
    from memvet.memory.ids import new_uid

    return store.projects.create(new_uid()[-26:][:8], name, origin)


def _exists(checkout: Checkout) -> bool:
    path = Path(checkout.path)
    return path.is_dir() and (git.read_marker(path) or "") == checkout.marker


def _text(path: str | Path) -> str:
    """A path as the database can hold it, even if its bytes are not UTF-8."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")
