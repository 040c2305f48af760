"""Fetching the lines of files that are known to match, a bounded batch at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from beadgrep_pg.events import Around, Line, Span, last_line
from beadgrep_pg.options.query import Query
from beadgrep_pg.search.find import Found, run
from beadgrep_pg.search.matcher import Matcher, unmark
from beadgrep_pg.search.scope import Scope
from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.queries import integers, queries
from beadgrep_pg.store.vaults import Vault

_BATCH_LINES = 4000
_BATCH_BYTES = 16 * 2**20


class Marks(NamedTuple):
    """The hits that begin on one line."""

    spans: list[Span]
    end_line: int


Kept = Mapping[tuple[int, str], Mapping[int, Marks | None]]
"""By a file's rank and path, then by line: the hits that the filters leave. None stands for all the
matches on a line that holds them whole."""
Masks = Mapping[tuple[int, int], int]
"""By a file's index and a block: a bit for each of its 128 lines."""


class Blob(NamedTuple):
    size: int
    lines: int
    crlf: bytes | None
    final_newline: bool
    oid: str
    content_hash: str
    title: str | None
    outline: str | None

    def ending(self, line: int) -> str:
        if line == self.lines and not self.final_newline:
            return ""
        return "\r\n" if self.crlf and self.crlf[(line - 1) >> 3] << (line - 1 & 7) & 128 else "\n"


class Fetcher:
    """Reads what a scope's files hold, in the snapshot of `conn`."""

    def __init__(self, conn: Connection, scope: Scope) -> None:
        self._conn = conn
        self._parts = scope.parts

    def blobs(self, files: Sequence[Found], *, outlines: bool = True) -> list[Blob]:
        fields = ", ".join((*Blob._fields[:-1], "outline" if outlines else "NULL::text"))
        rows = self._ask("blobs", files, range(len(files)), of_blobs=True, fields=fields)
        return [Blob._make(row[1:]) for row in sorted(rows)]

    def batches(
        self, files: Sequence[Found], lines_per_hit: int = 0, blobs: Sequence[Blob] = ()
    ) -> Iterator[list[tuple[Found, Blob]]]:
        """`files` in runs that are small enough to read at once, or else stand alone."""
        for start in range(0, len(files), 1000):
            some = files[start : start + 1000]
            known = blobs[start : start + 1000] or self.blobs(some, outlines=False)
            batch: list[tuple[Found, Blob]] = []
            size = lines = 0
            for file, blob in zip(some, known, strict=True):
                wanted = min(file.matches * lines_per_hit, blob.lines)
                if batch and (size + blob.size > _BATCH_BYTES or lines + wanted > _BATCH_LINES):
                    yield batch
                    batch, size, lines = [], 0, 0
                batch.append((file, blob))
                size, lines = size + blob.size, lines + wanted
            yield batch

    def texts(self, files: Sequence[Found]) -> list[str]:
        """Whole files, with LF after each line."""
        return [text for _, text in sorted(self._ask("texts", files, range(len(files))))]

    def offsets(self, batch: Sequence[tuple[Found, Blob]]) -> list[list[int]]:
        """For each file, the bytes of UTF-8 before each line."""
        rows = sorted(self._ask("line_sizes", [file for file, _ in batch], range(len(batch))))
        return [
            [0, *accumulate(size + len(blob.ending(n)) for n, size in enumerate(sizes, 1))]
            for (_, sizes), (_, blob) in zip(rows, batch, strict=True)
        ]

    def in_blocks(
        self, files: Sequence[Found], masks: Masks, text: str = "text", test: str = "true"
    ) -> list[tuple[int, int, str]]:
        """File index, line and `text` of the lines that `masks` names and that pass `test`."""
        columns = {
            "blocks": [block for _, block in masks],
            "low": [_signed(mask) for mask in masks.values()],
            "high": [_signed(mask >> 64) for mask in masks.values()],
        }
        indexes = [index for index, _ in masks]
        return sorted(self._ask("lines_in_blocks", files, indexes, columns, text=text, test=test))

    def numbered(
        self, files: Sequence[Found], wanted: Iterable[tuple[int, int]], text: str = "text"
    ) -> list[tuple[int, int, str]]:
        """The same, for each (file index, line) that exists."""
        masks: dict[tuple[int, int], int] = defaultdict(int)
        for index, line in wanted:
            masks[index, line >> 7] |= 1 << (line & 127)
        return self.in_blocks(files, masks, text)

    def _ask(
        self,
        name: str,
        files: Sequence[Found],
        indexes: Sequence[int],
        columns: Mapping[str, Sequence[int]] | None = None,
        *,
        of_blobs: bool = False,
        **fragments: str,
    ) -> list[Any]:
        """Run a named query once for each table, on the rows that belong to it. Citus can run it
        only if they are of one vault."""
        vaults = [self._parts[file.rank].vault for file in files]
        places = [_place(of_blobs, f, v) for f, v in zip(files, vaults, strict=True)]
        by_place = defaultdict(list)
        for row, index in enumerate(indexes):
            by_place[places[index]].append(row)
        found = []
        for (table, route), rows in by_place.items():
            chosen = [indexes[row] for row in rows]
            arrays = {
                key: integers((values[row] for row in rows), "int" if key == "blocks" else "bigint")
                for key, values in (columns or {}).items()
            }
            statement = queries("search")[name].format(
                table=table,
                route=route,
                files=integers(chosen),
                vaults=integers(vaults[index].id for index in chosen),
                blobs=integers(files[index].blob for index in chosen),
                **arrays | fragments,
            )
            found += run(self._conn, statement)
        return found


def _place(of_blobs: bool, file: Found, vault: Vault) -> tuple[str, str]:
    if file.blob < 0:
        return "loose_blobs" if of_blobs else "loose_lines", "true"
    return "blobs" if of_blobs else vault.layout.lines, vault.layout.route([vault.id])


def _signed(bits: int) -> int:
    """The lowest 64, as a bigint holds them."""
    return (bits + 2**63) % 2**64 - 2**63


class Reader:
    """Hits and their context."""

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
            if len(some) == 1 and some[0].matches * per_hit > _BATCH_LINES and not self._most:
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
        step = _BATCH_LINES // 128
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
