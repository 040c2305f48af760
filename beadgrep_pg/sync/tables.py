"""A vault's tables: giving it its own, keeping them fast, and emptying them."""

import secrets
from collections.abc import Sequence

from beadgrep_pg.store import vaults
from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import Vault

_COLLECT_BATCH = 500


def _sql(name: str, vault: Vault) -> str:
    lines = vault.lines_table
    return queries("sync")[name].format(
        vault=vault.id, lines=lines, blocks=vault.blocks_table, trigrams=f"{lines}_trigrams"
    )


def create_own(conn: Connection, vault: Vault) -> Vault:
    """Give the vault empty tables of its own, to be loaded first and indexed after."""
    vault = vaults.update(conn, vault, own_tables=f"_{vault.id}_{secrets.token_hex(3)}")
    conn.execute(_sql("create_own_tables", vault))
    return vault


def index_own(conn: Connection, vault: Vault) -> None:
    conn.execute(_sql("index_own_tables", vault))


def forget_files(conn: Connection, vault: Vault) -> None:
    for table in ("files", "revisions", "blobs", "passages", "words"):
        conn.execute(f"DELETE FROM {table} WHERE vault = %s", [vault.id])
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
        statement = f"DELETE FROM ONLY {table} WHERE vault = %s AND blob = ANY(%s::int[])"
        conn.execute(statement, [vault.id, gone], prepare=False)
    return len(gone)


def tidy(conn: Connection, vault: Vault) -> None:
    """After a load has committed: make the next search as fast as any later one."""
    loaded: Sequence[str] = [vault.lines_table, vault.blocks_table, "passages", "words"]
    conn.execute(queries("sync")["flush_pending"], [loaded])
    stale = conn.execute(queries("sync")["stale_tables"], [[*loaded, "files", "blobs"]]).fetchall()
    if stale:
        conn.execute(f"VACUUM (ANALYZE, SKIP_LOCKED) {', '.join(name for (name,) in stale)}")
