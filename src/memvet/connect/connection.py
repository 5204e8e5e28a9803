"""One agent's files: what connecting or disconnecting would change in them, and doing it."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from memvet.connect.commands import commands
from memvet.connect.settings import Did, SettingsFile, Step
from memvet.errors import ConfigError
from memvet.files import write_atomically
from memvet.hosts import host
from memvet.hosts.wiring import SIGNATURE, File


class Edit(NamedTuple):
    path: Path
    purpose: str
    before: str | None  # None where there is no file
    after: str | None


class Record(NamedTuple):
    """What setup did. It is kept with the agent's settings, so that it outlasts a store that moves."""

    steps: dict[str, list[Step]]  # for each of the user's files
    own: dict[str, str | None]  # each file of memvet's own, and the text of any that it replaced
    created: list[str]  # files and folders


class Plan(NamedTuple):
    edits: list[Edit]
    spare_folders: list[Path]


class Connection:
    """Planning raises ConfigError for a file that cannot be used, before anything is written."""

    def __init__(self, name: str, home: Path) -> None:
        self.name = name
        self.title = host(name).TITLE
        self.commands = commands(name, home)
        self.wiring = host(name).wiring(self.commands)
        self._record_path = self.wiring.folder / "memvet-setup.json"

    def is_installed(self) -> bool:
        return bool(shutil.which(self.name)) or self.wiring.folder.is_dir()

    def is_connected(self) -> bool:
        """Whether setup has been here, even if its work has been changed since."""
        return self._record_path.exists() or any(map(_bears_our_mark, self.wiring.files))

    def connecting(self) -> Plan:
        record = self._record()
        wanted = {str(file.path) for file in self.wiring.files}
        edits = [self._revert(name, record) for name in [*record.steps, *record.own] if name not in wanted]
        edits += [self._extend(file, record) for file in self.wiring.files]
        for path in (self._record_path, *(edit.path for edit in edits if edit.after is not None)):
            missing = [str(each) for each in (path, *path.parents) if not each.exists()]
            record.created.extend(name for name in missing if name not in record.created)
        # The record is written first and deleted last, so that an interrupted run can be taken back.
        return _plan([self._record_edit(json.dumps(record._asdict()) + "\n"), *edits], [])

    def disconnecting(self) -> Plan:
        record = self._record()
        edits = [self._revert(name, record) for name in [*record.steps, *record.own]]
        folders = [path for path in map(Path, sorted(record.created, reverse=True)) if path.is_dir()]
        return _plan([*edits, self._record_edit(None)], folders)

    def _extend(self, file: File, record: Record) -> Edit:
        name, before = str(file.path), _read(file.path)
        if isinstance(file.content, str):
            record.own.setdefault(name, before)
            return Edit(file.path, file.purpose, before, file.content)
        with _naming(file.path):
            settings = SettingsFile(file.path, before or "", record.steps.get(name, ()))
            for addition in file.content:
                settings.add(addition)
        record.steps[name] = settings.steps
        return Edit(file.path, file.purpose, before, settings.text)

    def _revert(self, name: str, record: Record) -> Edit:
        path = Path(name)
        purpose = next((file.purpose for file in self.wiring.files if file.path == path), "no longer used")
        before = _read(path)
        if name in record.own:
            return Edit(path, purpose, before, record.own.pop(name))
        with _naming(path):
            settings = SettingsFile(path, before or "", record.steps.pop(name))
            settings.revert()
        gone = before is None or (name in record.created and settings.text.strip() in ("", "{}"))
        return Edit(path, purpose, before, None if gone else settings.text)

    def _record(self) -> Record:
        if (text := _read(self._record_path)) is None:
            return self._guess_record() if self.is_connected() else Record({}, {}, [])
        try:
            record = Record(**json.loads(text))
            for name, steps in record.steps.items():
                record.steps[name] = [Step(Did(did), tuple(keys), was) for did, keys, was in steps]
        except (ValueError, TypeError, AttributeError) as error:
            raise ConfigError(f"{self._record_path} is damaged. Delete it and try again.") from error
        return record

    def _guess_record(self) -> Record:
        """For settings that came without one, as from another machine."""
        record = Record({}, {}, [])
        for path, _, content in self.wiring.files:
            if isinstance(content, str):
                record.own[str(path)] = None
                continue
            settings = read_settings(path)
            for addition in content:
                settings.adopt(addition)
            record.steps[str(path)] = settings.steps
        return record

    def _record_edit(self, text: str | None) -> Edit:
        return Edit(self._record_path, "", _read(self._record_path), text)


def apply(plan: Plan) -> None:
    for edit in plan.edits:
        if edit.after is None:
            edit.path.resolve().unlink()
        else:
            write_atomically(edit.path, edit.after)
    for folder in plan.spare_folders:
        with suppress(OSError):  # the agent has put files of its own there
            folder.rmdir()


def read_settings(path: Path) -> SettingsFile:
    with _naming(path):
        return SettingsFile(path, _read(path) or "")


def _plan(edits: list[Edit], spare_folders: list[Path]) -> Plan:
    edits = [edit for edit in edits if edit.before != edit.after]
    for edit in edits:
        real = edit.path.resolve()
        folder = next(parent for parent in real.parents if parent.exists())
        if not all(os.access(path, os.W_OK) for path in (real, folder) if path.exists()):
            raise ConfigError(f"{edit.path} or its folder is read-only. Make it writable and try again.")
    return Plan(edits, spare_folders)


def _bears_our_mark(file: File) -> bool:
    with suppress(ConfigError):
        if isinstance(file.content, str):
            return SIGNATURE in (_read(file.path) or "")
        return any(read_settings(file.path).hooks())
    return False


def _read(path: Path) -> str | None:
    with _naming(path):
        return path.read_bytes().decode() if path.exists() else None


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError, RecursionError) as error:
        cause = "it is not UTF-8" if isinstance(error, UnicodeError) else getattr(error, "strerror", error)
        raise ConfigError(f"Cannot use {path}: {cause}. Correct that file and try again.") from error
