"""The journal of campaigns."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0003"
down_revision = "0002"


def upgrade():
    op.create_table(
        "campaigns",
        sa.Column("vault", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("user_name", sa.Text(), nullable=True),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("rules", postgresql.JSON(), nullable=False),
        sa.Column("request", sa.Text(), nullable=True),
        sa.Column("plan_id", sa.Text(), nullable=True),
        sa.Column("undoes", sa.Text(), nullable=True),
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("work_tree", sa.Text(), nullable=True),
        sa.Column("prefix", sa.Text(), nullable=False),
        sa.Column("ref", sa.Text(), nullable=False),
        sa.Column("old_head", sa.Text(), nullable=False),
        sa.Column("new_head", sa.Text(), nullable=True),
        sa.Column("documents", sa.Integer(), nullable=False),
        sa.Column("reply", postgresql.JSON(), nullable=False),
        sa.Column("left_alone", postgresql.JSON(), nullable=True),
        sa.ForeignKeyConstraint(["vault"], ["beadgrep_store.vaults.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("vault", "id"),
        schema="beadgrep_store",
    )
    op.create_index("campaigns_id", "campaigns", ["id"], schema="beadgrep_store")
    op.create_index(
        "campaigns_prepared",
        "campaigns",
        ["vault"],
        schema="beadgrep_store",
        postgresql_where=sa.text("state = 'prepared'::text"),
    )
    op.create_index("campaigns_request", "campaigns", ["vault", "request"], schema="beadgrep_store")
    op.create_index("campaigns_undoes", "campaigns", ["vault", "undoes"], schema="beadgrep_store")
    op.create_table(
        "campaign_files",
        sa.Column("vault", sa.Integer(), nullable=False),
        sa.Column("campaign", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(collation="C"), nullable=False),
        sa.Column("is_document", sa.Boolean(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("commit", sa.Text(), nullable=False),
        sa.Column("previous_commit", sa.Text(), nullable=False),
        sa.Column("mode", sa.Text(), nullable=False),
        sa.Column("old_blob", sa.Text(), nullable=False),
        sa.Column("new_blob", sa.Text(), nullable=False),
        sa.Column("old_bytes", sa.LargeBinary(), nullable=True),
        sa.Column("new_bytes", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["vault", "campaign"],
            ["beadgrep_store.campaigns.vault", "beadgrep_store.campaigns.id"],
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("vault", "campaign", "path"),
        schema="beadgrep_store",
    )
