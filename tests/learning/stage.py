"""A scripted model behind `learn.command`, transcripts to give it, and a way to wait for the worker."""

import json
import shlex
import time
from contextlib import suppress
from pathlib import Path


class Model:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.command = f"sh {shlex.quote(str(folder / 'model.sh'))}"
        self.says()

    def does(self, script):
        """Keep the prompt, then run these lines of shell."""
        calls = shlex.quote(str(self.folder))
        (self.folder / "model.sh").write_text(f'cat > {calls}/"$(date +%s%N).prompt"\n{script}\n')

    def replies(self, text):
        self.does(f"printf %s {shlex.quote(text)}")

    def says(self, *changes):
        self.replies(json.dumps({"changes": changes}))

    @property
    def prompts(self):
        return [path.read_text() for path in sorted(self.folder.glob("*.prompt"))]


def add(content, quote=None, **fields):
    return {"action": "add", "content": content, "quote": quote or content, **fields}


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def output(text, **fields):
    return {"role": "tool", "content": text, **fields}


def ran(command, exit_code=0):
    return output("", command=command, exit_code=exit_code)


def append(path, *records):
    with path.open("a") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def until(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def workers(store_folder):
    """The ids of the processes that work on this store."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if b"worker\0" + bytes(store_folder) + b"\0" in (process / "cmdline").read_bytes():
                found.append(int(process.name))
    return found


def settle(store_folder):
    until(lambda: not workers(store_folder))
