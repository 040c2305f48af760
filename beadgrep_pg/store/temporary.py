"""Filling the temporary tables of one search, which `tables.Temporary` then reads."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from beadgrep_pg import deadline
from beadgrep_pg.store.bulk import copy_rows
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries

NOT_LOADED = -1
"""The blob of every file that is listed, but whose text was not loaded."""
PROPERTIES = "temporary_blob_properties"
_FILE_TYPES = ("int4", "int4", "text", "int4", "bool", "text")


class TemporaryLoader:
    """The tables are dropped when the transaction of `conn` ends."""

    def __init__(self, conn: Connection) -> None:
        self._conn = conn
        self._blob_ids = count(NOT_LOADED - 1, -1)
        conn.execute(queries("temporary")["create"])

    def new_blob_id(self) -> int:
        return next(self._blob_ids)

    def add_files(self, rows: Iterable[Sequence[Any]]) -> None:
        """Each row has a listing, vault, path, blob, whether it is a document, and a problem."""
        copy_rows(self._conn, "temporary_files", _FILE_TYPES, rows)

    def add_blobs(
        self, columns: Sequence[str], types: Sequence[str], rows: Iterable[Sequence[Any]]
    ) -> None:
        copy_rows(self._conn, f"temporary_blobs ({', '.join(columns)})", types, rows)

    def finish(self, test: str) -> None:
        """Split the blobs' texts into lines, keep those that pass `test`, and index them."""
        deadline.renew()
        self._conn.execute(queries("temporary")["split"].format(test=test), prepare=False)
