import json
import shutil
import subprocess
import tomllib

import pytest

from memvet.config import AGENTS
from user import MEMVET

THEIR_HOOK = {"hooks": [{"type": "command", "command": "say hello"}]}
THEIRS = {
    ".claude.json": '{\n  "numStartups": 3,\n  "mcpServers": {}\n}',
    ".claude/settings.json": json.dumps(
        {"hooks": {"Stop": [THEIR_HOOK]}, "permissions": {"allow": ["mcp__memvet__memory"], "deny": []}},
        indent=4,
    ),
    ".codex/config.toml": '# Mine\nmodel = "x"  # fast\n\n[mcp_servers.a]\ncommand = "a"\n\n# Looks\n[tui]\n',
    ".codex/hooks.json": "",
    ".gemini/settings.json": '// Mine\n{\n\t"ui": {"theme": "Café"} // dark\n\t/* more, later */\n}\n',
    ".config/opencode/opencode.jsonc": '{\n  "permission": "ask", // careful\n  "mcp": { },\n}\n',
}


def load(path):
    return json.loads(path.read_text())


def hook_lines(path, event="SessionStart"):
    return [hook["command"] for group in load(path)["hooks"][event] for hook in group["hooks"]]


def start(line):
    event = '{"hook_event_name": "SessionStart"}'
    return subprocess.run(line, shell=True, input=event, capture_output=True, text=True, env={})


@pytest.fixture
def copy_of_memvet(tmp_path):
    folder = tmp_path / "it's elsewhere"
    folder.mkdir()
    return shutil.copy(MEMVET, folder)


def test_the_installed_hook_brings_memory_with_no_environment(memvet, home):
    memvet("add", "Deploy on Tuesdays")
    memvet("setup", "claude", "--yes")
    (line,) = hook_lines(home / ".claude/settings.json")
    assert "Deploy on Tuesdays" in start(line).stdout


def test_only_installed_agents_are_connected(memvet, home, no_real_agents):
    assert "Found no agent" in memvet("setup", "--yes").stderr
    (no_real_agents / "codex").symlink_to(no_real_agents / "true")
    said = memvet("setup", "--yes").stdout
    assert sorted(path.name for path in home.iterdir()) == [".codex", "store"]
    assert "Hooks need review" in said
    assert "not vetted" in said


def test_other_clients_get_a_snippet(memvet, store_folder):
    (line,) = [line for line in memvet("setup").stdout.splitlines() if "mcpServers" in line]
    server = {"command": MEMVET, "args": ["mcp", "--home", str(store_folder)]}
    assert json.loads(line) == {"mcpServers": {"memvet": server}}


def test_nothing_changes_without_a_yes(memvet, snapshot):
    assert "--yes" in memvet("setup", "claude", code=1).stderr
    assert "Bash(memvet *)" in memvet("setup", "claude", "--dry-run").stdout
    terminal = memvet.terminal("setup", "claude")
    terminal.expect("settings.json.*Make these changes")
    terminal.sendline("n")
    terminal.expect("Nothing changed")
    assert snapshot() == {}


def test_it_asks_about_the_gate_and_keeps_what_an_agent_saved_meanwhile(memvet, write):
    terminal = memvet.terminal("setup", "claude")
    terminal.expect("Make these changes")
    state = write(".claude.json", '{"numStartups": 4}')
    terminal.sendline("y")
    terminal.expect("Confirm writes")
    terminal.sendline("y")
    terminal.read()
    assert memvet.json("config", "memory.confirm_writes") is True
    assert list(load(state)) == ["numStartups", "mcpServers"]


@pytest.mark.parametrize(
    "saved",
    [None, str, str.rstrip, lambda text: "\ufeff" + text.replace("\n", "\r\n")],
    ids=["no files", "plain", "no final newline", "BOM and CRLF"],
)
def test_a_second_run_changes_nothing_and_remove_gives_back_every_byte(memvet, write, snapshot, saved):
    for name, text in THEIRS.items() if saved else ():
        write(name, saved(text)).chmod(0o640)
    before = snapshot()
    memvet("setup", *AGENTS, "--yes")
    connected = snapshot()
    for path, (content, mode) in before.items():
        assert connected[path][1] == mode
        if content:
            assert b"memvet" in connected[path][0]
            assert b"\r" not in content or b"\n" not in connected[path][0].replace(b"\r\n", b"")

    assert memvet("setup").stdout.count("already connected") == len(AGENTS)
    assert snapshot() == connected
    assert "store" in memvet("setup", "--remove", "--yes").stdout
    assert snapshot() == before


def test_remove_keeps_what_was_added_since(memvet, home):
    memvet("setup", "claude", "codex", "--yes")
    path, config = home / ".claude/settings.json", home / ".codex/config.toml"
    settings = load(path)
    settings["hooks"]["Stop"][0]["hooks"] += THEIR_HOOK["hooks"]
    settings["permissions"]["deny"].append("Read(.env)")
    path.write_text(json.dumps(settings))
    later = "# Looks\n[tui]\nanimations = false\n"
    config.write_text(f'{config.read_text()}\n[mcp_servers.memvet.env]\nA = "b"\n\n{later}')

    memvet("setup", "--remove", "--yes")

    assert load(path) == {"hooks": {"Stop": [THEIR_HOOK]}, "permissions": {"deny": ["Read(.env)"]}}
    assert config.read_text().lstrip() == later


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".claude.json", '{"mcpServers": {"memvet": {"command": "memvet", "args": [ "mcp" ], "env": {}}}}'),
        (".codex/config.toml", "[mcp_servers.memvet]\ncommand = 'memvet' # mine\nargs = ['mcp']\n\n[tui]\n"),
        (".codex/config.toml", 'mcp_servers = {a = {command = "a"}}\n'),
        (".codex/config.toml", 'mcp_servers.a.command = "a"\n'),
        (".codex/config.toml", "[mcp_servers]\n"),
        (".codex/rules/memvet.rules", "# Mine\n"),
        (".gemini/settings.json", "// Nothing yet"),
        (".config/opencode/opencode.json", '{"permission": {"bash": "ask", "memvet_memory": "ask"}}'),
    ],
)
def test_what_setup_had_to_replace_comes_back(memvet, write, name, text):
    path = write(name, text)
    memvet("setup", *AGENTS, "--yes")
    assert MEMVET in path.read_text()
    memvet("setup", "--remove", "--yes")
    assert path.read_text() == text


def test_a_blanket_opencode_permission_stays_in_force(memvet, write):
    path = write(".config/opencode/opencode.json", '{"permission": {"bash": "ask"}}')
    memvet("setup", "--yes")
    assert list(load(path)["permission"]["bash"].items()) == [("*", "ask"), ("memvet *", "deny")]


def test_a_link_into_dotfiles_stays_a_link(memvet, home, write, snapshot):
    real = write("dotfiles/claude.json", "{}\n")
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").symlink_to(real)
    before = snapshot()
    memvet("setup", "--yes")
    assert hook_lines(real)
    memvet("setup", "--remove", "--yes")
    assert snapshot() == before


def test_a_moved_program_and_store_replace_the_old_ones(memvet, home, tmp_path, snapshot, copy_of_memvet):
    old = [copy_of_memvet, "setup", *AGENTS, "--yes", "--home", tmp_path / "old store"]
    subprocess.run(old, check=True, capture_output=True)
    memvet("setup", "--yes")
    everything = b"".join(content for content, _ in snapshot().values() if content)
    assert b"elsewhere" not in everything
    assert b"old store" not in everything
    assert len(hook_lines(home / ".codex/hooks.json")) == 1
    memvet("setup", "--remove", "--yes")
    assert snapshot() == {}


def test_hooks_are_silent_once_memvet_is_uninstalled(project, home, copy_of_memvet):
    subprocess.run([copy_of_memvet, "setup", "claude", "--yes"], check=True, capture_output=True)
    (line,) = hook_lines(home / ".claude/settings.json")
    assert "<memvet" in start(line).stdout
    shutil.move(copy_of_memvet, home)
    done = start(line)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_copy_in_the_cache_of_uvx_is_refused(project, tmp_path, snapshot):
    (folder := tmp_path / "archive-v0/bin").mkdir(parents=True)
    done = subprocess.run([shutil.copy(MEMVET, folder), "setup", "claude", "--yes"], capture_output=True)
    assert b"uv tool install" in done.stderr
    assert snapshot() == {}


def test_remove_works_on_settings_that_came_without_their_record(memvet, home, snapshot):
    memvet("setup", *AGENTS, "--yes")
    for record in list(home.rglob("memvet-setup.json")):
        record.unlink()
    memvet("setup", "--remove", "--yes")
    assert {content.strip() for content, _ in snapshot().values() if content} == {b"{}"}


@pytest.mark.parametrize("content", ['{"hooks": ', "[]", '{"hooks": []}', "{}".encode("utf-16")])
def test_a_file_that_cannot_be_used_is_named_and_its_agent_left_alone(memvet, home, write, content):
    path = write(".claude/settings.json", content)
    before = path.read_bytes()
    assert str(path) in memvet("setup", "claude", "codex", "--yes", code=1).stderr
    assert path.read_bytes() == before
    assert not (home / ".claude.json").exists()
    assert "memvet" in tomllib.loads((home / ".codex/config.toml").read_text())["mcp_servers"]


def test_each_agents_own_variable_moves_its_files(memvet, tmp_path, snapshot):
    files = {
        "CLAUDE_CONFIG_DIR": ".claude.json",
        "CODEX_HOME": "hooks.json",
        "GEMINI_CLI_HOME": ".gemini/settings.json",
        "XDG_CONFIG_HOME": "opencode/plugins/memvet.js",
    }
    memvet("setup", *AGENTS, "--yes", **{name: str(tmp_path / name) for name in files})
    assert all((tmp_path / name / file).exists() for name, file in files.items())
    assert snapshot() == {}
