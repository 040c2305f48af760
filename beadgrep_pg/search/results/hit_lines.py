"""A file's hits and their context, as the lines of a reply."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from beadgrep_pg.events import Around, Line, last_line
from beadgrep_pg.options.query import Query
from beadgrep_pg.search.engine.findings import BLOCK_BITS, Found, KnownHits
from beadgrep_pg.search.engine.matcher import Matcher
from beadgrep_pg.search.results.cursor import FileKey
from beadgrep_pg.search.results.fetcher import BATCH_LINES, BlobInfo, Fetcher
from beadgrep_pg.search.results.substitution import Substitution


class _Bounds(NamedTuple):
    """Where one run of a file's hits stands among the others, for fetching its context."""

    shown: int = 0
    """The last line that an earlier run has given."""
    owed: int = 0
    """The last line of the context that follows an earlier run's last hit."""
    is_last: bool = True
    """If not, the context after this run's last hit is left to the next run."""


class HitReader:
    """Fetches the hits of files that a `Finder` has found."""

    def __init__(
        self,
        fetcher: Fetcher,
        matcher: Matcher,
        query: Query,
        known_hits: KnownHits | None,
        around: Around,
        max_spans: int | None = None,
        substitution: Substitution | None = None,
    ) -> None:
        self._fetcher, self._substitution = fetcher, substitution
        self._matcher, self._test = matcher, matcher.by_scan
        self._invert, self._max_count = query.invert, query.max_count
        self._text = "text" if query.invert else matcher.marked()
        self._known_hits, self._spans_lines = known_hits, query.spans_lines
        self._max_spans = max_spans
        self._before, self._after = around

    def read(
        self,
        files: Sequence[Found],
        blobs: Sequence[BlobInfo] = (),
        *,
        offsets: bool = False,
        shown: Mapping[FileKey, int] | None = None,
    ) -> Iterator[tuple[Found, BlobInfo, Iterable[Line]]]:
        """Each file's lines in order. Those of a file with very many are fetched as they are used,
        from about the line that `shown` gives for it."""
        per_hit = 1 + self._before + self._after
        for batch in self._fetcher.batches(files, per_hit, blobs):
            some = [file for file, _ in batch]
            lines: Sequence[Iterable[Line]]
            if len(some) == 1 and some[0].matches * per_hit > BATCH_LINES and not self._max_count:
                lines = [self._in_runs(some[0], (shown or {}).get(some[0].key, 0))]
            else:
                hits = self._hits(some, [file.hit_blocks() for file in some])
                lines = self._with_context(some, hits, [_Bounds()] * len(some))
            if self._max_count is not None:
                lines = [_first(of_file, self._max_count, self._after) for of_file in lines]
            if self._substitution:
                lines = self._substitution.applied(batch, lines)
            if offsets:
                starts = self._fetcher.offsets(batch)
                lines = list(map(_with_offsets, lines, [blob for _, blob in batch], starts))
            yield from (
                (file, blob, of_file) for (file, blob), of_file in zip(batch, lines, strict=True)
            )

    def _hits(self, files: Sequence[Found], blocks: Sequence[Sequence[int]]) -> list[list[Line]]:
        if self._known_hits is not None:
            return self._hits_already_known(files, blocks, self._known_hits)
        hits: list[list[Line]] = [[] for _ in files]
        for index, number, marked in self._fetcher.hit_lines(files, blocks, self._text, self._test):
            text, spans, _ = self._matcher.unmarked(marked, most=self._max_spans)
            if spans or self._invert:
                hits[index].append(
                    {"type": "line", "line": number, "text": text, "hit": True, "spans": spans}
                )
        return hits

    def _hits_already_known(
        self, files: Sequence[Found], blocks: Sequence[Sequence[int]], known_hits: KnownHits
    ) -> list[list[Line]]:
        chosen = [
            {n: lines[n] for block in of_file for n in _lines_of(block) if n in lines}
            for lines, of_file in zip((known_hits[file.key] for file in files), blocks, strict=True)
        ]
        wanted = (
            (index, line)
            for index, of_file in enumerate(chosen)
            for number, marks in of_file.items()
            for line in range(number, (marks.end_line if marks else number) + 1)
        )
        is_known = all(all(of_file.values()) for of_file in chosen)
        rows = self._fetcher.numbered(files, wanted, "text" if is_known else self._text)
        lines = {
            (index, n): (text, [], [])
            if is_known
            else self._matcher.unmarked(text, most=self._max_spans)
            for index, n, text in rows
        }
        hits: list[list[Line]] = [[] for _ in files]
        for index, of_file in enumerate(chosen):
            for number in sorted(of_file):
                spans, last = of_file[number] or (lines[index, number][1], number)
                text = "\n".join([lines[index, n][0] for n in range(number, last + 1)])
                if spans[-1][1] > len(text):  # The match includes the last line break.
                    spans = [*spans[:-1], (spans[-1][0], len(text))]
                hit = Line(type="line", line=number, text=text, hit=True, spans=spans)
                hits[index].append(hit | {"end_line": last} if self._spans_lines else hit)
        return hits

    def _in_runs(self, file: Found, shown: int) -> Iterator[Line]:
        """The lines of a file with very many hits, fetched a few blocks at a time."""
        blocks = [block for block in file.hit_blocks() if block >= shown >> BLOCK_BITS]
        step = BATCH_LINES >> BLOCK_BITS
        # The last hit so far. Its context is fetched with the next run, since it may hold hits.
        shown_to = 0
        for start in range(0, len(blocks), step):
            [hits] = self._hits([file], [blocks[start : start + step]])
            if hits:
                bounds = _Bounds(shown_to, shown_to and shown_to + self._after, is_last=False)
                shown_to = last_line(hits[-1])
                yield from self._with_context([file], [hits], [bounds])[0]
        yield from self._with_context([file], [[]], [_Bounds(shown_to, shown_to + self._after)])[0]

    def _with_context(
        self,
        files: Sequence[Found],
        hits: list[list[Line]],
        bounds: Sequence[_Bounds],
    ) -> list[list[Line]]:
        """Each file's hits with the lines around them, in order."""
        if not (self._before or self._after):
            return hits
        wanted: list[tuple[int, int]] = []
        for index, (of_file, (shown_to, owed, is_last)) in enumerate(
            zip(hits, bounds, strict=True)
        ):
            for hit in of_file:
                number = hit["line"]
                trailing = range(shown_to + 1, min(owed + 1, number))
                leading = range(max(shown_to + 1, owed + 1, number - self._before), number)
                wanted += [(index, line) for line in (*trailing, *leading)]
                shown_to = last_line(hit)
                owed = shown_to + self._after
            if is_last:
                wanted += [(index, line) for line in range(shown_to + 1, owed + 1)]
        for index, number, text in self._fetcher.numbered(files, wanted):
            hits[index].append(
                {"type": "line", "line": number, "text": text, "hit": False, "spans": []}
            )
        return [sorted(of_file, key=lambda line: line["line"]) for of_file in hits]


def _lines_of(block: int) -> range:
    return range(block << BLOCK_BITS, (block + 1) << BLOCK_BITS)


def _first(lines: Iterable[Line], hits: int, after: int) -> Iterator[Line]:
    """The lines up to hit number `hits`, and `after` more."""
    last = 0
    for line in lines:
        if not hits and line["line"] > last + after:
            return
        if hits and line["hit"]:
            hits, last = hits - 1, last_line(line)
        yield line


def _with_offsets(lines: Iterable[Line], blob: BlobInfo, starts: list[int]) -> Iterator[Line]:
    for line in lines:
        line["offset"], line["ending"] = starts[line["line"] - 1], blob.ending(last_line(line))
        yield line
