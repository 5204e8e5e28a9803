"""However a settings file is laid out, adding to it and reverting gives it back."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memvet.connect.settings import SettingsFile
from memvet.hosts.wiring import Hook, Item, Setting

PATH = Path("settings.json")
ADDITIONS = [
    Setting(("servers", "memvet"), {"args": ["mcp"]}),
    Item(("allow",), "memory"),
    Hook("Stop", {"command": "/bin/memvet hook claude --home /store 2>/dev/null || true"}),
]
gaps = st.sampled_from(["", " ", "\n", "\n\n\t", "\n  ", ' // a, "b" }\n', "/* ], */", "\n  // c\n  "])
leaves = st.sampled_from([1, None, "memory", "http://a, }", 'é "/*'])
documents = st.fixed_dictionaries(
    {},
    optional={
        "allow": st.lists(leaves, max_size=2),
        "servers": st.dictionaries(st.sampled_from("ab"), leaves),
        "hooks": st.fixed_dictionaries({}, optional={"Stop": st.lists(st.just({"hooks": []}), max_size=2)}),
        "other": leaves,
    },
)


def spell(value, draw):
    if isinstance(value, dict):
        ends, parts = "{}", [f'"{key}":{draw(gaps)}{spell(inner, draw)}' for key, inner in value.items()]
    elif isinstance(value, list):
        ends, parts = "[]", [spell(inner, draw) for inner in value]
    else:
        return json.dumps(value, ensure_ascii=False)
    body = ",".join(draw(gaps) + part + draw(gaps) for part in parts)
    return ends[0] + body + "," * (bool(parts) and draw(st.booleans())) + draw(gaps) + ends[1]


@settings(max_examples=500)
@given(documents, st.data())
def test_any_layout_comes_back_byte_for_byte(document, data):
    text = data.draw(gaps) + spell(document, data.draw) + data.draw(gaps)
    file = SettingsFile(PATH, text)
    for addition in ADDITIONS:
        file.add(addition)

    saved = SettingsFile(PATH, file.text, file.steps)
    assert saved.get(("servers",)) == document.get("servers", {}) | {"memvet": {"args": ["mcp"]}}
    assert "memory" in saved.get(("allow",))
    assert len(list(saved.hooks())) == 1
    saved.revert()
    assert saved.text == text


def test_additions_follow_the_files_indentation_and_leave_a_comment_on_its_line():
    file = SettingsFile(PATH, '{\n\t"a": 1 // one\n}\n')
    file.add(Item(("allow",), "memory"))
    assert file.text == '{\n\t"a": 1, // one\n\t"allow": [\n\t\t"memory"\n\t]\n}\n'


@pytest.mark.parametrize("text", ['{"servers": {"memvet": null}}', '{"servers": {"memvet": {}}}'])
def test_a_setting_that_was_null_or_empty_is_so_again(text):
    file = SettingsFile(PATH, text)
    file.add(ADDITIONS[0])
    file.revert()
    assert file.text == text


def test_a_comment_that_a_lone_carriage_return_ends_comes_back():
    file = SettingsFile(PATH, text := '{"allow": [// a\r]}')
    file.add(ADDITIONS[1])
    file.revert()
    assert file.text == text


def test_a_comma_that_trails_nothing_is_a_mistake():
    with pytest.raises(ValueError, match="line 1 column 12"):
        SettingsFile(PATH, '{"allow": [,]}')
