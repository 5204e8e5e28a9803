"""memvet and its peers, each behind the same three calls. `make bench` installs the peers."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from harness import MEMVET, MODEL, TOOLS, Sandbox

PEERS = TOOLS / "peers"
QUIET = {"DO_NOT_TRACK": "1", "ANONYMIZED_TELEMETRY": "False", "MEM0_TELEMETRY": "False"}

Call = tuple[str, dict[str, Any]]


class System(NamedTuple):
    prepare: Callable[[Sandbox], None]
    server: list[str]
    add: Callable[[str], Call]
    search: Callable[[str], Call]
    shell: list[str] | None  # a search from a cold process, less its query


def _memvet(box: Sandbox) -> None:
    box.configure("memory.confirm_writes", "false")
    box.use_model()


def _peer(cache: str, **settings: str) -> Callable[[Sandbox], None]:
    def prepare(box: Sandbox) -> None:
        box.env |= QUIET | settings
        folder = box.folder / ".cache" / cache / "onnx_models/all-MiniLM-L6-v2/onnx"
        folder.mkdir(parents=True)
        for file in (MODEL / "onnx/model.onnx", *MODEL.glob("*.json"), MODEL / "vocab.txt"):
            shutil.copy(file, folder)

    return prepare


_MEM0 = [str(PEERS / "mem0/bin/python"), str(Path(__file__).parent / "peers/mem0_server.py"), str(MODEL)]

SYSTEMS = {
    "memvet": System(
        _memvet,
        [MEMVET, "mcp"],
        lambda text: ("memory", {"action": "add", "content": text}),
        lambda text: ("memory", {"action": "search", "query": text}),
        [MEMVET, "search"],
    ),
    "mcp-memory-service": System(
        _peer(
            "mcp_memory",
            MCP_MEMORY_STORAGE_BACKEND="sqlite_vec",
            MCP_MEMORY_USE_ONNX="1",
            MCP_MEMORY_ONNX_ALLOW_DOWNLOAD="0",
            MCP_MDNS_ENABLED="false",
        ),
        [str(PEERS / "mcp-memory-service/bin/memory"), "server"],
        # With a conversation's id, it does not refuse texts that resemble earlier ones.
        lambda text: ("memory_store", {"content": text, "conversation_id": os.urandom(4).hex()}),
        lambda text: ("memory_search", {"query": text, "limit": 10}),
        None,
    ),
    "mempalace": System(
        _peer("chroma"),
        [str(PEERS / "mempalace/bin/mempalace-mcp")],
        lambda text: ("mempalace_add_drawer", {"wing": "project", "room": "notes", "content": text}),
        lambda text: ("mempalace_search", {"query": text, "limit": 10}),
        [str(PEERS / "mempalace/bin/mempalace"), "search"],
    ),
    "mem0": System(
        _peer("mem0"),
        _MEM0,
        lambda text: ("add", {"text": text}),
        lambda text: ("search", {"text": text}),
        _MEM0,
    ),
}
