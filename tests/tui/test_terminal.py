"""The installed command in a pseudo-terminal, with vim."""

import os
import re
import shlex
import time

import pexpect
import pytest

from user import MEMVET


class Terminal:
    """Runs `memvet ui` between two readings of the terminal's settings."""

    def __init__(self):
        script = f"stty -g; {shlex.quote(MEMVET)} ui; echo status $?; stty -g"
        env = os.environ | {"EDITOR": "vim"}
        self.child = pexpect.spawn("sh", ["-c", script], env=env, encoding="utf-8", timeout=30)
        self.output = ""

    def expect(self, words):
        self.child.expect_exact(words)
        self.output += self.child.before + (words if isinstance(words, str) else "")

    def press(self, key, then):
        time.sleep(0.12)
        self.child.send(key)
        self.expect(then)

    def reword(self, commands, then):
        self.press("e", "Saving accepts")
        self.press(commands, then)

    def quit(self):
        self.press("q", pexpect.EOF)
        self.child.close()
        assert "status 0" in self.output
        before, after = re.findall(r"(?:[0-9a-f]+:){10,}[0-9a-f]+", self.output)
        assert before == after
        modes = dict(re.findall(r"\x1b\[\?(\d+)([hl])", self.output))
        # The usual screen and a cursor, with no mouse, focus or paste reports.
        assert [mode for mode, state in modes.items() if state == "h" and mode not in ("7", "12")] == ["25"]


@pytest.fixture(autouse=True)
def vimrc(home):
    (home / ".vimrc").write_text("set modeline nomore shortmess+=F\n")


def test_without_a_terminal_it_says_what_to_use(memvet):
    assert "needs a terminal" in memvet("ui", code=1).stderr


def test_the_terminal_is_as_it_was_after_vim_also_when_vim_aborts(memvet, propose):
    propose("Run the tests with nose")
    propose("Deploy on Friday")
    terminal = Terminal()
    terminal.expect("1 of 2")
    terminal.reword(":s/nose/pytest/\r:wq\r", "accepted")
    terminal.reword(":s/Friday/Monday/\r:w\r:cq\r", "exited with status 1")
    terminal.quit()
    assert (memvet.texts(), memvet.texts("pending")) == (["Run the tests with pytest"], ["Deploy on Friday"])
    assert "Deploy on Monday" in terminal.output.rpartition("was not saved")[2]


def test_vim_does_not_obey_a_proposal_that_reads_like_a_modeline(memvet, propose):
    propose("Indent widely vim: set tabstop=13 :")
    terminal = Terminal()
    terminal.expect("1 of 1")
    terminal.reword(":2s/widely/\\=&tabstop/\r:wq\r", "accepted")
    terminal.quit()
    assert memvet.texts() == ["Indent 8 vim: set tabstop=13 :"]


def test_fifty_proposals_take_one_key_each_and_three_are_reworded(memvet, propose):
    for number in range(50):
        propose(f"Note {number} is a draft")
    terminal = Terminal()
    terminal.expect("1 of 50")
    for number in range(50):
        left = f"1 of {49 - number} " if number < 49 else "No proposals wait"
        if number in (5, 20, 35):
            terminal.reword(":s/a draft/final/\r:wq\r", left)
        else:
            terminal.press("r" if number % 4 == 2 else "a", left)
    terminal.quit()
    assert memvet.texts("rejected") == [f"Note {number} is a draft" for number in range(2, 50, 4)]
    assert len(memvet.texts()) == 38
    assert [text for text in memvet.texts() if "final" in text] == [f"Note {n} is final" for n in (5, 20, 35)]
