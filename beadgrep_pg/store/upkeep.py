"""Vacuuming and sampling a vault's tables, on the one server or in its shards on a worker."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from psycopg.errors import QueryCanceled

from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import VaultRow

# Truncating would wait for the table's readers.
_VACUUM = "VACUUM (ANALYZE, SKIP_LOCKED, TRUNCATE false) {}"
_OTHER_LOADED_TABLES = ("passages", "words", "blob_properties", "files", "blobs")


def vacuum(conn: Connection, *tables: str) -> None:
    # Through a pooler it runs under the role's own time limit. Autovacuum does what is left.
    with suppress(QueryCanceled):
        conn.execute_alone(_VACUUM.format(", ".join(f"beadgrep_store.{name}" for name in tables)))


def tidy(conn: Connection, vault: VaultRow) -> None:
    """After a load has committed, bring the statistics up to date, so that the next search is as
    fast as any later one."""
    tables = vault.tables
    conn.execute("CALL drop_retired()")
    loaded = PhysicalTables(conn, vault, (tables.lines, tables.blocks, *_OTHER_LOADED_TABLES))
    stale = loaded.needing_vacuum()
    needs_sample = tables.lines in stale
    if vault.is_distributed:
        # The coordinator has no statistics of the shards, so it plans from sizes that we keep.
        sql = queries("citus")
        is_new = not conn.execute(sql["is_sized"], [vault.id]).rowcount
        if is_new or needs_sample:
            conn.execute(sql["size"].format(vault=vault.id))
        if needs_sample := needs_sample or (is_new and tables.is_large):
            conn.execute(sql["weigh_shard"], [vault.id])
    if needs_sample:
        shard_of = vault.id if vault.is_distributed else None
        values = [tables.sample_key(vault.id), loaded.names[tables.lines], shard_of]
        conn.execute("CALL count_trigrams(%s, %s, %s)", values)
        vacuum(conn, "trigram_shares")
    loaded.vacuum(stale)


class PhysicalTables:
    """Some tables, or on Citus those of their shards that hold one vault."""

    def __init__(self, conn: Connection, vault: VaultRow, tables: Sequence[str]) -> None:
        self._conn, self._vault = conn, vault
        self._worker_address: Sequence[object] = ()
        names = list(tables)
        if vault.is_distributed:
            [row] = conn.execute(queries("citus")["shards"], [names, vault.id])
            *self._worker_address, names = row
        self.names = dict(zip(tables, names, strict=True))
        """For each table, its own name or its shard's."""

    def needing_vacuum(self) -> list[str]:
        on_worker = ""
        if self._worker_address:
            # Selecting from the vault's one mark makes Citus run a function on the vault's worker.
            on_worker = f"FROM index_marks WHERE vault = {self._vault.id}"
            # A worker counts a prepared transaction's rows only afterwards.
            self._conn.execute(f"SELECT pg_stat_force_next_flush() {on_worker}")
        rows = self._conn.execute(f"SELECT after_load(%s) {on_worker}", [list(self.names.values())])
        tables = list(self.names)
        return [tables[position - 1] for (positions,) in rows for position in positions]

    def vacuum(self, tables: Iterable[str]) -> None:
        names = [self.names[table] for table in tables]
        if names and self._worker_address:
            values = [*self._worker_address, _VACUUM.format(", ".join(names))]
            self._conn.execute(queries("citus")["on_worker"], values)
        elif names:
            vacuum(self._conn, *names)
