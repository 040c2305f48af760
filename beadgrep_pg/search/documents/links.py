"""A vault's links, as one caller may know them."""

import json
from collections.abc import Mapping
from typing import Any

from psycopg import RawCursor

from beadgrep_pg.replies import Link, Links
from beadgrep_pg.search.engine.find import run
from beadgrep_pg.search.results import advice
from beadgrep_pg.search.scope.parts import Scope, allowed
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import literal, queries


class VisibleLinks:
    """Links resolved as if the vault held only the files in the caller's scope.

    Otherwise a narrowed token could guess at paths and headings outside it: by whether a link to
    them is broken, or by a wiki link that prefers such a file to its namesake in scope.
    """

    def __init__(self, conn: Connection, scope: Scope) -> None:
        self._conn, part, sql = conn, scope.parts[0], queries("links")
        limits = {"vault": part.vault.id, "allowed": allowed(part, scope.caller)}
        self._links = sql["in_scope"].format(**limits)
        self._hidden: dict[str, None] = {}
        if scope.caller.is_narrowed:
            self._hidden = {
                path: None for (path,) in run(conn, sql["outside_scope"].format(**limits))
            }

    def select(
        self, name: str, drafts: Mapping[str, object] | None = None, **fields: object
    ) -> list[Any]:
        """The rows of a named query over the links. With `drafts`, which stand in for those
        documents, it has only the links that a change to them could break."""
        statement = queries("links")[name].format(links=self._links, **fields)
        values = [json.dumps({**self._hidden, **(drafts or {})}), list(drafts) if drafts else None]
        return RawCursor(self._conn).execute(statement, values, prepare=False).fetchall()


def listed(
    conn: Connection, scope: Scope, to: str | None, broken: bool, limit: int | None, offset: int
) -> Links:
    [part] = scope.parts
    tests = [f"f.to_path = {literal(to)}"] if to is not None else []
    rows = VisibleLinks(conn, scope).select(
        "listed",
        test=" AND ".join(tests + ["f.broken"] * broken) or "true",
        limit=limit or "ALL",
        offset=offset,
    )
    if offset and not rows:
        total = listed(conn, scope, to, broken, 1, 0)["total"]
    else:
        total = rows[0][-1] if rows else 0
    links = [
        Link(path=path, line=line, target=target, to_path=to_path, anchor=anchor, broken=is_broken)
        for path, line, target, to_path, anchor, is_broken, _ in rows
    ]
    reply = Links(vault=part.vault.name, total=total, returned=len(links), links=links)
    reply["truncated"] = False
    if (end := offset + len(links)) < total:
        reply.update({"truncated": True, "hint": advice.more_at_offset(end)})
    if scope.warnings:
        reply["warnings"] = list(scope.warnings)
    return reply
