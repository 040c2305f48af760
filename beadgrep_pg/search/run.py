"""One search in one snapshot: its totals, and then its hits as a stream."""

import os
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, cast

from beadgrep_pg.search import advice
from beadgrep_pg.search.cursor import Cursor
from beadgrep_pg.search.events import End, Event, File
from beadgrep_pg.search.find import Found, find
from beadgrep_pg.search.lines import Fetcher, Kept, Reader
from beadgrep_pg.search.matcher import compile_query
from beadgrep_pg.search.places import Places
from beadgrep_pg.search.scope import Scope
from beadgrep_pg.store.database import Cancellation, Connection
from beadgrep_pg.uri import make_uri


def with_bead(conn: Connection, scope: Scope) -> Scope:
    """`scope`, narrowed to the bead that its query names."""
    query = scope.query
    if not query.bead or scope.bead:
        return scope
    everywhere = replace(scope, query=replace(query, kind=None, glob=None))
    return replace(scope, bead=Places(conn, everywhere).choose(query.bead))


class Search:
    def __init__(
        self,
        conn: Connection,
        scope: Scope,
        limit: int | None,
        cancel: Cancellation,
        warnings: list[str],
        stats: dict[str, Any],
    ) -> None:
        """Counts at once. `files` then holds the first `limit` that the cursor admits."""
        self._began = time.perf_counter()
        self._conn = conn
        self._stats = stats
        self._warnings = warnings
        self.matcher = compile_query(conn, scope.query)
        self.scope = scope = with_bead(conn, scope)
        self.cursor = Cursor(scope)
        self.fetcher = Fetcher(conn, scope)
        self.places = Places(conn, scope)
        self.kept: Kept | None = None
        self._left_out = 0
        if scope.query.skip:
            from beadgrep_pg.search.skip import apply_skip

            everything = find(conn, scope, self.matcher)
            self.findings, self.kept, self._left_out = apply_skip(
                self.fetcher, scope, self.matcher, everything, cancel
            )
            self.files = [f for f in self.findings.files if self.cursor.admits(f[:2])][:limit]
        else:
            self.findings = find(conn, scope, self.matcher, self.cursor.sql(), limit)
            self.files = self.findings.files

    def uri(self, file: Found) -> str:
        return make_uri(self.scope.parts[file.rank].vault.name, file.path, file.is_document)

    def remarks(self) -> dict[str, Any]:
        """The fields that any shape of reply may end with."""
        query, findings = self.scope.query, self.findings
        remarks: dict[str, Any] = {}
        if query.skip:
            remarks["skipped_matches"] = self._left_out
        if hint := advice.hint(self._conn, self.scope, findings, self._left_out):
            remarks["hint"] = hint
        skipped = advice.skipped_files(self._conn, self.scope, bool(findings.total_docs))
        if warnings := self._warnings + skipped:
            remarks["warnings"] = warnings
        if query.then_ranked and not findings.total_docs:
            from beadgrep_pg.search.ranked import fallback

            remarks["ranked"] = fallback(self._conn, self.scope)
        if query.stats:
            [(on_standby,)] = self._conn.execute("SELECT pg_is_in_recovery()")
            remarks["stats"] = self._stats | {
                "standby": on_standby,
                "methods": findings.methods,
                "index": bool(findings.methods) and "scan" not in findings.methods,
                "search_ms": round((time.perf_counter() - self._began) * 1000, 1),
            }
        return remarks

    def events(self, offsets: bool) -> Iterator[Event]:
        query = self.scope.query
        for start in range(0, len(self.files), 1000):
            some = self.files[start : start + 1000]
            if query.count_only or query.files_with_matches:
                yield from map(self._file, some)
                continue
            places = dict(zip(some, self.places.of(some), strict=True))
            for in_bead, alike in groupby(some, lambda file: bool(places[file])):  # noqa: B023
                around = query.around if in_bead or not query.context_only_in_beads else (0, 0)
                reader = Reader(self.fetcher, self.scope, self.matcher, self.kept, around)
                for file, blob, lines in reader.read(list(alike), offsets=offsets):
                    yield self._file(file) | {"size": blob.size, "bead": places[file]}
                    shown = self.cursor.unfinished.get(file[:2], 0)
                    yield from (line for line in lines if line["line"] > shown) if shown else lines
        totals = {
            "total_docs": self.findings.total_docs,
            "total_matches": self.findings.total_matches,
        }
        yield cast(End, {"type": "end"} | totals | self.remarks())

    def _file(self, file: Found) -> File:
        part = self.scope.parts[file.rank]
        on_disk = (
            self.scope.caller.is_operator and part.vault.kind == "folder" and part.named is None
        )
        return {
            "type": "file",
            "vault": part.vault.name,
            "uri": self.uri(file),
            "path": part.shown(file.path),
            "named": part.named,
            "local_path": os.path.join(part.vault.source, file.path) if on_disk else None,
            "matches": file.matches,
            "size": 0,
            "bead": None,
        }
