"""Each blob's encoding, and the path that last gave it up."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

# The sources may be out of reach, so a stored blob's encoding is told from its size: as UTF-8 or as
# Windows-1252 it would have a known one, or three bytes more with a BOM.
_ENCODINGS = """
UPDATE beadgrep_store.blobs b
SET encoding = CASE WHEN b.size - t.chars - s.ends IN (0, 3) THEN 'windows-1252'
                    WHEN b.size = 4 * (t.chars + s.ends + 1) THEN 'utf-32' ELSE 'utf-16' END
FROM (SELECT vault, blob, sum(octet_length(text) + 1) AS bytes, sum(length(text) + 1) AS chars
      FROM beadgrep_store.blob_lines GROUP BY vault, blob) t
JOIN (SELECT vault, id, coalesce(bit_count(crlf), 0) - (NOT final_newline)::int AS ends
      FROM beadgrep_store.blobs) s ON s.vault = t.vault AND s.id = t.blob
WHERE b.vault = t.vault AND b.id = t.blob AND b.size - t.bytes - s.ends NOT IN (0, 3)
"""


def upgrade():
    for name in ("encoding", "released_by"):
        op.add_column("blobs", sa.Column(name, sa.Text), schema="beadgrep_store")
    op.execute(_ENCODINGS)
    op.create_index(
        "blobs_not_utf8",
        "blobs",
        ["vault"],
        schema="beadgrep_store",
        postgresql_where=sa.text("encoding IS NOT NULL"),
    )
