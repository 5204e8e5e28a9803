"""Whether a file is on a network file system."""

import os
import sys
from pathlib import Path

_NETWORK = (
    *("nfs", "cifs", "smb", "afs", "afp", "webdav", "davfs", "9p", "ceph", "lustre", "gpfs", "beegfs"),
    *("glusterfs", "sshfs", "rclone", "vboxsf", "virtiofs"),
)
_LINUX_TABLE = Path("/proc/self/mounts")
_DRIVE_REMOTE = 4


def on_network(path: Path) -> bool:
    real = os.path.realpath(path)
    if sys.platform == "win32":
        import ctypes

        return bool(ctypes.windll.kernel32.GetDriveTypeW(Path(real).anchor) == _DRIVE_REMOTE)
    kinds = {point: kind for point, kind in _mounts(path) if real.startswith(point.rstrip("/") + "/")}
    return bool(kinds) and kinds[max(kinds, key=len)].removeprefix("fuse.").startswith(_NETWORK)


def _mounts(path: Path) -> list[tuple[str, str]]:
    """Mount points and their types; of two on one point, the later counts."""
    if _LINUX_TABLE.exists():
        lines = (line.split(" ") for line in os.fsdecode(_LINUX_TABLE.read_bytes()).splitlines())
        return [(point.replace(r"\040", " "), kind) for _, point, kind, *_ in lines]
    if sys.platform != "darwin" or path.stat().st_dev == Path("/private").stat().st_dev:
        return []
    import re
    import subprocess

    listed = subprocess.run(["/sbin/mount"], capture_output=True, check=False).stdout
    return re.findall(r" on (.*) \((\w+)", os.fsdecode(listed))
