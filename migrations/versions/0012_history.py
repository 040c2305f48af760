"""The lines that each commit changed. A vault's are stored when they are first asked for."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_SCHEMA = "beadgrep_store"


def upgrade():
    vault = sa.ForeignKey(f"{_SCHEMA}.vaults.id", ondelete="CASCADE")
    op.create_table(
        "histories",
        sa.Column("vault", sa.Integer, vault, primary_key=True),
        sa.Column("basis", sa.Text),
        sa.Column("state", sa.Text),
        schema=_SCHEMA,
    )
    op.create_table(
        "history_commits",
        sa.Column("vault", sa.Integer, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("commit", sa.Text(collation="C"), nullable=False),
        sa.Column("authored", sa.BigInteger, nullable=False),
        sa.Column("committed", sa.BigInteger, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        schema=_SCHEMA,
    )
    op.create_table(
        "history_lines",
        sa.Column("vault", sa.Integer, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("place", sa.Integer, nullable=False),
        sa.Column("line", sa.Integer, nullable=False),
        sa.Column("is_added", sa.Boolean, nullable=False),
        sa.Column("is_document", sa.Boolean, nullable=False),
        sa.Column("path", sa.Text(collation="C"), nullable=False),
        sa.Column("text", sa.Text),
        sa.Column("problem", sa.Text),
        schema=_SCHEMA,
    )
    trigrams = {"postgresql_using": "gin", "postgresql_ops": {"text": "gin_trgm_ops"}}
    for name, columns, options in (
        ("commit", ["vault", "number"], {}),
        ("trigrams", ["vault", "text"], trigrams),
        ("long_s", ["vault"], {"postgresql_where": sa.text("text ~~ '%ſ%'::text")}),
        ("skipped", ["vault"], {"postgresql_where": sa.text("problem IS NOT NULL")}),
    ):
        op.create_index(
            f"history_lines_{name}", "history_lines", columns, schema=_SCHEMA, **options
        )
