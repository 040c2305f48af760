"""Loading files' bytes into a vault's tables, inside the caller's transaction."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

from beadgrep_pg.progress import Progress
from beadgrep_pg.sources.git import blob_id
from beadgrep_pg.sources.snapshot import Entry, Source
from beadgrep_pg.sources.text import BINARY, UNREADABLE
from beadgrep_pg.store import vaults
from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import Vault
from beadgrep_pg.sync.blobs import Blob, document_test, flavour_of, parse

_BATCH_BYTES = 4 * 2**20
_BATCH_FILES = 4000
_MAX_PATH_BYTES = 2048  # A longer one would not fit in a btree index.
_COPY_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)
_BLOB_COLUMNS = ", ".join(("vault", *Blob._fields[:-1]))
_BLOB_TYPES = (
    "int4",
    "int4",
    "text",
    "text",
    "text",
    "int4",
    "int4",
    "bytea",
    "bool",
    "text",
    "text",
)

Content = tuple[str, bytes | str, str | None]
"""A path, its bytes or the reason there are none, and its stamp."""


class File(NamedTuple):
    path: str
    blob: int | None
    is_document: bool
    problem: str | None
    stamp: str | None


def contents(source: Source, entries: Mapping[str, Entry]) -> Iterator[Content]:
    readable = {path: entry for path, entry in entries.items() if not entry.problem}
    for path, data in source.read(readable):
        yield path, data, None if data == UNREADABLE else entries[path].stamp
    for path, entry in entries.items():
        if entry.problem:
            yield path, entry.problem, entry.stamp


class Loader:
    """Stores each new blob once. The caller holds the vault's row lock."""

    def __init__(
        self, conn: Connection, vault: Vault, source: Source, *, new_tables: bool = False
    ) -> None:
        self._conn = conn
        self._vault = vault
        self._algorithm = source.repository.object_format if source.repository else "sha1"
        self._is_document = document_test(vault.documents)
        self._new_tables = new_tables
        self._first_load = new_tables or vault.next_blob == 1
        self._known: dict[tuple[str, str], int | None] = {}
        self._words: set[str] = set()
        self._next_blob = vault.next_blob
        self._writing: Future[None] | None = None

    def load(self, files: Iterable[Content], progress: Progress) -> list[File]:
        """The rows that point each path at its blob."""
        rows = []
        # PostgreSQL stores one batch while the next is read.
        with ThreadPoolExecutor(1) as self._writer:
            for batch in batches(files):
                rows += self._load_batch(batch)
                progress.advance(len(batch))
            self._wait()
        if self._next_blob != self._vault.next_blob:
            vaults.update(self._conn, self._vault, next_blob=self._next_blob)
        return rows

    def _load_batch(self, batch: list[Content]) -> list[File]:
        oids = [
            blob_id(data, self._algorithm) if isinstance(data, bytes) else ""
            for _, data, _ in batch
        ]
        if not self._first_load:
            self._wait()
            asked = {"vault": self._vault.id, "oids": oids}
            stored = self._conn.execute(queries("sync")["known_blobs"], asked, prepare=False)
            self._known |= {(oid, flavour): number for oid, flavour, number in stored}
        rows, blobs = [], []
        for (path, data, stamp), oid in zip(batch, oids, strict=True):
            is_document = self._is_document(path)
            if len(path) > _MAX_PATH_BYTES // 4 and len(path.encode()) > _MAX_PATH_BYTES:
                shown = f"{path[:400]}…{blob_id(path.encode())}"
                rows.append(
                    File(shown, None, is_document, f"{UNREADABLE}: its path is too long", None)
                )
            elif isinstance(data, str):
                rows.append(File(path, None, is_document or data.endswith("folder"), data, stamp))
            else:
                key = (oid, flavour_of(path, is_document))
                if key not in self._known:
                    blob = parse(self._next_blob, *key, data)
                    self._known[key] = blob and blob.id
                    if blob:
                        blobs.append(blob)
                        self._next_blob += 1
                number = self._known[key]
                rows.append(File(path, number, is_document, None if number else BINARY, stamp))
        self._store(blobs, [row.path for row in rows if row.is_document])
        return rows

    def _store(self, blobs: list[Blob], documents: list[str]) -> None:
        from beadgrep_pg.sync import passages, rows

        vault = self._vault
        pairs = rows.pairs_of(self._conn)
        lines, blocks = [], []
        for piece in rows.pieces(blobs):
            lines.append(rows.line_rows(vault.id, piece))
            blocks.append(pairs.block_rows(vault.id, piece))
            if sum(map(len, lines)) > 4 * _BATCH_BYTES:  # One huge file.
                self._wait()
                self._copy(vault.lines_table, lines)
                lines = []
        ranked = passages.prepare(blobs, documents, self._words)

        def write() -> None:
            described = ((vault.id, *blob[:-1]) for blob in blobs)
            copy_rows(self._conn, f"blobs ({_BLOB_COLUMNS})", _BLOB_TYPES, described)
            self._copy(vault.lines_table, lines)
            self._copy(vault.blocks_table, blocks)
            passages.store(self._conn, vault, ranked)

        self._wait()
        self._writing = self._writer.submit(write)

    def _copy(self, table: str, rows: list[bytes]) -> None:
        # Frozen rows need no vacuum, and no first reader has to mark them visible.
        options = "FORMAT binary, FREEZE" if self._new_tables else "FORMAT binary"
        with self._conn.cursor().copy(f"COPY {table} FROM STDIN ({options})") as copy:
            for data in (_COPY_HEADER, *rows, b"\xff\xff"):
                copy.write(data)

    def _wait(self) -> None:
        if self._writing:
            self._writing.result()


def copy_rows(
    conn: Connection, target: str, types: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    with conn.cursor().copy(f"COPY {target} FROM STDIN (FORMAT binary)") as copy:
        copy.set_types(types)
        for row in rows:
            copy.write_row(row)


def batches(files: Iterable[Content]) -> Iterator[list[Content]]:
    batch, size = [], 0
    for file in files:
        batch.append(file)
        size += len(file[1])
        if size >= _BATCH_BYTES or len(batch) >= _BATCH_FILES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
