from pathlib import Path

import pytest

from memvet.memory.settings import change_setting

MODEL = Path(__file__).parents[2] / ".tools/model"


@pytest.fixture
def model_folder():
    if not (MODEL / "tokenizer.json").exists():
        pytest.skip("the embedding model is missing; `make test` fetches it")
    return MODEL


@pytest.fixture
def meaning(model_folder, configure, workspace):
    """Search by meaning is on."""
    configure("search.model", str(model_folder))
    workspace.refresh()


@pytest.fixture(params=["by words", "by meaning"])
def either_way(request):
    if request.param == "by meaning":
        request.getfixturevalue("meaning")


@pytest.fixture
def notes(workspace, human):
    """Entries on unrelated topics, none of them in the prompt."""
    texts = [
        "Stripe webhooks are replayed locally with `stripe listen`.",
        "The websocket gateway drops idle connections after a minute.",
        "Passwords are hashed with argon2id.",
        "Translations come from Crowdin; never edit the locale files by hand.",
        "ERR_QUOTA_4012 means that the trial has ended.",
        "部署之前先备份数据库",
    ]
    change_setting(workspace, "memory.project_budget", "0", for_project=False)
    return list(map(human.add, texts))
