"""Automatic vaults expire, and a vault can follow its source's default branch.

Nothing recorded whether a stored vault's branch was named, so `follows_default` starts as null.
"""

import sqlalchemy as sa
from alembic import op

revision = "0029"
down_revision = "0028"


def upgrade():
    moment = sa.DateTime(timezone=True)
    for column in (
        sa.Column("follows_default", sa.Boolean),
        sa.Column("used_at", moment, nullable=False, server_default=sa.func.now()),
        sa.Column("gone_at", moment),
    ):
        op.add_column("vaults", column, schema="beadgrep_store")
