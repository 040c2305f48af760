"""Vaults, their files and their lines."""

from collections import defaultdict
from functools import partial

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY

revision = "0001"
down_revision = None

_table = partial(op.create_table, schema="beadgrep_store")


def _case_folds():
    """Unicode's simple case folding, which never turns one letter into two."""
    letters = defaultdict(set)
    for letter in map(chr, range(0x20000)):
        if letter.casefold() != letter or letter.lower() != letter:
            folded = next((f for f in (letter.casefold(), letter.lower()) if len(f) == 1), letter)
            letters[folded] |= {letter, folded}
    return [(ord(c), ord(f)) for f, same in letters.items() if len(same) > 1 for c in same]


def upgrade():
    op.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm SCHEMA public")
    op.execute("CREATE EXTENSION IF NOT EXISTS btree_gin SCHEMA public")
    _table(
        "installation",
        sa.Column("fingerprint", sa.Text, primary_key=True),
    )

    _table(
        "case_folds",
        sa.Column("letter", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("folded", sa.Integer, nullable=False),
        sa.Index("case_folds_folded", "folded"),
    )

    _table(
        "vaults",
        sa.Column("id", sa.Integer, sa.Identity(), primary_key=True),
        sa.Column(
            "key", sa.Text, nullable=False, server_default=sa.text("(gen_random_uuid())::text")
        ),
        sa.Column("name", sa.Text(collation="C"), nullable=False, unique=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("branch", sa.Text),
        sa.Column("host", sa.Text, nullable=False),
        sa.Column("automatic", sa.Boolean, nullable=False),
        sa.Column("documents", ARRAY(sa.Text)),
        sa.Column("poll_seconds", sa.Float),
        sa.Column("commit", sa.Text),
        sa.Column("state", sa.Text),
        sa.Column("synced_at", sa.DateTime(timezone=True)),
        sa.Column("last_error", sa.Text),
        sa.Column("last_error_at", sa.DateTime(timezone=True)),
        sa.Column("own_tables", sa.Text),
        sa.Column("next_blob", sa.Integer, nullable=False, server_default="1"),
        sa.Column("generation", sa.BigInteger, nullable=False, server_default="0"),
        sa.Index("vaults_source", "source"),
    )

    _table(
        "blobs",
        sa.Column("vault", sa.Integer, primary_key=True),
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("oid", sa.Text(collation="C"), nullable=False),
        sa.Column("flavour", sa.Text(collation="C"), nullable=False),
        sa.Column("content_hash", sa.Text, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("lines", sa.Integer, nullable=False),
        sa.Column("crlf", sa.LargeBinary),
        sa.Column("final_newline", sa.Boolean, nullable=False),
        sa.Column("title", sa.Text),
        sa.Column("outline", sa.Text),
        sa.Column("released_at", sa.DateTime(timezone=True)),
        sa.Index("blobs_oid", "vault", "oid", "flavour", unique=True),
        sa.Index(
            "blobs_released",
            "vault",
            "released_at",
            postgresql_where=sa.text("released_at IS NOT NULL"),
        ),
    )

    _table(
        "files",
        sa.Column("vault", sa.Integer, primary_key=True),
        sa.Column("path", sa.Text(collation="C"), primary_key=True),
        sa.Column("blob", sa.Integer),
        sa.Column("is_document", sa.Boolean, nullable=False),
        sa.Column("problem", sa.Text),
        sa.Column("stamp", sa.Text),
        sa.Index("files_blob", "vault", "blob"),
        sa.Index("files_skipped", "vault", postgresql_where=sa.text("problem IS NOT NULL")),
    )

    _table(
        "revisions",
        sa.Column(
            "vault",
            sa.Integer,
            sa.ForeignKey("beadgrep_store.vaults.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("commit", sa.Text(collation="C"), primary_key=True),
        sa.Column(
            "loaded_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()
        ),
    )

    _table(
        "revision_files",
        sa.Column("vault", sa.Integer, primary_key=True),
        sa.Column("commit", sa.Text(collation="C"), primary_key=True),
        sa.Column("path", sa.Text(collation="C"), primary_key=True),
        sa.Column("blob", sa.Integer),
        sa.Column("is_document", sa.Boolean, nullable=False),
        sa.Column("problem", sa.Text),
        sa.ForeignKeyConstraint(
            ["vault", "commit"],
            ["beadgrep_store.revisions.vault", "beadgrep_store.revisions.commit"],
            ondelete="CASCADE",
        ),
        sa.Index("revision_files_blob", "vault", "blob"),
    )

    _table(
        "blob_lines",
        sa.Column("vault", sa.Integer, nullable=False),
        sa.Column("blob", sa.Integer, nullable=False),
        sa.Column("line", sa.Integer, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Index("blob_lines_block", "vault", "blob", sa.text("(line >> 7)")),
        sa.Index(
            "blob_lines_trigrams",
            "vault",
            "text",
            postgresql_using="gin",
            postgresql_ops={"text": "gin_trgm_ops"},
        ),
        sa.Index("blob_lines_long_s", "vault", postgresql_where=sa.text("text ~~ '%ſ%'::text")),
    )

    _table(
        "line_blocks",
        sa.Column("vault", sa.Integer, nullable=False),
        sa.Column("blob", sa.Integer, nullable=False),
        sa.Column("block", sa.Integer, nullable=False),
        sa.Column("pairs", ARRAY(sa.SmallInteger), nullable=False),
        sa.Index("line_blocks_blob", "vault", "blob"),
        sa.Index("line_blocks_pairs", "vault", "pairs", postgresql_using="gin"),
    )

    _table(
        "trigram_shares",
        sa.Column("vault", sa.Integer, primary_key=True),
        sa.Column("trigram", sa.Text(collation="C"), primary_key=True),
        sa.Column("share", sa.REAL, nullable=False),
    )

    rows = ", ".join(map(str, _case_folds()))
    op.execute(f"INSERT INTO beadgrep_store.case_folds VALUES {rows}")
    op.execute("ALTER TABLE beadgrep_store.line_blocks ALTER pairs SET STATISTICS 0")
