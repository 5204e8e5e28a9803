import subprocess
import sys
from pathlib import Path

import pexpect

DEMO = str(Path(__file__).parents[2] / "examples" / "demo.py")


def test_without_a_terminal_the_demo_reviews_by_script_and_prints_the_block(project, store_folder):
    done = subprocess.run([sys.executable, DEMO], input="", capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    block = done.stdout.split("$ memvet prompt")[1]
    for kept in ("`make test`", "whole cents", "schema.sql", "on Tuesdays"):
        assert kept in block
    assert "`pytest`" not in block
    assert "delete it" not in block
    assert not store_folder.exists()


def test_on_a_terminal_the_demo_opens_the_users_editor(project, monkeypatch):
    monkeypatch.setenv("EDITOR", "sed -i.bak s/cents/pence/")
    terminal = pexpect.spawn(sys.executable, [DEMO], encoding="utf-8", timeout=120)
    terminal.expect("Press Enter")
    terminal.sendline()
    terminal.expect_exact("$ memvet prompt")
    assert "whole pence" in terminal.read()
    assert terminal.wait() == 0
