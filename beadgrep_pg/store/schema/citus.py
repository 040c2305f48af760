"""Tables that have rows only in a distributed database."""

import sqlalchemy as sa

from beadgrep_pg.store.schema import metadata

# On the vault's worker: the `generation` of `vaults` that its rows there have reached.
index_marks = sa.Table(
    "index_marks",
    metadata,
    sa.Column("vault", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("generation", sa.BigInteger, nullable=False),
)

# On the coordinator, whose catalog knows nothing of a shard's size. It guides plans, never answers.
index_sizes = sa.Table(
    "index_sizes",
    metadata,
    sa.Column("vault", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("lines", sa.BigInteger, nullable=False),
    sa.Column("blocks", sa.BigInteger, nullable=False),
    # It has over a third of its shard's lines.
    sa.Column("fills_shard", sa.Boolean, nullable=False, server_default="false"),
)
