"""What learning reads: transcripts, the shell commands in them, and the model's reply."""

import json
from contextlib import closing, suppress
from pathlib import Path

import apsw

from memvet import tool
from memvet.errors import MemvetError
from memvet.hosts import transcripts
from memvet.hosts.transcripts import Passage, Voice
from memvet.learning import commands, evidence, excerpt, question
from memvet.model import Action, Change


def _read(path, thread="", mark=""):
    passages = []
    for step in transcripts.read(path, thread, mark):
        passages += step.passages
        mark = step.mark()
    return passages, mark


def _check_file(path):
    with suppress(MemvetError):
        for thread in transcripts.threads(path, Path.cwd()):
            taken = excerpt.take(transcripts.read(path, thread, ""), "")
            question.question(question.Known([], []), taken.passages).encode()


def check_transcript(data):
    """Read in two passes, as the file grows, it gives what one pass gives."""
    path = Path("transcript.jsonl")
    path.write_bytes(data[: data.rfind(b"\n", 0, len(data) // 2) + 1])
    first, mark = _read(path)
    path.write_bytes(data)
    assert first + _read(path, mark=mark)[0] == _read(path)[0]
    _check_file(path)


def check_opencode(data):
    """The lines are a session's folder, a message's time, the message, and its parts."""
    folder, created, message, *parts = [*data.decode(errors="replace").split("\n"), "", ""]
    path = Path("opencode.db")
    path.unlink(missing_ok=True)
    with closing(apsw.Connection(str(path))) as database:
        database.execute("PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF; BEGIN").fetchall()
        database.execute(
            """CREATE TABLE session (id, directory, parent_id); INSERT INTO session VALUES ('s', ?, NULL);
               CREATE TABLE message (id, session_id, time_created INTEGER, data);
               INSERT INTO message VALUES ('m', 's', ?, ?); CREATE TABLE part (id, message_id, data)""",
            (folder, created, message),
        )
        database.executemany("INSERT INTO part VALUES (?, 'm', ?)", enumerate(parts))
        database.execute("COMMIT")
    _check_file(path)


def check_shell(data):
    line = data.decode(errors="replace")
    assert all(run.passed is None for run in commands.runs(line, None))
    assert all(run.passed is not False for run in commands.runs(line, True))


TYPED = [
    Passage(Voice.TOOL, "Done in 8s", "make"),
    Passage(Voice.USER, "Never use `npm`, it's slow. Use pnpm!"),
]


def check_reply(data):
    with suppress(MemvetError):
        for given in question.changes_in(data.decode(errors="replace"))[: question.MAX_CHANGES]:
            if isinstance(given, dict):
                quote, arguments = given.pop("quote", ""), tool.checked(given)
                if found := evidence.find(str(quote), TYPED):
                    assert found.quote in f"{found.passage.command}\n{found.passage.text}"
                    change = Change(Action.ADD, text=arguments.get("content"), expect=arguments.get("expect"))
                    evidence.doubt(change, found, "Use npm", [])


TRANSCRIPTS = [path.read_text() for path in sorted(Path(__file__).with_name("seeds").glob("*.jsonl"))]
PARTS = [
    {"type": "text", "text": "Use pnpm", "metadata": {"memvet": 1}},
    {
        "type": "tool",
        "tool": "bash",
        "state": {
            "status": "completed",
            "output": "ok",
            "input": {"command": "make"},
            "metadata": {"exit": 0},
        },
    },
]
OPENCODE = "\n".join([".", "1", *map(json.dumps, [{"role": "user", "time": {"completed": 2}}, *PARTS])])
LINES = [
    "cd a && CI=1 uv run --with x pytest -x 2>&1 | tail; npm run test || true &",
    "timeout 6s bash -lc 'make -C a b && git commit -m \"a; $(b)\"' # c\ncat <<'EOF' > x\n a\nEOF\n",
]
CHANGE = {"action": "add", "content": "Never use `npm`.", "expect": "npm", "quote": "never use `npm`"}
REPLY = json.dumps({"changes": [CHANGE]})
TARGETS = {
    "transcript": (check_transcript, TRANSCRIPTS),
    "opencode": (check_opencode, [OPENCODE]),
    "shell": (check_shell, LINES),
    "reply": (check_reply, [REPLY, f"<think>a</think>\n```json\n{REPLY}\n```"]),
}
