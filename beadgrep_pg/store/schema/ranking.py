"""What ranked search reads."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import TSVECTOR

from beadgrep_pg.store.schema import metadata

passages = sa.Table(
    "passages",
    metadata,
    sa.Column("vault", sa.Integer, nullable=False),
    sa.Column("blob", sa.Integer, nullable=False),
    # The stems of a document, or of one piece of a long one. Those of its title weigh A.
    sa.Column("stems", TSVECTOR, nullable=False),
    sa.Index("passages_blob", "vault", "blob"),
    sa.Index("passages_stems", "vault", "stems", postgresql_using="gin"),
)

# Spellings to try for a misspelt word. One is offered only if a document in scope holds it.
words = sa.Table(
    "words",
    metadata,
    sa.Column("vault", sa.Integer, primary_key=True),
    sa.Column("word", sa.Text(collation="C"), primary_key=True),
)
