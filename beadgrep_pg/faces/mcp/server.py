"""The tools on the MCP SDK's server."""

import asyncio
import secrets
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError
from pydantic import ValidationError

from beadgrep_pg.access.caller import OPERATOR, Caller
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.arguments import bad_arguments
from beadgrep_pg.faces.call_runner import CallRunner, Dropped
from beadgrep_pg.faces.mcp.normalize import normalized
from beadgrep_pg.faces.mcp.tools import TOOLS
from beadgrep_pg.faces.mcp.truncate import truncated_json
from beadgrep_pg.service import Service

_INSTRUCTIONS = (
    "Exact search and safe replace over document vaults. Start with akb_grep for exact text, "
    "akb_search for a topic, and bead_grep for agents' notes. Preview a replace with dry_run."
)


def _schema(model: Any) -> dict[str, Any]:
    """The tool's input schema, without the titles and empty defaults that only cost tokens.

    Every optional argument admits null. A client in strict mode makes a model send all of them,
    and without null the model would have to invent a value.
    """
    schema = model.model_json_schema()
    for name, field in schema["properties"].items():
        del field["title"]
        if field.get("default", 0) in (None, "", []):
            del field["default"]
        if name not in schema.get("required", ()):
            _admit_null(field)
    return {key: value for key, value in schema.items() if key != "title"}


def _admit_null(field: dict[str, Any]) -> None:
    if "anyOf" not in field:
        constraints = [key for key in field if key not in ("description", "default")]
        field["anyOf"] = [{key: field.pop(key) for key in constraints}]
    if {"type": "null"} not in field["anyOf"]:
        field["anyOf"].append({"type": "null"})


def build(runner: CallRunner, caller: Caller | None = None) -> Server[Any]:
    """With no `caller`, each request must have been given one by the HTTP guard."""
    listed = [
        types.Tool(
            name=name,
            title=tool.title,
            description=tool.description,
            input_schema=_schema(tool.arguments),
            annotations=types.ToolAnnotations(
                read_only_hint=not tool.writes, destructive_hint=tool.writes, open_world_hint=False
            ),
        )
        for name, tool in TOOLS.items()
    ]

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed)

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        request = None if caller else context.request.state
        if request and params.name in TOOLS:
            request.tool = params.name
        elif request:  # The name is the caller's own text, and the log keeps none of that.
            request.tool, request.outcome = "unknown tool", "invalid_argument"
        try:
            result = await _call(
                runner, caller or context.request.state.caller, params, request and request.dropped
            )
            failed = False
        except BeadGrepError as error:
            result, failed = error.body(), True
            if request:
                request.outcome = error.code
        text = await runner.in_thread(
            lambda: truncated_json(result, runner.service.settings.mcp_chars)
        )
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=text)], is_error=failed
        )

    return Server(
        "bead-grep",
        version=version("bead-grep"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def _call(
    runner: CallRunner, caller: Caller, params: types.CallToolRequestParams, dropped: Dropped | None
) -> object:
    if params.name not in TOOLS:
        said = f"There is no tool {params.name[:60]!a}. The tools are {', '.join(TOOLS)}."
        raise MCPError(types.INVALID_PARAMS, said)
    model = TOOLS[params.name].arguments
    try:
        arguments = model.model_validate(normalized(model, params.arguments or {}))
    except ValidationError as error:
        raise bad_arguments(error.errors()) from None
    ack, token = getattr(arguments, "guide_ack", None), caller.token_id or "operator"
    agent = replace(caller, names_paths=False, administers=False)
    agent = replace(agent, guided=True, guide_ack=ack, token_id=token)
    return await runner.call(agent, arguments.call, dropped)


def serve_stdio() -> None:
    async def serve() -> None:
        runner = CallRunner(Service(watch=True))
        # Each session is a new agent, who has read no guide.
        server = build(runner, replace(OPERATOR, token_id=f"stdio-{secrets.token_hex(8)}"))
        try:
            async with stdio_server() as (incoming, outgoing):
                await server.run(incoming, outgoing, server.create_initialization_options())
        finally:
            runner.close()

    asyncio.run(serve())
