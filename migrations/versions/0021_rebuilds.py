"""A migration can ask for a vault's files to be read again, and this one does.

Headings, links and anchors now come from one Markdown parser. The rebuild also fills the columns
that 0010 and 0011 added, in a database that is older than those.
"""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade():
    op.add_column("vaults", sa.Column("needs_rebuild", sa.Boolean), schema="beadgrep_store")
    op.execute("UPDATE beadgrep_store.vaults SET needs_rebuild = true WHERE synced_at IS NOT NULL")
