"""What agents run, and having them read their memory again."""

import click

from memvet.cli.frame import Command, command, enter_location, one_of
from memvet.cli.output import tell
from memvet.config import AGENTS
from memvet.memory.workspace import Workspace


@click.command(cls=Command)
def mcp() -> None:
    """Serve the memory tool to an agent, over stdio.

    `memvet setup` registers this with the agents that it knows, and prints what to paste into others.

    \b
    Example:
      memvet mcp -C ~/src/shop
    """
    from memvet.mcp_server import serve

    serve(*enter_location())


@click.command(cls=Command)
@click.argument("agent", type=one_of(AGENTS))
def hook(agent: str) -> None:
    """Answer one of an agent's hook events, read from standard input.

    `memvet setup` has each agent run this. It exits 0 whatever the input.

    \b
    Example:
      echo '{"hook_event_name": "SessionStart"}' | memvet hook claude
    """
    from memvet.hook import run

    run(agent, enter_location()[1])


@command(writes=True)
def reload(workspace: Workspace) -> None:
    """Have this project's open conversations get the whole block afresh.

    They are told of each change without this.

    \b
    Example:
      memvet reload
    """
    workspace.store.conversations.owe_block(workspace.project.number)
    tell("Open conversations get the whole block with their next prompt.")
