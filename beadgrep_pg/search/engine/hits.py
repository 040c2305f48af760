"""Hits as ranges in a document: PostgreSQL verifies them, and filters leave some out."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, groupby
from operator import itemgetter
from typing import Any

from psycopg import RawCursor
from psycopg.types.array import ListBinaryDumper

from beadgrep_pg.events import Span
from beadgrep_pg.options.declare import words
from beadgrep_pg.options.match import Matching
from beadgrep_pg.prose import terms
from beadgrep_pg.prose.regions import Regions
from beadgrep_pg.search.engine.findings import LineHits
from beadgrep_pg.search.engine.matcher import Hit as Hit
from beadgrep_pg.search.engine.matcher import Matcher
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries


def over_texts(conn: Connection, statement: str, texts: Sequence[str]) -> list[Any]:
    """Run a statement that may hold a user's `%`, with `texts` as `$1`."""
    cursor = RawCursor(conn)
    cursor.adapters.register_dumper(list, ListBinaryDumper)  # As text, each would be escaped.
    return cursor.execute(statement, [list(texts)], prepare=False, binary=True).fetchall()


def verify(
    conn: Connection, matcher: Matcher, texts: Sequence[str], groups: Sequence[int] = ()
) -> list[list[Hit]]:
    """The matches in each text, in order, with what `groups` captured."""
    statement = queries("search")["verify"].format(
        marked=matcher.marked(groups), test=matcher.by_scan
    )
    hits: list[list[Hit]] = [[] for _ in texts]
    for index, rows in groupby(over_texts(conn, statement, texts), itemgetter(0)):
        starts = [0, *accumulate(len(line) + 1 for line in texts[index].split("\n"))]
        for _, line, marked in rows:
            _, spans, captured = matcher.unmarked(marked, groups)
            at = starts[line - 1]
            if at < len(texts[index]):  # Not the empty piece after the last LF.
                hits[index] += [
                    Hit(at + start, at + end, values)
                    for (start, end), values in zip(spans, captured, strict=True)
                ]
    return hits


def filtered(match: Matching, path: str, text: str, hits: list[Hit]) -> list[Hit]:
    """The hits that `term`, `skip` and `only` leave."""
    if hits and match.term:
        uses = term_uses(match, path, text, hits)
        hits = [hit for hit, use in zip(hits, uses, strict=True) if use == terms.Use.PROSE]
    skip, only = words(match.skip), words(match.only)
    if not (hits and (skip or only)):
        return hits
    regions = Regions(path, text, skip + only, [(hit.start, hit.end) for hit in hits])
    unwanted = regions.touching(skip) if skip else [False] * len(hits)
    wanted = regions.holding(only) if only else [True] * len(hits)
    verdicts = zip(hits, wanted, unwanted, strict=True)
    return [hit for hit, is_wanted, is_unwanted in verdicts if is_wanted and not is_unwanted]


def term_uses(match: Matching, path: str, text: str, hits: Sequence[Hit]) -> list[terms.Use]:
    capitals_of = match.patterns if match.smart_case else ()
    return terms.uses(path, text, [(hit.start, hit.end) for hit in hits], capitals_of)


def by_line(text: str, hits: Sequence[Hit]) -> dict[int, list[Span]]:
    """Each hit under the line on which it starts, counted from that line's start."""
    lines = defaultdict(list)
    line, line_start, position = 1, 0, 0
    for start, end, _ in hits:
        if breaks := text.count("\n", position, start):
            line, line_start = line + breaks, text.rfind("\n", position, start) + 1
        position = start
        lines[line].append((start - line_start, end - line_start))
    return lines


def line_hits(text: str, hits: Sequence[Hit], first_line: int = 1) -> dict[int, LineHits]:
    """`by_line` for a text that begins at `first_line`, with the line on which each one ends."""
    marks, count = {}, 0
    for line, spans in by_line(text, hits).items():
        count += len(spans)
        start, end, _ = hits[count - 1]
        line += first_line - 1
        marks[line] = LineHits(spans, line + text.count("\n", start, max(start, end - 1)))
    return marks
