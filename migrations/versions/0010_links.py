"""Each Markdown blob's links and anchors, and which blobs end their lines in CR alone.

A later migration has every vault's files read again, which fills in the links and anchors.
"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_CR_ONLY = """
UPDATE beadgrep_store.blobs b SET cr_only = true
FROM beadgrep_store.blob_lines l
WHERE b.lines = 1 AND l.vault = b.vault AND l.blob = b.id AND strpos(l.text, E'\\r') > 0
"""


def upgrade():
    for name, kind in (("links", sa.Text), ("anchors", sa.Text), ("cr_only", sa.Boolean)):
        op.add_column("blobs", sa.Column(name, kind), schema="beadgrep_store")
    op.execute(_CR_ONLY)
    op.create_index(
        "blobs_cr_only",
        "blobs",
        ["vault"],
        schema="beadgrep_store",
        postgresql_where=sa.text("cr_only"),
    )
    op.execute("ANALYZE beadgrep_store.blobs")
