"""The lines that each commit changed, for vaults whose history has been asked for."""

import sqlalchemy as sa

from beadgrep_pg.store.schema import metadata

# Whoever indexes a history locks this row and not the vault's, which syncs need.
histories = sa.Table(
    "histories",
    metadata,
    sa.Column("vault", sa.Integer, primary_key=True, autoincrement=False),
    # The vault's folder in its repository, its document globs, and a shallow clone's ends. Rows
    # hold only while it stays.
    sa.Column("basis", sa.Text),
    # The branch's tip. Null until every commit is in.
    sa.Column("state", sa.Text),
)

history_commits = sa.Table(
    "history_commits",
    metadata,
    sa.Column("vault", sa.Integer, primary_key=True),
    # From 1, and higher than its parents'.
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("commit", sa.Text(collation="C"), nullable=False),
    # Seconds since 1970.
    sa.Column("authored", sa.BigInteger, nullable=False),
    sa.Column("committed", sa.BigInteger, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("subject", sa.Text, nullable=False),
    # `committed`, or a parent's time if a wrong clock made that later. Results are ordered by it.
    sa.Column("ordering_time", sa.BigInteger, nullable=False),
)

history_lines = sa.Table(
    "history_lines",
    metadata,
    sa.Column("vault", sa.Integer, nullable=False),
    sa.Column("number", sa.Integer, nullable=False),
    # Orders a commit's changed lines. Null for an unchanged one, which is kept for phrases.
    sa.Column("place", sa.Integer),
    sa.Column("line", sa.Integer, nullable=False),
    sa.Column("is_added", sa.Boolean, nullable=False),
    sa.Column("is_document", sa.Boolean, nullable=False),
    # With each line, so that the tests of a scope need no join.
    sa.Column("path", sa.Text(collation="C"), nullable=False),
    # A row has a text, or else the problem that kept a file's change from being read.
    sa.Column("text", sa.Text),
    sa.Column("problem", sa.Text),
    sa.Index("history_lines_commit", "vault", "number"),
    sa.Index(
        "history_lines_trigrams",
        "vault",
        "text",
        postgresql_using="gin",
        postgresql_ops={"text": "gin_trgm_ops"},
    ),
    sa.Index("history_lines_long_s", "vault", postgresql_where=sa.text("text ~~ '%ſ%'::text")),
    sa.Index("history_lines_skipped", "vault", postgresql_where=sa.text("problem IS NOT NULL")),
)
