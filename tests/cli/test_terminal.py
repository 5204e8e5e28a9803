import json
import re
import shutil

import pexpect
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from memvet import views
from memvet.memory.writes import apply
from memvet.model import Action, Author, Change, Entry, Role
from memvet.views.drawing import draw

STYLE = re.compile(r"\x1b\[[\d;]*m")
LONG = "Start the database before the tests, or they fail with an error that does not mention it at all"
WIDE = "テストを実行する前に、必ずデータベースを起動してください。そうしないと接続エラーで失敗します。"


@pytest.fixture
def screen(memvet):
    """What a command writes to a terminal of 80 by 24."""

    def run(*args, **env):
        return memvet.terminal(*args, **{"PAGER": ""} | env).read().replace("\r\n", "\n")

    return run


@pytest.fixture
def many(memvet):
    notes = "\n".join(json.dumps({"text": f"Note {number}: {LONG}"}) for number in range(1000))
    memvet("import", "--accept", "-", input=notes)


@pytest.mark.parametrize(
    "command", ["list", "log", "show", "search", "doctor", "projects", "config", "forget"]
)
def test_output_is_coloured_and_fits_a_terminal_and_is_plain_in_a_pipe(memvet, human, screen, command):
    human.add(LONG)
    name = human.add(f"database {WIDE}").id
    args = [command, *{"show": [name], "forget": [name], "search": ["database"]}.get(command, [])]
    shown = screen(*args)
    assert STYLE.search(shown)
    assert max(map(cell_len, STYLE.sub("", shown).split("\n"))) <= 80
    if command == "forget":
        memvet("restore", name)
    assert "\x1b" not in memvet(*args).stdout


@pytest.mark.parametrize("env", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_without_colour_text_is_still_wrapped_under_itself(memvet, human, screen, env):
    entry = human.add(LONG)
    shown = screen("list", **env)
    assert "\x1b" not in shown
    first, second = shown.split("\n")[1:3]
    assert first.startswith(f"  {entry.id}  procedural  Start")
    assert f"{first[24:]} {second[24:]}" == LONG
    assert LONG in memvet("list").stdout


@given(st.text("ab `(東。\t\n\u0301\u202e\x1b\U0001f600", min_size=1, max_size=200), st.integers(20, 100))
def test_any_text_stays_inside_any_width_and_loses_nothing(text, columns):
    rows = list(draw(views.rows([Entry("", "id", text)]), columns, colour=False))
    assert all(cell_len(row) <= columns and "\n" not in row for row in rows)
    escaped = text.replace("\u202e", r"\u202e").replace("\x1b", r"\u001b")
    assert "".join("".join(rows).split()) == "idprocedural" + "".join(escaped.split())


def test_columns_line_up_after_wide_characters():
    narrow, wide = views.table([["shop", "x"], ["東京の店", "x"]])
    assert cell_len(narrow) == cell_len(wide)


def test_a_rewording_is_shown_by_word(memvet, human, bot, screen):
    entry = human.add("Listen on port 80 only")
    bot("replace", entry, "Listen on port 8080 only")
    for args in (["list"], ["log"], ["show", entry.id]):
        assert "port [-80-]{+8080+} only" in screen(*args, NO_COLOR="1")
    assert "port \x1b[31;9m8080\x1b[m \x1b[32;4m80\x1b[m only" in screen("undo", "2")


def test_show_gives_what_a_proposal_would_change(memvet, human, bot, screen):
    proposal = bot("replace", human.add("Use npm here"), "Use pnpm here", queue=True).entry
    assert "Use [-npm-]{+pnpm+} here" in screen("show", proposal.id, NO_COLOR="1")
    assert "replaces  Use npm here" in memvet("show", proposal.id).stdout


def test_text_neither_styles_nor_breaks_the_screen(workspace, human, screen):
    client = Author(Role.AGENT, "x\x1b[2J\x1b]0;y\x07")
    (outcome,) = apply(workspace, [Change(Action.ADD, text="[red]markup[/] שלום")], client).outcomes
    human.add("Left \u202e right")
    for args in (["list"], ["log"], ["show", outcome.entry.id]):
        shown = STYLE.sub("", screen(*args))
        assert "[red]markup[/]" in shown
        assert r"x\u001b[2J" in shown
        assert not set(shown) & set("\x1b\x07\u202e")


def test_only_what_does_not_fit_is_paged(memvet, many, screen):
    pagers = {"MEMVET_PAGER": "sed s/^/ours:/", "PAGER": "sed s/^/theirs:/"}
    assert screen("list", **pagers).startswith("ours:")
    assert screen("list", PAGER=pagers["PAGER"]).startswith("theirs:")
    assert "ours:" not in screen("projects", **pagers)
    assert "ours:" not in memvet("list", **pagers).stdout


def test_a_pager_that_is_missing_loses_no_output(many, screen):
    shown = screen("list", PAGER="no-such-pager")
    assert shown.count("procedural") == 1000


@pytest.mark.skipif(not shutil.which("less", path="/usr/bin:/bin"), reason="needs less")
def test_less_shows_colour_and_may_be_interrupted_and_left_early(memvet, many):
    terminal = memvet.terminal("list", LESS="-i")
    terminal.expect_exact("\x1b[1mProject memory")
    terminal.expect(r"\n:")
    for _ in range(30):  # less only rings at an interrupt that comes just before it reads a key
        terminal.sendintr()
        if terminal.expect([":", pexpect.TIMEOUT], timeout=2) == 0:
            break
    assert terminal.after == ":"
    while terminal.expect([pexpect.EOF, pexpect.TIMEOUT], timeout=1):  # less drops keys after an interrupt
        terminal.send("q")
    assert "Traceback" not in terminal.before
    assert terminal.wait() == 0


def test_list_opens_with_the_newest_of_many_changes_and_says_where_the_rest_are(memvet, bot):
    for number in range(25):
        bot.add(f"Note {number}.")
    opening = memvet("list").stdout.split("\n\n")[0]
    assert re.findall(r"Note (\d+)", opening) == [str(number) for number in range(15, 25)]
    command = re.search(r"15 earlier changes: see `memvet (.*)`", opening)[1]
    assert "Note 0." in memvet(*command.split()).stdout
