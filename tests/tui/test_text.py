import re

import pytest
from rich.cells import cell_len

from memvet.model import Author, Role
from writer import Writer

pytestmark = pytest.mark.anyio

NAME = "\x1b[2J[b]x"  # past the cleaning that a client's name gets, as in a store that another program wrote


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (
            "[red]markup[/] [@click=app.quit]and[/] [/] $x \\[",
            "[red]markup[/] [@click=app.quit]and[/] [/] $x \\[",
        ),
        ("東京の設定" * 60, "東京の設定"),
        ("שלום עולם مرحبا " * 20, "שלום עולם"),
        ("a\u202eb\tc\u2028d 👩‍💻\n" + "x" * 3000, "a\\u202eb"),
    ],
    ids=["markup", "wide", "right-to-left", "hidden"],
)
async def test_text_neither_styles_nor_breaks_any_page(ui, workspace, human, text, shown):
    stranger = Writer(workspace, Author(Role.AGENT, NAME))
    entry = stranger.add("Plain")
    human("replace", entry, text)
    stranger("replace", entry, f"{text} more", queue=True, why=text, quote=text)
    async with ui() as view:
        for keys in "1", "2", "3w", "4":
            await view.press(*keys)
            await view.shows(shown if keys != "3w" else "\\u001b[2J[b]x")
            lines = view.text.split("\n")
            assert {cell_len(line) for line in lines} == {80}
            assert all(line[-1] in "│╮╯" for line in lines if line[0] in "│╭╰")
            assert not re.search("[\x00-\x09\x0b-\x1f\u202e\u2028]", view.text)


async def test_light_and_dark_follow_the_terminal_and_the_key(ui, monkeypatch):
    monkeypatch.setenv("COLORFGBG", "0;15")
    async with ui() as view:
        assert view.app.screen.styles.background.brightness > 0.9
        await view.press("t")
        await view.until(lambda: view.app.screen.styles.background.brightness < 0.2)
