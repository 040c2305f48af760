"""Front matter."""

import sqlalchemy as sa

from beadgrep_pg.store.schema import metadata

# A row for each value of each key. Front matter that cannot be read has one row, with an empty key
# and the reason as its value.
blob_properties = sa.Table(
    "blob_properties",
    metadata,
    sa.Column("vault", sa.Integer, nullable=False),
    sa.Column("blob", sa.Integer, nullable=False),
    sa.Column("folded_key", sa.Text(collation="C"), nullable=False),
    sa.Column("key", sa.Text, nullable=False),
    # Null for a mapping or an empty list, which only makes its key present.
    sa.Column("value", sa.Text),
    sa.Column("folded_value", sa.Text(collation="C")),
    sa.Column("is_number", sa.Boolean, nullable=False),
    # The value as a `WrittenDate`, if it is one.
    sa.Column("day", sa.Date),
    sa.Column("other_day", sa.Date),
    sa.Column("moment", sa.BigInteger),
    sa.Index("blob_properties_blob", "vault", "blob"),
    sa.Index("blob_properties_key", "vault", "folded_key"),
)
