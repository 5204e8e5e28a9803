"""The agents that memvet knows, one module each. A hook imports its own, so they stay light."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, Protocol

from memvet.hosts.events import HookEvent, Reply

NAMES = ("claude", "codex", "gemini", "opencode")


class Host(Protocol):
    """What each agent's module provides."""

    def read_event(self, payload: Mapping[str, Any]) -> HookEvent | None:
        """None for an event that means nothing to memvet."""

    def write_reply(self, event: HookEvent, reply: Reply) -> dict[str, object]: ...


def host(name: str) -> Host:
    return import_module(f"{__name__}.{name}")
