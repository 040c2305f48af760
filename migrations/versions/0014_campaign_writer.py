"""The transaction that writes each campaign."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade():
    op.add_column("campaigns", sa.Column("writer", sa.Text), schema="beadgrep_store")
