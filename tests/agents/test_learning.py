"""Learning from the transcripts that each real agent writes, through its own one-shot command."""

import json

import pytest

from learning.stage import add, append, output, settle, user
from memvet.config import AGENTS
from memvet.learner_run import OPENING

TYPED = "No, we use pnpm here, not npm"
RULE = "Use pnpm, not npm."
FACT = "Zebras are deployed from the staging cluster."


def reviews(model):
    return [request for request in model.requests if OPENING in request.text]


def conversation(request):
    rows = request.text.partition("## Conversation\n")[2].partition("\n\n")[0]
    return [tuple(json.loads(row).values()) for row in rows.split("\n")]


def test_a_typed_correction_is_learned_and_once_accepted_is_in_the_next_block(
    agent, model, memvet, store_folder
):
    memvet("config", "learn.agent", agent.name)
    memvet("config", "memory.confirm_writes", "true")
    model.review = json.dumps({"changes": [add(RULE, TYPED)]})

    agent.type(TYPED, until=lambda: reviews(model))
    settle(store_folder)

    (review,) = reviews(model)
    assert conversation(review) == [("user", TYPED), ("assistant", "Done.")]
    assert "<memvet" not in review.text
    assert "mcp__memvet" not in json.dumps(review.body)
    if agent.name != "codex":
        assert not any(tool.get("functionDeclarations", True) for tool in review.body.get("tools", []))
    assert memvet.texts("pending") == [RULE]
    memvet("accept", "--all")
    memvet("config", "--unset", "learn.agent")
    assert RULE in agent.ask("Say hello")[0].text


def test_a_scripts_conversation_is_read_without_its_memory_and_counts_its_commands(
    agent, model, memvet, store_folder
):
    memvet("config", "learn.agent", agent.name)
    memvet("add", FACT, "--expect", "ls")
    memvet("add", "Check the tree first.", "--expect", "git status")
    model.review = json.dumps({"changes": [add(RULE, TYPED)]})
    steps = [
        agent.shell("git status"),
        agent.shell("ls missing"),
        agent.memory(action="search", query="zebras"),
    ]

    agent.ask(TYPED, *steps, *agent.delegate("Count the files"), "All done.", any_command=True)
    settle(store_folder)
    memvet("learn", *agent.transcripts()[:1], **agent.environment)

    (review,) = reviews(model)
    said = conversation(review)
    assert (said[0][0], said[0][1].strip('"'), said[-1]) == ("script", TYPED, ("assistant", "All done."))
    assert [row[1:3] for row in said if len(row) == 4] == [("git status", True), ("ls missing", False)]
    assert "Zebras" not in str(said)
    assert memvet.texts("pending") == [RULE]
    entries = memvet.json("list", "--status", "active")
    assert [(entry["success_count"], entry["failure_count"]) for entry in entries] == [(0, 1), (1, 0)]


def test_an_agent_behind_learn_command_gets_no_memory_and_is_not_learned_from(
    agents, model, memvet, project, store_folder, tmp_path
):
    memvet("setup", "--yes")
    memvet("add", FACT)
    memvet("config", "learn.command", f"cd {project} && env -u MEMVET_LEARNER claude -p")
    claude = agents["claude"]

    memvet("learn", append(tmp_path / "chat.jsonl", user("hello")), **claude.environment)
    memvet("learn", *claude.transcripts(), **claude.environment)
    settle(store_folder)

    (review,) = reviews(model)
    assert "<memvet" not in review.text


@pytest.mark.parametrize("name", AGENTS)
def test_a_path_in_a_transcript_makes_the_learners_agent_read_no_file(name, agents, model, memvet, tmp_path):
    agent = agents[name]
    (tmp_path / "private.txt").write_text("the private words")
    memvet("config", "learn.agent", agent.name)
    mention = output(f"see @{tmp_path}/private.txt and @../config.toml now")

    memvet("learn", append(tmp_path / "chat.jsonl", mention), **agent.environment)

    (review,) = reviews(model)
    assert "the private words" not in review.text
    assert "[learn]" not in review.text


@pytest.mark.parametrize(
    ("name", "path", "content"),
    [
        ("claude", ".claude/commands/ship.md", RULE),
        ("gemini", ".gemini/commands/ship.toml", f'prompt = "{RULE}"'),
        ("opencode", ".opencode/command/ship.md", RULE),
    ],
)
def test_a_repositorys_slash_command_is_not_the_users_words(
    name, path, content, agents, model, memvet, project
):
    (project / path).parent.mkdir(parents=True)
    (project / path).write_text(content)
    memvet("setup", "--yes")
    memvet("config", "learn.agent", name)

    agents[name].type("/ship now", until=lambda: reviews(model))

    assert any(RULE in request.text for request in model.requests if OPENING not in request.text)
    assert not [row for row in conversation(reviews(model)[0]) if row[0] == "user" and RULE in row[1]]
