"""Fetching the lines of files that are known to match, a bounded batch at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from beadgrep_pg.search.engine.find import run
from beadgrep_pg.search.engine.findings import BLOCK_BITS, Found
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import integers, queries

BATCH_LINES = 4000
_FILES_AT_ONCE = 1000
_BATCH_BYTES = 16 * 2**20


LineMasks = Mapping[tuple[int, int], int]
"""By a file's index in a list, and a block of it: a bit for each of the block's 128 lines."""


class BlobInfo(NamedTuple):
    """What is stored of a file's content, besides its lines."""

    size: int
    """In bytes, as the file is on disk."""
    lines: int
    crlf: bytes | None
    """A bit for each line, set if it ends in CRLF. Line 1 has the first byte's highest bit."""
    cr_only: bool | None
    """Its lines end in CR alone."""
    final_newline: bool
    oid: str
    """Git's id for the content."""
    content_hash: str
    """Its SHA-256."""
    title: str | None
    outline: str | None
    """Its headings, as JSON."""

    def with_own_ending(self, text: str) -> str:
        """Fetched text always ends in LF. Remove that if the file does not."""
        return text if self.final_newline else text[:-1]

    def ending(self, line: int) -> str:
        if line == self.lines and not self.final_newline:
            return ""
        if self.cr_only:
            return "\r"
        byte, bit = divmod(line - 1, 8)
        return "\r\n" if self.crlf and self.crlf[byte] & (0x80 >> bit) else "\n"


class Fetcher:
    """Reads what a scope's files hold, in the snapshot of `conn`."""

    def __init__(self, conn: Connection, scope: Scope) -> None:
        self._conn = conn
        self._parts = scope.parts
        self._tables = [part.tables for part in scope.parts]

    def blobs(self, files: Sequence[Found], *, outlines: bool = True) -> list[BlobInfo]:
        fields = ", ".join((*BlobInfo._fields[:-1], "outline" if outlines else "NULL::text"))
        rows = self._ask("blobs", files, range(len(files)), of_blobs=True, fields=fields)
        return [BlobInfo._make(row[1:]) for row in sorted(rows)]

    def batches(
        self, files: Sequence[Found], lines_per_hit: int = 0, blobs: Sequence[BlobInfo] = ()
    ) -> Iterator[list[tuple[Found, BlobInfo]]]:
        """`files` in batches that are small enough to read at once. A larger file is a batch by
        itself. Pass their `blobs` if they are known already."""
        for start in range(0, len(files), _FILES_AT_ONCE):
            some = files[start : start + _FILES_AT_ONCE]
            known = blobs[start : start + _FILES_AT_ONCE] or self.blobs(some, outlines=False)
            batch: list[tuple[Found, BlobInfo]] = []
            size = lines = 0
            for file, blob in zip(some, known, strict=True):
                wanted = min(file.matches * lines_per_hit, blob.lines)
                if batch and (size + blob.size > _BATCH_BYTES or lines + wanted > BATCH_LINES):
                    yield batch
                    batch, size, lines = [], 0, 0
                batch.append((file, blob))
                size, lines = size + blob.size, lines + wanted
            yield batch

    def texts(self, files: Sequence[Found]) -> list[str]:
        """Whole files, with LF after each line."""
        return [text for _, text in sorted(self._ask("texts", files, range(len(files))))]

    def offsets(self, batch: Sequence[tuple[Found, BlobInfo]]) -> list[list[int]]:
        """For each file, the bytes of UTF-8 before each line."""
        rows = sorted(self._ask("line_sizes", [file for file, _ in batch], range(len(batch))))
        return [
            [0, *accumulate(size + len(blob.ending(n)) for n, size in enumerate(sizes, 1))]
            for (_, sizes), (_, blob) in zip(rows, batch, strict=True)
        ]

    def hit_lines(
        self, files: Sequence[Found], blocks: Sequence[Sequence[int]], text: str, test: str
    ) -> list[tuple[int, int, str]]:
        """File index, line and `text` of the lines that pass `test`, in each file's `blocks`."""
        # A file's `line_mask` counts lines modulo 64, so it serves both halves of each block.
        unsigned = [file.line_mask % 2**64 for file in files]
        masks = {
            (index, block): unsigned[index] << 64 | unsigned[index]
            for index, of_file in enumerate(blocks)
            for block in of_file
        }
        return self._in_blocks(files, masks, text, test)

    def _in_blocks(
        self, files: Sequence[Found], masks: LineMasks, text: str = "text", test: str = "true"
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
        """File index, line and `text` of each wanted (file index, line) that exists."""
        masks: dict[tuple[int, int], int] = defaultdict(int)
        for index, line in wanted:
            block, position = divmod(line, 1 << BLOCK_BITS)
            masks[index, block] |= 1 << position
        return self._in_blocks(files, masks, text)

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
        """Run a named query of `search.sql` about `files[index]`, for each of `indexes`.

        `columns` give more values for each index. The query runs once for each table and route that
        these files have, on the table of their lines, or with `of_blobs` on that of their blobs.
        """
        vaults = [self._parts[file.part_index].vault for file in files]
        places = [self._table_and_route(file, of_blobs) for file in files]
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

    def _table_and_route(self, file: Found, of_blobs: bool) -> tuple[str, str]:
        part = self._parts[file.part_index]
        tables = self._tables[file.part_index].holding(file.blob)
        return tables.blobs if of_blobs else tables.lines, tables.route([part.vault.id])


def _signed(bits: int) -> int:
    """The lowest 64 bits, as a signed bigint holds them."""
    return (bits + 2**63) % 2**64 - 2**63
