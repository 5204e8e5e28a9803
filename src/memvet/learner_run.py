"""Whether this process belongs to the learner's own run of an agent, for which memory is off.

There are three signs, since an agent may strip the environment and a command may change its folder.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

VARIABLE = "MEMVET_LEARNER"
FOLDER = "memvet-learner"  # in the store's folder; the run starts there
PROCESS_FILE = "learner.pid"  # the run's process id and its deadline
OPENING = "[memvet review pass]"  # of its prompt, by which its transcript is known later


def is_inside(home: Path) -> bool:
    if os.environ.get(VARIABLE):
        return True
    with suppress(OSError, ValueError):
        if Path.cwd().name == FOLDER:
            return True
        process, deadline = map(int, (home / PROCESS_FILE).read_bytes().split())
        return time.time() < deadline and _descends_from(process)
    return False


def _descends_from(ancestor: int) -> bool:
    process = os.getpid()
    while process > 1 and process != ancestor:
        process = int(Path(f"/proc/{process}/stat").read_bytes().rpartition(b")")[2].split()[1])
    return process == ancestor
