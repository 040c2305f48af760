"""The journal of everything that was written to a vault."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSON

from beadgrep_pg.store.schema import metadata, vault_reference

campaigns = sa.Table(
    "campaigns",
    metadata,
    sa.Column("vault", sa.Integer, vault_reference(), primary_key=True),
    sa.Column("id", sa.Text, primary_key=True),
    # `replace`, `campaign`, `move`, `edit` or `undo`.
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    # Null for the operator.
    sa.Column("user_name", sa.Text),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column(
        "created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()
    ),
    # `prepared`, then `applied`, `abandoned` or `proposed`; from that, `applied` or `superseded`.
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("rules", JSON, nullable=False),
    # A digest of where it was asked to look, and one of what it would change.
    sa.Column("scope_digest", sa.Text),
    sa.Column("plan_id", sa.Text),
    sa.Column("undoes", sa.Text),
    # Where it was written: enough to finish it without its vault.
    sa.Column("host", sa.Text, nullable=False),
    sa.Column("repository", sa.Text, nullable=False),
    sa.Column("work_tree", sa.Text),
    sa.Column("prefix", sa.Text, nullable=False),
    # With the heads, empty where nothing is committed.
    sa.Column("ref", sa.Text, nullable=False),
    sa.Column("old_head", sa.Text, nullable=False),
    sa.Column("new_head", sa.Text),
    sa.Column("documents", sa.Integer, nullable=False),
    # What the caller was told, for a repeat of the plan.
    sa.Column("reply", JSON, nullable=False),
    sa.Column("left_alone", JSON),
    sa.Column("head_switched", sa.Boolean, nullable=False, server_default=sa.false()),
    # Where `ref` is a branch for review: the vault's own, and its last commit that lacked these.
    sa.Column("proposed_to", sa.Text),
    sa.Column("checked_head", sa.Text),
    sa.Column("remote_said", sa.Text),
    # The id of the transaction that holds the vault for it.
    sa.Column("writer", sa.Text),
    sa.Index("campaigns_id", "id"),
    sa.Index("campaigns_undoes", "vault", "undoes"),
    sa.Index("campaigns_prepared", "vault", postgresql_where=sa.text("state = 'prepared'::text")),
    sa.Index("campaigns_proposed", "vault", postgresql_where=sa.text("state = 'proposed'::text")),
)

campaign_files = sa.Table(
    "campaign_files",
    metadata,
    sa.Column("vault", sa.Integer, primary_key=True),
    sa.Column("campaign", sa.Text, primary_key=True),
    sa.Column("path", sa.Text(collation="C"), primary_key=True),
    sa.Column("is_document", sa.Boolean, nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("commit", sa.Text, nullable=False),
    sa.Column("previous_commit", sa.Text, nullable=False),
    sa.Column("mode", sa.Text, nullable=False),
    sa.Column("old_blob", sa.Text, nullable=False),
    sa.Column("new_blob", sa.Text, nullable=False),
    # The work tree's bytes, where git converts them on the way in; else they are the blobs'.
    sa.Column("old_bytes", sa.LargeBinary),
    sa.Column("new_bytes", sa.LargeBinary),
    sa.Column("moved_from", sa.Text(collation="C")),
    sa.ForeignKeyConstraint(
        ["vault", "campaign"],
        ["beadgrep_store.campaigns.vault", "beadgrep_store.campaigns.id"],
        ondelete="CASCADE",
    ),
)
