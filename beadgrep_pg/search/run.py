"""One search in one snapshot: its totals, and then its hits as a stream."""

import os
import time
from collections.abc import Iterator
from itertools import groupby

from beadgrep_pg.events import Around, Event, File
from beadgrep_pg.options.query import Query
from beadgrep_pg.replies import Remarks, Totals
from beadgrep_pg.search import advice, hits, ranked
from beadgrep_pg.search.cursor import Cursor
from beadgrep_pg.search.find import Found, find
from beadgrep_pg.search.lines import Fetcher, Kept, Reader
from beadgrep_pg.search.matcher import LAZY_MIXED, compile_match
from beadgrep_pg.search.places import Places, with_bead
from beadgrep_pg.search.scope import Scope
from beadgrep_pg.store.database import Cancellation, Connection
from beadgrep_pg.uri import make_uri


class Search:
    def __init__(
        self, conn: Connection, scope: Scope, query: Query, limit: int | None, cancel: Cancellation
    ) -> None:
        """Counts at once. `files` then holds the first `limit` that the cursor admits."""
        self._began = time.perf_counter()
        self._conn = conn
        self.query = query
        self._matcher = compile_match(conn, query, use_index=query.use_index)
        self.scope = scope = with_bead(conn, scope)
        self.cursor = Cursor(scope, query)
        self.fetcher = Fetcher(conn, scope)
        self.places = Places(conn, scope)
        self._kept: Kept | None = None
        self._left_out = 0
        if query.is_filtered:
            self._findings, self._kept, self._left_out = hits.recount(
                conn, self.fetcher, query, self._matcher, find(conn, scope, self._matcher), cancel
            )
            self.files = [f for f in self._findings.files if self.cursor.admits(f[:2])][:limit]
        else:
            self._findings = find(conn, scope, self._matcher, self.cursor.sql(), limit)
            self.files = self._findings.files
        self.totals: Totals = {
            "total_docs": self._findings.total_docs,
            "total_matches": self._findings.total_matches,
        }

    def uri(self, file: Found) -> str:
        return make_uri(self.scope.parts[file.rank].vault.name, file.path, file.is_document)

    def reader(self, around: Around, max_spans: int | None = None) -> Reader:
        matcher, invert = self._matcher, self.query.invert
        return Reader(self.fetcher, matcher, invert, self._kept, around, max_spans)

    def remarks(self) -> Remarks:
        """The fields that any shape of reply may end with."""
        conn, scope, query, findings = self._conn, self.scope, self.query, self._findings
        remarks: Remarks = {}
        if query.skip:
            remarks["skipped_matches"] = self._left_out
        if hint := advice.hint(conn, scope, query, findings, self._left_out):
            remarks["hint"] = hint
        warnings = [*scope.warnings, *advice.skipped_files(conn, scope, bool(findings.total_docs))]
        warnings += advice.encodings(conn, scope, query)
        # Which lines match is the same either way, but not where a match ends.
        if self._matcher.lazy_mixed and (query.is_filtered or not (query.is_list or query.invert)):
            warnings.append(" ".join(LAZY_MIXED))
        if warnings:
            remarks["warnings"] = warnings
        if query.then_ranked and not findings.total_docs:
            remarks["ranked"] = ranked.fallback(conn, scope, query)
        if query.stats:
            [(on_standby,)] = conn.execute("SELECT pg_is_in_recovery()")
            remarks["stats"] = {
                "freshness_ms": scope.freshness_ms,
                "standby": on_standby,
                "methods": findings.methods,
                "index": bool(findings.methods) and "scan" not in findings.methods,
                "search_ms": round((time.perf_counter() - self._began) * 1000, 1),
            }
        return remarks

    def events(self, offsets: bool) -> Iterator[Event]:
        query = self.query
        for start in range(0, len(self.files), 1000):
            some = self.files[start : start + 1000]
            if query.is_list:
                yield from map(self._file, some)
                continue
            places = dict(zip(some, self.places.of(some), strict=True))
            for in_bead, alike in groupby(some, lambda file: bool(places[file])):  # noqa: B023
                around = query.around if in_bead or not query.context_only_in_beads else (0, 0)
                for file, blob, lines in self.reader(around).read(list(alike), offsets=offsets):
                    yield self._file(file) | {"size": blob.size, "bead": places[file]}
                    shown = self.cursor.unfinished.get(file[:2], 0)
                    yield from (line for line in lines if line["line"] > shown) if shown else lines
        yield {"type": "end", **self.totals, **self.remarks()}

    def _file(self, file: Found) -> File:
        part = self.scope.parts[file.rank]
        on_disk = self.scope.caller.sees_host and part.vault.kind == "folder" and part.named is None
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
