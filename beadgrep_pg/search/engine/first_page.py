"""A whole search in one round trip, by `first_page` in SQL.

A search that finds few lines spends most of its time on round trips and on planning. So the usual
kind, of one vault with no filter but a folder, is first tried in one call, which compiles the
pattern, counts, and returns the first page's lines. The reply is then built as any other is.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from beadgrep_pg.options.query import Query
from beadgrep_pg.search.engine.findings import BLOCK_BITS, EVERY_FILE, Findings, Found, Selection
from beadgrep_pg.search.engine.matcher import Matcher
from beadgrep_pg.search.engine.punctuation_counts import counted_pair
from beadgrep_pg.search.results.fetcher import BATCH_LINES, BlobInfo, Fetcher
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.uri import clean_path

_MATCH_OPTIONS = ("regex", "case_sensitive", "smart_case", "word", "whole_url", "line_regexp")
_OPTIONS = {
    *_MATCH_OPTIONS,
    *("pattern", "vault", "collection", "include_text_files", "measurement_include_text_files"),
    *("limit", "max_chars", "count_only", "files_with_matches", "context", "before", "after"),
}
"""A query with any other option, such as one that is added later, takes the usual way."""
_ANY_LINE = -1
"""A mask of `Found` with every bit set."""


class FirstPage(NamedTuple):
    """What `first_page` returned. It is also the `Finder` of its search."""

    matcher: Matcher
    """It has the regex, and no condition for an index."""
    findings: Findings
    fetcher: Fetcher

    def find(self, selection: Selection = EVERY_FILE) -> Findings:
        return self.findings


def can_serve(query: Query) -> bool:
    return query.chosen().keys() <= _OPTIONS and not query.has_many_patterns


def read(conn: Connection, scope: Scope, query: Query, file_limit: int) -> FirstPage | None:
    """None if the search must take the usual way. `scope` is one whole vault, and the result is as
    of that vault's row, since the call first checks that the row has not changed."""
    [part], caller = scope.parts, scope.caller
    if caller.bead or (caller.is_narrowed and query.regex):  # See `confinement`.
        return None
    if part.vault.tables.is_large and counted_pair(query):  # `find` counts those by block.
        return None
    folders = (caller.collection, clean_path(query.collection or ""))
    arguments = {name: getattr(query, name) for name in _MATCH_OPTIONS} | {
        "vault": part.vault.id,
        "row_version": part.vault.row_version,
        "patterns": "\n".join(query.patterns),
        "is_tenant": not caller.owns_all,
        "token_folder": folders[0] and f"{folders[0]}/",
        "asked_folder": folders[1] and f"{folders[1]}/",
        "with_text_files": scope.wants_every_file,
        "file_limit": file_limit,
        "line_limit": 0 if query.is_list else BATCH_LINES,
    }
    [(result,)] = conn.execute(queries("search")["first_page"], arguments, prepare=True).fetchall()
    return _parsed(conn, scope, query, json.loads(result)) if result else None


def _parsed(conn: Connection, scope: Scope, query: Query, result: Sequence[Any]) -> FirstPage:
    regex, groups, by_priority, by_scan, total_docs, total_matches, text_files, page, hits = result
    matcher = Matcher(regex, groups, by_priority, by_scan, is_regex=query.regex)
    files, blobs = [], {}
    for path, blob, is_document, matches, last_line, described in sorted(page):
        files.append(Found(0, path, blob, is_document, matches, _ANY_LINE, _ANY_LINE, last_line))
        if described:
            size, lines, crlf, *others = described
            blobs[blob] = BlobInfo(size, lines, crlf and bytes.fromhex(crlf), *others)
    findings = Findings(total_docs, total_matches, text_files, files)
    return FirstPage(matcher, findings, _Prefetched(conn, scope, blobs, hits))


class _Prefetched(Fetcher):
    """Answers from what `first_page` has returned, and asks the database only for the rest."""

    def __init__(
        self,
        conn: Connection,
        scope: Scope,
        blobs: Mapping[int, BlobInfo],
        hits: Sequence[tuple[int, int, str]] | None,
    ) -> None:
        """`hits` has a blob, a line and its marked text for each, or is None if they were many."""
        super().__init__(conn, scope)
        self._blobs = blobs
        self._hits_by_blob: dict[int, list[tuple[int, str]]] = defaultdict(list)
        for blob, line, marked in sorted(hits or ()):
            self._hits_by_blob[blob].append((line, marked))

    def blobs(self, files: Sequence[Found], *, outlines: bool = True) -> list[BlobInfo]:
        return [self._blobs[file.blob] for file in files]

    def hit_lines(
        self, files: Sequence[Found], blocks: Sequence[Sequence[int]], text: str, test: str
    ) -> list[tuple[int, int, str]]:
        if not self._hits_by_blob:
            return super().hit_lines(files, blocks, text, test)
        return [
            (index, line, marked)
            for index, (file, wanted) in enumerate(zip(files, map(set, blocks), strict=True))
            for line, marked in self._hits_by_blob[file.blob]
            if line >> BLOCK_BITS in wanted
        ]
