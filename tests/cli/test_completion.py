"""Tab completion: what is offered, and that each real shell shows and inserts it."""

import os
import re
import shutil

import pexpect
import pytest

SHELLS = {
    "bash": (["--norc", "--noprofile"], 'eval "$(memvet completion bash)"'),
    "zsh": (["-f"], 'autoload -Uz compinit; compinit -u; eval "$(memvet completion zsh)"'),
    "fish": (["--no-config"], "set fish_autosuggestion_enabled 0; memvet completion fish | source"),
}
PROGRAMS = {name: shutil.which(name) for name in SHELLS}


@pytest.fixture
def offered(memvet):
    def complete(line):
        result = memvet("completion", "bash", "--line", f"memvet {line}")
        assert result.stderr == ""
        return [row.split("\t")[0] for row in result.stdout.splitlines()[1:]]

    return complete


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rev", ["review"]),
        ("add --pi", ["--pitfall"]),
        ("add 'some text' --kind se", ["semantic"]),
        ("list --scope=", ["project", "global"]),
        ("config memory.conf", ["memory.confirm_writes", "memory.confirm_global"]),
        ("config --project memory.confirm_writes ", ["true", "false", "all"]),
        ("config learn.agent c", ["claude", "codex"]),
        ("config --unset learn.agent ", []),
        ("setup g", ["gemini"]),
        ("projects ", ["link"]),
        ("show ", []),
        ("undo ", []),
        ("-C nowhere forget ", []),
    ],
)
def test_words_are_completed_without_making_a_store(offered, store_folder, line, words):
    assert offered(line) == words
    assert not store_folder.exists()


def test_each_command_is_offered_the_ids_that_it_can_take(offered, human, bot):
    plain, pinned, gone = map(human.add, ["Plain", "Pinned", "Gone"])
    human("pin", pinned)
    human("remove", gone)
    waiting = bot.add("Waiting", queue=True)
    for line, entries in {
        "accept ": [waiting],
        "reject ": [waiting],
        "forget ": [pinned, plain],
        f"forget {plain.id} ": [pinned],
        "restore ": [gone],
        "pin ": [plain],
        "unpin ": [pinned],
        "unshare ": [],
        "show ": [waiting, gone, pinned, plain],
        f"purge {gone.id[:5]}": [gone],
    }.items():
        assert offered(line) == [entry.id for entry in entries], line
    assert offered("undo ")[:2] == ["6", "5"]


def test_ids_come_from_the_folder_and_the_store_on_the_line(memvet, offered, human, home):
    human.add("Here")
    where = ["-C", home, "--home", home / "other"]
    memvet(*where, "add", "There")
    (there,) = memvet.json(*where, "list")
    assert offered(f"-C '{home}' --home ~/other show ") == [there["id"]]
    assert offered('edit --home="$HOME/other" -C ~ ') == [there["id"]]


def test_a_damaged_store_offers_nothing_and_says_nothing(offered, store_folder):
    store_folder.mkdir()
    (store_folder / "memory.db").write_text("not a database" * 100)
    assert offered("show ") == []


def test_help_leads_to_the_line_for_each_shell(memvet):
    assert "memvet completion --help" in memvet("--help").stdout
    assert all(f"memvet completion {name}" in memvet("completion", "--help").stdout for name in SHELLS)


@pytest.fixture(params=SHELLS)
def shell(request, project):
    if not (program := PROGRAMS[request.param]):
        pytest.skip(f"needs {request.param}")
    options, setup = SHELLS[request.param]
    terminal = pexpect.spawn(program, options, env=os.environ, encoding="utf-8", timeout=60)
    terminal.sendline(f"{setup}; printf 'rea%s\\n' dy")
    terminal.expect("ready")
    yield terminal
    terminal.close(force=True)


def completed(shell, typed):
    """The words on the line after a Tab. They are printed, not run."""
    shell.send(f"memvet {typed}\t\x01printf '<%s>' \x05 end\r")
    shell.expect(r"<memvet>(.*)<end>")
    return re.findall("<(.*?)>", shell.match[1])


def test_a_real_shell_completes_commands_options_settings_ids_and_paths(shell, project, bot):
    proposal = bot.add("Waiting", queue=True)
    (project / "notes.md").touch()
    (project / "nested").mkdir()
    for typed, last in {
        "revi": "review",
        "add --pit": "--pitfall",
        "list --kind=sem": "--kind=semantic",
        "config memory.confirm_w": "memory.confirm_writes",
        "config memory.confirm_writes a": "all",
        "accept ": proposal.id,
        "-C 'nested' accept ": proposal.id,
        "import no": "notes.md",
        "-C n": "nested",
    }.items():
        assert completed(shell, typed)[-1].rstrip("/") == last, typed


def test_a_real_shell_lists_ids_with_their_opening_words_as_text(shell, human, project):
    texts = ["Wait, then: $(touch made) * a\\b", "Use pnpm"]
    names = [human.add(text).id for text in texts]
    shell.send("memvet forget \t\t\t")
    seen = ""
    for _ in texts:
        shell.expect_exact(texts)
        seen += shell.before + shell.after
    seen = re.sub(r"\x1b(\[[\d;]*\w|\(B)", "", seen)
    assert all(word in seen for word in (*names, *texts))
    assert not (project / "made").exists()
