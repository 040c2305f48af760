"""Front matter's keys and values, read here from the lines that are already stored."""

import sqlalchemy as sa
from alembic import op

from beadgrep_pg.sync import properties

revision = "0011"
down_revision = "0010"

_SCHEMA = "beadgrep_store"
_OPENING = """
    SELECT l.blob FROM ONLY {lines} l
    JOIN beadgrep_store.blobs b ON b.vault = l.vault AND b.id = l.blob
    WHERE l.vault = %s AND l.line = 1 AND l.text ^@ '---'"""
_TEXTS = """
    SELECT blob, string_agg(text || E'\\n', '' ORDER BY line) FROM ONLY {lines}
    WHERE vault = %s AND blob = ANY(%s::int[]) GROUP BY blob"""


def upgrade():
    op.create_table(
        "blob_properties",
        sa.Column("vault", sa.Integer, nullable=False),
        sa.Column("blob", sa.Integer, nullable=False),
        sa.Column("folded_key", sa.Text(collation="C"), nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("value", sa.Text),
        sa.Column("folded_value", sa.Text(collation="C")),
        sa.Column("is_number", sa.Boolean, nullable=False),
        schema=_SCHEMA,
    )
    conn = op.get_bind().connection.driver_connection
    for vault, suffix in conn.execute(f"SELECT id, own_tables FROM {_SCHEMA}.vaults").fetchall():
        lines = f"{_SCHEMA}.blob_lines{suffix or ''}"
        blobs = [blob for (blob,) in conn.execute(_OPENING.format(lines=lines), [vault])]
        for start in range(0, len(blobs), 100):
            texts = conn.execute(_TEXTS.format(lines=lines), [vault, blobs[start : start + 100]])
            properties.store(conn, properties.prepare(vault, texts), f"{_SCHEMA}.blob_properties")
    for name, column in (("blob", "blob"), ("key", "folded_key")):
        op.create_index(
            f"blob_properties_{name}", "blob_properties", ["vault", column], schema=_SCHEMA
        )
