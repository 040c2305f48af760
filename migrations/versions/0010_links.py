"""Each Markdown blob's links and anchors, and which blobs end their lines in CR alone."""

import json

import sqlalchemy as sa
from alembic import op

from beadgrep_pg.prose.linking import stored
from beadgrep_pg.prose.outline import headings

revision = "0010"
down_revision = "0009"

_CR_ONLY = """
UPDATE beadgrep_store.blobs b SET cr_only = true
FROM beadgrep_store.blob_lines l
WHERE b.lines = 1 AND l.vault = b.vault AND l.blob = b.id AND strpos(l.text, E'\\r') > 0
"""
_MARKDOWN = "SELECT vault, id, size FROM beadgrep_store.blobs WHERE flavour = 'markdown'"
_TEXTS = """
SELECT b.vault, b.id,
       (SELECT string_agg(text || E'\\n', '' ORDER BY line) FROM beadgrep_store.blob_lines l
        WHERE l.vault = b.vault AND l.blob = b.id)
FROM unnest(%s::int[], %s::int[]) w (vault, id) JOIN beadgrep_store.blobs b USING (vault, id)
"""
_STORE = """
UPDATE beadgrep_store.blobs b SET links = w.links, anchors = w.anchors, outline = w.outline
FROM unnest(%s::int[], %s::int[], %s::text[], %s::text[], %s::text[])
     w (vault, id, links, anchors, outline)
WHERE b.vault = w.vault AND b.id = w.id
"""
_BATCH_BYTES = 8 * 2**20


def upgrade():
    for name, kind in (("links", sa.Text), ("anchors", sa.Text), ("cr_only", sa.Boolean)):
        op.add_column("blobs", sa.Column(name, kind), schema="beadgrep_store")
    op.execute(_CR_ONLY)
    run = op.get_bind().exec_driver_sql
    run("SET LOCAL jit = off")
    for batch in _batches(run(_MARKDOWN).fetchall()):
        rows = []
        for vault, blob, text in run(_TEXTS, _columns(batch)):
            # Read afresh: a stored outline may have headings from a comment, or lack some.
            outline = headings(text or "")
            as_json = json.dumps(outline, ensure_ascii=False) if outline else None
            rows.append((vault, blob, *stored(text or "", outline), as_json))
        run(_STORE, _columns(rows))
    op.create_index(
        "blobs_cr_only",
        "blobs",
        ["vault"],
        schema="beadgrep_store",
        postgresql_where=sa.text("cr_only"),
    )
    op.execute("ANALYZE beadgrep_store.blobs")


def _batches(blobs):
    batch, total = [], 0
    for vault, blob, size in blobs:
        batch.append((vault, blob))
        total += size
        if total > _BATCH_BYTES:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _columns(rows):
    return tuple(map(list, zip(*rows, strict=True)))
