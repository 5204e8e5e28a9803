"""Input at a limit is taken, and input past it is refused, within caps on memory and processor time."""

import json
import os
import subprocess

import pytest

from learning.stage import append, ran
from memvet import hook
from memvet.editing import document, workflow
from memvet.exchange import jsonl, reading
from memvet.hosts.transcripts import lines
from memvet.model import MAX_TEXT_BYTES
from user import MEMVET

resource = pytest.importorskip("resource")

MB = 2**20
CAPS = {resource.RLIMIT_DATA: 1200 * MB, resource.RLIMIT_CPU: 30}
NESTED = "[" * 200_000


@pytest.fixture
def capped(project):
    """Run the command, fed by a shell command that need not end. Returns all that it printed."""

    def cap():
        for kind, most in CAPS.items():
            resource.setrlimit(kind, (most, most))

    def run(*args, code=0, feed="true", **env):
        result = subprocess.run(
            ["sh", "-c", f'{feed} 2>/dev/null | "$@"', "sh", MEMVET, *args],
            env=os.environ | env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            preexec_fn=cap,
            start_new_session=True,
        )
        assert "Traceback" not in result.stdout, result.stdout[-2000:]
        assert result.returncode == code, result.stdout[-2000:]
        return result.stdout

    return run


@pytest.fixture
def saved(project):
    def save(name, text):
        (project / name).write_text(text, encoding="utf-8")
        return name

    return save


def test_an_entry_and_a_query_may_be_as_long_as_the_limit_and_no_longer(capped, memvet):
    text = "é" * (MAX_TEXT_BYTES // 2)
    capped("add", text)
    assert "8,000 is the most" in capped("add", text + "x", code=1)
    assert memvet.texts() == [text]
    assert "éé" in capped("search", text + " " + "x" * (len(text) - 1))
    assert "8,000 characters" in capped("search", "x" * 100_000, code=1)


@pytest.mark.parametrize(
    ("action", "name"), [("add", "content"), ("search", "query"), ("expand", "old_text")]
)
def test_a_huge_argument_to_the_tool_is_refused_and_the_server_goes_on(memvet, action, name):
    with memvet.agent() as agent:
        refusal = agent(action, error=True, **{name: "a\n" * MB})
        assert f"`{name}` has 2,097,152 characters, and 8,000 bytes is the most" in refusal
        assert "Saved" in agent("add", content="Use pnpm")


@pytest.mark.parametrize(
    "growth",
    [f'dd if=/dev/null of="$1" bs={MB} seek=4000', f'yes a | head -n {document.MAX_LINES} >> "$1"'],
    ids=["bytes", "lines"],
)
def test_a_document_that_is_too_large_is_kept_and_can_be_shortened(capped, memvet, growth):
    memvet("add", "Use npm")
    refusal = capped("edit", code=1, EDITOR=f'f() {{ cp "$1" before; {growth}; }}; f')
    assert "64 MB and 1,000,000 lines" in refusal
    assert "memvet edit --resume" in refusal
    assert memvet.texts() == ["Use npm"]
    capped("edit", "--resume", EDITOR="sed s/npm/pnpm/ before >")
    assert memvet.texts() == ["Use pnpm"]


def test_a_document_just_under_the_limits_is_applied(capped, memvet):
    memvet("add", "Use npm")
    padding = f"yes '# {'x' * 62}' | head -n {document.MAX_LINES - 100}"
    capped("edit", EDITOR=f'f() {{ sed s/npm/pnpm/ "$1" > new; {padding} | cat new - > "$1"; }}; f')
    assert memvet.texts() == ["Use pnpm"]


def test_a_document_that_would_be_too_large_shows_a_part_and_leaves_the_rest_alone(
    workspace, human, monkeypatch
):
    for number in range(40):
        human.add(f"Note {number}")
    monkeypatch.setattr(document, "MAX_LINES", 120)
    monkeypatch.setenv("EDITOR", ": >")
    told = []
    workflow.edit(workspace, tell=told.append)
    assert told == ["Only the first 20 of 40 fit in one file. `memvet edit QUERY` opens the others."]
    assert len(workspace.active()) == 20


@pytest.mark.parametrize(
    ("path", "feed", "cause"),
    [
        ("/dev/zero", "true", "larger than 20 MB"),
        ("-", "yes", "larger than 20 MB"),
        ("-", """yes '{"text": "a"}'""", "larger than 256 MB"),
    ],
)
def test_an_import_that_never_ends_is_refused(capped, path, feed, cause):
    assert cause in capped("import", path, feed=feed, code=1)


ENTITY = '{"type": "entity", "name": "%s", "observations": [%s"a"]}'
TOO_MUCH = {
    "lines": (lambda: "\n" * (reading.MAX_MARKDOWN_BYTES - 1), "more than 1,000,000 lines"),
    "items": (lambda: ("- " * 40 + "a\n") * 20_000, "more than 100,000 items"),
    "entries": (lambda: ENTITY % ("a", '"a",' * 10 * reading.MAX_ENTRIES), "more than 200,000 entries"),
    "a repeated name": (lambda: ENTITY % ("a" * MB, '"a",' * 100_000), "256 MB of text"),
    "a repeated heading": (lambda: f"## {'x' * MB}\n" + "- a\n" * 10_000, "256 MB of text"),
    "a line": (lambda: '{"text": [' + "{}," * jsonl.MAX_LINE_BYTES, "longer than 16 MB"),
    "nested JSON": (lambda: '{"text": ' + NESTED, "nesting too deep"),
    "nested Markdown": (lambda: ">" * 200_000, "nested too deeply"),
}


@pytest.mark.parametrize("what", TOO_MUCH)
def test_a_file_that_holds_too_much_is_named_and_the_others_are_imported(capped, memvet, saved, what):
    content, cause = TOO_MUCH[what]
    assert cause in capped("import", saved("big", content()), saved("small.md", "- Use pnpm"), code=1)
    assert memvet.texts("pending") == ["Use pnpm"]


@pytest.mark.parametrize(
    "text",
    [
        "# Task Group: a\n- b" + "[Task 1]" * 100_000 + "c",
        "---\ntype: user\n---\na\n" + "!!!!!!!!!!\n" * 30_000,
        "> # a\nb\n" * 10_000,
        "<!--aaaaaaaaaaaaaaaaaaaaaaaaaaaa\n" * 60_000 + "--> a",
        "a " * 100_000 + "\nNever:\n\n" + "b\n\n" * 10_000,
    ],
    ids=["task marks", "punctuation", "quotes", "open comments", "a long lead-in"],
)
def test_repetitive_markdown_is_read_within_the_caps(capped, saved, text):
    files = saved("notes.md", text), saved("small.md", "- Use pnpm"), "missing.md"
    assert "A dry run" in capped("import", "--dry-run", *files, code=1)


def test_a_heading_with_endless_blanks_is_named_as_a_mistake(capped, saved):
    saved("typed", "## a" + " " * MB + "b\n")
    assert "Unknown heading" in capped("edit", code=1, EDITOR="cp typed")


@pytest.mark.parametrize(
    "text", ["{" + "/* " * MB, '{"' + '\\"' * MB, NESTED], ids=["comment", "string", "list"]
)
def test_settings_that_never_close_are_refused(capped, home, text):
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").write_text(text)
    assert "Correct that file" in capped("setup", "gemini", "--yes", code=1)


def test_a_hook_takes_a_prompt_just_under_its_limit(capped, memvet, saved):
    memvet("add", "Use pnpm")
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "a", "cwd": "."}
    saved("event", json.dumps(event | {"prompt": "a " * (hook.MAX_INPUT_BYTES // 2 - 100)}))
    assert "Use pnpm" in capped("hook", "claude", feed="cat event")


@pytest.mark.parametrize("feed", ["cat /dev/zero", "yes '['", "cat nested"])
def test_a_hook_lets_the_agent_go_on_whatever_it_is_fed(capped, saved, feed):
    saved("nested", NESTED)
    assert set(json.loads(capped("hook", "claude", feed=feed) or "{}")) <= {"systemMessage"}


def _gemini_shell(output):
    result = [{"functionResponse": {"response": {"output": output}}}]
    call = {"id": "2", "name": "run_shell_command", "args": {"command": "a"}, "status": "", "result": result}
    return {"id": "1", "type": "gemini", "content": "", "toolCalls": [call]}


def test_no_line_of_a_transcript_keeps_learning_from_the_next(capped, memvet, project, saved):
    memvet("add", "Run the tests", "--expect", "pytest")
    path = project / saved("talk.jsonl", NESTED + "\n")
    append(
        path,
        ran("a " * (lines.MAX_LINE_BYTES // 2 - 100), 0),
        ran("a " * 5 * lines.MAX_LINE_BYTES, 0),
        ran(";" * MB + " memvets", 0),
        ran("cat " + "<<a\n" * 5000 + "\n" * 20_000, 0),
        {"type": "user", "message": {"content": "<ide_a>" + "</ide_a" * 500_000}},
        {"id": "0", "type": "user", "content": "<hook_context>" * 300_000},
        _gemini_shell("\nExit Code: 1\nSignal" + " " * MB + "\nx"),
        ran("pytest", 0),
    )
    capped("learn", path)
    assert memvet.entry("Run the tests")["success_count"] == 1


def test_a_device_is_not_taken_for_a_transcript(capped):
    assert "is not a file" in capped("learn", "/dev/zero", code=1)
