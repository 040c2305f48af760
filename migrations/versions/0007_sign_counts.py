"""How many of a block's lines hold each pair of signs. Older blocks are counted line by line."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade():
    op.add_column("line_blocks", sa.Column("signs", sa.LargeBinary), schema="beadgrep_store")
