"""A vault's tables: giving it its own, keeping them fast, and emptying them."""

import secrets
from collections.abc import Sequence

from beadgrep_pg.store import vaults
from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import Vault

_COLLECT_BATCH = 500


def statement(name: str, vault: Vault) -> str:
    return queries("sync")[name].format(
        vault=vault.id, lines=vault.lines_table, blocks=vault.blocks_table
    )


def name_own(conn: Connection, vault: Vault) -> Vault:
    """Give the vault names for new tables of its own."""
    return vaults.update(conn, vault, own_tables=f"_{vault.id}_{secrets.token_hex(3)}")


def drop_orphans(conn: Connection, vault: Vault) -> None:
    """The caller holds the vault's row lock."""
    for (table,) in conn.execute(statement("orphans", vault)).fetchall():
        conn.execute(f"DROP TABLE {table}")


def forget_files(conn: Connection, vault: Vault) -> None:
    for table in ("files", "revisions", "blobs", "passages", "words", "trigram_shares"):
        conn.execute(f"DELETE FROM {table} WHERE vault = %s", [vault.id])
    drop_orphans(conn, vault)
    if not vault.own_tables:
        for table in ("blob_lines", "line_blocks"):
            conn.execute(f"DELETE FROM ONLY {table} WHERE vault = %s", [vault.id], prepare=False)


def drop_own(conn: Connection, vault: Vault) -> None:
    """Best done last in a transaction, since it shuts out the tables' readers."""
    if vault.own_tables:
        conn.execute(f"DROP TABLE IF EXISTS {vault.lines_table}, {vault.blocks_table}")


def collect(conn: Connection, vault: Vault, age: str) -> int:
    """Delete one batch of the blobs that nothing has used for `age`; returns how many."""
    values = {"vault": vault.id, "age": age, "batch": _COLLECT_BATCH}
    conn.execute(queries("sync")["forget_revisions"], values)
    gone = [
        blob for (blob,) in conn.execute(queries("sync")["collect_blobs"], values, prepare=False)
    ]
    for table in (vault.lines_table, vault.blocks_table, "passages") if gone else ():
        delete = f"DELETE FROM ONLY {table} WHERE vault = %s AND blob = ANY(%s::int[])"
        conn.execute(delete, [vault.id, gone], prepare=False)
    return len(gone)


def tidy(conn: Connection, vault: Vault) -> None:
    """After a load has committed: make the next search as fast as any later one."""
    loaded: Sequence[str] = [vault.lines_table, vault.blocks_table, "passages", "words"]
    conn.execute(queries("sync")["flush_pending"], [loaded])
    stale = conn.execute(queries("sync")["stale_tables"], [[*loaded, "files", "blobs"]]).fetchall()
    if stale:
        conn.execute(f"VACUUM (ANALYZE, SKIP_LOCKED) {', '.join(name for (name,) in stale)}")
    if (vault.lines_table,) in stale:
        conn.execute(
            "CALL count_trigrams(%s, %s)", [vault.id if vault.own_tables else 0, vault.lines_table]
        )
