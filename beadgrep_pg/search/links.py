"""Listing a vault's links."""

from beadgrep_pg.replies import Link, Links
from beadgrep_pg.search.find import run
from beadgrep_pg.search.scope import Scope, allowed
from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.queries import literal, queries


def listed(
    conn: Connection, scope: Scope, to: str | None, broken: bool, limit: int | None, offset: int
) -> Links:
    [part] = scope.parts
    tests = [f"f.to_path = {literal(to)}"] if to is not None else []
    statement = queries("links")["listed"].format(
        vault=part.vault.id,
        allowed=allowed(part, scope.caller),
        test=" AND ".join(tests + ["f.broken"] * broken) or "true",
        limit=limit or "ALL",
        offset=offset,
    )
    rows = run(conn, statement)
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
        reply.update({"truncated": True, "hint": f"For the rest, pass offset {end}."})
    if scope.warnings:
        reply["warnings"] = list(scope.warnings)
    return reply
