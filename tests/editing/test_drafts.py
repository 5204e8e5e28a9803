import pytest

from memvet.editing.workflow import edit, review
from memvet.errors import InputError, StoreError
from memvet.memory.purge import purge
from memvet.memory.workspace import Workspace

TOKEN = "ghp_" + "R8x2LqT5vN9bKc3Wm7Zd1Yh4Fs6Gj0PaUe2B"
KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
KEY = f"-----BEGIN PRIVATE KEY-----\n{KEY_LINE}\n{KEY_LINE}\n-----END PRIVATE KEY-----"


@pytest.fixture
def abandon(workspace, editor):
    """Leave a draft behind, as saving and then `:cq` does."""

    def leave(*steps, command=edit):
        editor(*steps, "status = 1")
        with pytest.raises(InputError, match="--resume"):
            command(workspace)
        editor()

    return leave


def test_what_an_aborted_editor_saved_can_be_resumed_once(workspace, abandon, texts):
    abandon("text += 'Typed'")
    assert texts() == []

    edit(workspace, resume=True)

    assert texts() == ["Typed"]
    with pytest.raises(InputError, match="no draft"):
        edit(workspace, resume=True)


def test_starting_afresh_keeps_the_draft_and_says_so(workspace, abandon, editor, texts):
    abandon("text += 'Typed'")
    told = []

    edit(workspace, tell=told.append)
    assert "Typed" not in editor.seen and "--resume" in told[0]

    edit(workspace, resume=True)
    assert texts() == ["Typed"]


def test_a_draft_belongs_to_one_project_and_one_command(workspace, abandon, tmp_path):
    abandon("text += 'Typed'")
    (tmp_path / "other").mkdir()

    with pytest.raises(InputError, match="no draft"):
        review(workspace, resume=True)
    with Workspace.open(tmp_path / "other") as other, pytest.raises(InputError, match="no draft"):
        edit(other, resume=True)


def test_a_draft_that_is_open_cannot_be_resumed_by_another_editor(workspace, editor, texts):
    editor("text += str(subprocess.run(['env', 'EDITOR=touch', 'memvet', 'edit', '--resume']).returncode)")

    edit(workspace)

    assert texts() == ["1"]


@pytest.mark.parametrize(("credential", "secret"), [(TOKEN, TOKEN), (KEY, KEY_LINE)])
def test_a_refused_credential_is_neither_kept_nor_repeated(
    workspace, editor, drafted, texts, credential, secret
):
    editor(
        f"text += {f'Log in with {credential}' + chr(10) * 2 + '[todo] Next'!r}",
        "path.with_name('memvet.md~').write_text(text)",
    )
    with pytest.raises(InputError, match="credential") as refusal:
        edit(workspace)
    assert secret not in str(refusal.value) and ": [todo] Next" in str(refusal.value)
    assert secret.encode() not in drafted() and b"Log in with" in drafted()

    editor("text = text.replace('\\n[todo] ', '\\n')")
    with pytest.raises(InputError, match="was taken out"):
        edit(workspace, resume=True)

    editor("text = text.replace('with [credential removed]', 'with $TOKEN')")
    edit(workspace, resume=True)
    assert texts() == ["Log in with $TOKEN", "Next"]


def test_an_aborted_draft_keeps_no_credential(abandon, drafted):
    abandon(f"text += 'Log in with {TOKEN}'")

    assert TOKEN.encode() not in drafted() and b"Log in with" in drafted()


def test_the_draft_is_kept_when_the_store_cannot_be_written(workspace, editor, texts):
    editor("text += 'Typed'")
    workspace.store.database.connection.set_busy_timeout(10)

    with Workspace.open() as other, other.store.writing(), pytest.raises(StoreError, match="--resume"):
        edit(workspace)

    editor()
    edit(workspace, resume=True)
    assert texts() == ["Typed"]


def test_purge_takes_an_entry_out_of_a_draft_and_leaves_the_typing(
    workspace, remember, abandon, drafted, texts
):
    secret, _ = remember("Ann lives in\n\nZanzibar", "Use tabs")
    abandon("text += 'Typed'", "path.with_name('.memvet.md.swp').write_text(text[::-1] + text)")

    purge(workspace, [secret])

    assert b"Zanzibar" not in drafted() and b"Ann lives" not in drafted()
    edit(workspace, resume=True)
    assert texts() == ["Typed", "Use tabs"]


def test_purge_takes_an_entry_out_of_a_reviews_comments(
    workspace, remember, propose, abandon, editor, drafted, texts
):
    (secret,) = remember("Ann lives in\nZanzibar")
    propose("Ann lives far away")
    abandon(command=review)
    assert "Zanzibar" in editor.seen

    purge(workspace, [secret])

    assert b"Zanzibar" not in drafted()
    review(workspace, resume=True)
    assert texts() == ["Ann lives far away"]


def test_an_entry_purged_while_the_editor_is_open_does_not_come_back(
    workspace, remember, editor, drafted, texts
):
    remember("Ann lives in Zanzibar")
    editor("memvet('purge', '--yes', id_of('Ann'))", "text += 'Typed'")

    edit(workspace)

    assert (texts(), drafted()) == (["Typed"], b"")
