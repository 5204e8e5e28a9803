"""What `memvet doctor` looks at. A check is a function from the store's folder to findings."""

import os
import re
import shlex
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from memvet.config import AGENTS, load_settings
from memvet.connect import probes
from memvet.connect.connection import Connection, read_settings
from memvet.connect.findings import Finding, Level, failure
from memvet.connect.learner import check_learner
from memvet.editing import editor
from memvet.errors import ConfigError, MemvetError, StoreError
from memvet.memory.workspace import Workspace
from memvet.model import Status
from memvet.search import models
from memvet.store import backups, repair
from memvet.views.layout import count


def check_store(home: Path) -> Iterator[Finding]:
    try:
        with Workspace.open(home=home, patience=5) as workspace:
            with workspace.store.writing(keep=False):
                active = workspace.store.entries.count(workspace.places, Status.ACTIVE)
            repair.check_file(workspace.store.database)
            agree = repair.indexes_agree(workspace.store.database)
    except ConfigError as error:
        yield failure("settings", error)
    except OSError as error:
        yield Finding("store", Level.FAILURE, f"{error.filename}: {error.strerror}.", "Make it readable.")
    except StoreError as error:
        yield failure("store", error)
    else:
        last = "".join(f"; last backed up on {backup.day}" for backup in backups.listed(home)[:1])
        yield Finding("store", Level.OK, f"{home}, with {count(active, 'entry', 'entries')} here{last}")
        if not agree:
            yield Finding(
                "store", Level.FAILURE, "The search indexes are out of step.", "memvet doctor --repair"
            )
        if not workspace.settings.enabled:
            fix = "memvet config memory.enabled true (with --project, if it was set that way)"
            yield Finding("settings", Level.NOTE, "Agents neither get nor write memory here.", fix)


def check_search(home: Path) -> Iterator[Finding]:
    try:
        setting = load_settings(home).search_model
    except (ConfigError, OSError):
        return  # check_store has named it
    try:
        if folder := models.prepared(home, setting):
            models.load(folder).query("a trial", {})
    except MemvetError as error:
        yield failure("search", error)
        return
    if folder:
        yield Finding("search", Level.OK, f"by words and by meaning, with {setting or models.REPOSITORY}")
    elif setting:
        yield Finding("search", Level.OK, "by words alone, as search.model says")
    else:
        yield Finding(
            "search", Level.NOTE, "By words alone: the embedding model is missing.", "memvet reindex"
        )


def check_editor(home: Path) -> Iterator[Finding]:
    command = editor.chosen()
    try:
        program = next(word for word in shlex.split(command) if not re.match(r"\w+=", word))
    except (ValueError, StopIteration):
        program = command
    if shutil.which(os.path.expandvars(os.path.expanduser(program))):  # noqa: PTH111
        yield Finding("editor", Level.OK, command)
    else:
        level = Level.NOTE if command in ("vi", "notepad") else Level.FAILURE  # none was chosen
        message = f"`{command}` was not found, and `memvet edit` and `memvet review` need an editor."
        yield Finding("editor", level, message, "Name one in $MEMVET_EDITOR, $VISUAL or $EDITOR.")


def check_agents(home: Path) -> Iterator[Finding]:
    connections = [each for name in AGENTS if (each := Connection(name, home)).is_installed()]
    if not connections:
        yield Finding("agents", Level.NOTE, "None was found.", f"memvet setup {'|'.join(AGENTS)}")
    expected = _block_opening(home)
    for connection in connections:
        try:
            yield from _check_agent(connection, expected)
        except ConfigError as error:
            yield failure(connection.name, error)


CHECKS: list[Callable[[Path], Iterator[Finding]]] = [
    check_store,
    check_search,
    check_editor,
    check_learner,
    check_agents,
]


def _check_agent(connection: Connection, expected: str) -> Iterator[Finding]:
    name, title, commands = connection.name, connection.title, connection.commands
    setup = f"memvet setup {name}"
    if not connection.is_connected():
        yield Finding(name, Level.NOTE, f"{title} is not connected.", setup)
        return
    if stale := [edit for edit in connection.connecting().edits if edit.purpose]:
        for edit in stale:
            state = "is gone" if edit.before is None else "lacks a part, or names another program or store"
            yield Finding(name, Level.FAILURE, f"{edit.path} {state} ({edit.purpose}).", setup)
        return
    # From here on, the commands are known to be the ones in the agent's files.
    by_shell = any(any(read_settings(path).hooks()) for path in _settings_paths(connection))
    runs = [
        ("hook", probes.hook(commands.hook_line if by_shell else commands.hook, expected), commands.hook),
        ("server", probes.server(*commands.server), commands.server),
    ]
    for part, problem, command in runs:
        if problem:
            fix = f"Reinstall memvet, then run `{setup}`."
            yield Finding(name, Level.FAILURE, f"The {part} `{shlex.join(command)}` failed: {problem}.", fix)
    if not any(problem for _, problem, _ in runs):
        yield Finding(name, Level.OK, f"{title} is connected: the hook ran and the server answered")
    yield from _check_hooks_may_run(connection)


def _check_hooks_may_run(connection: Connection) -> Iterator[Finding]:
    wiring = connection.wiring
    if wiring.hooks_off:
        path, (keys, value, _) = wiring.hooks_off
        if read_settings(path).get(keys) == value:
            fix = f"Take `{'.'.join(map(str, keys))}` out of {path}."
            yield Finding(connection.name, Level.FAILURE, f"{connection.title} has hooks turned off.", fix)
    if wiring.hooks_trusted:
        path, keys = wiring.hooks_trusted
        # Each is listed as FILE:EVENT:GROUP:HANDLER.
        trusted = {_plain(*name.rsplit(":", 3)[1:]) for name in read_settings(path).get(keys) or ()}
        ours = [keys for path in _settings_paths(connection) for keys in read_settings(path).hooks()]
        if any(_plain(event, group, handler) not in trusted for _, event, group, _, handler in ours):
            yield Finding(connection.name, Level.NOTE, "The hooks are not trusted yet.", wiring.left_to_do)


def _settings_paths(connection: Connection) -> list[Path]:
    return [file.path for file in connection.wiring.files if not isinstance(file.content, str)]


def _plain(*parts: object) -> str:
    return ":".join(map(str, parts)).replace("_", "").lower()


def _block_opening(home: Path) -> str:
    """What a working hook has to give here. For a store that is off or broken, it owes nothing."""
    try:
        with Workspace.open(home=home, patience=0) as workspace:
            return "<memvet" if workspace.settings.enabled else ""
    except (MemvetError, OSError):
        return ""
