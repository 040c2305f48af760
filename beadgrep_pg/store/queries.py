"""Named queries, kept in `sql/*.sql` under `-- name: x` headers."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from psycopg import sql


@cache
def queries(file: str) -> dict[str, str]:
    text = (Path(__file__).parent / "sql" / f"{file}.sql").read_text("utf-8")
    parts = re.split(r"^-- name: (\w+)\n", text, flags=re.MULTILINE)
    return {
        name: body.strip().rstrip(";") for name, body in zip(parts[1::2], parts[2::2], strict=True)
    }


def literal(text: str) -> str:
    """`text` as an SQL constant. Unlike a parameter, it is known to the planner."""
    return sql.quote(text)


def array_text(values: Iterable[int]) -> str:
    """A parameter for `%s::int[]`, which the driver passes on far faster than a list."""
    return f"{{{','.join(map(str, values))}}}"


def text_array(texts: Iterable[str]) -> str:
    """The literal of an array of texts, to pass as the parameter `%s::text[]`."""
    escaped = (text.replace("\\", "\\\\").replace('"', '\\"') for text in texts)
    return "{" + ",".join(f'"{text}"' for text in escaped) + "}"


def integers(values: Iterable[int], kind: str = "int") -> str:
    return f"'{array_text(values)}'::{kind}[]"
