"""Hits with the commits that last changed their lines. Git is asked, for the hits shown alone."""

from collections.abc import Iterable, Iterator
from itertools import islice

from beadgrep_pg import deadline
from beadgrep_pg.errors import unavailable
from beadgrep_pg.events import Line
from beadgrep_pg.search.engine.findings import Found
from beadgrep_pg.search.history.document_history import UNCOMMITTED, DocumentLog
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.sources.runner import GitError
from beadgrep_pg.store.connection import Connection

_AT_ONCE = 20_000


def blamed(
    conn: Connection,
    scope: Scope,
    file: Found,
    oid: str,
    lines: Iterable[Line],
) -> Iterator[Line]:
    part, remaining = scope.parts[file.part_index], iter(lines)
    while some := list(islice(remaining, _AT_ONCE)):
        deadline.check()
        hits, found = [line["line"] for line in some if line["hit"]], {}
        try:
            if part.vault.id in scope.sources:
                found = DocumentLog(conn, scope, part).blame(file, oid, hits)
        except GitError:
            if scope.caller.sees_host:
                raise
            raise unavailable(f"The source of {part.vault.name} cannot be read.") from None
        for line in some:
            yield {**line, "blame": found.get(line["line"], UNCOMMITTED)} if line["hit"] else line
