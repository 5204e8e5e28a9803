"""What a folder's git files say. They are read directly, since starting git would slow every hook."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_MARKER = "memvet-id"


class Repository(NamedTuple):
    root: Path  # of this work tree
    folder: Path  # the git directory that all of its worktrees share


def find_repository(folder: Path) -> Repository | None:
    for root in (folder, *folder.parents):
        git = _own_folder(root)
        if (git / "HEAD").is_file():
            return Repository(root, (git / _read(git / "commondir")).resolve())
    return None


def read_marker(git: Path) -> str | None:
    return _read(git / _MARKER) or None


def leave_marker(git: Path) -> str | None:
    """Name this checkout in a way that survives a move. None where the git directory is read-only."""
    with suppress(OSError):
        if not read_marker(git):
            (git / _MARKER).write_text(os.urandom(16).hex() + "\n")
    return read_marker(git)


def read_origin(git: Path) -> str | None:
    """The origin as `host/path`: the same over SSH and HTTPS, and without any user name or token."""
    section = re.search(
        r'^[ \t]*\[remote "origin"\](.*?)(?=^[ \t]*\[|\Z)', _read(git / "config"), re.M | re.S
    )
    setting = section and re.search(r'^\s*url\s*=\s*"?(.+?)"?\s*$', section[1], re.M | re.I)
    if not setting:
        return None
    url = setting[1].removeprefix("file://")
    remote = re.fullmatch(r"[\w+]+://(?:.*@)?([^/:]+)(?::\d*)?/([^?#]*).*", url) or re.fullmatch(
        r"(?:[^/]*@)?([^/:]{2,}):(.*)", url
    )
    place = f"{remote[1]}/{remote[2].strip('/')}".lower() if remote else str((git.parent / url).resolve())
    return place.removesuffix(".git").rstrip("/")


def read_head(root: Path) -> str:
    """A text that differs once a work tree's HEAD has moved."""
    own = _own_folder(root)
    common, head = own / _read(own / "commondir"), _read(own / "HEAD")
    branch = re.fullmatch(r"ref: (refs/(?!.*\.\.)[^\0]+)", head)
    tables = (_read(folder / "reftable/tables.list") for folder in (own, common))
    packed = common / "packed-refs"
    tip = (branch and _read(common / branch[1])) or (packed.exists() and packed.stat().st_mtime_ns)
    return " ".join((head, str(tip), *tables))


def shallow_commits(git: Path) -> set[str]:
    """Those whose parents were not cloned."""
    return set(_read(git / "shallow").split())


def _own_folder(root: Path) -> Path:
    git = root / ".git"
    return root / _read(git).removeprefix("gitdir:").strip() if git.is_file() else git


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8", "replace").strip()
    except (FileNotFoundError, NotADirectoryError):
        return ""
