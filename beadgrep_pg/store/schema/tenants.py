"""When each vault is next synced, and the record of calls over the network."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from beadgrep_pg.store.schema import metadata, vault_reference

# Apart from `vaults`, whose row a long sync holds: a webhook must not wait for that.
schedules = sa.Table(
    "schedules",
    metadata,
    sa.Column("vault", sa.Integer, vault_reference(), primary_key=True),
    # Not hashed, since checking a signature takes the secret itself.
    sa.Column("hook_secret", sa.Text),
    sa.Column("asked_at", sa.DateTime(timezone=True)),
    sa.Column("claimed_at", sa.DateTime(timezone=True)),
    # The claim is for a sync that was asked for, and not for a poll.
    sa.Column("answering", sa.Boolean, nullable=False, server_default="false"),
    # Polls in a row that have failed.
    sa.Column("failures", sa.Integer, nullable=False, server_default="0"),
    # Polls in a row that have found nothing new.
    sa.Column("quiet", sa.Integer, nullable=False, server_default="0"),
)

# By name and with no foreign key, so that it outlives users, tokens and vaults.
audit_log = sa.Table(
    "audit_log",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    sa.Column("at", sa.DateTime(timezone=True), nullable=False),
    sa.Column("user_name", sa.Text),
    sa.Column("token_id", sa.Text),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("vaults", ARRAY(sa.Text), nullable=False),
    sa.Column("outcome", sa.Text, nullable=False),
    sa.Column("ms", sa.Float, nullable=False),
    sa.Column("pattern", sa.Text),
    sa.Column("details", JSONB),
    sa.Index("audit_log_at", "at"),
    sa.Index("audit_log_user", "user_name", "id"),
)
