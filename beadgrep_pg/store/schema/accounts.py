"""Users, grants and tokens."""

import sqlalchemy as sa

from beadgrep_pg.store.schema import metadata, vault_reference


def _user() -> sa.ForeignKey:
    return sa.ForeignKey("beadgrep_store.users.name", ondelete="CASCADE")


users = sa.Table(
    "users",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("database_role", sa.Text, unique=True),
)

grants = sa.Table(
    "grants",
    metadata,
    sa.Column("vault", sa.Integer, vault_reference(), primary_key=True),
    sa.Column("user_name", sa.Text, _user(), primary_key=True),
    sa.Column("role", sa.Text, nullable=False),
    sa.Index("grants_user", "user_name"),
)

tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("hash", sa.Text, nullable=False, unique=True),
    sa.Column("user_name", sa.Text, _user(), nullable=False),
    sa.Column("only_vault", sa.Integer, vault_reference()),
    sa.Column("collection", sa.Text, nullable=False),
    sa.Column("bead", sa.Text),
    sa.Column("read_only", sa.Boolean, nullable=False),
    # Good for nothing but one exchange for a real token.
    sa.Column("invitation", sa.Boolean, nullable=False),
    sa.Column("admin", sa.Boolean, nullable=False, server_default="false"),
    # Given for an invitation. Only a browser has it, so signing out ends it.
    sa.Column("by_link", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column(
        "created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()
    ),
    sa.Column("expires_at", sa.DateTime(timezone=True)),
)

guide_reads = sa.Table(
    "guide_reads",
    metadata,
    sa.Column("vault", sa.Integer, vault_reference(), primary_key=True),
    sa.Column("token", sa.Text, primary_key=True),
    sa.Column("content_hash", sa.Text, nullable=False),
)
