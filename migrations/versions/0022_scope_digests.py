"""The journal knows a repeated request by its name and rules, and by a digest of its scope alone.

The one digest of all three cannot be taken apart, so earlier campaigns have none.
"""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade():
    op.drop_column("campaigns", "request", schema="beadgrep_store")
    op.add_column("campaigns", sa.Column("scope_digest", sa.Text), schema="beadgrep_store")
