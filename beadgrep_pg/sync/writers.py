"""Storing batches of new blobs, while the next batch is being read."""

import pickle
import tempfile
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Self

import psycopg

from beadgrep_pg.progress import Progress
from beadgrep_pg.store.bulk import copy_encoded, copy_rows
from beadgrep_pg.store.connection import Connection, set_everywhere
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync import passages, properties, rows, tables
from beadgrep_pg.sync.blobs import BLOB_TYPES, Blob, outlined

_COPY_BYTES = 16 * 2**20
_BLOBS = f"blobs (vault, {', '.join(Blob._fields[:-1])})"


class _BackgroundConnection:
    """A connection that does one job while its owner prepares the next."""

    def __init__(self, conn: Connection) -> None:
        self.conn = conn
        self._thread = ThreadPoolExecutor(1)
        self._job: Future[object] | None = None

    def then(self, job: Callable[[], object]) -> None:
        self.wait()
        self._job = self._thread.submit(job)

    def wait(self) -> None:
        if self._job:
            self._job.result()

    def close(self) -> None:
        if self._job and not self._job.done():
            with suppress(psycopg.Error):
                self.conn.cancel_safe(timeout=5)
        self._thread.shutdown()


class BlobWriter:
    """Adds to a vault's tables, inside the transaction of `conn`."""

    is_afresh = False

    def __init__(self, conn: Connection, vault: VaultRow) -> None:
        self._vault = vault
        self._pairs = rows.pairs_of(conn)
        self._main = self._lines = _BackgroundConnection(conn)
        self._words: set[str] = set()
        if vault.tables.is_large and vault.synced_at and not self.is_afresh:
            # Merging into a large GIN index costs about as much for many entries as for few. The
            # list's pages stay in the index afterwards, so a first load keeps it short.
            set_everywhere(conn, "SET LOCAL gin_pending_list_limit = '64MB'")

    def store(self, blobs: list[Blob], documents: list[str]) -> None:
        """`documents` are paths, whose names ranked search should know."""
        self._store_lines(blobs)
        self._store_rest(blobs, documents)

    def wait(self) -> None:
        """Until the connection is free for other statements."""
        self._main.wait()

    def finish(self, progress: Progress) -> None:
        self.wait()

    def close(self) -> None:
        self._main.close()

    def _store_lines(self, blobs: list[Blob]) -> None:
        # The rows of a vault's own table do not repeat its id.
        vault = None if self._vault.tables.is_exclusive else self._vault.id
        target = f"{self._vault.tables.lines} ({'vault, ' if vault else ''}blob, line, text)"
        copy = partial(copy_encoded, self._lines.conn, target, frozen=self.is_afresh)
        encoded = []
        for piece in rows.pieces(blobs):
            encoded.append(rows.line_rows(vault, piece))
            if sum(map(len, encoded)) > _COPY_BYTES:
                self._lines.then(partial(copy, encoded))
                encoded = []
        if encoded:
            self._lines.then(partial(copy, encoded))

    def _store_rest(self, blobs: list[Blob], documents: list[str]) -> None:
        conn, vault = self._main.conn, self._vault
        blobs = list(map(outlined, blobs))
        blocks = [self._pairs.block_rows(vault.id, piece) for piece in rows.pieces(blobs)]
        ranked = passages.prepare(blobs, documents, self._words)
        keyed = properties.prepare(vault.id, ((blob.id, blob.text) for blob in blobs))
        described = [(vault.id, *blob[:-1]) for blob in blobs]

        def write() -> None:
            if described:
                copy_rows(conn, _BLOBS, BLOB_TYPES, described)
                copy_encoded(conn, vault.tables.blocks, blocks, frozen=self.is_afresh)
            passages.store(conn, vault, ranked)
            properties.store(conn, keyed)

        self._main.then(write)


class BulkWriter(BlobWriter):
    """Fills new tables. The trigram index takes as long as all the rest, so it gets a connection
    of its own, and everything that it does not need is put off until it has begun. The
    tables become the vault's at the end of the `with` block, which waits for that index.

    With `indexes_later` it leaves that index to `tables.build_trigram_index`, so that the lines can
    be searched in half the time.
    """

    is_afresh = True

    def __init__(
        self,
        conn: Connection,
        aside: Connection,
        vault: VaultRow,
        scratch: Path,
        *,
        indexes_later: bool,
    ) -> None:
        super().__init__(conn, vault)
        self._indexes_later = indexes_later
        self._lines = _BackgroundConnection(aside)
        scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._put_off = tempfile.TemporaryFile(dir=scratch)  # noqa: SIM115
        self._batches = 0
        aside.begin()
        aside.execute(tables.statement("create_own_lines", vault))
        conn.execute(tables.statement("create_own_blocks", vault))

    def store(self, blobs: list[Blob], documents: list[str]) -> None:
        self._store_lines(blobs)
        # Plain tuples are pickled much faster than named ones.
        pickle.dump(([tuple(blob) for blob in blobs], documents), self._put_off)
        self._batches += 1

    def finish(self, progress: Progress) -> None:
        conn, aside, vault = self._main.conn, self._lines.conn, self._vault
        self._lines.wait()
        # No search reads this table until the caller's transaction makes it the vault's.
        aside.execute(tables.statement("end_own_lines", vault))
        if not self._indexes_later:
            self._lines.then(partial(aside.execute, tables.statement("index_own_trigrams", vault)))
        progress.start(f"Indexing {vault.name}", self._batches + 2)
        self._put_off.seek(0)
        for _ in range(self._batches):
            blobs, documents = pickle.load(self._put_off)
            self._store_rest([Blob(*fields) for fields in blobs], documents)
            progress.advance()
        self.wait()
        conn.execute(tables.statement("index_own_rest", vault))
        progress.advance()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._put_off, closing(self._lines):
            if not failure:
                self._lines.wait()
                self._main.conn.execute(tables.statement("adopt_own_tables", self._vault))
