"""Loading files' bytes into a vault's tables, inside the caller's transaction."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

from beadgrep_pg.progress import Progress
from beadgrep_pg.prose.dialects import sites_from_json
from beadgrep_pg.sources.git import blob_id
from beadgrep_pg.sources.problems import Problem
from beadgrep_pg.sources.snapshot import Entry, Source
from beadgrep_pg.store import vaults
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync.blobs import document_test, flavour_of, parse

if TYPE_CHECKING:
    from beadgrep_pg.sync.writers import BlobWriter

_BATCH_BYTES = 2 * 2**20
_BATCH_FILES = 2000
_MAX_PATH_BYTES = 2048  # A longer one would not fit in a btree index.
KEPT_OF_LONG_PATH = 400

Content = tuple[str, bytes | Problem, str | None]
"""A path, its bytes or the reason there are none, and its stamp."""


class FileRow(NamedTuple):
    path: str
    blob: int | None
    is_document: bool
    problem: Problem | None
    stamp: str | None


def stored_path(path: str) -> str:
    """A file whose path is too long is listed as skipped, under a shorter one."""
    if len(path) > _MAX_PATH_BYTES // 4 and len(path.encode()) > _MAX_PATH_BYTES:
        return f"{path[:KEPT_OF_LONG_PATH]}…{blob_id(path.encode())}"
    return path


def contents(source: Source, entries: Mapping[str, Entry]) -> Iterator[Content]:
    readable = {path: entry for path, entry in entries.items() if not entry.problem}
    for path, data in source.read(readable):
        yield path, data, None if data == Problem.UNREADABLE else entries[path].stamp
    for path, entry in entries.items():
        if entry.problem:
            yield path, entry.problem, entry.stamp


class Loader:
    """Stores each new blob once. The caller holds the vault's row lock."""

    def __init__(
        self, conn: Connection, vault: VaultRow, source: Source, writer: "BlobWriter | None" = None
    ) -> None:
        from beadgrep_pg.sync.writers import BlobWriter

        self._conn = conn
        self._vault = vault
        self._writer = writer or BlobWriter(conn, vault)
        self._algorithm = source.repository.object_format if source.repository else "sha1"
        self._is_document = document_test(vault.documents)
        self._sites = sites_from_json(vault.sites)
        self._first_load = self._writer.is_afresh or vault.next_blob == 1
        self._known: dict[tuple[str, str], int | None] = {}
        self._next_blob = vault.next_blob

    def load(self, files: Iterable[Content], progress: Progress) -> list[FileRow]:
        """The rows that point each path at its blob."""
        rows = []
        with closing(self._writer):
            for batch in batches(files):
                rows += self._load_batch(batch)
                progress.advance(len(batch))
            self._writer.finish(progress)
        if self._next_blob != self._vault.next_blob:
            vaults.update(self._conn, self._vault, next_blob=self._next_blob)
        return rows

    def _load_batch(self, batch: list[Content]) -> list[FileRow]:
        oids = [
            blob_id(data, self._algorithm) if isinstance(data, bytes) else ""
            for _, data, _ in batch
        ]
        if not self._first_load:
            self._writer.wait()
            asked = {"vault": self._vault.id, "oids": oids}
            stored = self._conn.execute(queries("sync")["known_blobs"], asked, prepare=False)
            self._known |= {(oid, flavour): number for oid, flavour, number in stored}
        rows, blobs = [], []
        for (path, data, stamp), oid in zip(batch, oids, strict=True):
            is_document = self._is_document(path) and not (
                isinstance(data, Problem) and data.is_unentered
            )
            if (shown := stored_path(path)) != path:
                rows.append(FileRow(shown, None, is_document, Problem.PATH_TOO_LONG, None))
            elif isinstance(data, Problem):
                rows.append(FileRow(path, None, is_document, data, stamp))
            else:
                key = (oid, flavour_of(path, is_document, self._sites))
                if key not in self._known:
                    blob = parse(self._next_blob, *key, data)
                    self._known[key] = blob and blob.id
                    if blob:
                        blobs.append(blob)
                        self._next_blob += 1
                number = self._known[key]
                rows.append(
                    FileRow(path, number, is_document, None if number else Problem.BINARY, stamp)
                )
        self._writer.store(blobs, [row.path for row in rows if row.is_document])
        return rows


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
