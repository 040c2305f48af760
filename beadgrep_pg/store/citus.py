"""Spreading the vaults over Citus workers.

A worker holds only what can be made again from the sources. Vaults' rows, accounts and the journal
stay on the coordinator, in ordinary tables, so that writing them needs no other node.
"""

from typing import NamedTuple

from psycopg.sql import SQL, Identifier

from beadgrep_pg.errors import unavailable
from beadgrep_pg.progress import Progress
from beadgrep_pg.store import migrate
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import VaultRow

# A move locks shards in this order. Writers begin with one of the first two, and so never deadlock
# with it.
TABLES: tuple[str, ...] = ("index_marks", "histories", "history_commits", "history_lines")
TABLES += ("blobs", "files", "revisions", "revision_files", "blob_lines", "line_blocks")
TABLES += ("blob_properties", "passages", "words")
_KEYLESS = ("history_lines", "blob_lines", "line_blocks", "blob_properties", "passages")
_COLUMNS = {
    "blob_lines": "vault, blob, line, text",
    "line_blocks": "vault, blob, block, pairs, signs",
}


class CitusWorker(NamedTuple):
    host: str
    port: int
    shards: int


def is_distributed(conn: Connection) -> bool:
    return bool(conn.execute("SELECT is_distributed()").fetchall()[0][0])


def workers(conn: Connection) -> list[CitusWorker]:
    if not conn.execute(queries("citus")["is_installed"]).rowcount:
        remedy = (
            "Name a Citus coordinator in BEAD_GREP_DATABASE_URL, and run CREATE EXTENSION citus."
        )
        raise unavailable("The database does not have the citus extension.", remedy)
    if not (found := list(map(CitusWorker._make, conn.execute(queries("citus")["workers"])))):
        raise unavailable("Citus has no workers.", "Add them with citus_add_node(HOST, PORT).")
    return found


def workers_in_use(conn: Connection) -> list[CitusWorker]:
    """Empty unless the vaults are distributed."""
    return workers(conn) if is_distributed(conn) else []


def answers(conn: Connection, worker: CitusWorker) -> bool:
    return bool(conn.execute(queries("citus")["answers"], worker[:2]).fetchall()[0][0])


def distribute(conn: Connection, progress: Progress) -> None:
    """Distribute the tables over the workers. It is one transaction, so that an interrupted run
    leaves the database as it was."""
    workers(conn)
    sql = queries("citus")
    with migrate.changing_tables("distributed"), conn.transaction():
        conn.execute(queries("session")["begin_upgrade"])
        if is_distributed(conn):
            return
        conn.execute(sql["begin"])
        conn.execute(sql["unmark_all"])
        conn.execute(sql["empty_views"])
        own = conn.execute(sql["own_tables"]).fetchall()
        progress.start("Distributing", len(TABLES) + len(own))
        for table, parent, _ in own:
            conn.execute(
                SQL("ALTER TABLE {} NO INHERIT {}").format(*map(Identifier, (table, parent)))
            )
        readers = [role for (role,) in conn.execute(sql["readers"])]
        for table in TABLES:
            _spread(conn, table, readers)
            progress.advance()
        for table, parent, vault in own:
            if vault:
                move = (
                    f"INSERT INTO {parent} ({_COLUMNS[parent]}) SELECT {_COLUMNS[parent]} FROM {{}}"
                )
                conn.execute(SQL(move).format(Identifier(table)))
            conn.execute(SQL("DROP TABLE {}").format(Identifier(table)))
            progress.advance()
        conn.execute(sql["mark_all"])
        for table in TABLES:
            conn.execute("SELECT truncate_local_data_after_distributing_table(%s)", [table])
        migrate.apply_routines(conn)


def _spread(conn: Connection, table: str, readers: list[str]) -> None:
    sql, identity = queries("citus"), "FULL" if table in _KEYLESS else "DEFAULT"
    conn.execute(sql["unbind"].format(table=table, identity=identity))
    for role in readers:
        conn.execute(SQL("REVOKE ALL ON {} FROM {}").format(Identifier(table), Identifier(role)))
    conn.execute(sql["spread"], [table, "none" if table == TABLES[0] else TABLES[0]])


def isolate(conn: Connection, vault: VaultRow) -> None:
    """Give the vault a shard of its own, while it goes on being used."""
    if not conn.execute(queries("citus")["is_alone"], [vault.id]).fetchall()[0][0]:
        conn.execute(queries("citus")["isolate"], [vault.id])
    conn.execute(queries("citus")["weigh_shard"], [vault.id])
