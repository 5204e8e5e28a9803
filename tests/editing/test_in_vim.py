"""The whole job: an agent on an MCP connection, and a person in vim."""

import os
import shlex

import pexpect
import pytest

from memvet.model import Scope, Target
from user import MEMVET


def type_in_vim(terminal, *commands):
    terminal.timeout = 20
    terminal.expect("nomodeline")
    terminal.send("".join(f":{command}\r" for command in commands))


def finish(terminal, code=0):
    terminal.expect(pexpect.EOF)
    terminal.close()
    assert terminal.exitstatus == code, terminal.before
    assert "Traceback" not in terminal.before
    return terminal.before


@pytest.fixture(autouse=True)
def vim(home, monkeypatch):
    (home / ".vimrc").write_text("set modeline nomore shortmess+=F\n")
    monkeypatch.setenv("EDITOR", "vim")


def test_one_review_rewords_rejects_and_adds(memvet, configure):
    configure("memory.confirm_writes", "true")
    with memvet.agent() as agent:
        agent("add", content="Run the tests with nose")
        agent("add", content="Push straight to main")
        assert "nose" not in agent("view")
        assert "nose" not in agent("search", query="tests")

        terminal = memvet.terminal("review")
        type_in_vim(
            terminal,
            "%s/nose/pytest/",
            "g/Push straight/normal dap",
            "/^## global . memory/put ='[identity] I am Ann'",
            "wq",
        )
        summary = finish(terminal)

        assert "with pytest" in agent("search", query="tests")
        assert "Push" not in agent("view")
    assert sorted(memvet.texts()) == ["I am Ann", "Run the tests with pytest"]
    assert (memvet.texts("pending"), memvet.texts("rejected")) == ([], ["Push straight to main"])
    for word in ("accepted", "rejected", "added", "memvet undo"):
        assert summary.count(word) == 1


def test_a_rewording_keeps_all_lineage_and_a_deleted_block_can_be_restored(memvet):
    with memvet.agent() as agent:
        agent("add", content="Build with ant")
        agent("supersede", old_text="with ant", content="Build with maven")
        agent("expand", old_text="maven")
        agent("mark", old_text="maven", outcome="success")
        agent("mark", old_text="maven", outcome="failure")
        agent("add", content="Deploy on Fridays")
    before = memvet.entry("Build with maven")

    terminal = memvet.terminal("edit")
    type_in_vim(terminal, "%s/maven/gradle/", "g/Fridays/normal dap", "$put ='[identity] I am Ann'", "wq")
    finish(terminal)

    after = memvet.entry("Build with gradle")
    kept = ("uid", "created_at", "use_count", "confidence", "salience", "success_count", "failure_count")
    assert [after[key] for key in kept] == [before[key] for key in kept]
    assert (after["use_count"], after["success_count"], after["confidence"]) == (1, 1, 0.7)
    assert memvet.entry("Build with ant")["superseded_by"] == after["uid"]
    assert memvet.entry("I am Ann")["kind"] == "identity"
    assert [entry["text"] for entry in memvet.json("search", "maven fridays gradle")] == ["Build with gradle"]
    memvet("restore", memvet.entry("Deploy on Fridays")["id"])
    assert [entry["text"] for entry in memvet.json("search", "fridays")] == ["Deploy on Fridays"]


def test_cq_leaves_queue_and_store_untouched(memvet, workspace, propose):
    propose("Use tabs")
    before = workspace.entries()

    terminal = memvet.terminal("review")
    type_in_vim(terminal, "%s/tabs/spaces/", "w", "cq")

    assert "memvet review --resume" in finish(terminal, code=1)
    assert workspace.entries() == before


def test_an_unparseable_file_changes_nothing_and_reopens_with_the_error_marked(
    memvet, workspace, propose, texts
):
    propose("Use tabs")
    before = workspace.entries()

    terminal = memvet.terminal("review")
    type_in_vim(terminal, "/^## project . memory/put ='[todo] Write docs'", "wq")
    terminal.expect("Reopen the draft")
    assert workspace.entries() == before
    terminal.sendline("")
    terminal.expect("is not the id")
    terminal.send(":%s/^.todo. //\r:wq\r")
    finish(terminal)

    assert texts() == ["Use tabs", "Write docs"]


def test_ctrl_c_at_the_question_keeps_the_draft(memvet, drafted):
    terminal = memvet.terminal("edit")
    type_in_vim(terminal, "$put ='[todo] Write docs'", "wq")
    terminal.expect("Reopen the draft")
    terminal.sendintr()

    assert "--resume" in finish(terminal, code=1)
    assert b"Write docs" in drafted()


@pytest.mark.parametrize(
    ("commands", "question", "answer", "status"),
    [
        (["q"], "was not saved", "", "pending"),
        (["q"], "was not saved", "y", "active"),
        (["%d", "wq"], "Reject 1 proposal", "", "pending"),
        (["%d", "wq"], "Reject 1 proposal", "y", "rejected"),
    ],
)
def test_an_unsaved_or_emptied_review_asks_first(
    memvet, propose, texts, drafted, commands, question, answer, status
):
    propose("Use tabs")

    terminal = memvet.terminal("review")
    type_in_vim(terminal, *commands)
    terminal.expect(question)
    terminal.sendline(answer)
    finish(terminal)

    assert (texts(status), drafted()) == (["Use tabs"], b"")


def test_vim_does_not_obey_an_entry_that_reads_like_a_modeline(memvet, remember, texts):
    remember("Start files with vim: set tabstop=3 :", scope=Scope.GLOBAL, target=Target.PITFALLS)

    terminal = memvet.terminal("edit")
    type_in_vim(terminal, "$put ='Tabs are ' . &tabstop", "wq")
    finish(terminal)

    assert "Tabs are 8" in texts()


def test_vim_gets_the_terminal_when_the_streams_are_redirected(propose, tmp_path):
    propose("Use tabs")
    output = tmp_path / "output"
    line = f"{shlex.quote(MEMVET)} review </dev/null >{shlex.quote(str(output))} 2>&1"

    terminal = pexpect.spawn("/bin/sh", ["-c", line], env=os.environ, encoding="utf-8")
    type_in_vim(terminal, "wq")
    finish(terminal)

    assert output.read_text().startswith("accepted")
