"""What agents run."""

import click

from memvet.cli.frame import Command, enter_location


@click.command(cls=Command)
def mcp() -> None:
    """Serve the memory tool to an agent, over stdio.

    This is the command to put in an agent's list of MCP servers.

    \b
    Example:
      claude mcp add --scope user memvet -- memvet mcp
    """
    from memvet.mcp_server import serve

    serve(*enter_location())
