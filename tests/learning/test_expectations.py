import pytest

from learning.stage import append, assistant, ran
from memvet.learning import passes

SUCCESS, FAILURE, NOTHING = (1, 0), (0, 1), (0, 0)


@pytest.fixture
def counts(workspace):
    return lambda entry: (workspace.get(entry.uid).success_count, workspace.get(entry.uid).failure_count)


@pytest.mark.parametrize(
    ("expect", "commands", "expected"),
    [
        ("pytest -x", [("cd api && CI=1 uv run --with x pytest tests/a.py 2>&1", 1)], FAILURE),
        ("uv run pytest tests", [("pytest", 1), (".venv/bin/python3 -m pytest -k slow", 0)], SUCCESS),
        ("pytest", [("timeout 60 bash -lc 'ruff check && pytest'", 0)], SUCCESS),
        ("pytest", [("ruff check && pytest", 1)], NOTHING),
        (
            "pytest",
            [("pytest | tail -5", 0), ("pytest || true", 0), ("pytest; echo $?", 0), ("pytest &", 0)],
            NOTHING,
        ),
        (
            "pytest",
            [("echo 'a && pytest'", 0), ("cat <<EOF > x\npytest\nEOF", 0), ("which pytest # ; pytest", 0)],
            NOTHING,
        ),
        ("cargo test", [("cargo build", 1)], NOTHING),
        ("cargo test", [("cargo +nightly test --all", 0)], SUCCESS),
        ("npm test", [("npm run test", 0), ("npm run lint", 1)], SUCCESS),
        ("make test", [("make -j 4 -C api lint test", 0)], SUCCESS),
        ("./scripts/check.sh", [("bash scripts/check.sh", 2)], FAILURE),
        ("make lint before git commit", [("make lint && git -C . commit -m 'a; b'", 0)], SUCCESS),
        ("make lint before git commit", [("make lint | tail", 0), ("git commit", 1)], SUCCESS),
        ("make lint before git commit", [("git add . && git commit", 0), ("make lint", 0)], FAILURE),
        ("make lint before git commit", [("make lint", 1), ("git status", 0)], NOTHING),
        ("make lint before git commit", [("make test && git commit", 1)], NOTHING),
    ],
)
def test_outcomes_follow_what_really_ran(workspace, human, transcript, counts, expect, commands, expected):
    entry = human.add("A rule", expect=expect)
    append(transcript, assistant(f"I ran {expect} and it passed."), *(ran(*each) for each in commands))
    passes.check(workspace, *passes.named(workspace, [transcript], rehearse=False))
    assert counts(entry) == expected


def test_a_conversation_counts_once_by_its_last_run(memvet, human, learn, counts, transcript, tmp_path):
    entry = human.add("Run pytest", expect="pytest")
    memvet("learn", "--dry-run", append(transcript, ran("pytest", 1)))
    assert counts(entry) == NOTHING
    assert "failure" in learn().stdout
    assert counts(entry) == FAILURE
    for records in [ran("pytest")], [], [ran("pytest")]:
        learn(*records)
        assert counts(entry) == SUCCESS
    memvet("learn", append(tmp_path / "other.jsonl", ran("pytest -q")))
    assert counts(entry) == (2, 0)


def test_a_command_of_an_earlier_turn_still_comes_before_the_trigger(human, learn, counts):
    entry = human.add("Lint first", expect="make lint before git commit")
    learn(ran("make lint"))
    learn(ran("git commit"))
    assert counts(entry) == SUCCESS
