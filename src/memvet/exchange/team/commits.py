"""What the history of HEAD did to the team's files.

The repository is not trusted. Only plumbing runs, no file's name is ever an argument, and nothing in the
repository's configuration can make git start a program or fetch.
"""

import os
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from memvet import git
from memvet.errors import InputError
from memvet.exchange.team import FOLDER
from memvet.exchange.team.content import MAX_BYTES, parse
from memvet.memory.guard import mask
from memvet.store.team import Arrival

GONE = "gone"  # the version of a file that was deleted

_OPTIONS = ("--work-tree=.", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}


class Revision(NamedTuple):
    version: str
    credit: str  # who made it, and in which commit


class Past(NamedTuple):
    revisions: dict[str, list[Revision]]  # by file name, oldest first; the last is what HEAD has
    caveat: str = ""  # why there is less to know than usual
    complete: bool = True

    def versions(self, name: str) -> list[str]:
        return [revision.version for revision in self.revisions.get(name, ())]

    def head(self, name: str) -> str | None:
        return self.revisions[name][-1].version if name in self.revisions else None

    def arrivals(self, name: str, version: str) -> list[Arrival]:
        """How a file came to have this version, which is the last.

        Counting tells a teammate's return to an earlier wording from a branch that never left it.
        Unlike a commit's id, the count survives a rebase.
        """
        times: Counter[str] = Counter()
        arrivals: list[Arrival] = []
        for each in (*self.versions(name), version):
            if not arrivals or arrivals[-1].version != each:
                times[each] += 1
                arrivals.append(Arrival(each, times[each]))
        return arrivals

    def credit(self, name: str, version: str) -> str:
        if self.head(name) == version:
            return self.revisions[name][-1].credit
        return "in the work tree, and not committed" if self.complete else "by an unknown author"


def read_past(root: Path, patience: float) -> Past:
    """`patience` is how many seconds each git command may take."""
    repository = git.find_repository(root)
    try:
        if repository:
            return _read(repository, patience)
        trouble = "This folder is not in a git repository"
    except FileNotFoundError:
        trouble = "git is not installed"
    except subprocess.TimeoutExpired:
        trouble = "git took too long"
    except subprocess.CalledProcessError as error:
        said = error.stderr.decode(errors="replace").strip().partition("\n")[0]
        trouble = f"git failed ({said})"
    return Past({}, f"{trouble}, so authors and deletions are not known.", complete=False)


def is_ignored(root: Path, name: str) -> bool:
    with suppress(OSError, subprocess.SubprocessError):
        return bool(_git(root, 10, "check-ignore", "-z", "--stdin", given=[f"{FOLDER}/{name}\0"]))
    return False


def _git(root: Path, patience: float, *arguments: str, given: Iterable[str] = ()) -> bytes:
    # Inside a git hook, GIT_DIR and its like could name another repository.
    kept = {key: value for key, value in os.environ.items() if not re.match("GIT_(?!CONFIG|EXEC_PATH)", key)}
    return subprocess.run(
        ["git", "-C", root, *_OPTIONS, *arguments],
        input=os.fsencode("".join(given)),
        env=kept | _OFFLINE,
        capture_output=True,
        check=True,
        timeout=patience,
    ).stdout


def _read(repository: git.Repository, patience: float) -> Past:
    def run(command: str, given: Iterable[str] = ()) -> bytes:
        return _git(repository.root, patience, *command.split(), given=(f"{line}\n" for line in given))

    # Commits come bare, and with a name each object that is small and, in a partial clone, at hand.
    listed = run(
        f"rev-list --ignore-missing --full-history --topo-order --reverse --objects --missing=allow-any "
        f"--filter=blob:limit={MAX_BYTES + 1} HEAD -- {FOLDER}"
    )
    objects = [line.partition(" ") for line in os.fsdecode(listed).split("\n") if line]
    commits = [id for id, named, _ in objects if not named]
    boundary = git.shallow_commits(repository.folder)
    caveat = "This clone is shallow: `git fetch --unshallow` shows earlier authors and deletions."
    if not commits:
        return Past({}, caveat * bool(boundary))
    log = run(
        "diff-tree --stdin -r -c --root --raw -z --no-abbrev --no-renames --no-ext-diff --no-textconv "
        f"--encoding=UTF-8 --format=%H%x20%an%x20<%ae> -- {FOLDER}",
        commits,
    )
    changes = list(_changes(log, boundary))
    head = dict(_tree(run(f"ls-tree -z HEAD -- {FOLDER}/")))
    readable = {id for id, _, _ in objects} & {*head.values(), *(blob for _, blob, _ in changes)}
    versions = dict(_versions(run("cat-file --batch", readable))) | {GONE: GONE}

    revisions: dict[str, list[Revision]] = defaultdict(list)
    for name, blob, credit in changes:
        revisions[name].append(Revision(versions.get(blob, blob), credit))
    for name, known in revisions.items():
        # A merge that takes one side's file has no change of its own to show.
        blob = head.get(name, GONE)
        version = versions.get(blob, blob)
        if known[-1].version != version:
            earlier = (revision for revision in reversed(known) if revision.version == version)
            known.append(next(earlier, Revision(version, "in a merge")))
    return Past(dict(revisions), caveat * bool(boundary))


def _changes(log: bytes, boundary: set[str]) -> Iterator[tuple[str, str, str]]:
    """Each file that a commit changed, the blob that it left, and the credit."""
    fields = (field.lstrip(b"\n") for field in log.split(b"\0"))
    credit = ""
    for field in filter(None, fields):
        if field.startswith(b":"):
            folder, _, name = os.fsdecode(next(fields)).rpartition("/")
            blob = field.split()[-2].decode()
            if folder == FOLDER:
                yield name, blob if blob.strip("0") else GONE, credit
        else:
            commit, _, author = field.decode(errors="replace").partition(" ")
            author = "".join(filter(str.isprintable, mask(author[:1000])))[:100]
            # The first commit of a shallow clone seems to have added everything.
            shallow = f"by an unknown author, before this shallow clone begins at {commit[:8]}"
            credit = shallow if commit in boundary else f"by {author} in {commit[:8]}"


def _tree(listing: bytes) -> Iterator[tuple[str, str]]:
    for line in filter(None, os.fsdecode(listing).split("\0")):
        facts, _, path = line.partition("\t")
        yield path.removeprefix(f"{FOLDER}/"), facts.split()[-1]


def _versions(batch: bytes) -> Iterator[tuple[str, str]]:
    stream = BytesIO(batch)
    for header in stream:
        blob, _, size = header.decode().split()
        with suppress(InputError):
            yield blob, parse(stream.read(int(size) + 1)[:-1]).version
