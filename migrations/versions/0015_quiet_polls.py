"""How many polls in a row have found nothing new."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade():
    quiet = sa.Column("quiet", sa.Integer, nullable=False, server_default="0")
    op.add_column("schedules", quiet, schema="beadgrep_store")
