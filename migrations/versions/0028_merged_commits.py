"""A history holds the commits of merged branches, and the lines beside each change.

Each stored one is emptied. The next sync or search of it reads it again.
"""

import sqlalchemy as sa
from alembic import op

revision = "0028"
down_revision = "0027"


def upgrade():
    op.execute("TRUNCATE beadgrep_store.history_lines, beadgrep_store.history_commits")
    op.execute("UPDATE beadgrep_store.histories SET basis = NULL, state = NULL")
    ordering_time = sa.Column("ordering_time", sa.BigInteger, nullable=False)
    op.add_column("history_commits", ordering_time, schema="beadgrep_store")
    op.alter_column("history_lines", "place", nullable=True, schema="beadgrep_store")
