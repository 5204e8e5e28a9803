"""Which of the files that entries name a project has now, and which it once had."""

import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from memvet.errors import InputError
from memvet.memory.workspace import Workspace
from memvet.model import digest
from memvet.store import Store
from memvet.store.learning import Learning

_NAME = re.compile(r"(?<![\w./~:@$*{}<>-])(?:\./)?([\w.@+-]++(?:/[\w.@+-]++)*+)(?![*{<]|/[*{<$])")
_GIT_SECONDS = 120


def names_in(text: str) -> list[str]:
    """Whatever could be a relative path. Most are not, and so were never in the project."""
    found = (name.rstrip("./") for name in _NAME.findall(text))
    return [name for name in found if ".." not in name and re.search(r"/.|\.[A-Za-z]|^[A-Z]\w+file$", name)]


def gone(workspace: Workspace, names: Collection[str]) -> set[str]:
    """Those that the project had and no work tree has now. A name may leave out leading folders."""
    learning, project = Learning(workspace.store.database), workspace.project.number
    missing, had = set(names), set()
    for root in dict.fromkeys([workspace.root, *roots(workspace.store, project)] if names else ()):
        missing -= {name for name in missing if os.path.lexists(root / name)}
        listed = _git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard") if missing else []
        for name, path in _matches(missing, listed):
            had.add(name)
            if name in missing and os.path.lexists(root / path):
                missing.remove(name)
    seen = learning.seen_files(project)
    had |= {name for name in missing if digest(name) in seen}
    if unknown := missing - had:
        added = _git(
            workspace.root, "log", "-z", "--format=", "--name-only", "--no-renames", "--diff-filter=A"
        )
        had |= {name for name, _ in _matches(unknown, added)}
    learning.set_seen_files(project, {digest(name) for name in names if name in had or name not in missing})
    return missing & had


def roots(store: Store, project: int) -> Iterator[Path]:
    """Every work tree of every checkout that is still there."""
    for checkout in store.projects.checkouts(project):
        folder = Path(checkout.path)
        if not (folder / "HEAD").is_file():
            found = [folder]
        else:
            fields = _git(folder, "worktree", "list", "--porcelain", "-z")
            found = [Path(field.split(" ", 1)[1]) for field in fields if field.startswith("worktree ")]
        yield from filter(Path.is_dir, found)


def _matches(names: Iterable[str], paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each name with each path of a file that it could mean, or that lies in the folder that it means."""
    by_last_part = defaultdict(list)
    for name in names:
        by_last_part[name.rpartition("/")[2]].append(name)
    for path in paths:
        for part in path.split("/"):
            yield from ((name, path) for name in by_last_part.get(part, ()) if f"/{name}/" in f"/{path}/")


def _git(folder: Path, *arguments: str) -> list[str]:
    """Nothing outside a repository, or without git."""
    command = ["git", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false", *arguments]
    environment = {
        name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")
    }
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment, input=b"", capture_output=True, timeout=_GIT_SECONDS
        )
    except FileNotFoundError:
        return []
    except subprocess.TimeoutExpired:
        raise InputError(f"`git {arguments[0]}` took too long in {folder}. Try again later.") from None
    return [field.strip("\n") for field in os.fsdecode(done.stdout).split("\0")]
