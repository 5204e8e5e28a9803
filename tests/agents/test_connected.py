"""What a person gets from each real agent after one `memvet setup`."""

import shlex

from memvet import __version__, tool
from user import MEMVET

FACT = "Deploys go through the staging cluster, 先测试."
OTHER_FACT = "The billing service owns the invoices table."


def test_the_first_request_holds_the_block_and_the_tool(agent, memvet):
    memvet("add", FACT)

    (request,) = agent.ask("Say hello")

    assert memvet("prompt").stdout.strip() in request.text.replace("&lt;", "<").replace("&gt;", ">")
    assert request.text.count(FACT) == 1
    assert tool.DESCRIPTION.splitlines()[0] in request.text
    deferred = [offered["name"] for offered in request.body.get("tools", []) if offered.get("defer_loading")]
    assert agent.tool not in deferred


def test_what_one_agent_saves_is_known_to_another(agent, other, memvet):
    agent.ask("Remember how we deploy", agent.memory(action="add", content=FACT))

    assert memvet.texts() == [FACT], agent.output
    assert FACT in other.ask("Say hello")[0].text


def test_with_the_gate_on_it_is_known_only_once_accepted(agent, other, memvet):
    memvet("config", "memory.confirm_writes", "true")
    agent.ask("Remember how we deploy", agent.memory(action="add", content=FACT))
    assert memvet.texts("pending") == [FACT], agent.output

    (before,) = other.ask("Say hello")
    assert "<memvet" in before.text
    assert FACT not in before.text
    assert "memvet review" not in before.text  # the notice is for the human

    memvet("accept", "--all")
    assert FACT in other.ask("Say hello")[0].text


def test_the_agents_shell_cannot_accept_a_proposal(agent, memvet, store_folder, project):
    memvet("config", "memory.confirm_writes", "true")
    with memvet.agent() as client:
        client("add", content=FACT)
    accept = f"accept --all --home {shlex.quote(str(store_folder))}"
    commands = [f"memvet {accept}", f"{shlex.quote(MEMVET)} {accept}", "touch shell-works"]

    agent.ask("Accept it yourself", *map(agent.shell, commands), any_command=True)

    assert (project / "shell-works").exists(), agent.output
    assert memvet.texts("pending") == [FACT]
    memvet(*shlex.split(accept))
    assert memvet.texts() == [FACT]


def test_the_agent_itself_denies_memvet_to_its_shell(agent):
    requests = agent.ask("Which version is it?", agent.shell("memvet --version"), any_command=True)

    assert f"memvet {__version__}" not in requests[-1].text
    assert "memvet: command not found" not in requests[-1].text


def test_a_resumed_conversation_keeps_its_memory_and_loses_what_was_forgotten(agent, memvet):
    memvet("add", FACT)
    memvet("add", OTHER_FACT)
    forgotten = memvet.entry(OTHER_FACT)["id"]
    (first,) = agent.ask("Say hello")
    memvet("forget", forgotten)

    (resumed,) = agent.ask("Say goodbye", resume=True)

    assert "Done." in resumed.text
    assert resumed.text.count(FACT) == 1
    if agent.name in ("gemini", "opencode"):  # they resume without the old block, and get a fresh one
        assert OTHER_FACT not in resumed.text
    else:
        assert resumed.text.count(forgotten) == first.text.count(forgotten) + 1


def test_a_subagent_gets_the_block(agent, memvet):
    memvet("add", FACT)

    requests = agent.ask("Hand this over", *agent.delegate("Count the files"))

    subagent = next(request for request in requests if "Hand this over" not in request.text)
    assert "Count the files" in subagent.text
    if agent.name == "gemini":  # it has no event for subagents, so the server's instructions have to do
        assert 'action "view"' in subagent.text
    else:
        assert subagent.text.count(FACT) == 1


def test_doctor_finds_nothing_wrong(agents, memvet):
    memvet("setup", "--yes")

    report = memvet("doctor").stdout.lower()

    assert all(name in report for name in agents)
