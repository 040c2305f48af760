"""Stems and spellings for ranked search."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0002"
down_revision = "0001"


def upgrade():
    op.create_table(
        "passages",
        sa.Column("vault", sa.Integer(), nullable=False),
        sa.Column("blob", sa.Integer(), nullable=False),
        sa.Column("stems", postgresql.TSVECTOR(), nullable=False),
        schema="beadgrep_store",
    )
    op.create_index("passages_blob", "passages", ["vault", "blob"], schema="beadgrep_store")
    op.create_index(
        "passages_stems",
        "passages",
        ["vault", "stems"],
        schema="beadgrep_store",
        postgresql_using="gin",
    )
    op.create_table(
        "words",
        sa.Column("vault", sa.Integer(), nullable=False),
        sa.Column("word", sa.Text(collation="C"), nullable=False),
        sa.PrimaryKeyConstraint("vault", "word"),
        schema="beadgrep_store",
    )
