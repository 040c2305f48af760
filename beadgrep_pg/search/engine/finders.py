"""The finders, and the choice among them.

`LineFinder` serves most searches, and leaves counting and paging to one statement. The others need
Python to see every matching file, so they find them all and select afterwards.
"""

from dataclasses import dataclass

from beadgrep_pg import deadline
from beadgrep_pg.options.query import Query
from beadgrep_pg.search.engine import hits
from beadgrep_pg.search.engine.find import every_file, find
from beadgrep_pg.search.engine.findings import EVERY_FILE, Finder, Findings, Selection
from beadgrep_pg.search.engine.matcher import Matcher
from beadgrep_pg.search.engine.spanning import Spanning
from beadgrep_pg.search.engine.windows import SpanningFinder
from beadgrep_pg.search.results.fetcher import Fetcher
from beadgrep_pg.search.results.hit_lines import HitReader
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection


def choose(
    conn: Connection, scope: Scope, query: Query, matcher: Matcher, spanning: Spanning | None
) -> Finder:
    if query.files:
        return FileLister(conn, scope)
    if query.max_count == 0:
        return NothingFinder()
    if not (query.is_filtered or query.count_matches or query.files_without_match):
        return LineFinder(conn, scope, matcher, query.max_count)

    matching: Finder
    if spanning:
        matching = SpanningFinder(conn, scope, spanning, query)
    elif query.has_regions:
        matching = RegionFinder(conn, scope, matcher, query)
    else:
        matching = LineFinder(conn, scope, matcher)

    if query.files_without_match:
        return NonMatchFinder(conn, scope, matching)
    if query.count_matches:
        return HitCounter(conn, scope, matcher, query, matching)
    return CappedFinder(scope, matching, query.max_count) if query.max_count else matching


@dataclass(frozen=True)
class LineFinder:
    """The files with lines that match."""

    conn: Connection
    scope: Scope
    matcher: Matcher
    max_count: int | None = None

    def find(self, selection: Selection = EVERY_FILE) -> Findings:
        if selection.is_sorted:  # SQL orders by key only.
            everything = find(self.conn, self.scope, self.matcher, max_count=self.max_count)
            return selection.of(everything, self.scope)
        return find(self.conn, self.scope, self.matcher, selection, self.max_count)


@dataclass(frozen=True)
class RegionFinder:
    """The files with hits that `skip` and `only` leave. Each matching file is read whole."""

    conn: Connection
    scope: Scope
    matcher: Matcher
    query: Query

    def find(self, selection: Selection = EVERY_FILE) -> Findings:
        candidates = find(self.conn, self.scope, self.matcher)
        fetcher = Fetcher(self.conn, self.scope)
        files, known_hits, left_out = [], {}, 0
        for batch in fetcher.batches(candidates.files, lines_per_hit=1):
            batch_files = [file for file, _ in batch]
            texts = fetcher.texts(batch_files)
            matches = hits.verify(self.conn, self.matcher, texts)
            for file, text, all_hits in zip(batch_files, texts, matches, strict=True):
                deadline.check()
                kept = hits.filtered(self.query, file.path, text, all_hits)
                left_out += len(all_hits) - len(kept)
                if kept:
                    known_hits[file.key] = by_line = hits.line_hits(text, kept)
                    files.append(file._replace(matches=len(by_line)))
        everything = candidates.with_files(files)._replace(known_hits=known_hits, left_out=left_out)
        return selection.of(everything, self.scope)


@dataclass(frozen=True)
class FileLister:
    """Every file that a search would look at."""

    conn: Connection
    scope: Scope

    def find(self, selection: Selection = EVERY_FILE) -> Findings:
        files = every_file(self.conn, self.scope, skipped_too=True)
        return selection.of(Findings().with_files(files), self.scope)


class NothingFinder:
    """As in ripgrep, a `max_count` of 0 searches nothing."""

    def find(self, selection: Selection = EVERY_FILE) -> Findings:
        return Findings()


@dataclass(frozen=True)
class NonMatchFinder:
    """The files that `matching` does not find."""

    conn: Connection
    scope: Scope
    matching: Finder

    def find(self, selection: Selection = EVERY_FILE) -> Findings:
        found = self.matching.find()
        matched = {file.key for file in found.files}
        searched = every_file(self.conn, self.scope, skipped_too=False)
        others = found.with_files(file for file in searched if file.key not in matched)
        return selection.of(others._replace(text_files=0), self.scope)


@dataclass(frozen=True)
class HitCounter:
    """The files that `matching` finds, each with a count of its hits in place of its lines."""

    conn: Connection
    scope: Scope
    matcher: Matcher
    query: Query
    matching: Finder

    def find(self, selection: Selection = EVERY_FILE) -> Findings:
        found = self.matching.find()
        fetcher = Fetcher(self.conn, self.scope)
        reader = HitReader(fetcher, self.matcher, self.query, found.known_hits, around=(0, 0))
        counted = (
            # A line of an inverted search has no spans, and counts once.
            file._replace(matches=sum(len(line["spans"]) or 1 for line in lines))
            for file, _, lines in reader.read(found.files)
        )
        return selection.of(found.with_files(counted), self.scope)


@dataclass(frozen=True)
class CappedFinder:
    """The files that `matching` finds, with at most `max_count` lines counted in each."""

    scope: Scope
    matching: Finder
    max_count: int

    def find(self, selection: Selection = EVERY_FILE) -> Findings:
        found = self.matching.find()
        capped = (file._replace(matches=min(file.matches, self.max_count)) for file in found.files)
        return selection.of(found.with_files(capped), self.scope)
