"""Upkeep of tables where a vault's rows are: on the one server, or in shards on a worker."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from psycopg.errors import QueryCanceled

from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import Vault

# Truncating would wait for the table's readers.
_VACUUM = "VACUUM (ANALYZE, SKIP_LOCKED, TRUNCATE false) {}"


def vacuum(conn: Connection, *tables: str) -> None:
    # Through a pooler it runs under the role's own time limit. Autovacuum does what is left.
    with suppress(QueryCanceled):
        conn.execute_alone(_VACUUM.format(", ".join(f"beadgrep_store.{name}" for name in tables)))


class Place:
    def __init__(self, conn: Connection, vault: Vault, tables: Sequence[str]) -> None:
        self._conn, self._vault, self._tables = conn, vault, tables
        self._worker: Sequence[object] = ()
        self.names = list(tables)
        """The tables' names there."""
        if vault.is_distributed:
            [row] = conn.execute(queries("citus")["shards"], [self.names, vault.id])
            *self._worker, self.names = row

    def after_load(self) -> list[str]:
        """Those of the tables that need a vacuum."""
        there = f"FROM index_marks WHERE vault = {self._vault.id}" if self._worker else ""
        if there:  # A worker counts a prepared transaction's rows only afterwards.
            self._conn.execute(f"SELECT pg_stat_force_next_flush() {there}")
        rows = self._conn.execute(f"SELECT after_load(%s) {there}", [self.names])
        return [self._tables[place - 1] for (places,) in rows for place in places]

    def vacuum(self, tables: Iterable[str]) -> None:
        names = [self.names[self._tables.index(table)] for table in tables]
        if names and self._worker:
            asked = [*self._worker, _VACUUM.format(", ".join(names))]
            self._conn.execute(queries("citus")["on_worker"], asked)
        elif names:
            vacuum(self._conn, *names)
