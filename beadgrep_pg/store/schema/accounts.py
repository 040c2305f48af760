"""Users, grants and tokens."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from beadgrep_pg.store.schema import metadata, vault_reference


def _user() -> sa.ForeignKey:
    return sa.ForeignKey("beadgrep_store.users.name", ondelete="CASCADE")


users = sa.Table(
    "users",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("database_role", sa.Text, unique=True),
    sa.Column("full_name", sa.Text),
    sa.Column("email", sa.Text),
    # The rest is for a user who comes from an issuer. The groups are as of their last sign-in.
    sa.Column("issuer", sa.Text),
    sa.Column("subject", sa.Text),
    sa.Column("groups", ARRAY(sa.Text), nullable=False, server_default="{}"),
    sa.Index("users_subject", "issuer", "subject", unique=True),
)

grants = sa.Table(
    "grants",
    metadata,
    sa.Column("vault", sa.Integer, vault_reference(), primary_key=True),
    sa.Column("user_name", sa.Text, _user(), primary_key=True),
    sa.Column("role", sa.Text, nullable=False),
    sa.Index("grants_user", "user_name"),
)

group_grants = sa.Table(
    "group_grants",
    metadata,
    sa.Column("vault", sa.Integer, vault_reference(), primary_key=True),
    sa.Column("group_name", sa.Text, primary_key=True),
    sa.Column("role", sa.Text, nullable=False),
    sa.Index("group_grants_group", "group_name"),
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
    # Given for an invitation or a sign-in. Only a browser has it, so signing out ends it.
    sa.Column("by_link", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("is_session", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("note", sa.Text),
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
