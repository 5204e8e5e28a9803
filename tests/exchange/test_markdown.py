from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memvet.exchange import markdown
from memvet.memory.writes import apply
from memvet.model import Action, Change, normalise
from user import User


def test_the_export_holds_active_entries_and_imports_into_the_same_places(memvet, bot, write, tmp_path):
    memvet("add", "Run `make`\n\n1. twice")
    memvet("add", "--pitfall", "# not a heading")
    memvet("add", "--global", "Likes 東京")
    bot.add("Waiting", queue=True)
    exported = memvet("export", "--format", "markdown").stdout
    assert "## Project memory\n\n- Run `make`\n\n  1. twice\n" in exported
    assert "Waiting" not in exported

    pasted = f"## Do NOT\n- rebase\n\n{exported}\n## Style\n- Be brief".replace("\n", "\r\n")
    elsewhere = User(memvet.folder, MEMVET_HOME=str(tmp_path / "second"))
    elsewhere("import", "--accept", write("AGENTS.md", pasted))
    assert {(each["text"], each["scope"], each["target"]) for each in elsewhere.json("list")} == {
        *((each["text"], each["scope"], each["target"]) for each in memvet.json("list")),
        ("Do NOT: rebase", "project", "memory"),
        ("Style: Be brief", "project", "memory"),
    }


PIECES = [
    *(
        "\n",
        "\n",
        "\n\n",
        " ",
        "    ",
        "\t",
        "a",
        "b.",
        "\u2028",
        "\xa0",
        "\\",
        "# ",
        "- ",
        "1. ",
        "> ",
        "---",
        "===",
    ),
    *(
        "```",
        "```text",
        "~~~",
        "`",
        "<b>",
        "<!--",
        "-->",
        "[x]: y",
        "![a](b)",
        "@a.md",
        "§",
        '{"',
        "## Global memory",
    ),
    *("<!-- end of memvet export -->", "<<<<<<< a", ">>>>>>> b"),
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).map(normalise).filter(bool)


@given(st.lists(TEXTS, min_size=1, max_size=6))
def test_any_text_stays_text_and_comes_back_the_same(workspace, entries_of, texts):
    with workspace.store.writing(keep=False):
        apply(workspace, [Change(Action.ADD, text=text) for text in texts])
        stored, exported = [entry.text for entry in workspace.active()], markdown.export(workspace)
    assert entries_of(exported) == stored

    definitions = {}
    tokens = MarkdownIt().parse(exported, definitions)
    types = [each.type for token in tokens for each in (token, *(token.children or ()))]
    assert sum(token.type == "list_item_open" and token.level == 1 for token in tokens) == len(stored)
    assert (types.count("heading_open"), types.count("html_block")) == (1, 2)
    assert not {"html_inline", "image", "hr"} & set(types) and not definitions
