"""The changed lines that hold a phrase, or a part of one that is wrapped.

The index has each change's neighbouring lines too, since a commit may write only one line of it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from beadgrep_pg.events import Span
from beadgrep_pg.options.match import Matching
from beadgrep_pg.search.engine.find import run
from beadgrep_pg.search.engine.matcher import Hit
from beadgrep_pg.search.engine.spanning import Spanning
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import integers, queries

_LINES_AT_ONCE = 50_000
_Window = list[tuple[int, int | None, str]]
"""Consecutive lines of one version of a file: each one's commit number, place and text."""


class ChangedPhrases:
    """Finds a phrase in the lines that one vault's commits changed. `scope` is SQL for whether the
    line `f` is to be searched."""

    def __init__(
        self, conn: Connection, match: Matching, spanning: Spanning, vault: int, scope: str
    ) -> None:
        self.spans = defaultdict[tuple[int, int], list[Span]](list)
        """The matches on each changed line, by its commit's number and its place."""
        sql, where = queries("history"), {"vault": vault, "scope": scope}
        test = spanning.lines.by_trigrams or spanning.lines.by_scan
        anchors = run(conn, sql["anchors"].format(test=test, **where))
        reach = max(len(pattern.split()) for pattern in match.patterns) - 1
        for lines in _around(anchors, reach):
            statement = sql["windows"].format(**_keys(lines), **where)
            windows = list(_windows(run(conn, statement)))
            texts = ["".join(f"{text}\n" for _, _, text in window) for window in windows]
            for window, hits in zip(windows, spanning.verify(conn, texts), strict=True):
                self._add(window, hits)

    @property
    def test(self) -> str:
        """SQL for whether the changed line `f` is one of them."""
        template = "f.number = ANY({numbers}) AND f.number::bigint << 32 | f.place = ANY({lines})"
        return template.format(**_keys(list(self.spans)))

    def _add(self, window: _Window, hits: list[Hit]) -> None:
        start, first = 0, 0
        for number, place, text in window:
            end, margin = start + len(text), len(text) - len(text.lstrip(" \t>"))
            while first < len(hits) and hits[first].end <= start:
                first += 1
            index = first
            while place is not None and index < len(hits) and hits[index].start < end:
                hit, index = hits[index], index + 1
                begins = hit.start - start if hit.start >= start else margin
                self.spans[number, place].append((begins, min(hit.end, end) - start))
            start = end + 1


def _keys(pairs: Sequence[tuple[int, int]]) -> dict[str, str]:
    """SQL for the commits' numbers, and for the pairs as one integer each, which it can hash."""
    keys = ",".join(str(number << 32 | line) for number, line in pairs)
    return {
        "numbers": integers({number for number, _ in pairs}),
        "lines": f"'{{{keys}}}'::bigint[]",
    }


def _around(anchors: list[tuple[int, list[int]]], reach: int) -> Iterator[list[tuple[int, int]]]:
    """The lines within `reach` of the anchors, in batches of whole commits."""
    batch: list[tuple[int, int]] = []
    for number, lines in anchors:
        near = {each for line in lines for each in range(max(line - reach, 1), line + reach + 1)}
        batch += ((number, line) for line in near)
        if len(batch) >= _LINES_AT_ONCE:
            yield batch
            batch = []
    if batch:
        yield batch


def _windows(rows: Sequence[Any]) -> Iterator[_Window]:
    def run_of(numbered: tuple[int, Any]) -> tuple[int, str, bool, int]:
        index, (number, path, is_added, line, _, _) = numbered
        return number, path, is_added, line - index

    for _, consecutive in groupby(enumerate(rows), run_of):
        yield [(number, place, text) for _, (number, *_, place, text) in consecutive]
