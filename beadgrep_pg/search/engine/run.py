"""One search in one snapshot of the database."""

import time
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from beadgrep_pg.events import Around, Line
from beadgrep_pg.notices import Notice
from beadgrep_pg.options.query import Query
from beadgrep_pg.replies import Ranked
from beadgrep_pg.search.engine import finders, hits
from beadgrep_pg.search.engine.findings import Findings, Found, Selection
from beadgrep_pg.search.engine.first_page import FirstPage
from beadgrep_pg.search.engine.matcher import compile_match
from beadgrep_pg.search.engine.spanning import compile_spanning
from beadgrep_pg.search.engine.template import template_for
from beadgrep_pg.search.history import blame
from beadgrep_pg.search.ranked import ranking
from beadgrep_pg.search.results import phrase_hint
from beadgrep_pg.search.results.cursor import Cursor
from beadgrep_pg.search.results.fetcher import BlobInfo, Fetcher
from beadgrep_pg.search.results.hit_lines import HitReader
from beadgrep_pg.search.results.substitution import Substitution
from beadgrep_pg.search.scope import conditions, unindexed
from beadgrep_pg.search.scope.bead_places import Places, with_bead
from beadgrep_pg.search.scope.ignore_files import without_ignored
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.search.scope.text_folders import with_text_folders
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.uri import make_uri


class FollowUp(NamedTuple):
    """What further searches found, after the one that was asked for."""

    phrase_matches: int = 0
    """How many more hits a phrase search would find, if they were counted."""
    phrase_hint: Notice | None = None
    ranked: Ranked | None = None
    """With `then_ranked`, the ranked results for a pattern that matched nothing."""


class Search:
    """A query that is ready to run: its pattern is compiled, and its scope is resolved.

    It does not change once it is made. `find` returns the result, which the caller passes back to
    the other methods.
    """

    def __init__(
        self,
        conn: Connection,
        scope: Scope,
        query: Query,
        *,
        is_preview: bool = False,
        is_plain_stream: bool = False,
        first_page: FirstPage | None = None,
    ) -> None:
        """`is_preview` says that a replace follows, for which wrapped hits are always counted.
        `is_plain_stream` says that no byte offset, title or section will be asked for.
        `first_page` is the result, if it has been read already."""
        self.began = time.perf_counter()
        self.conn, self.query, self._is_preview = conn, query, is_preview
        spanning = None
        if first_page:
            self.matcher = first_page.matcher
        elif query.spans_lines:
            spanning = compile_spanning(conn, query, scope, use_index=query.use_index)
            self.matcher = spanning.lines
        else:
            self.matcher = compile_match(conn, query, use_index=query.use_index)
        self._phrase = None if query.cursor or query.files else phrase_hint.as_phrase(query)
        if scope.reads_disk:
            # The files that only the phrase matches are needed for the hint.
            prefilter = phrase_hint.widened(conn, scope, self.matcher, self._phrase)
            reads_more = (
                (self._phrase and phrase_hint.reads_little(scope))
                or (query.is_filtered or query.has_conditions or query.substitute is not None)
                or query.around != (0, 0)
            )
            only_hits = is_plain_stream and not reads_more
            unindexed.load(conn, scope, query, prefilter, only_hits=only_hits)
        scope = without_ignored(conn, scope)
        self.whole_scope = with_bead(conn, scope if is_preview else with_text_folders(conn, scope))
        """The scope before `having`, `lacking` and `where` narrow it."""
        self.scope = conditions.narrowed(conn, self.whole_scope, query, query.use_index)
        self.cursor = Cursor.of(query, self.scope)
        self.fetcher = first_page.fetcher if first_page else Fetcher(conn, self.scope)
        self.places = Places(conn, self.scope)
        self.finder = first_page or finders.choose(conn, self.scope, query, self.matcher, spanning)
        self._substitution = None
        if query.substitute is not None:
            template = template_for(query.substitute, query, self.matcher, preserve_case=False)
            verify = (
                partial(spanning.verify, conn)
                if spanning
                else partial(hits.verify, conn, self.matcher)
            )
            self._substitution = Substitution(self.fetcher, template, verify)

    def find(self, limit: int | None, *, is_sorted: bool = False) -> Findings:
        """The totals, and the first `limit` files that the query's cursor still owes."""
        return self.finder.find(Selection(self.cursor, limit, is_sorted))

    def follow_up(self, findings: Findings) -> FollowUp:
        """Run the further searches that `findings` call for. Most call for none."""
        is_empty = not findings.total_docs
        missed, hint = 0, None
        if self._phrase:
            # Counting can take several times as long as the search, so it is kept for when the
            # count matters most.
            if not ((is_empty or self._is_preview) and phrase_hint.reads_little(self.scope)):
                hint = phrase_hint.UNCOUNTED
            elif missed := phrase_hint.missed(self.conn, self.scope, self._phrase):
                hint = phrase_hint.notice(missed)
        ranked = None
        if is_empty and self.query.then_ranked:
            ranked = ranking.fallback(self.conn, self.scope, self.query)
        return FollowUp(missed, hint, ranked)

    def uri(self, file: Found) -> str:
        """Empty for a file that is in no vault."""
        part = self.scope.parts[file.part_index]
        name = part.vault.name
        return name and make_uri(name, file.path, file.is_document, part.commit)

    def reader(self, findings: Findings, around: Around, max_spans: int | None = None) -> HitReader:
        return HitReader(
            self.fetcher,
            self.matcher,
            self.query,
            findings.known_hits,
            around,
            max_spans,
            self._substitution,
        )

    def blamed(self, file: Found, blob: BlobInfo, lines: Iterable[Line]) -> Iterable[Line]:
        """`lines`, with each hit's last commit if the query asks for it."""
        if not self.query.blame:
            return lines
        return blame.blamed(self.conn, self.scope, file, blob.oid, lines)
