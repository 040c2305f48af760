"""What a database needs before its vaults can be spread over Citus workers."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

_SCHEMA = "beadgrep_store"


def upgrade():
    # A distributed table cannot refer to one that stays on the coordinator.
    for table in ("revisions", "histories"):
        op.drop_constraint(f"{table}_vault_fkey", table, schema=_SCHEMA)
    op.create_table(
        "index_marks",
        sa.Column("vault", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("generation", sa.BigInteger, nullable=False),
        schema=_SCHEMA,
    )
    op.create_table(
        "index_sizes",
        sa.Column("vault", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("lines", sa.BigInteger, nullable=False),
        sa.Column("blocks", sa.BigInteger, nullable=False),
        schema=_SCHEMA,
    )
