"""A folder vault records whose global ignore file chose its files.

It is unknown for existing vaults, so each folder is listed once more. No text is loaded again.
"""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade():
    op.add_column("vaults", sa.Column("ignore_config", sa.Text), schema="beadgrep_store")
