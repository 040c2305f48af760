"""Searching the text files of a named folder that holds no document."""

from dataclasses import replace

from beadgrep_pg.search.engine.find import run
from beadgrep_pg.search.engine.sync_cache import until_next_sync
from beadgrep_pg.search.scope.parts import Part, Scope
from beadgrep_pg.store.connection import Connection


def with_text_folders(conn: Connection, scope: Scope) -> Scope:
    if scope.wants_every_file:
        return scope
    changed = {
        index: part._replace(holds_only_text=True)
        for index, part in enumerate(scope.parts)
        if part.named is not None and not part.file and _holds_only_text(conn, scope, part)
    }
    if not changed:
        return scope
    return replace(scope, parts=[changed.get(n, part) for n, part in enumerate(scope.parts)])


def _holds_only_text(conn: Connection, scope: Scope, part: Part) -> bool:
    files = Scope([part._replace(outside=(), hidden=())], scope.caller).files("f.is_document")
    statement = f"SELECT EXISTS ({files}) AND NOT EXISTS ({files} AND f.is_document)"
    [(is_so,)] = until_next_sync(conn, [part], statement, lambda: run(conn, statement))
    return bool(is_so)
