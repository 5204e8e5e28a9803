"""The manual's examples, run as a reader would run them, and its links."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest
from markdown_it import MarkdownIt

from memvet.config import KEYS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE_ID = "n7x4bhbp"
FOR_CONTRIBUTORS = ("make ", "uv ", "pip ", "python benchmarks/", "git clone")  # .ci/run runs their like


def blocks(page, language):
    tokens = MarkdownIt().parse(page.read_text("utf-8"))
    return [token.content for token in tokens if token.type == "fence" and token.info == language]


def with_examples(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=[str(page.relative_to(ROOT)) for page in pages])


@pytest.fixture
def example_id(memvet, project, home, monkeypatch):
    """Furnishes the project with what the examples name, and gives an entry's id."""
    model = home / "bin/claude"
    model.parent.mkdir()
    model.write_text("""#!/bin/sh\necho '{"changes": []}'\n""")
    model.chmod(0o755)
    monkeypatch.setenv("PATH", f"{model.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("EDITOR", "sed -i.bak s/nose/pytest/")
    monkeypatch.setenv("PAGER", "cat")
    (project / ".cursor/rules").mkdir(parents=True)
    (project / ".cursor/rules/style.mdc").write_text("- Indent with tabs\n")
    (project / "CLAUDE.md").write_text("- Use pnpm\n")
    (project / "backup.jsonl").write_text('{"text": "Be brief"}\n')
    (project / "chat.jsonl").write_text('{"role": "user", "content": "We use pnpm."}\n')
    git = f"git init -q --bare '{home}/origin' && git remote add origin '{home}/origin' && git add ."
    subprocess.run(f"{git} && git commit -qm Start && git push -qu origin main", shell=True, check=True)
    memvet("add", "Run the tests with nose")
    return memvet.entry("Run the tests with nose")["id"]


@with_examples("sh")
def test_the_commands_work_in_order(page, example_id):
    for line in "".join(blocks(page, "sh")).replace(EXAMPLE_ID, example_id).splitlines():
        if line.startswith(FOR_CONTRIBUTORS) or "/path/to/" in line:
            continue
        terminal = pexpect.spawn("/bin/sh", ["-c", line], encoding="utf-8", timeout=120)
        replies = {r"these changes\? \[": "y\n", r"\]: $": "\n", r"\x1b\[\?1049h(?s:.*)[Qq]uit": "q"}
        said = ""
        while (index := terminal.expect([*replies, pexpect.EOF])) < len(replies):
            said += terminal.before
            terminal.send([*replies.values()][index])
        assert terminal.wait() == 0, f"{line}\n{said}{terminal.before}"


@with_examples("python")
def test_the_python_runs(page, memvet):
    subprocess.run([sys.executable, "-c", "".join(blocks(page, "python"))], check=True)
    assert memvet.texts()


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
        return {"", *(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)}

    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_every_setting_is_described():
    page = (ROOT / "docs/settings.md").read_text("utf-8")
    assert [key for key in KEYS if f"`{key}`" not in page] == []
