"""A vault's tables: keeping them fast, and emptying them."""

from psycopg.sql import SQL, Composed, Identifier

from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import Vault

_COLLECT_BATCH = 500


def statement(name: str, vault: Vault) -> Composed:
    """A query of `sync.sql`, about this vault's tables."""
    layout = vault.layout
    return SQL(queries("sync")[name]).format(
        vault=vault.id,
        lines=Identifier(layout.lines),
        blocks=Identifier(layout.blocks),
        lines_name=layout.lines,
        trigrams=Identifier(f"{layout.lines}_trigrams"),
    )


def drop_orphans(conn: Connection, vault: Vault) -> None:
    """The caller holds the vault's row lock, in a short transaction."""
    _drop_unfinished(conn, vault)
    drop_own(conn, vault)


def _drop_unfinished(conn: Connection, vault: Vault) -> None:
    for (table,) in conn.execute(statement("orphans", vault)).fetchall():
        conn.execute(SQL("DROP TABLE {}").format(Identifier(table)))


def forget_files(conn: Connection, vault: Vault) -> None:
    conn.execute(statement("forget_files", vault))
    _drop_unfinished(conn, vault)


def drop_own(conn: Connection, vault: Vault) -> None:
    """Drop the tables that the vault no longer has. Best done last in a transaction, since it shuts
    out the readers of `beadgrep.lines`."""
    conn.execute("CALL drop_retired(%s)", [vault.id])


def collect(conn: Connection, vault: Vault, age: str, more: int = 0) -> int:
    """Delete a batch of the blobs that nothing has used for `age`, and up to `more` besides;
    returns how many."""
    values = {"vault": vault.id, "age": age, "batch": _COLLECT_BATCH + more}
    conn.execute(queries("sync")["forget_revisions"], values)
    gone = [row[0] for row in conn.execute(queries("sync")["collect_blobs"], values, prepare=False)]
    if gone:
        conn.execute(statement("forget_blobs", vault), {"blobs": gone}, prepare=False)
    return len(gone)


def tidy(conn: Connection, vault: Vault) -> None:
    """After a load has committed: make the next search as fast as any later one."""
    layout = vault.layout
    loaded = [layout.lines, layout.blocks, "passages", "words", "blob_properties"]
    conn.execute(queries("sync")["flush_pending"], [loaded])
    conn.execute("CALL drop_retired()")
    stale = [row[0] for row in conn.execute(queries("sync")["stale_tables"], [loaded])]
    if layout.lines in stale:
        conn.execute("CALL count_trigrams(%s, %s)", [vault.id if layout.own else 0, layout.lines])
        stale.append("trigram_shares")
    for table in stale:
        # Truncating would wait for the table's readers.
        vacuum = SQL("VACUUM (ANALYZE, SKIP_LOCKED, TRUNCATE false) {}")
        conn.execute(vacuum.format(Identifier(table)))


def has_lines(conn: Connection, vault: Vault) -> bool:
    """False after a dump was restored without them."""
    statement = queries("tenants")["has_lines"].format(lines=vault.layout.lines)
    return conn.execute(statement, [vault.id]).fetchall() != [(False,)]
