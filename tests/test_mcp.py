import json
import re

from memvet import tool
from memvet.model import Scope


def id_in(reply):
    return re.search(r"\[(\w+)\]", reply)[1]


def test_the_tool_is_small(memvet):
    with memvet.agent() as agent:
        (definition,) = agent.portal.call(agent.client.list_tools).tools
    assert definition.name == "memory"
    assert len(definition.input_schema["properties"]["action"]["enum"]) == 9
    assert len(json.dumps(definition.model_dump(by_alias=True, exclude_none=True))) / 4 <= 600


def test_an_agent_uses_all_nine_actions(memvet):
    with memvet.agent("some-agent") as agent:
        first = id_in(agent("add", content="Install with npm", why="the lock file", target=None, query=""))
        agent("add", content="Never force-push", target="pitfalls")
        assert "Install with npm" in agent("view")
        assert agent("search", query="installing") == f"- [{first}] Install with npm\n"
        assert "the lock file" in agent("expand", old_text=first)
        agent("mark", old_text="with npm", outcome="failure")
        assert agent("replace", old_text=first, content="Install with npm ci") == f"Updated [{first}]."
        second = id_in(agent("supersede", old_text="npm ci", content="Install with pnpm", harsh=True))
        agent("remove", old_text=second)
        assert "pnpm" not in agent("view")
        agent("restore", old_text="pnpm")
    old, new = memvet.entry("Install with npm ci"), memvet.entry("Install with pnpm")
    assert (old["use_count"], old["failure_count"], old["superseded_by"]) == (1, 1, new["uid"])
    assert (new["status"], new["confidence"], new["source"]) == ("active", 0.5, "some-agent")


def test_a_running_server_follows_the_settings_and_never_shows_a_proposal(memvet):
    with memvet.agent() as agent:
        agent("add", content="Lint with ruff")
        memvet("config", "memory.confirm_writes", "true")
        reply = agent("add", content="Deploy on Fridays")
        assert "not stored" in reply
        assert "Fridays" not in agent("view") + agent("search", query="Fridays")
        for old_text in "Fridays", id_in(reply):
            agent("expand", old_text=old_text, error=True)
            agent("restore", old_text=old_text, error=True)
        memvet("accept", id_in(reply))
        assert "Fridays" in agent("view")
        memvet("config", "--project", "memory.enabled", "false")
        assert "turned memory off" in agent("add", content="More", error=True)
        assert memvet("prompt").stdout == ""


def test_a_write_names_what_is_similar_and_nothing_else(memvet):
    memvet("add", "Use npm, never pnpm")
    memvet("add", "The staging database is reset every night")
    with memvet.agent() as agent:
        reply = agent("add", content="Use pnpm, never npm")
    assert "Use npm, never pnpm" in reply
    assert "staging" not in reply


def test_refusals_say_what_to_do(workspace, human, bot):
    one, two = human.add("Run the unit tests"), human.add("Run the slow tests")
    cases = [
        ({"action": "accept"}, "Use one of: view"),
        ({}, "Give an `action`"),
        ({"action": "add", "content": "x", "kind": "fact"}, "Use one of: working"),
        ({"action": "add", "content": "x", "scope": "team"}, "Use one of: project"),
        ({"action": "add", "text": "x"}, "Unknown argument 'text'"),
        ({"action": "add", "content": ["x"]}, "must be a string"),
        ({"action": "add", "content": " "}, "needs `content`"),
        ({"action": "add", "content": "x" * 8001}, "Shorten or split"),
        ({"action": "remove", "old_text": "tests"}, f"{one.id}.*\n.*{two.id}"),
        ({"action": "remove", "old_text": "\ud800"}, "Use `search`"),
        ({"action": "replace", "old_text": one.id}, "needs `content`"),
    ]
    for arguments, message in cases:
        reply = tool.call(workspace, arguments, bot.author)
        assert reply.is_error
        assert re.search(message, reply.text), reply.text
    assert workspace.entries() == [one, two]


def test_a_broken_store_is_an_answer_and_not_a_crash(memvet, store_folder):
    store_folder.mkdir()
    (store_folder / "memory.db").write_text("not a database " * 100)
    with memvet.agent() as agent:
        assert "memory.db" in agent("view", error=True)


def test_the_slash_command_shows_active_entries_and_only_the_number_that_wait(memvet, human, bot):
    human.add("Use pnpm")
    bot.add("Deploy on Fridays", scope=Scope.GLOBAL)
    with memvet.agent() as agent:
        (prompt,) = agent.portal.call(agent.client.list_prompts).prompts
        (message,) = agent.portal.call(agent.client.get_prompt, prompt.name).messages
        assert '"view"' in agent.client.instructions[:250]
    assert "Use pnpm" in message.content.text
    assert "wait for my review: 1" in message.content.text
    assert "Fridays" not in message.content.text
