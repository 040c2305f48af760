"""The files that were not read as UTF-8."""

from typing import NamedTuple

from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries


class NotUtf8(NamedTuple):
    part_index: int
    path: str
    encoding: str
    total: int
    """How many such files there are, whatever the limit."""


def not_utf8(
    conn: Connection,
    files: str,
    wanted: str = "true",
    limit: int | None = None,
    blobs: str = "blobs",
    *,
    doubtful: bool = False,
) -> list[NotUtf8]:
    """Those of `files`, a query from `Scope.files`, that meet `wanted`. With `doubtful`, only
    those with no BOM to say what they are."""
    test = "b.encoding = 'windows-1252'" if doubtful else "true"
    statement = queries("encodings")["not_utf8"]
    statement = statement.format(
        files=files, wanted=wanted, test=test, limit=limit or "ALL", blobs=blobs
    )
    return list(map(NotUtf8._make, conn.execute(statement, prepare=False).fetchall()))
