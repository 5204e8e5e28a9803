import shutil

import pytest

from memvet.memory.finding import catch_up, lacking, search
from memvet.memory.purge import purge
from memvet.memory.writes import apply
from memvet.model import Action, Change
from memvet.search import models
from writer import texts

PAYMENTS = "how can I test payment callbacks"  # shares no word with the note on Stripe


def test_every_interface_finds_an_entry_that_shares_no_word(meaning, memvet, notes):
    assert memvet.json("search", PAYMENTS)[0]["id"] == notes[0].id
    with memvet.agent() as agent:
        assert agent("search", query=PAYMENTS).startswith(f"- [{notes[0].id}]")
    document = memvet("edit", PAYMENTS, EDITOR="cat").stderr
    assert notes[0].id in document
    assert notes[2].id not in document


def test_the_reviewer_is_shown_the_nearest_entry_in_meaning(meaning, memvet, notes, bot, configure):
    configure("memory.confirm_writes", "true")
    bot.workspace.refresh()
    bot.add("Store user credentials using bcrypt")
    assert f"nearest: [{notes[2].id}]" in memvet("review", EDITOR="cat").stderr


@pytest.mark.parametrize(
    "query", ["banana bread recipe", "xyzzy plugh", "今天天气很好", "Какая погода", "?!"]
)
def test_a_query_that_relates_to_nothing_finds_nothing(either_way, workspace, notes, query):
    assert search(workspace, query) == []


def test_a_vector_never_outlives_its_text(meaning, memvet, workspace, human, notes):
    assert search(workspace, PAYMENTS)[0].uid == notes[0].uid
    human("replace", notes[0], "Thumbnails are made by libvips")
    assert notes[0].uid not in [entry.uid for entry in search(workspace, PAYMENTS)]
    assert search(workspace, "image resizing library")[0].uid == notes[0].uid
    memvet("forget", notes[0].id)
    assert search(workspace, "image resizing library") == []
    memvet("restore", notes[0].id)
    assert search(workspace, "image resizing library")[0].uid == notes[0].uid
    purge(workspace, notes)
    assert search(workspace, "image resizing library") == []
    assert workspace.store.database.value("SELECT count(*) FROM vectors") == 0


def test_a_text_that_changes_while_it_is_embedded_keeps_no_old_vector(workspace, human):
    entry = human.add("Use npm")
    (text,) = workspace.store.vectors.lacking(workspace.places, "model", 9)
    human("replace", entry, "Use pnpm")
    workspace.store.vectors.put("model", [(text, b"old")])
    assert workspace.store.vectors.count_lacking(workspace.places, "model") == 1


def test_entries_written_without_the_model_catch_up(memvet, notes, model_folder):
    assert memvet.json("search", PAYMENTS) == []
    assert "By words alone" in memvet("doctor").stdout
    memvet("config", "search.model", model_folder)
    assert memvet.json("search", PAYMENTS)[0]["id"] == notes[0].id
    assert "by meaning" in memvet("doctor").stdout
    memvet("config", "search.model", "none")
    assert memvet.json("search", PAYMENTS) == []


def test_one_models_vectors_are_not_used_with_another(
    meaning, workspace, notes, configure, model_folder, home
):
    assert (sum(catch_up(workspace)), lacking(workspace)) == (len(notes), 0)
    other = home / "other model"
    other.mkdir()
    shutil.copy(model_folder / "onnx/model_quantized.onnx", other / "model.onnx")
    shutil.copy(model_folder / "tokenizer.json", other)
    configure("search.model", str(other))
    workspace.refresh()
    assert lacking(workspace) == len(notes)
    assert search(workspace, PAYMENTS)[0].uid == notes[0].uid


def test_a_large_store_is_searched_through_a_shortlist(meaning, workspace, notes, monkeypatch):
    monkeypatch.setattr("memvet.search.meaning._SHORTLIST", 60)
    apply(workspace, [Change(Action.ADD, text=f"Room {number} is on the left") for number in range(200)])
    assert texts(search(workspace, PAYMENTS, 1)) == [notes[0].text]
    assert texts(search(workspace, "room 137", 1)) == ["Room 137 is on the left"]
    assert len(search(workspace, "room", 1000)) == 200


def test_a_folder_without_a_model_is_refused(memvet, tmp_path):
    assert "holds no model" in memvet("config", "search.model", tmp_path, code=1).stderr
    (tmp_path / "tokenizer.json").write_text("{}")
    (tmp_path / "model.onnx").write_text("not a model")
    assert "Cannot use the model" in memvet("config", "search.model", tmp_path, code=1).stderr
    assert memvet.json("config", "search.model") == ""


def test_a_damaged_model_leaves_search_by_words_until_reindex(meaning, memvet, notes, store_folder):
    memvet("reindex")
    next(store_folder.glob("models/*/model.onnx")).write_text("damaged")
    assert memvet.json("search", "webhooks")[0]["id"] == notes[0].id
    assert "memvet reindex" in memvet("doctor", code=1).stdout
    memvet("reindex")
    assert memvet.json("search", PAYMENTS)[0]["id"] == notes[0].id


def test_reindex_takes_the_default_model_from_the_hubs_cache(memvet, notes, model_folder, home):
    assert "Could not fetch" in memvet("reindex", code=1).stderr
    assert memvet.json("search", "webhooks")[0]["id"] == notes[0].id
    cached = home / ".cache/huggingface/hub" / f"models/{models.REPOSITORY}".replace("/", "--") / "snapshots"
    cached.mkdir(parents=True)
    (cached / models.REVISION).symlink_to(model_folder)
    assert "by meaning" in memvet("reindex").stdout
    assert memvet.json("search", PAYMENTS)[0]["id"] == notes[0].id
