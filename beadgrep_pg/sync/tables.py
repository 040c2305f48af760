"""A vault's tables: keeping them fast, and emptying them."""

from psycopg.sql import SQL, Composed, Identifier

from beadgrep_pg.store import marks, vaults
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vacuum import Place, vacuum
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


def in_step(conn: Connection, vault: Vault) -> Vault:
    """The held vault; emptied, for the sync that follows, if its worker is from another time."""
    if not vault.is_distributed or marks.read(conn, [vault.id])[vault.id][0] == vault.generation:
        return vault
    forget_files(conn, vault)
    return vaults.update(conn, vault, state=None, synced_at=None, generation=vault.generation + 1)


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
    conn.execute("CALL drop_retired()")
    loaded = layout.lines, layout.blocks, "passages", "words", "blob_properties", "files", "blobs"
    place = Place(conn, vault, loaded)
    stale = place.after_load()
    needs_sample, beside = layout.lines in stale, None
    if layout.is_distributed:
        sql, beside = queries("citus"), vault.id
        is_new = not conn.execute(sql["is_sized"], [vault.id]).rowcount
        if is_new or needs_sample:
            conn.execute(sql["size"].format(vault=vault.id))
        if needs_sample := needs_sample or (is_new and layout.is_large):
            conn.execute(sql["weigh_shard"], [vault.id])
    if needs_sample:
        counted = vault.id if layout.is_large else 0
        conn.execute("CALL count_trigrams(%s, %s, %s)", [counted, place.names[0], beside])
        vacuum(conn, "trigram_shares")
    place.vacuum(stale)


def has_lines(conn: Connection, vault: Vault) -> bool:
    """False after a dump was restored without them."""
    statement = queries("tenants")["has_lines"].format(lines=vault.layout.lines, vault=vault.id)
    return conn.execute(statement, prepare=False).fetchall() != [(False,)]
