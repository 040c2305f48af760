"""Hits as ranges in a document: PostgreSQL verifies them, and filters leave some out."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, groupby
from operator import itemgetter
from typing import Any, NamedTuple

from psycopg import RawCursor
from psycopg.types.array import ListBinaryDumper

from beadgrep_pg import deadline
from beadgrep_pg.events import Span
from beadgrep_pg.options.declare import words
from beadgrep_pg.options.match import Match
from beadgrep_pg.prose.regions import Regions
from beadgrep_pg.search.engine.find import Findings
from beadgrep_pg.search.engine.matcher import Matcher, unmark
from beadgrep_pg.search.results.fetcher import Fetcher
from beadgrep_pg.search.results.hit_lines import Kept, Marks
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries


class Hit(NamedTuple):
    """Characters of a text in which every line ends in LF."""

    start: int
    end: int
    groups: Sequence[str] = ()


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
            _, spans, captured = unmark(marked, len(groups))
            if (at := starts[line - 1]) < len(texts[index]):  # What follows the last LF is no line.
                hits[index] += [
                    Hit(at + start, at + end, values)
                    for (start, end), values in zip(spans, captured, strict=True)
                ]
    return hits


def filtered(match: Match, path: str, text: str, hits: list[Hit]) -> list[Hit]:
    """The hits that count."""
    if not (hits and match.has_regions):
        return hits
    skip, only = words(match.skip), words(match.only)
    regions = Regions(path, text, skip + only, [hit[:2] for hit in hits])
    unwanted = regions.touching(skip) if skip else [False] * len(hits)
    wanted = regions.holding(only) if only else [True] * len(hits)
    return [hit for hit, no, yes in zip(hits, unwanted, wanted, strict=True) if yes and not no]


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


def marks_of(text: str, hits: Sequence[Hit], first_line: int = 1) -> dict[int, Marks]:
    """`by_line` for a text that begins at `first_line`, with the line on which each one ends."""
    marks, count = {}, 0
    for line, spans in by_line(text, hits).items():
        count += len(spans)
        start, end, _ = hits[count - 1]
        line += first_line - 1
        marks[line] = Marks(spans, line + text.count("\n", start, max(start, end - 1)))
    return marks


def recount(
    conn: Connection,
    fetcher: Fetcher,
    match: Match,
    matcher: Matcher,
    findings: Findings,
) -> tuple[Findings, Kept, int]:
    """What the filters leave of `findings`, which lists every file; and how many hits they took."""
    files, kept, left_out = [], {}, 0
    for batch in fetcher.batches(findings.files, 1):
        some = [file for file, _ in batch]
        texts = fetcher.texts(some)
        for file, text, hits in zip(some, texts, verify(conn, matcher, texts), strict=True):
            deadline.check()
            free = filtered(match, file.path, text, hits)
            left_out += len(hits) - len(free)
            if free:
                kept[file[:2]] = lines = marks_of(text, free)
                files.append(file._replace(matches=len(lines)))
    total = sum(file.matches for file in files)
    left = findings._replace(total_docs=len(files), total_matches=total, files=files)
    return left, kept, left_out
