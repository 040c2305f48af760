"""Reading a tool's arguments as a language model means them.

A model often fills in every argument of a tool, with an empty value for those that it does not
use, and some clients send a list as its JSON text.
"""

from collections.abc import Mapping
from typing import Any, get_origin

from pydantic import BaseModel

from beadgrep_pg.errors import invalid
from beadgrep_pg.options.json_lists import json_list

# For these, 0 asks for something: no lines of context, or no folders below this one.
_ZERO_IS_USEFUL = ("context", "depth")
_DOCUMENTS = ("all", "documents", "document")


def normalized(model: type[BaseModel], given: Mapping[str, Any]) -> dict[str, Any]:
    """`given` with lists parsed, and without the optional arguments that are only placeholders."""
    arguments = dict(given)
    # Clients of AKB send these two. Nothing here is archived, and the tools list only documents.
    arguments.pop("include_archived", None)
    if (content_type := arguments.pop("content_type", None)) and content_type not in _DOCUMENTS:
        remedy = "Use all or documents. For other files, call akb_grep with include_text_files."
        raise invalid(f"Only documents are listed, and no {str(content_type)[:40]!r}.", remedy)
    for attribute, field in model.model_fields.items():
        name = field.alias or attribute
        if name not in arguments or field.is_required():
            continue
        value = arguments[name]
        if get_origin(field.annotation) is list and (items := json_list(value)) is not None:
            value = arguments[name] = items
        if _is_placeholder(name, value):
            del arguments[name]
    return arguments


def _is_placeholder(name: str, value: object) -> bool:
    if value == "":
        # An empty `replace` can also mean "delete the matches". `AkbGrepArguments` decides.
        return name != "replace"
    if value == 0 and not isinstance(value, bool):
        return name not in _ZERO_IS_USEFUL
    return value is None or value == []
