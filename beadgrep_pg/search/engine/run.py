"""One search in one snapshot: its totals, its files, and what there is to say of them."""

import time
from collections.abc import Iterable

from beadgrep_pg.events import Around, Line
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, joined
from beadgrep_pg.options.declare import words
from beadgrep_pg.options.query import Query
from beadgrep_pg.replies import Remarks, Totals
from beadgrep_pg.search.engine import hits
from beadgrep_pg.search.engine.find import Findings, Found, every_file, find
from beadgrep_pg.search.engine.matcher import LAZY_MIXED, compile_match
from beadgrep_pg.search.engine.spanning import compile_spanning
from beadgrep_pg.search.engine.windows import Finder
from beadgrep_pg.search.history import blame
from beadgrep_pg.search.ranked import ranking
from beadgrep_pg.search.results import advice, phrase_hint
from beadgrep_pg.search.results.cursor import Cursor
from beadgrep_pg.search.results.fetcher import Blob, Fetcher
from beadgrep_pg.search.results.hit_lines import Kept, Reader
from beadgrep_pg.search.scope import conditions, unindexed
from beadgrep_pg.search.scope.bead_places import Places, with_bead
from beadgrep_pg.search.scope.ignore_files import without_ignored
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.uri import make_uri


class Search:
    def __init__(self, conn: Connection, scope: Scope, query: Query) -> None:
        self._began = time.perf_counter()
        self.conn, self.query = conn, query
        self._spanning = None
        if query.spans_lines:
            self._spanning = compile_spanning(conn, query, scope, use_index=query.use_index)
            self.matcher = self._spanning.lines
        else:
            self.matcher = compile_match(conn, query, use_index=query.use_index)
        self._phrase = None if query.cursor or query.files else phrase_hint.as_phrase(query)
        if scope.reads_disk:
            # The files that only the phrase matches are needed for the hint.
            unindexed.load(
                conn, scope, query, phrase_hint.sieve(conn, scope, self.matcher, self._phrase)
            )
        self._whole = with_bead(conn, without_ignored(conn, scope))
        self.scope = scope = conditions.narrowed(conn, self._whole, query, query.use_index)
        self.cursor = Cursor(scope, query)
        self.fetcher = Fetcher(conn, scope)
        self.places = Places(conn, scope)
        self.findings = Findings(0, 0, 0, [], [])
        self.files: list[Found] = []
        self._kept: Kept | None = None
        self._left_out = 0
        self.is_preview = False
        """Before a replace, the hits that only a phrase would find are counted at any cost."""
        self.phrase_hint = ""
        """After `remarks`: what there is to say of them."""

    @property
    def is_counted_in_sql(self) -> bool:
        query = self.query
        by_hand = query.count_matches or query.files or query.files_without_match
        return not (query.is_filtered or by_hand or query.max_count == 0)

    def count(self, limit: int | None, *, sort: bool = False) -> None:
        """`files` then holds the first `limit` that the cursor admits."""
        if self.is_counted_in_sql and not sort:
            asked = self.cursor.sql(), limit, self.query.max_count
            self.findings = find(self.conn, self.scope, self.matcher, *asked)
            self.files = self.findings.files
            return
        files = list(self._every_one())
        total = sum(file.matches for file in files)
        self.findings = self.findings._replace(total_docs=len(files), total_matches=total)
        if sort:
            files.sort(
                key=lambda f: (self.scope.parts[f.rank].named or 0, f.rank, f.path.split("/"))
            )
        self.files = [file for file in files if self.cursor.admits(file[:2])][:limit]

    def _every_one(self) -> Iterable[Found]:
        conn, scope, query = self.conn, self.scope, self.query
        if query.files:
            return every_file(conn, scope, unread_too=True)
        if query.max_count == 0:
            return []
        if self._spanning:
            finder = Finder(conn, scope, self._spanning)
            self.findings, self._kept, self._left_out = finder.find(query)
        else:
            self.findings = find(conn, scope, self.matcher)
        if query.has_regions and not self._spanning:
            self.findings, self._kept, self._left_out = hits.recount(
                conn, self.fetcher, query, self.matcher, self.findings
            )
        files = self.findings.files
        if query.files_without_match:
            self.findings, matching = self.findings._replace(text_files=0), {f[:2] for f in files}
            return (f for f in every_file(conn, scope, unread_too=False) if f[:2] not in matching)
        if query.count_matches:
            return (
                file._replace(matches=sum(len(line["spans"]) or 1 for line in lines))
                for file, _, lines in self.reader((0, 0)).read(files)
            )
        return (f._replace(matches=min(f.matches, query.max_count or f.matches)) for f in files)

    @property
    def totals(self) -> Totals:
        return {
            "total_docs": self.findings.total_docs,
            "total_matches": self.findings.total_matches,
        }

    def uri(self, file: Found) -> str:
        """Empty for a file that is in no vault."""
        name = self.scope.parts[file.rank].vault.name
        return name and make_uri(name, file.path, file.is_document)

    def reader(self, around: Around, max_spans: int | None = None) -> Reader:
        return Reader(self.fetcher, self.matcher, self.query, self._kept, around, max_spans)

    def _counts_wrapped(self) -> bool:
        matters = self.is_preview or not self.findings.total_docs
        return phrase_hint.reads_little(self.scope) and (
            matters or phrase_hint.is_cheap(self.conn, self.scope)
        )

    def blamed(self, file: Found, blob: Blob, lines: Iterable[Line]) -> Iterable[Line]:
        if not self.query.blame:
            return lines
        return blame.blamed(self.conn, self.scope, file, blob.oid, lines)

    def remarks(self) -> Remarks:
        """The fields that any shape of reply may end with."""
        conn, scope, query, findings = self.conn, self.scope, self.query, self.findings
        remarks: Remarks = {}
        if query.has_regions:
            remarks["skipped_matches"] = self._left_out
        hints: list[str] = []
        if not findings.total_docs:
            hints += advice.why_empty(conn, scope, query, findings, self._left_out)
        if self._phrase and not self._counts_wrapped():
            self.phrase_hint = phrase_hint.UNCOUNTED
        elif self._phrase and (missed := phrase_hint.missed(conn, scope, self._phrase)):
            remarks["phrase_matches"], self.phrase_hint = missed, phrase_hint.notice(missed)
        if self.phrase_hint:
            hints.append(self.phrase_hint)
        if hints:
            remarks["hint"] = joined(hints)
        whole, others = self._whole, (*words(query.having), *words(query.lacking))
        warnings = [*scope.warnings, *advice.skipped_files(conn, whole, bool(findings.total_docs))]
        warnings += advice.encodings(conn, whole, query, *others, *words(query.where))
        warnings += conditions.unreadable(conn, whole, query)
        # Which lines match is the same either way, but not where a match ends.
        if self.matcher.lazy_mixed and (
            query.is_filtered or query.count_matches or not (query.is_list or query.invert)
        ):
            cause, remedy = LAZY_MIXED
            warnings.append(
                Notice(NoticeCode.MIXED_QUANTIFIERS, "{cause} {remedy}", cause=cause, remedy=remedy)
            )
        if warnings:
            remarks["warnings"] = warnings
        if query.then_ranked and not findings.total_docs:
            remarks["ranked"] = ranking.fallback(conn, scope, query)
        if query.stats:
            [(on_standby,)] = conn.execute("SELECT pg_is_in_recovery()")
            # A method is chosen by how common the pattern is in the whole vault.
            methods = [] if scope.caller.is_narrowed else findings.methods
            remarks["stats"] = {
                "freshness_ms": scope.freshness_ms,
                "standby": on_standby,
                "methods": methods,
                "index": bool(methods) and "scan" not in methods,
                "search_ms": round((time.perf_counter() - self._began) * 1000, 1),
            }
        return remarks
