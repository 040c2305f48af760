"""Fetching the lines of files that are known to match, a bounded batch at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from beadgrep_pg.search.engine.find import Found, run
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import integers, queries
from beadgrep_pg.store.vaults import Vault

BATCH_LINES = 4000
_BATCH_BYTES = 16 * 2**20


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
                if batch and (size + blob.size > _BATCH_BYTES or lines + wanted > BATCH_LINES):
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
        kinds = [(file.rank, file.blob < 0) for file in files]
        places = {kind: _place(of_blobs, self._parts[kind[0]].vault, kind[1]) for kind in {*kinds}}
        by_place = defaultdict(list)
        for row, index in enumerate(indexes):
            by_place[places[kinds[index]]].append(row)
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


def _place(of_blobs: bool, vault: Vault, is_loose: bool) -> tuple[str, str]:
    if is_loose:
        return "loose_blobs" if of_blobs else "loose_lines", "true"
    return "blobs" if of_blobs else vault.layout.lines, vault.layout.route([vault.id])


def _signed(bits: int) -> int:
    """The lowest 64, as a bigint holds them."""
    return (bits + 2**63) % 2**64 - 2**63
