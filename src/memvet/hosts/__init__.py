"""The agents that memvet knows, one module each. A hook imports its own, so they stay light."""

import os
from collections.abc import Mapping
from importlib import import_module
from typing import Any, Protocol

from memvet.config import AGENTS
from memvet.hosts.events import HookEvent, Reply
from memvet.hosts.wiring import Commands, Wiring


class Host(Protocol):
    """What each agent's module provides."""

    TITLE: str
    SHELL_MARKERS: dict[str, str]  # variables that its shell tool sets, and how their values end

    def wiring(self, commands: Commands) -> Wiring: ...

    def read_event(self, payload: Mapping[str, Any]) -> HookEvent | None:
        """None for an event that means nothing to memvet."""

    def write_reply(self, event: HookEvent, reply: Reply) -> dict[str, object]: ...


def host(name: str) -> Host:
    return import_module(f"{__name__}.{name}")


def agent_shell() -> str | None:
    """The agent whose shell tool started this process. With a terminal, a person is taken to be typing."""
    if os.isatty(0):
        return None
    for agent in map(host, AGENTS):
        for name, ending in agent.SHELL_MARKERS.items():
            if (value := os.environ.get(name)) and value.endswith(ending):
                return agent.TITLE
    return None
