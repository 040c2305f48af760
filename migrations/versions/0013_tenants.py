"""Admin tokens, a vault's cap and schedule, and the audit log."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY

revision = "0013"
down_revision = "0012"

SCHEMA = "beadgrep_store"


def upgrade():
    for table, flag in (("tokens", "admin"), ("vaults", "guarded")):
        column = sa.Column(flag, sa.Boolean, nullable=False, server_default="false")
        op.add_column(table, column, schema=SCHEMA)
    op.add_column("vaults", sa.Column("max_bytes", sa.BigInteger), schema=SCHEMA)
    vault = sa.ForeignKey(f"{SCHEMA}.vaults.id", ondelete="CASCADE")
    op.create_table(
        "schedules",
        sa.Column("vault", sa.Integer, vault, primary_key=True),
        sa.Column("hook_secret", sa.Text),
        sa.Column("asked_at", sa.DateTime(timezone=True)),
        sa.Column("claimed_at", sa.DateTime(timezone=True)),
        sa.Column("answering", sa.Boolean, nullable=False, server_default="false"),
        sa.Column("failures", sa.Integer, nullable=False, server_default="0"),
        schema=SCHEMA,
    )
    op.create_table(
        "audit_log",
        sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("user_name", sa.Text),
        sa.Column("token_id", sa.Text),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("vaults", ARRAY(sa.Text), nullable=False),
        sa.Column("outcome", sa.Text, nullable=False),
        sa.Column("ms", sa.Float, nullable=False),
        sa.Column("pattern", sa.Text),
        sa.Index("audit_log_at", "at"),
        sa.Index("audit_log_user", "user_name", "id"),
        schema=SCHEMA,
    )
