import json
import os
import re
import sys

import pexpect
import pytest

from memvet.cli.exchange import offer_import
from memvet.exchange import reading

KEY = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
TOPIC = """\
---
name: no-mocks
description: "Tests: use the real database"
metadata:
  node_type: memory
  type: {}
---

{}
"""


def placed(memvet):
    return {(each["text"], each["scope"], each["target"]) for each in memvet.json("list", "--status", "all")}


@pytest.fixture
def claude_memory(home, project, write):
    folder = home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(project)) / "memory"
    write(
        folder / "MEMORY.md",
        "- [Lost](lost.md) - port 5433\n## What we were told\n- [Mocks](mocks.md) - none\n",
    )
    write(folder / "mocks.md", TOPIC.format("feedback", "Mock nothing.\n\n**Why:** mocks hid a bug."))
    write(folder / "role.md", TOPIC.format("user", "Knows Go."))
    return folder


def test_entries_wait_record_their_file_and_pass_through_review_unchanged(memvet, write):
    path = write("CLAUDE.md", "- [todo] Fix\n- [semantic] x\n\nRun:\n```\n# one\n\n.\n## later\n```\n")
    before = path.read_bytes()
    result = memvet("import", "CLAUDE.md")
    assert "Claude Code will go on loading CLAUDE.md" in result.stderr
    pending = memvet.json("list", "--status", "pending")
    assert [(each["file"], each["source"]) for each in pending] == [("CLAUDE.md", "import")] * 3
    memvet("review", EDITOR="touch")
    assert memvet.texts() == [each["text"] for each in pending]
    assert path.read_bytes() == before


def test_importing_again_brings_back_nothing_reworded_rejected_or_forgotten(memvet, write):
    write("AGENTS.md", "- Keep\n- Reword\n- Reject\n- Forget\n")
    memvet("import", "AGENTS.md")
    memvet("reject", memvet.entry("Reject")["id"])
    memvet("review", EDITOR="sed -i.bak 's/] Reword/] Better/'")
    memvet("forget", memvet.entry("Forget")["id"])
    assert "4 entries skipped" in memvet("import", "--accept", "AGENTS.md").stdout
    assert (memvet.texts(), memvet.texts("pending")) == (["Keep", "Better"], [])


def test_a_refused_passage_is_named_and_the_rest_goes_on(memvet, write):
    write("a.mdc", f"---\nglobs:\n---\n- Before\n- The token is {KEY}\n- After\n")
    result = memvet("import", "a.mdc", code=1)
    assert "a.mdc, line 5: The text holds what looks like" in result.stderr
    assert KEY not in result.stdout + result.stderr
    assert memvet.texts("pending") == ["Before", "After"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"- Fine\n- caf\xe9", "line 2: This is not UTF-8"),
        ("- Fine".encode("utf-16"), "not UTF-8"),
        ("- Fine".encode("utf-16-le"), "not UTF-8"),
        ("- A\n<<<<<<< HEAD\n- B\n=======\n- C\n>>>>>>> other\n", "line 2: This is a merge conflict"),
        ("> " * 200 + "deep", "nested too deeply"),
    ],
    ids=["latin-1", "utf-16", "utf-16 without a mark", "conflict", "nested"],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause_and_others_go_on(memvet, write, content, cause):
    said = memvet("import", write("bad.md", content), write("good.md", "- Good"), code=1).stderr
    assert re.search(f"bad.md.*{cause}", said)
    assert memvet.texts("all") == ["Good"]


def test_a_file_past_the_limit_is_refused(memvet, write):
    os.truncate(write("huge.md", "- A"), reading.MAX_MARKDOWN_BYTES + 1)
    assert "huge.md: It is larger than 20 MB" in memvet("import", "huge.md", code=1).stderr


def test_included_and_linked_files_are_read_once_and_never_from_outside(memvet, write, project, home):
    write(home / "private.md", "- Private")
    write("AGENTS.md", "@CLAUDE.md\n\n- Shared\n```\n@decorator.md\n```\n")
    write("CLAUDE.md", "@AGENTS.md\n@~/private.md\n")
    (project / "GEMINI.md").symlink_to("AGENTS.md")
    (project / ".cursorrules").symlink_to(home / "private.md")
    assert "CLAUDE.md, line 2: includes a file outside" in memvet("import", ".").stderr
    assert memvet.texts("all") == ["Shared\n```\n@decorator.md\n```"]
    assert "Found nothing new" in memvet("import").stderr


def test_a_block_that_another_tool_generates_is_left_out(memvet, write):
    write("CLAUDE.md", "- A\n\n<claude-mem-context>\n# Recent\n- B\n</claude-mem-context>\n- C")
    assert "line 3: left out <claude-mem-context>" in memvet("import", "CLAUDE.md").stderr
    assert memvet.texts("all") == ["A", "C"]


def test_a_users_own_file_goes_to_global(memvet, write, home):
    memvet("import", write(home / ".gemini/GEMINI.md", "## Gemini Added Memories\n- Likes tea\n"))
    assert placed(memvet) == {("Likes tea", "global", "memory")}


def test_claudes_folder_gives_a_memory_for_each_file_and_not_the_pointers(memvet, claude_memory):
    memvet("import", claude_memory)
    entry = memvet.entry("Mock nothing.\n\n**Why:** mocks hid a bug.")
    assert (entry["scope"], entry["why"]) == ("project", "Tests: use the real database")
    assert entry["file"] == str(claude_memory / "mocks.md")
    assert memvet.entry("Knows Go.")["kind"] == "identity"
    assert "[Lost](lost.md) - port 5433" in memvet.texts("all")
    assert len(memvet.texts("all")) == 3


def test_an_index_lends_its_words_to_a_file_without_a_description(memvet, write):
    write("notes/deploy.md", "Use the script.")
    memvet("import", write("notes/MEMORY.md", "* [Deploy](deploy.md): not on Fridays"))
    assert memvet.entry("Use the script.")["why"] == "not on Fridays"
    assert "Of those, 1 still waits" in memvet("import", "--accept", "notes").stdout


def test_a_topic_file_with_several_reasons_holds_several_memories(entries_of):
    several = ["Use A.\n\n**Why:** one.", "Use:\n- B\n- C\n\n**Why:** two."]
    assert entries_of(TOPIC.format("feedback", "\n\n".join(several)), "topic.md") == several


def test_codexs_memory_is_sorted_by_the_folder_that_it_is_about(memvet, write, home, project):
    group = (
        "# Task Group: {0}\nscope: all\napplies_to: cwd={1}; reuse_rule=safe\n\n## Task 1: x, success\n\n"
        "### keywords\n\n- a, b\n\n## Failures and how to do differently\n\n- {0} hangs [Task 1]\n\n"
    )
    folder = home / ".codex/memories"
    write(folder / "MEMORY.md", group.format("Ours", project) + group.format("Theirs", f"{project}-two"))
    write(folder / "memory_summary.md", "v1\n\n## User Profile\nA tester.\n\n## What's in Memory\n- index\n")
    write(folder / "raw_memories.md", "- Raw")
    assert "other folders" in memvet("import", folder).stderr
    assert placed(memvet) == {
        ("User Profile: A tester.", "global", "memory"),
        ("Ours > Failures and how to do differently: Ours hangs", "project", "pitfalls"),
    }


def test_the_mcp_servers_graph_gives_observations_and_relations(entries_of):
    records = [
        {"type": "entity", "name": "api", "entityType": "service", "observations": ["In Go", "On port 80"]},
        {"type": "entity", "name": "db", "entityType": "service", "observations": []},
        {"type": "relation", "from": "api", "to": "db", "relationType": "depends_on"},
    ]
    assert entries_of("\n".join(map(json.dumps, records)), "graph.txt") == [
        "api (service): In Go",
        "api (service): On port 80",
        "db (service)",
        "api depends on db",
    ]


def test_without_a_path_or_a_terminal_it_only_lists(memvet, write, home, project, claude_memory):
    write("web/.cursor/rules/a.mdc", "- A")
    write("node_modules/x/AGENTS.md", "- Ignored")
    write(".gitignore", "node_modules\nCLAUDE.local.md")
    write("CLAUDE.local.md", "- B")
    write(home / ".gemini/tmp/project/.project_root", str(project))
    write(home / ".gemini/tmp/project/memory/MEMORY.md", "- C")
    listed = re.findall(r"(?m)^  (\S+)  \(", memvet("import").stdout)
    assert listed == [
        f"~/{claude_memory.relative_to(home)}",
        "~/.gemini/tmp/project/memory",
        "CLAUDE.local.md",
        "web/.cursor/rules/a.mdc",
    ]
    assert memvet.texts("all") == []


@pytest.mark.parametrize(("answers", "count"), [([""], 3), (["9", "2"], 1), (["all"], 4), (["none"], 0)])
def test_on_a_terminal_it_asks_and_instruction_files_start_unselected(
    memvet, write, claude_memory, answers, count
):
    write("AGENTS.md", "- Be brief")
    terminal = memvet.terminal("import")
    terminal.expect(r"1 \[x\] ~/.claude.*2 \[ \] AGENTS.md")
    for answer in answers:
        terminal.expect_exact("Import which?")
        terminal.sendline(answer)
    terminal.expect(pexpect.EOF)
    assert len(memvet.texts("pending")) == count


STEP = """
import sys
from memvet.cli.exchange import offer_import
from memvet.memory.workspace import Workspace
with Workspace.open() as workspace:
    offer_import(workspace, sys.argv[1] == "ask")
print("setup goes on")
"""


@pytest.mark.parametrize(("editor", "active"), [("touch", 3), ("false", 0)])
def test_setup_offers_the_import_and_then_a_review(memvet, claude_memory, editor, active):
    env = os.environ | {"EDITOR": editor}
    terminal = pexpect.spawn(sys.executable, ["-c", STEP, "ask"], env=env, encoding="utf-8", timeout=60)
    for question in ("Import which?", "Review them now"):
        terminal.expect_exact(question)
        terminal.sendline("")
    terminal.expect_exact("setup goes on")
    assert (len(memvet.texts()), len(memvet.texts("all"))) == (active, 3)


def test_setup_that_may_not_ask_says_how_to_import(workspace, claude_memory, capsys):
    offer_import(workspace, may_ask=False)
    assert "memvet import ~/.claude/projects/" in capsys.readouterr().out
    assert workspace.entries() == []


def test_a_large_import_shows_progress(memvet, write):
    terminal = memvet.terminal(
        "import", "--accept", write("many.md", "".join(f"- Rule {n}\n" for n in range(1200)))
    )
    terminal.expect(r"Importing 1,200 entries.* 50%.*100%.*1,200 entries stored")
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == 0
