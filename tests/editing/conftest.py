import itertools
import shlex
import sys
import textwrap

import pytest

from memvet.memory.writes import apply
from memvet.model import Action, Change, agent

SCRIPT = """\
import re, subprocess, sys
from pathlib import Path

path = Path(sys.argv[1])
text = path.read_bytes().decode(errors="surrogateescape")
Path({seen!r}).write_bytes(path.read_bytes())

def without(words):
    parts = text.split("\\n\\n")
    return "\\n\\n".join(part for part in parts if not re.search(rf"(?m)^\\[.*{{words}}", part))

def under(heading, block):
    return text.replace(f"\\n## {{heading}}\\n", f"\\n## {{heading}}\\n\\n{{block}}\\n")

def moved(words, heading):
    global text
    block = re.search(rf"(?m)^\\[.*{{words}}.*", text)[0]
    text = without(words)
    return under(heading, block)

def memvet(*args):
    subprocess.run(["memvet", *args], check=True)

def id_of(words):
    return re.search(rf"(?m)^\\[(\\w+)\\].*{{words}}", text)[1]

status = 0
{steps}
path.write_bytes(text.encode(errors="surrogateescape"))
sys.exit(status)
"""


class ScriptedEditor:
    """Sets $EDITOR to a program that runs Python statements on `text`, and saves it."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.monkeypatch = folder, monkeypatch
        self.numbers = itertools.count()

    def __call__(self, *steps):
        script = self.folder / f"editor{next(self.numbers)}.py"
        body = "\n".join(map(textwrap.dedent, steps))
        script.write_text(SCRIPT.format(seen=str(self.folder / "seen"), steps=body), encoding="utf-8")
        command = shlex.join([sys.executable, "-S", str(script)])
        self.monkeypatch.setenv("EDITOR", command)
        return command

    @property
    def seen(self):
        """The document as the editor last got it."""
        return (self.folder / "seen").read_bytes().decode(errors="replace")


@pytest.fixture
def editor(tmp_path, monkeypatch):
    return ScriptedEditor(tmp_path, monkeypatch)


@pytest.fixture
def remember(workspace):
    def add(*texts, **fields):
        receipt = apply(workspace, [Change(Action.ADD, text=text, **fields) for text in texts])
        return [outcome.entry for outcome in receipt.outcomes]

    return add


@pytest.fixture
def propose(workspace):
    def queue(text=None, action=Action.ADD, **fields):
        change = Change(action, text=text, queue=True, **fields)
        return apply(workspace, [change], agent("claude-code")).outcomes[0].entry

    return queue


@pytest.fixture
def texts(workspace):
    return lambda status="active": sorted(e.text for e in workspace.entries() if e.status == status)


@pytest.fixture
def drafted(store_folder):
    """Every byte in the drafts folder."""
    return lambda: b"".join(p.read_bytes() for p in (store_folder / "drafts").rglob("*") if p.is_file())
