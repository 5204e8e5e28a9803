"""Where other tools keep their memory, and what a file's place says about it."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from memvet.git import find_repository
from memvet.hosts.wiring import folder_from
from memvet.model import Scope

_RULE = r"(?:[^/]+/)*[^/]+"
# The files that an agent loads by itself, from the folder that they are about.
_INSTRUCTIONS = {
    rf"(?:\.claude/)?CLAUDE(?:\.local)?\.md|\.claude/rules/{_RULE}\.md": "Claude Code",
    r"AGENTS(?:\.override)?\.md": "Each agent that reads AGENTS.md",
    r"(?:\.gemini/)?GEMINI\.md": "Gemini CLI",
    rf"\.github/copilot-instructions\.md|\.github/instructions/{_RULE}\.instructions\.md": "Copilot",
    rf"\.cursorrules|\.cursor/rules/{_RULE}\.mdc?": "Cursor",
    rf"\.windsurfrules|\.windsurf/rules/{_RULE}\.md": "Windsurf",
}
_IN_PROJECT = [".claude/memory", ".claude/agent-memory/*", ".claude/agent-memory-local/*", ".dirge/memory"]
_DIRGE = ".dirge/sessions/state.db"
_NOT_OURS = {".git", "node_modules", ".venv", "venv", "vendor", "target", "site-packages", "worktrees"}


class Place(NamedTuple):
    """A file or a folder that holds something to import."""

    path: Path
    scope: Scope = Scope.PROJECT
    loader: str = ""  # the agent that reads it without being asked
    built_in: bool = False  # that agent's own memory, which can be turned off


def discover(root: Path) -> list[Place]:
    """What there is for this project and this user, memories first."""
    own = list(map(Place, _matching(root, [_DIRGE, *_IN_PROJECT, "memory.jsonl"])))
    own += [describe(path, root)[0] for path in _instruction_files(root)]
    # A link in a cloned repository could lead to any file of the user's.
    own = [place for place in own if place.path.exists() and place.path.resolve().is_relative_to(root)]
    places: dict[Path, Place] = {}
    for place in (*_project_memories(root), *own, *_user_places()):
        if place.path.exists():
            places.setdefault(place.path.resolve(), place)
    return sorted(places.values(), key=lambda place: bool(place.loader) and not place.built_in)


def describe(path: Path, root: Path) -> tuple[Place, str]:
    """What its place says of a file, and the folder of its repository that it is about."""
    real = Path(os.path.realpath(path))
    for place in (*_user_places(), *_project_memories(root)):
        if any(each.is_relative_to(os.path.realpath(place.path)) for each in (path, real)):
            return place._replace(path=path), ""
    if path.name == "global-memory.db":
        return Place(path, Scope.GLOBAL), ""
    if not path.is_relative_to(root):
        repository = find_repository(path.parent)
        if not repository or repository.root == Path.home():
            return Place(path, loader=_instruction(path, Path(path.anchor))[1]), ""
        root = repository.root
    folder, loader = _instruction(path, root)
    return Place(path, loader=loader), folder


def files_in(folder: Path) -> list[Path]:
    """What importing a folder means: its memories, or a project's files, or else the Markdown in it."""
    if any((folder / name).is_file() for name in ("memory_summary.md", "raw_memories.md")):
        # The rest of Codex's folder is the raw material for these.
        files = _matching(folder, ["memory_summary.md", "MEMORY.md", "extensions/ad_hoc/notes/*.md"])
    elif (folder / "MEMORY.md").is_file() and not (folder / ".git").exists():
        files = _matching(folder, ["*.md"])
    elif folder.name == "rules":
        files = list(_walk(folder))
    else:
        names = [_DIRGE, "sessions/state.db", "state.db", "global-memory.db", "memory.jsonl", "MEMORY.md"]
        files = _matching(folder, [*names, *(f"{each}/*.md" for each in ("memory", *_IN_PROJECT))])
        files += [path for path in _walk(folder) if _instruction(path, Path(path.anchor))[1]]
        files = files or _matching(folder, ["*.md", "*.mdc"])
    repository = find_repository(folder)
    bounds = repository.root if repository and repository.root != Path.home() else Path(folder.anchor)
    return [path for path in files if path.is_file() and path.resolve().is_relative_to(bounds.resolve())]


def _matching(folder: Path, patterns: Iterable[str]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(folder.glob(pattern))]


def _instruction(path: Path, root: Path) -> tuple[str, str]:
    """The folder that an instruction file is about, and who loads it."""
    name = path.relative_to(root).as_posix()
    for pattern, loader in _INSTRUCTIONS.items():
        if match := re.fullmatch(rf"((?:[^/]+/)*?)(?:{pattern})", name):
            return match[1], loader
    return "", ""


def _instruction_files(root: Path) -> list[Path]:
    patterns = ["*.md", ".*rules", ".claude/*.md", ".claude/rules/**/*", ".cursor/rules/**/*", ".github/*.md"]
    paths = set(_matching(root, [*patterns, ".github/instructions/**/*"]))
    # Git knows the nested ones, without a walk through everything that it ignores.
    command = [
        "git",
        "-c",
        "core.fsmonitor=",
        "ls-files",
        "-zco",
        "--exclude-standard",
        "*.md",
        "*.mdc",
        "*rules",
    ]
    if (root / ".git").exists():
        with suppress(OSError):
            listed = subprocess.run(command, cwd=root, capture_output=True).stdout
            paths |= {root / os.fsdecode(name) for name in listed.split(b"\0") if name}
    found = (path for path in paths if _instruction(path, root)[1] and path.is_file())
    return sorted(found, key=lambda path: (_instruction(path, root)[0], path.is_symlink(), path))


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(set(folders) - _NOT_OURS)
        yield from (Path(parent, name) for name in sorted(files) if name.endswith((".md", ".mdc", "rules")))


def _claude() -> Path:
    return folder_from("CLAUDE_CONFIG_DIR", ".claude")


def _gemini() -> Path:
    return folder_from("GEMINI_CLI_HOME", "") / ".gemini"


def _project_memories(root: Path) -> Iterator[Place]:
    """The memory that agents keep for this project in the user's home folder."""
    repository = find_repository(root)
    roots = dict.fromkeys([root, repository.folder.parent if repository else root])  # and the main worktree
    for each in roots:
        slug = re.sub("[^A-Za-z0-9]", "-", str(each))
        yield Place(_claude() / "projects" / slug / "memory", loader="Claude Code", built_in=True)
    for marker in sorted(_gemini().glob("tmp/*/.project_root")):
        with suppress(OSError):
            if Path(os.fsdecode(marker.read_bytes().strip())) in roots:
                yield Place(marker.with_name("memory"), loader="Gemini CLI", built_in=True)


def _user_places() -> Iterator[Place]:
    home, codex = Path.home(), folder_from("CODEX_HOME", ".codex")
    dirge = Path(os.environ.get("DIRGE_DATA_DIR") or user_data_path("dirge", appauthor=False))
    yield Place(dirge.absolute() / "global-memory.db", Scope.GLOBAL)
    yield Place(codex / "memories", Scope.GLOBAL, "Codex", built_in=True)
    for path in sorted(
        home.glob(".npm/_npx/*/node_modules/@modelcontextprotocol/server-memory/dist/memory.json*")
    ):
        yield Place(path, Scope.GLOBAL)
    for path in sorted(_claude().glob("agent-memory/*")):
        yield Place(path, Scope.GLOBAL)
    instructions = {
        "Claude Code": [_claude() / "CLAUDE.md", _claude() / "rules", home / "CLAUDE.md"],
        "Codex": [codex / "AGENTS.md", codex / "AGENTS.override.md"],
        "Gemini CLI": [_gemini() / "GEMINI.md"],
        "opencode": [folder_from("XDG_CONFIG_HOME", ".config") / "opencode" / "AGENTS.md"],
        "Copilot": [home / ".copilot" / "copilot-instructions.md"],
        "Cursor": [home / ".cursor" / "rules"],
    }
    for loader, paths in instructions.items():
        yield from (Place(path, Scope.GLOBAL, loader) for path in paths)
