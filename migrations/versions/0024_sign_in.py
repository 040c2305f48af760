"""Users from an issuer, grants to groups, sessions, and what an admin's call changed."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0024"
down_revision = "0023"

SCHEMA = "beadgrep_store"


def upgrade():
    for name in ("full_name", "email", "issuer", "subject"):
        op.add_column("users", sa.Column(name, sa.Text), schema=SCHEMA)
    groups = sa.Column("groups", ARRAY(sa.Text), nullable=False, server_default="{}")
    op.add_column("users", groups, schema=SCHEMA)
    op.create_index("users_subject", "users", ["issuer", "subject"], unique=True, schema=SCHEMA)
    is_session = sa.Column("is_session", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("tokens", is_session, schema=SCHEMA)
    op.add_column("tokens", sa.Column("note", sa.Text), schema=SCHEMA)
    op.add_column("audit_log", sa.Column("details", JSONB), schema=SCHEMA)
    vault = sa.ForeignKey(f"{SCHEMA}.vaults.id", ondelete="CASCADE")
    op.create_table(
        "group_grants",
        sa.Column("vault", sa.Integer, vault, primary_key=True),
        sa.Column("group_name", sa.Text, primary_key=True),
        sa.Column("role", sa.Text, nullable=False),
        sa.Index("group_grants_group", "group_name"),
        schema=SCHEMA,
    )
