"""Dates in front matter. Files are read again for those, for CR as a line end, and for the UTF-8 in
a file with stray bytes."""

import sqlalchemy as sa
from alembic import op

revision = "0026"
down_revision = "0025"


def upgrade():
    for name, kind in (("day", sa.Date), ("other_day", sa.Date), ("moment", sa.BigInteger)):
        op.add_column("blob_properties", sa.Column(name, kind), schema="beadgrep_store")
    op.drop_index("blobs_cr_only", schema="beadgrep_store")
    op.execute("UPDATE beadgrep_store.vaults SET needs_rebuild = true WHERE synced_at IS NOT NULL")
