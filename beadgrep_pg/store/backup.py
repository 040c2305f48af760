"""What exists only in the database, as lines of JSON. Everything else is in the sources."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from psycopg.sql import SQL, Identifier

from beadgrep_pg.errors import BeadGrepError, invalid
from beadgrep_pg.store.connection import Connection

_HEAD = "bead-grep backup"
# In the order of their foreign keys.
TABLES: tuple[str, ...] = ("vaults", "schedules", "users", "grants", "tokens", "guide_reads")
TABLES += ("group_grants", "campaigns", "campaign_files", "audit_log")
# These describe an index, which the restored vault does not have.
_INDEXED = ["commit", "state", "synced_at", "own_tables", "next_blob", "generation"]
_INDEXED += ["last_error", "last_error_at", "needs_rebuild", "sites"]
_COLUMNS = "SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass AND attnum > 0"
_REVISION = "SELECT version_num FROM alembic_version"


def dump(conn: Connection) -> Iterator[str]:
    """`conn` is in a snapshot. The last line shows that none is missing."""
    yield json.dumps([_HEAD, conn.execute(_REVISION).fetchall()[0][0]]) + "\n"
    for table in TABLES:
        select = SQL("SELECT json_build_array({}, to_json(t))::text FROM {} t")
        for (line,) in conn.cursor().stream(select.format(table, Identifier(table))):
            yield line.replace("\n", " ") + "\n"
    yield json.dumps(["end", None]) + "\n"


def load(conn: Connection, lines: Iterable[bytes]) -> None:
    """Into an empty database, within the caller's transaction."""
    if conn.execute("SELECT FROM vaults UNION ALL SELECT FROM users LIMIT 1").rowcount:
        remedy = "Restore into a new one, as with a new BEAD_GREP_HOME."
        raise BeadGrepError("conflict", "The database already has vaults or users.", remedy)
    records, table = map(_record, lines), None
    head, revision = next(records, (None, None))
    if head != _HEAD:
        raise _damaged()
    if str(revision) > conn.execute(_REVISION).fetchall()[0][0]:
        raise invalid("The backup is from a later release.", "Upgrade bead-grep.")
    for table, alike in groupby(records, lambda record: record[0]):
        while table != "end" and (rows := [row for _, row in islice(alike, 500)]):
            if table not in TABLES or not isinstance(rows[0], dict):
                raise _damaged()
            # A column that a later release has added takes its default, and one that it has
            # dropped is left out.
            columns = {name for (name,) in conn.execute(_COLUMNS, [table])}
            columns -= set(_INDEXED if table == "vaults" else ())
            kept = [key for key in rows[0] if key in columns]
            statement = SQL(
                "INSERT INTO {0} ({1}) SELECT {1} FROM json_populate_recordset(NULL::{0}, %s)"
            ).format(Identifier(table), SQL(", ").join(map(Identifier, kept)))
            conn.execute(statement, [json.dumps(rows)])
    if table != "end":
        raise _damaged()
    for table in ("vaults", "audit_log"):
        advance = SQL("SELECT setval(pg_get_serial_sequence({}, 'id'), max(id)) FROM {}")
        conn.execute(advance.format(table, Identifier(table)))


def _record(line: bytes) -> tuple[str, object]:
    try:
        table, row = json.loads(line)
    except (ValueError, TypeError):
        raise _damaged() from None
    return table, row


def _damaged() -> BeadGrepError:
    return invalid("The file is not a whole backup.", "Give one that `bead-vault backup` wrote.")
