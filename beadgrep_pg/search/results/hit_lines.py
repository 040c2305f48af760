"""A file's hits and their context, as the lines of a reply."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from beadgrep_pg.events import Around, Line, Span, last_line
from beadgrep_pg.options.query import Query
from beadgrep_pg.search.engine.find import Found
from beadgrep_pg.search.engine.matcher import Matcher, unmark
from beadgrep_pg.search.results.fetcher import BATCH_LINES, Blob, Fetcher


class Marks(NamedTuple):
    """The hits that begin on one line."""

    spans: list[Span]
    end_line: int


Kept = Mapping[tuple[int, str], Mapping[int, Marks | None]]
"""By a file's rank and path, then by line: the hits that the filters leave. None stands for all the
matches on a line that holds them whole."""


class Reader:
    def __init__(
        self,
        fetcher: Fetcher,
        matcher: Matcher,
        query: Query,
        kept: Kept | None,
        around: Around,
        max_spans: int | None,
    ) -> None:
        self._fetcher = fetcher
        self._test = matcher.by_scan
        self._invert, self._most = query.invert, query.max_count
        self._text = "text" if query.invert else matcher.marked()
        self._kept, self._spans_lines = kept, query.spans_lines
        self._max_spans = max_spans
        self._before, self._after = around

    def read(
        self,
        files: Sequence[Found],
        blobs: Sequence[Blob] = (),
        *,
        offsets: bool = False,
        shown: Mapping[tuple[int, str], int] | None = None,
    ) -> Iterator[tuple[Found, Blob, Iterable[Line]]]:
        """Each file's lines in order. Those of a file with very many are fetched as they are used,
        from about the line that `shown` gives for it."""
        per_hit = 1 + self._before + self._after
        for batch in self._fetcher.batches(files, per_hit, blobs):
            some = [file for file, _ in batch]
            lines: Sequence[Iterable[Line]]
            if len(some) == 1 and some[0].matches * per_hit > BATCH_LINES and not self._most:
                lines = [self._in_runs(some[0], (shown or {}).get(some[0][:2], 0))]
            else:
                hits = self._hits(some, [file.hit_blocks() for file in some])
                lines = self._with_context(some, hits, [(0, 0, None)] * len(some))
            if self._most is not None:
                lines = [_first(own, self._most, self._after) for own in lines]
            if offsets:
                starts = self._fetcher.offsets(batch)
                lines = list(map(_with_offsets, lines, [blob for _, blob in batch], starts))
            yield from ((file, blob, own) for (file, blob), own in zip(batch, lines, strict=True))

    def _hits(self, files: Sequence[Found], blocks: Sequence[Sequence[int]]) -> list[list[Line]]:
        if self._kept is not None:
            return self._kept_hits(files, blocks, self._kept)
        wanted = {
            (index, block): files[index].offsets % 2**64 * (2**64 + 1)
            for index, own in enumerate(blocks)
            for block in own
        }
        hits: list[list[Line]] = [[] for _ in files]
        for index, number, marked in self._fetcher.in_blocks(files, wanted, self._text, self._test):
            text, spans, _ = unmark(marked, most=self._max_spans)
            if spans or self._invert:
                hits[index].append(
                    {"type": "line", "line": number, "text": text, "hit": True, "spans": spans}
                )
        return hits

    def _kept_hits(
        self, files: Sequence[Found], blocks: Sequence[Sequence[int]], kept: Kept
    ) -> list[list[Line]]:
        chosen = [
            {n: lines[n] for block in own for n in range(block << 7, block + 1 << 7) if n in lines}
            for lines, own in zip((kept[file[:2]] for file in files), blocks, strict=True)
        ]
        wanted = (
            (index, line)
            for index, own in enumerate(chosen)
            for number, marks in own.items()
            for line in range(number, (marks.end_line if marks else number) + 1)
        )
        is_known = all(all(own.values()) for own in chosen)
        rows = self._fetcher.numbered(files, wanted, "text" if is_known else self._text)
        lines = {(index, n): unmark(marked, most=self._max_spans) for index, n, marked in rows}
        hits: list[list[Line]] = [[] for _ in files]
        for index, own in enumerate(chosen):
            for number in sorted(own):
                spans, last = own[number] or (lines[index, number][1], number)
                text = "\n".join([lines[index, n][0] for n in range(number, last + 1)])
                if spans[-1][1] > len(text):  # It takes the line break too.
                    spans = [*spans[:-1], (spans[-1][0], len(text))]
                hit = Line(type="line", line=number, text=text, hit=True, spans=spans)
                hits[index].append(hit | {"end_line": last} if self._spans_lines else hit)
        return hits

    def _in_runs(self, file: Found, shown: int) -> Iterator[Line]:
        blocks = [block for block in file.hit_blocks() if block >= shown >> 7]
        step = BATCH_LINES // 128
        done = 0  # The last hit so far. Its context follows with the next run, which may hold hits.
        for start in range(0, len(blocks), step):
            [hits] = self._hits([file], [blocks[start : start + step]])
            if hits:
                bounds = done, done and done + self._after, hits[-1]["line"]
                done = last_line(hits[-1])
                yield from self._with_context([file], [hits], [bounds])[0]
        yield from self._with_context([file], [[]], [(done, done + self._after, None)])[0]

    def _with_context(
        self,
        files: Sequence[Found],
        hits: list[list[Line]],
        bounds: Sequence[tuple[int, int, int | None]],
    ) -> list[list[Line]]:
        """`bounds` gives for each file the last line shown, the last one owed, and where to
        stop."""
        if not (self._before or self._after):
            return hits
        wanted: list[tuple[int, int]] = []
        for index, (own, (done, owed, stop)) in enumerate(zip(hits, bounds, strict=True)):
            for hit in own:
                number = hit["line"]
                trailing = range(done + 1, min(owed + 1, number))
                leading = range(max(done + 1, owed + 1, number - self._before), number)
                wanted += [(index, line) for line in (*trailing, *leading)]
                done = last_line(hit)
                owed = done + self._after
            if stop is None:
                wanted += [(index, line) for line in range(done + 1, owed + 1)]
        for index, number, text in self._fetcher.numbered(files, wanted):
            hits[index].append(
                {"type": "line", "line": number, "text": text, "hit": False, "spans": []}
            )
        return [sorted(own, key=lambda line: line["line"]) for own in hits]


def _first(lines: Iterable[Line], hits: int, after: int) -> Iterator[Line]:
    """Up to the last of so many hits, and then its context."""
    last = 0
    for line in lines:
        if not hits and line["line"] > last + after:
            return
        if hits and line["hit"]:
            hits, last = hits - 1, last_line(line)
        yield line


def _with_offsets(lines: Iterable[Line], blob: Blob, starts: list[int]) -> Iterator[Line]:
    for line in lines:
        line["offset"], line["ending"] = starts[line["line"] - 1], blob.ending(last_line(line))
        yield line
