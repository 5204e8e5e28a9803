"""Memory for coding agents that you can read, edit and approve."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memvet.api import Memory
    from memvet.editing.editor import edit_text
    from memvet.errors import MemvetError
    from memvet.tool import Reply

__all__ = ["Memory", "MemvetError", "Reply", "edit_text"]
__version__ = "0.1.0"

# Loaded at first use, since every hook imports this package.
_MODULES = {"Memory": "api", "MemvetError": "errors", "Reply": "tool", "edit_text": "editing.editor"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'memvet' has no attribute {name!r}")
        return getattr(import_module(f"memvet.{_MODULES[name]}"), name)
