"""An ordered version for the SQL routines.

Releases that know no such version refuse this revision, and so leave the routines alone too.
"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade():
    column = sa.Column("routines_version", sa.Integer, nullable=False, server_default="0")
    op.add_column("installation", column, schema="beadgrep_store")
    # Its successor takes the same calls, and one more argument.
    op.execute("DROP FUNCTION IF EXISTS beadgrep_store.compile_pattern")
