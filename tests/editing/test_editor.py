import pytest

from memvet.editing.editor import chosen, edit_text


def test_memvets_own_variable_comes_first_then_visual_then_editor(monkeypatch):
    assert chosen() == "vi"
    for name in ("EDITOR", "VISUAL", "MEMVET_EDITOR"):
        monkeypatch.setenv(name, name.lower())
        assert chosen() == name.lower()


@pytest.mark.parametrize(
    ("named", "run"),
    [
        ("code", "code --wait"),
        ("code -w", "code -w"),
        ("'/opt/My Apps/subl' -n", "'/opt/My Apps/subl' -n --wait"),
        ("gvim", "gvim -f"),
        ("vim -u NONE", "vim -u NONE"),
    ],
)
def test_a_gui_editor_is_told_to_wait(monkeypatch, named, run):
    monkeypatch.setenv("EDITOR", named)

    assert chosen() == run


@pytest.mark.parametrize("command", ["false", "no-such-editor", "kill -9 $$ #", "rm", "'unclosed"])
def test_an_aborted_editor_gives_none(monkeypatch, command, drafted):
    monkeypatch.setenv("EDITOR", command)

    assert edit_text("text") is None
    assert drafted() == b""


@pytest.mark.parametrize(("command", "text"), [("cp /dev/null", ""), ("sed -i.bak s/old/new/", "new é")])
def test_the_file_is_read_back_by_its_path(monkeypatch, command, text, drafted):
    monkeypatch.setenv("EDITOR", command)

    assert edit_text("old é") == text
    assert drafted() == b""


def test_only_the_user_can_read_the_file(editor):
    editor("text = ' '.join(oct(p.stat().st_mode)[-3:] for p in (path, *path.parents[:2]))")

    assert edit_text("") == "600 700 700"
