"""Campaigns that wait on a branch of their own, and tokens that came from a link."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade():
    for name in ("proposed_to", "checked_head", "remote_said"):
        op.add_column("campaigns", sa.Column(name, sa.Text), schema="beadgrep_store")
    for table, name in (("campaigns", "head_switched"), ("tokens", "by_link")):
        column = sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column(table, column, schema="beadgrep_store")
    op.create_index(
        "campaigns_proposed",
        "campaigns",
        ["vault"],
        schema="beadgrep_store",
        postgresql_where=sa.text("state = 'proposed'::text"),
    )
