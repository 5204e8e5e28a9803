"""Replacing a file that belongs to the user."""

import os
import tempfile
from pathlib import Path


def write_atomically(path: Path, text: str, mode: int = 0o600) -> None:
    """Readers see the old text or the new. A symlink stays one, and an existing file keeps its mode."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    temporary = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(descriptor)
        temporary.chmod(path.stat().st_mode if path.exists() else mode)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
