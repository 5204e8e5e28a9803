import random

import pytest

from disk import pretend_network
from stress.size import SEED


@pytest.fixture
def chance(request):
    return random.Random(f"{SEED} {request.node.name}")


@pytest.fixture(params=["wal", "delete"])
def journal(request, tmp_path, monkeypatch):
    if request.param == "delete":
        pretend_network(tmp_path, monkeypatch)
    return request.param
