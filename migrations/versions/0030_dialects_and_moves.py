"""A vault has dialects of Markdown, and a campaign can move files.

Anchors depend on the dialect, so every vault is read again.
"""

import sqlalchemy as sa
from alembic import op

revision = "0030"
down_revision = "0029"


def upgrade():
    op.add_column("vaults", sa.Column("dialect", sa.Text), schema="beadgrep_store")
    op.add_column("vaults", sa.Column("sites", sa.Text), schema="beadgrep_store")
    moved_from = sa.Column("moved_from", sa.Text(collation="C"))
    op.add_column("campaign_files", moved_from, schema="beadgrep_store")
    op.execute("UPDATE beadgrep_store.vaults SET needs_rebuild = true WHERE synced_at IS NOT NULL")
