import pytest

from learning.stage import Model, append


@pytest.fixture
def model(tmp_path, configure):
    scripted = Model(tmp_path / "model")
    configure("learn.command", scripted.command)
    return scripted


@pytest.fixture
def transcript(tmp_path):
    return append(tmp_path / "chat.jsonl")


@pytest.fixture
def learn(memvet, transcript):
    """Add records to the transcript, and run `memvet learn` on it."""
    return lambda *records, **options: memvet("learn", append(transcript, *records), **options)
