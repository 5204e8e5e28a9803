"""The MCP server: the `memory` tool and a slash command, over stdio."""

from pathlib import Path
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from memvet import __version__, tool
from memvet.errors import MemvetError
from memvet.memory.resident import Resident
from memvet.model import agent

# Some clients show the model only the first 250 characters.
_INSTRUCTIONS = (
    "You have memory that lasts between sessions. Unless a <memvet> block is already in this conversation, "
    'call the `memory` tool with action "view" before you start. Save the user\'s corrections and lasting '
    'facts with action "add".'
)

_PROMPT = "memories"  # a slash command; Gemini CLI has a /memory of its own

Context = ServerRequestContext[Any]


def serve(folder: Path | None, home: Path | None) -> None:
    # Opened at the first call, so that a store that cannot be used is an answer and not a crash.
    resident = Resident(folder, home)

    async def list_tools(context: Context, params: object) -> types.ListToolsResult:
        definition = types.Tool(name=tool.NAME, description=tool.DESCRIPTION, input_schema=tool.SCHEMA)
        definition.meta = {"anthropic/alwaysLoad": True}  # or Claude Code hides it behind a tool search
        return types.ListToolsResult(tools=[definition])

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        client = context.session.client_params
        author = agent(client.client_info.name if client else "")
        try:
            if params.name != tool.NAME:
                raise MemvetError(f"Unknown tool {params.name!r:.60}. The only tool is `{tool.NAME}`.")
            with resident.job() as workspace:
                reply = tool.call(workspace, params.arguments or {}, author)
        except (MemvetError, OSError) as error:
            reply = tool.Reply(str(error), is_error=True)
        # Text alone: given structured content too, Claude Code would show the model only that.
        return types.CallToolResult(content=[types.TextContent(text=reply.text)], is_error=reply.is_error)

    async def list_prompts(context: Context, params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(
            prompts=[types.Prompt(name=_PROMPT, description="Show what is remembered")]
        )

    async def get_prompt(context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name != _PROMPT:
            raise MCPError(types.INVALID_PARAMS, f"The only prompt is `{_PROMPT}`.")
        try:
            with resident.job() as workspace:
                text = tool.recital(workspace)
        except (MemvetError, OSError) as error:
            text = f"Tell me that my memory could not be read: {error}"
        return types.GetPromptResult(
            messages=[types.PromptMessage(role="user", content=types.TextContent(text=text))]
        )

    server = Server(
        "memvet",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )

    async def run() -> None:
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    anyio.run(run)
    resident.rest()
