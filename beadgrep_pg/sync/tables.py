"""Emptying a vault's tables, and deleting the blobs and tables that it no longer uses."""

from contextlib import suppress

from psycopg import errors
from psycopg.sql import SQL, Composed, Identifier

from beadgrep_pg.store import vaults
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import VaultRow

_COLLECT_BATCH = 500


def statement(name: str, vault: VaultRow) -> Composed:
    """A query of `sync.sql`, about this vault's tables."""
    tables = vault.tables
    return SQL(queries("sync")[name]).format(
        vault=vault.id,
        lines=Identifier(tables.lines),
        blocks=Identifier(tables.blocks),
        lines_name=tables.lines,
        trigrams=Identifier(f"{tables.lines}_trigrams"),
    )


def build_trigram_index(conn: Connection, vault: VaultRow) -> None:
    """Searches go on meanwhile, but a sync that changes the vault's lines has to wait."""
    # Another process may have been quicker, or may have rebuilt or removed the vault.
    with suppress(errors.UniqueViolation, errors.DuplicateTable, errors.UndefinedTable):
        conn.execute(statement("index_own_trigrams", vault))


def drop_orphans(conn: Connection, vault: VaultRow) -> None:
    """The caller holds the vault's row lock, in a short transaction."""
    _drop_unfinished(conn, vault)
    drop_own(conn, vault)


def _drop_unfinished(conn: Connection, vault: VaultRow) -> None:
    for (table,) in conn.execute(statement("orphans", vault)).fetchall():
        conn.execute(SQL("DROP TABLE {}").format(Identifier(table)))


def forget_files(conn: Connection, vault: VaultRow) -> None:
    conn.execute(statement("forget_files", vault))
    _drop_unfinished(conn, vault)


def in_step(conn: Connection, vault: VaultRow) -> VaultRow:
    """If the vault's rows are not those of its last sync, empty it, so that the next sync loads
    everything. The caller holds the vault's row lock."""
    if vaults.rows_are_current(conn, vault):
        return vault
    forget_files(conn, vault)
    return vaults.update(conn, vault, state=None, synced_at=None, generation=vault.generation + 1)


def drop_own(conn: Connection, vault: VaultRow) -> None:
    """Drop the tables that the vault no longer has. Best done last in a transaction, since it shuts
    out the readers of `beadgrep.lines`."""
    conn.execute("CALL drop_retired(%s)", [vault.id])


def collect(conn: Connection, vault: VaultRow, age: str, more: int = 0) -> int:
    """Delete a batch of the blobs that nothing has used for `age`, and up to `more` besides;
    returns how many."""
    values = {"vault": vault.id, "age": age, "batch": _COLLECT_BATCH + more}
    conn.execute(queries("sync")["forget_revisions"], values)
    gone = [row[0] for row in conn.execute(queries("sync")["collect_blobs"], values, prepare=False)]
    if gone:
        conn.execute(statement("forget_blobs", vault), {"blobs": gone}, prepare=False)
    return len(gone)


def has_lines(conn: Connection, vault: VaultRow) -> bool:
    """False after a dump was restored without them."""
    statement = queries("tenants")["has_lines"].format(lines=vault.tables.lines, vault=vault.id)
    return conn.execute(statement, prepare=False).fetchall() != [(False,)]
