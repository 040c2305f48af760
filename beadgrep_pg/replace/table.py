"""A table of literal rows, applied in one pass with the longest first.

One regex of thousands of rows is too much for PostgreSQL, so the rows are looked up here. The case
rule and the edges of a word or a URL still come from the database, as they do for a single pattern.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from beadgrep_pg.replace.rules import Edits, Rule, raw
from beadgrep_pg.replace.template import in_case_of
from beadgrep_pg.search.matcher import Matcher, compile_query
from beadgrep_pg.store.database import Connection

_HEAD = 8
# URLs begin alike, so the index is asked for their ends.
_TAIL = 16
_PER_LOOKUP = 50
_STAND_IN = "\uffff"
_EDGE = 500


class TableRewriter:
    def __init__(self, conn: Connection, rule: Rule) -> None:
        self._conn = conn
        self._rule = rule
        exact = rule.query.case_sensitive or rule.query.whole_url
        self._literal = replace(rule.query, regex=False, smart_case=False, case_sensitive=exact)
        self._folds = (
            {} if exact else dict(conn.execute("SELECT letter, folded FROM case_folds").fetchall())
        )
        spellings = [
            (spelling, new)
            for written, new in rule.table
            # A no-break space is nearly always an accident of pasting.
            for old in (written.replace("\xa0", " "), written)
            for spelling in {
                old,
                unicodedata.normalize("NFC", old),
                unicodedata.normalize("NFD", old),
            }
        ]
        self._as_written = dict(spellings)
        self._rows = {old.translate(self._folds): new for old, new in spellings}
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for old in self._rows:
            self._lengths[old[:_HEAD]].add(len(old))
        self._starts = re.compile(f"(?={_tree(sorted(self._lengths))})")

    def matchers(self) -> Iterator[Matcher]:
        tails = sorted(
            {old[-_TAIL:] for old in self._as_written}, key=lambda tail: (len(tail), tail)
        )
        for start in range(0, len(tails), _PER_LOOKUP):
            some = tails[start : start + _PER_LOOKUP]
            yield compile_query(
                self._conn, replace(self._literal, pattern=some, word=False, whole_url=False)
            )

    def edits(self, texts: Sequence[str]) -> list[Edits]:
        found = [
            (index, *row) for index, text in enumerate(texts) for row in self._occurrences(text)
        ]
        if found and (self._literal.word or self._literal.whole_url):
            found = self._with_clean_edges(texts, found)
        edits: list[Edits] = [defaultdict(dict) for _ in texts]
        for index, own in groupby(found, lambda row: row[0]):
            text, line, line_start, position, free = texts[index], 1, 0, 0, 0
            for _, start, end, new in own:
                if start < free:
                    continue
                if breaks := text.count("\n", position, start):
                    line, line_start = line + breaks, text.rfind("\n", position, start) + 1
                position, free = start, end
                old = text[start:end]
                if self._rule.preserve_case:
                    new = in_case_of(old, new)
                edits[index][line][start - line_start, end - line_start] = new
        return edits

    def _occurrences(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Every row that stands anywhere in `text`: leftmost first, then longest first."""
        folded = text.translate(self._folds) if self._folds else text
        for found in self._starts.finditer(folded):
            start = found.start()
            heads = (folded[start : start + size] for size in range(1, _HEAD + 1))
            lengths = {length for head in heads for length in self._lengths.get(head, ())}
            for end in sorted((start + length for length in lengths), reverse=True):
                if end <= len(text) and folded[start:end] in self._rows:
                    yield start, end, self._rows[folded[start:end]]

    def _with_clean_edges(
        self, texts: Sequence[str], found: list[tuple[int, int, int, str]]
    ) -> list[tuple[int, int, int, str]]:
        """Ask the pattern compiler about each occurrence, with one character standing in for it."""
        edges = compile_query(self._conn, replace(self._literal, pattern=_STAND_IN))
        probes = []
        for index, start, end, _ in found:
            before = re.split(r"\s", texts[index][max(0, start - _EDGE) : start])[-1]
            after = re.split(r"\s", texts[index][end : end + _EDGE], maxsplit=1)[0]
            probes.append(_STAND_IN.join(side.replace(_STAND_IN, " ") for side in (before, after)))
        statement = (
            f"SELECT n - 1 FROM unnest($1::text[]) WITH ORDINALITY p (text, n) WHERE "
            f"{edges.by_scan} ORDER BY n"
        )
        return [found[row] for (row,) in raw(self._conn, statement, probes)]


def _tree(heads: Iterable[str]) -> str:
    """A regex for any of the sorted `heads`, which tries each character once."""
    branches = []
    for first, alike in groupby(heads, lambda head: head[:1]):
        if not first:
            return ""
        branches.append(re.escape(first) + _tree([head[1:] for head in alike]))
    return f"(?:{'|'.join(branches)})"
