"""Whether a vault has much of its Citus shard."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade():
    column = sa.Column("fills_shard", sa.Boolean, nullable=False, server_default="false")
    op.add_column("index_sizes", column, schema="beadgrep_store")
