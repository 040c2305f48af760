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
from beadgrep_pg.faces.mcp import listing
from beadgrep_pg.faces.mcp.normalize import normalized
from beadgrep_pg.faces.mcp.tools import TOOLS
from beadgrep_pg.faces.mcp.truncate import truncated_json
from beadgrep_pg.service import Service

_INSTRUCTIONS = (
    "Exact search and safe replace over document vaults. Start with akb_grep for exact text, "
    "akb_search for a topic, and bead_grep for agents' notes. Leave out the arguments that you do "
    "not need. Tools take more than they list, such as akb_grep's having, lacking, where "
    f"and files_from: see the resource {listing.RESOURCE_PREFIX}TOOL."
)
_RESOURCE_NOT_FOUND = -32002


def build(runner: CallRunner, caller: Caller | None = None) -> Server[Any]:
    """With no `caller`, each request must have been given one by the HTTP guard."""

    def can_write(context: Any) -> bool:
        return bool((caller or context.request.state.caller).can_write)

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listing.tools(can_write(context)))

    async def list_resources(context: Any, params: Any) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=listing.resources(can_write(context)))

    async def list_resource_templates(
        context: Any, params: Any
    ) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def read_resource(
        context: Any, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        if not (text := listing.resource_text(params.uri, can_write(context))):
            said = f"There is no resource {params.uri[:200]!a}. Read a document with akb_get."
            raise MCPError(_RESOURCE_NOT_FOUND, said)
        found = types.TextResourceContents(uri=params.uri, mime_type="application/json", text=text)
        return types.ReadResourceResult(contents=[found])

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
        on_list_resources=list_resources,
        on_list_resource_templates=list_resource_templates,
        on_read_resource=read_resource,
    )


async def _call(
    runner: CallRunner, caller: Caller, params: types.CallToolRequestParams, dropped: Dropped | None
) -> object:
    if params.name not in TOOLS:
        names = ", ".join(tool.name for tool in listing.tools(caller.can_write))
        said = f"There is no tool {params.name[:60]!a}. The tools are {names}."
        raise MCPError(types.INVALID_PARAMS, said)
    model = TOOLS[params.name].arguments
    try:
        arguments = model.model_validate(normalized(model, params.arguments or {}))
    except ValidationError as error:
        names = ", ".join(listing.argument_names(params.name, caller.can_write))
        raise bad_arguments(error.errors(), f"{params.name} takes {names}.") from None
    ack, token = getattr(arguments, "guide_ack", None), caller.token_id or "operator"
    agent = replace(caller, names_paths=False, administers=False)
    agent = replace(agent, guided=True, guide_ack=ack, token_id=token)
    return await runner.call(agent, arguments.call, dropped)


def serve_stdio(*, read_only: bool) -> None:
    async def serve() -> None:
        runner = CallRunner(Service(watch=True))
        # Each session is a new agent, who has read no guide.
        token_id = f"stdio-{secrets.token_hex(8)}"
        server = build(runner, replace(OPERATOR, token_id=token_id, only_reads=read_only))
        try:
            async with stdio_server() as (incoming, outgoing):
                await server.run(incoming, outgoing, server.create_initialization_options())
        finally:
            runner.close()

    asyncio.run(serve())
