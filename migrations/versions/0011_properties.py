"""Front matter's keys and values.

A later migration has every vault's files read again, which fills the table.
"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_SCHEMA = "beadgrep_store"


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
    for name, column in (("blob", "blob"), ("key", "folded_key")):
        op.create_index(
            f"blob_properties_{name}", "blob_properties", ["vault", column], schema=_SCHEMA
        )
