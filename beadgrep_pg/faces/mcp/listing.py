"""What a client is told of the tools: a short list, and resources with all their arguments."""

import json
from functools import cache
from typing import Any

from mcp import types

from beadgrep_pg.faces.mcp.tools import TOOLS, Tool
from beadgrep_pg.options.declare import declared
from beadgrep_pg.options.writing import Writing

RESOURCE_PREFIX = "bead-grep://arguments/"
_WRITING = {"replace", "_vault_skill_ack", *(each.name for each in declared(Writing))}


def _tools_for(can_write: bool) -> dict[str, Tool]:
    return {name: tool for name, tool in TOOLS.items() if can_write or not tool.writes}


@cache
def tools(can_write: bool) -> list[types.Tool]:
    return [_listed(name, tool, can_write) for name, tool in _tools_for(can_write).items()]


def _listed(name: str, tool: Tool, can_write: bool) -> types.Tool:
    description, arguments, writes = tool.description, tool.listed, tool.writes
    if can_write and (more := tool.for_writers):
        description, arguments = f"{description} {more.description}", {**arguments, **more.listed}
        writes = True
    whole = _schema(name, can_write)
    properties = {
        argument: _plain(argument, whole["properties"][argument], words)
        for argument, words in arguments.items()
    }
    required = {"required": whole["required"]} if "required" in whole else {}
    return types.Tool(
        name=name,
        title=tool.title,
        description=description,
        input_schema={"type": "object", "properties": properties, **required},
        annotations=types.ToolAnnotations(
            read_only_hint=not writes, destructive_hint=writes, open_world_hint=False
        ),
    )


def _plain(name: str, schema: dict[str, Any], description: str) -> dict[str, Any]:
    """An argument with one type. Some clients, such as Vertex AI, refuse a choice of types."""
    kinds = [each["type"] for each in schema.get("anyOf", [schema])]
    plain: dict[str, Any] = {"type": kinds[0]}
    # Most calls name one vault, and a replace can have no more.
    if "array" in kinds and name != "vault":
        plain = {"type": "array", "items": {"type": "string"}}
    if schema.get("default"):
        plain["default"] = schema["default"]
    return plain | {"description": description} if description else plain


@cache
def _schema(name: str, can_write: bool) -> dict[str, Any]:
    """All of a tool's arguments, without the titles and empty defaults that only cost tokens."""
    schema: dict[str, Any] = TOOLS[name].arguments.model_json_schema()
    del schema["title"]
    for argument, field in list(schema["properties"].items()):
        del field["title"]
        if field.get("default", 0) in (None, "", []):
            del field["default"]
        if argument in _WRITING and not can_write:
            del schema["properties"][argument]
    return schema


def argument_names(name: str, can_write: bool) -> list[str]:
    return list(_schema(name, can_write)["properties"])


def resources(can_write: bool) -> list[types.Resource]:
    return [
        types.Resource(
            uri=RESOURCE_PREFIX + name,
            name=name,
            description=f"Every argument of {name}, as a JSON Schema",
            mime_type="application/json",
        )
        for name in _tools_for(can_write)
    ]


def resource_text(uri: str, can_write: bool) -> str | None:
    name = uri.removeprefix(RESOURCE_PREFIX)
    if name == uri or name not in _tools_for(can_write):
        return None
    return json.dumps(_schema(name, can_write), ensure_ascii=False)
