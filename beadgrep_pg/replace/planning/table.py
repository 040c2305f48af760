"""A table of literal rows, applied in one pass with the longest first.

One regex of thousands of rows is too much for PostgreSQL, so the rows are looked up here. The case
rule and the edges of a word or a URL still come from the database, as they do for a single pattern.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from unicodedata import normalize

from beadgrep_pg.errors import invalid
from beadgrep_pg.options.match import Matching
from beadgrep_pg.prose.casing import in_case_of
from beadgrep_pg.replace.planning.reflow import flattened
from beadgrep_pg.replace.rules import Rule
from beadgrep_pg.search.engine.find import find, run
from beadgrep_pg.search.engine.findings import Found
from beadgrep_pg.search.engine.hits import Hit, over_texts
from beadgrep_pg.search.engine.matcher import compile_match
from beadgrep_pg.search.results.fetcher import Fetcher
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries

# A row's *head* is its first characters, by which it is found in a text.
_HEAD = 8
# Its *tail* is its last ones, by which it is looked up in the index, since URLs all begin alike.
_TAIL = 16
_TAILS_PER_LOOKUP = 50
_MAX_HEADS = 10_000
# Reading this much text takes about as long as looking one row up in the index.
_BYTES_PER_TAIL = 20_000
_STAND_IN = "\uffff"
_URL_CONTEXT = 500  # Characters on each side that decide where a URL begins and ends.


def case_folds(conn: Connection, match: Matching) -> dict[int, int]:
    """A table for `str.translate` under which texts are equal if they match each other."""
    statement = queries("search")["case_folds"]
    return {} if match.is_exact_case else dict(conn.execute(statement).fetchall())


class TableRewriter:
    def __init__(self, conn: Connection, rule: Rule) -> None:
        self._conn = conn
        self._rule = rule
        if rule.match.multiline:
            raise invalid("A table's rows do not span lines.", "Use phrase for wrapped words.")
        exact, self._is_phrase = rule.match.is_exact_case, rule.match.phrase
        self._literal = replace(
            rule.match, regex=False, smart_case=False, case_sensitive=exact, phrase=False
        )
        self._folds = case_folds(conn, rule.match)
        rows: Sequence[tuple[str, str]] = rule.table
        if rule.match.whole_url:
            columns = [list(column) for column in zip(*rows, strict=True)]
            rows = conn.execute(queries("search")["url_rows"], columns).fetchall()
        spellings = [
            (spelling, new)
            for written, new in rows
            for old in self._spellings(written)
            for spelling in {old, normalize("NFC", old), normalize("NFD", old)}
        ]
        self._as_written = dict(spellings)
        self._rows = {old.translate(self._folds): new for old, new in spellings}
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for old in self._rows:
            self._lengths[old[:_HEAD]].add(len(old))
        # A regex of very many heads takes longer to compile than shorter heads cost in lookups.
        size = _HEAD
        while len(heads := {head[:size] for head in self._lengths}) > _MAX_HEADS and size > 1:
            size -= 1
        self._starts = re.compile(f"(?={_trie_regex(sorted(heads))})")
        self._head_sizes = {len(head) for head in self._lengths}

    def _spellings(self, written: str) -> Sequence[str]:
        if self._is_phrase:
            return [flattened(written)[0]]
        # A no-break space is nearly always an accident of pasting.
        return written.replace("\xa0", " "), written

    def candidates(self, scope: Scope) -> Iterator[Found]:
        on_one_line: Iterable[str] = self._as_written
        if self._is_phrase:
            on_one_line = (max(re.split("[ ']", old), key=len) or " " for old in on_one_line)
        tails = sorted({old[-_TAIL:] for old in on_one_line}, key=lambda t: (len(t), t))
        files = scope.files()
        [(size,)] = run(
            self._conn,
            queries("search")["scope_bytes"].format(files=files, blobs=scope.blobs),
        )
        if size < len(tails) * _BYTES_PER_TAIL:
            yield from self._by_reading(scope, files)
            return
        for start in range(0, len(tails), _TAILS_PER_LOOKUP):
            is_exact = self._literal.case_sensitive
            some = Matching(tails[start : start + _TAILS_PER_LOOKUP], case_sensitive=is_exact)
            found = find(self._conn, scope, compile_match(self._conn, some)).files
            yield from self._holding_rows(scope, found) if self._is_phrase else found

    def _by_reading(self, scope: Scope, files: str) -> Iterator[Found]:
        statement = (
            f"SELECT part_index, path, blob, is_document FROM ({files}) f WHERE blob IS NOT NULL"
        )
        return self._holding_rows(scope, [Found(*row) for row in run(self._conn, statement)])

    def _holding_rows(self, scope: Scope, files: Sequence[Found]) -> Iterator[Found]:
        fetcher = Fetcher(self._conn, scope)
        for batch in fetcher.batches(files):
            some = [file for file, _ in batch]
            for file, text in zip(some, fetcher.texts(some), strict=True):
                if any(self._occurrences(text)):
                    yield file

    def hits(self, texts: Sequence[str]) -> list[list[Hit]]:
        read = texts
        if self._is_phrase:
            rows = over_texts(self._conn, queries("spanning")["paragraphs"], texts)
            read = [text or "" for (text,) in rows]
        found = [(n, *span) for n, text in enumerate(read) for span in self._occurrences(text)]
        if found and (self._literal.word or self._literal.whole_url or self._literal.line_regexp):
            found = self._with_clean_edges(texts, found)
        hits: list[list[Hit]] = [[] for _ in texts]
        for index, start, end in found:
            if not hits[index] or start >= hits[index][-1].end:
                hits[index].append(Hit(start, end))
        return hits

    def new(self, old: str, groups: Sequence[str]) -> str:
        new = self._rows[(flattened(old)[0] if self._is_phrase else old).translate(self._folds)]
        return in_case_of(old, new) if self._rule.keeps_case(new, old) else new

    def _occurrences(self, text: str) -> Iterator[tuple[int, int]]:
        """Every row that stands anywhere in `text`: leftmost first, then longest first."""
        text, original_offset = flattened(text) if self._is_phrase else (text, lambda same: same)
        folded = text.translate(self._folds) if self._folds else text
        for found in self._starts.finditer(folded):
            start = found.start()
            heads = (folded[start : start + size] for size in self._head_sizes)
            lengths = {length for head in heads for length in self._lengths.get(head, ())}
            for end in sorted((start + length for length in lengths), reverse=True):
                if end <= len(text) and folded[start:end] in self._rows:
                    yield original_offset(start), original_offset(end)

    def _with_clean_edges(
        self, texts: Sequence[str], found: list[tuple[int, int, int]]
    ) -> list[tuple[int, int, int]]:
        """The occurrences that are a whole word, URL or line, as the rule asks.

        PostgreSQL judges each one's surroundings, with one character standing in for its text.
        """
        edges = compile_match(self._conn, replace(self._literal, pattern=_STAND_IN))
        probes, edge = [], _URL_CONTEXT if self._literal.whole_url else 1
        for index, start, end in found:
            before = texts[index][max(0, start - edge) : start].rpartition("\n")[2]
            after = texts[index][end : end + edge].partition("\n")[0]
            probes.append(_STAND_IN.join(side.replace(_STAND_IN, " ") for side in (before, after)))
        statement = (
            f"SELECT n - 1 FROM unnest($1::text[]) WITH ORDINALITY p (text, n) WHERE "
            f"{edges.by_scan} ORDER BY n"
        )
        return [found[row] for (row,) in over_texts(self._conn, statement, probes)]


def _trie_regex(heads: Iterable[str]) -> str:
    """A regex for any of the sorted `heads`, which tries each character once."""
    branches = []
    for first, alike in groupby(heads, lambda head: head[:1]):
        if not first:
            return ""
        branches.append(re.escape(first) + _trie_regex([head[1:] for head in alike]))
    return f"(?:{'|'.join(branches)})"
