"""Users, grants, tokens and who has read a guide."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade():
    op.create_table(
        "users",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("database_role", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("name"),
        sa.UniqueConstraint("database_role"),
        schema="beadgrep_store",
    )
    op.create_table(
        "grants",
        sa.Column("vault", sa.Integer(), nullable=False),
        sa.Column("user_name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["user_name"], ["beadgrep_store.users.name"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["vault"], ["beadgrep_store.vaults.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("vault", "user_name"),
        schema="beadgrep_store",
    )
    op.create_index("grants_user", "grants", ["user_name"], schema="beadgrep_store")
    op.create_table(
        "tokens",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("user_name", sa.Text(), nullable=False),
        sa.Column("only_vault", sa.Integer(), nullable=True),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("bead", sa.Text(), nullable=True),
        sa.Column("read_only", sa.Boolean(), nullable=False),
        sa.Column("invitation", sa.Boolean(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["only_vault"], ["beadgrep_store.vaults.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["user_name"], ["beadgrep_store.users.name"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("hash"),
        schema="beadgrep_store",
    )
    op.create_table(
        "guide_reads",
        sa.Column("vault", sa.Integer(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("content_hash", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["vault"], ["beadgrep_store.vaults.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("vault", "token"),
        schema="beadgrep_store",
    )
