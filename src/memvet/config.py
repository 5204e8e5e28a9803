"""Settings, kept in `config.toml` beside the database.

[memory]
confirm_writes = true

[projects.k3vq7a2m.memory]
enabled = false
"""

import os
import re
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from memvet import learner_run
from memvet.errors import ConfigError
from memvet.model import Scope

Value = bool | int | str
MAX_BUDGETS = 8000  # leaves room for the wrapper and an index under every agent's cap

KEYS = {
    "memory.enabled": "false stops injection, agents' writes and learning",
    "memory.confirm_writes": "true queues what agents add; all queues their every change",
    "memory.confirm_global": "false lets agents change global memory as they do a project's",
    "memory.project_budget": "bytes of the prompt for this project's entries",
    "memory.global_budget": "bytes of the prompt for global entries",
    "search.model": "a folder that holds the embedding model, or none to search by words alone",
    "learn.agent": "learn through this agent: claude, codex, gemini or opencode",
    "learn.endpoint": "or through this OpenAI-compatible URL",
    "learn.command": "or through this shell command: prompt on stdin, reply on stdout",
    "learn.model": "the endpoint's model, or one for the agent in place of its usual",
    "learn.api_key_env": "the environment variable that holds the endpoint's key",
    "learn.timeout": "seconds that the model may take to reply",
}
AGENTS = ("claude", "codex", "gemini", "opencode")
_WAYS = ("learn.agent", "learn.endpoint", "learn.command")  # to reach a model
_FORMS = {
    "learn.agent": ("|".join(AGENTS), f"one of {', '.join(AGENTS)}"),
    "learn.endpoint": (r"https?://[^\s/@]+(/\S*)?", "a URL with no password, as http://localhost:11434/v1"),
    "learn.api_key_env": (r"[A-Z_][A-Z\d_]*|[a-z_]+", "the name of a variable, as OPENAI_API_KEY, not a key"),
}
_USER_WIDE = {"memory.global_budget", "search.model"}


class Settings(NamedTuple):
    """The settings in force in one project. `memory.x` is the field `x`, and `learn.x` is `learn_x`."""

    enabled: bool = True
    confirm_writes: bool | Literal["all"] = False
    confirm_global: bool = True
    project_budget: int = 5000
    global_budget: int = 1500
    search_model: str = ""
    learn_agent: str = ""
    learn_endpoint: str = ""
    learn_command: str = ""
    learn_model: str = ""
    learn_api_key_env: str = ""
    learn_timeout: int = 300

    @property
    def learns(self) -> bool:
        """Whether the user has chosen a model to review conversations here."""
        return self.enabled and any(map(self.get, _WAYS))

    def get(self, key: str) -> Value:
        value: Value = getattr(self, _field(key))
        return value

    def budget(self, scope: Scope) -> int:
        return self.global_budget if scope is Scope.GLOBAL else self.project_budget


def home_folder(given: Path | None = None) -> Path:
    """Where the store is."""
    if folder := given or os.environ.get("MEMVET_HOME"):
        return Path(folder).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("memvet", appauthor=False)


def load_settings(home: Path, project: str | None = None) -> Settings:
    settings = _load(home, project)
    # Here, so that neither a hook nor the tool gives the learner's model a way to read or write memory.
    return settings._replace(enabled=False) if learner_run.is_inside(home) else settings


def _load(home: Path, project: str | None) -> Settings:
    path = home / "config.toml"
    if not path.exists():
        return Settings()
    try:
        return _parsed(path.read_text("utf-8-sig"), project)
    except (ValueError, ConfigError) as error:
        raise ConfigError(f"Cannot use {path}: {str(error).rstrip('.')}. Correct that file.") from error


@lru_cache(maxsize=4)  # a server reads the file at each call
def _parsed(text: str, project: str | None) -> Settings:
    import tomllib

    return _settings(tomllib.loads(text), project)


def set_setting(home: Path, key: str, value: str | None, project: str | None = None) -> None:
    """Save a value as typed on the command line. None goes back to the default."""
    _field(key)

    def change(document: MutableMapping[str, Any]) -> None:
        path = (*(("projects", project) if project else ()), *key.split("."))
        _assign(document, path, None if value is None else _parse(key, value))

    _rewrite(home, change)


def inherit_settings(home: Path, source: str, heir: str) -> None:
    """Give a project the settings of the one that it came from, where it has none of its own."""

    def change(document: MutableMapping[str, Any]) -> None:
        projects = document.get("projects", {})
        inherited, own = (dict(_flat(projects.get(project, {}))) for project in (source, heir))
        for key, value in _overruled(inherited, own).items():
            _assign(document, ("projects", heir, *key.split(".")), value)

    if load_settings(home, source) != load_settings(home):
        _rewrite(home, change)


def _rewrite(home: Path, change: Callable[[MutableMapping[str, Any]], None]) -> None:
    import tomlkit

    from memvet.files import write_atomically

    load_settings(home)  # a file that is already broken is named as such, and left alone
    path = home / "config.toml"
    document = tomlkit.parse(path.read_text("utf-8-sig") if path.exists() else "")
    change(document)
    for project in (None, *document.get("projects", ())):
        _settings(document.unwrap(), project)
    write_atomically(path, tomlkit.dumps(document))


def _assign(table: MutableMapping[str, Any], path: tuple[str, ...], value: Value | None) -> None:
    name, rest = path[0], path[1:]
    if rest and name in table:
        _assign(table[name], rest, value)
    elif value is None:
        table.pop(name, None)
    else:
        nested: object = value
        for inner in reversed(rest):
            nested = {inner: nested}
        table[name] = nested
    if table.get(name) == {}:
        del table[name]


def _settings(document: dict[str, Any], project: str | None) -> Settings:
    projects = document.pop("projects", {})
    if not isinstance(projects, dict) or not all(isinstance(table, dict) for table in projects.values()):
        raise ConfigError("`projects` must hold one table for each project, such as [projects.ID.memory].")
    own = dict(_flat(projects.get(project, {})))
    for key in _USER_WIDE & own.keys():
        raise ConfigError(f"{key} holds for every project, so it cannot be set for one.")
    general = {key: _check(key, value) for key, value in _flat(document)}
    values = _overruled(general, {key: _check(key, value) for key, value in own.items()})
    settings = Settings(**{_field(key): value for key, value in values.items()})
    if len(ways := [key for key in values if key in _WAYS and values[key]]) > 1:
        raise ConfigError(
            f"{ways[0]} and {ways[1]} are two ways to reach a model, and only one can be in force. "
            f"Take one out first, as with `memvet config{' --project' * (ways[0] in own)} --unset {ways[0]}`."
        )
    if settings.project_budget + settings.global_budget > MAX_BUDGETS:
        raise ConfigError(
            f"memory.project_budget ({settings.project_budget}) and memory.global_budget "
            f"({settings.global_budget}) may come to {MAX_BUDGETS} bytes at most. Lower one of them."
        )
    return settings


def _overruled(general: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """A project's own way to reach a model must not get another way's model or key."""
    dropped = () if own.keys().isdisjoint(_WAYS) else (*_WAYS, "learn.model", "learn.api_key_env")
    return {key: value for key, value in general.items() if key not in dropped} | own


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _field(key: str) -> str:
    if key not in KEYS:
        raise ConfigError(f"Unknown setting {key!r}. The settings are: {', '.join(KEYS)}.")
    return key.removeprefix("memory.").replace(".", "_")


def _parse(key: str, text: str) -> Value:
    if key == "search.model" and text not in ("", "none"):
        return str(Path(text).expanduser().absolute())
    if isinstance(Settings().get(key), str):
        return text
    word = text.strip().lower()
    if word in ("true", "yes", "on", "false", "no", "off"):
        return word in ("true", "yes", "on")
    return int(word) if word.isdecimal() and len(word) < 10 else word


def _check(key: str, value: Any) -> Any:
    expected = type(Settings().get(key))
    valid = type(value) is expected and not (isinstance(value, int) and value < 0)
    wanted = {bool: "true or false", int: "a number of bytes", str: "text"}[expected]
    if key in _FORMS and valid and value and not re.fullmatch(_FORMS[key][0], value):
        raise ConfigError(f"{key} must be {_FORMS[key][1]}.")  # the value may be a secret
    if key == "learn.timeout":
        valid, wanted = valid and 0 < value <= 86400, "a number of seconds, from 1 to 86400"
    if key == "memory.confirm_writes":
        valid, wanted = valid or value == "all", 'true, false or "all"'
    if not valid:
        raise ConfigError(f"{key} must be {wanted}, not {value!r}.")
    return value
