"""Putting the docstrings of the replies' fields into the OpenAPI document.

Pydantic can read a class's own attribute docstrings, but not those that a `TypedDict` inherits, and
it would parse the sources at every start. This runs only when the document is asked for.
"""

import ast
import inspect
from functools import cache
from itertools import pairwise
from typing import Any

from fastapi import FastAPI

from beadgrep_pg import replies


class DescribedApp(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        for name, schema in document["components"]["schemas"].items():
            if name in replies.__all__:
                descriptions = _field_descriptions(getattr(replies, name))
                for field, field_schema in schema["properties"].items():
                    field_schema["description"] = descriptions[field]
        return document


@cache
def _field_descriptions(reply: type) -> dict[str, str]:
    descriptions: dict[str, str] = {}
    for base in vars(reply)["__orig_bases__"]:
        if isinstance(base, type):  # `TypedDict` itself is no class.
            descriptions |= _field_descriptions(base)
    [definition] = ast.parse(inspect.getsource(reply)).body
    assert isinstance(definition, ast.ClassDef)
    for statements in pairwise(definition.body):
        match statements:
            case ast.AnnAssign(target=ast.Name(field)), ast.Expr(ast.Constant(str(docstring))):
                descriptions[field] = " ".join(docstring.split())
    return descriptions
