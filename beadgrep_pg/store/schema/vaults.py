"""Vaults, their files and their lines."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, INT4MULTIRANGE

from beadgrep_pg.store.schema import metadata


def _vault() -> sa.Column[int]:
    # No foreign key: checking one for each loaded file would be a large part of a first sync.
    return sa.Column("vault", sa.Integer, primary_key=True)


installation = sa.Table(
    "installation",
    metadata,
    # Of the migrations and routines that were last applied.
    sa.Column("fingerprint", sa.Text, primary_key=True),
    sa.Column("routines_version", sa.Integer, nullable=False, server_default="0"),
)

case_folds = sa.Table(
    "case_folds",
    metadata,
    # Every letter that has another case, with the letter that stands for them all. Stored, so that
    # the index and the patterns agree whichever Unicode version each process has.
    sa.Column("letter", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("folded", sa.Integer, nullable=False),
    sa.Index("case_folds_folded", "folded"),
)

unicode_classes = sa.Table(
    "unicode_classes",
    metadata,
    # What `\p{name}` matches. A name is in lower case, with no separators.
    sa.Column("name", sa.Text(collation="C"), primary_key=True),
    sa.Column("codes", INT4MULTIRANGE, nullable=False),
)

vaults = sa.Table(
    "vaults",
    metadata,
    sa.Column("id", sa.Integer, sa.Identity(), primary_key=True),
    # Names the vault's clone; unlike `id`, it is unique among databases that share a home folder.
    sa.Column("key", sa.Text, nullable=False, server_default=sa.text("(gen_random_uuid())::text")),
    sa.Column("name", sa.Text(collation="C"), nullable=False, unique=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("branch", sa.Text),
    sa.Column("follows_default", sa.Boolean),
    sa.Column("host", sa.Text, nullable=False),
    sa.Column("automatic", sa.Boolean, nullable=False),
    sa.Column("used_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
    sa.Column("gone_at", sa.DateTime(timezone=True)),
    sa.Column("documents", ARRAY(sa.Text)),
    sa.Column("poll_seconds", sa.Float),
    sa.Column("max_bytes", sa.BigInteger),
    # The source was given over the network.
    sa.Column("guarded", sa.Boolean, nullable=False, server_default="false"),
    sa.Column("commit", sa.Text),
    sa.Column("state", sa.Text),
    # For a folder, a digest of where whoever last synced it finds git's global ignore file.
    sa.Column("ignore_config", sa.Text),
    sa.Column("needs_rebuild", sa.Boolean),
    # The dialect of Markdown that it was set to. Null leaves that to its files.
    sa.Column("dialect", sa.Text),
    # A `prose.dialects.Sites` as JSON, from the last sync.
    sa.Column("sites", sa.Text),
    sa.Column("synced_at", sa.DateTime(timezone=True)),
    sa.Column("last_error", sa.Text),
    sa.Column("last_error_at", sa.DateTime(timezone=True)),
    # Ends the names of the vault's own tables. Null while it uses the shared ones.
    sa.Column("own_tables", sa.Text),
    sa.Column("next_blob", sa.Integer, nullable=False, server_default="1"),
    # Counts the changes to `files`, so that a reader can tell that a copy has caught up.
    sa.Column("generation", sa.BigInteger, nullable=False, server_default="0"),
    sa.Index("vaults_source", "source"),
)

blobs = sa.Table(
    "blobs",
    metadata,
    _vault(),
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("oid", sa.Text(collation="C"), nullable=False),
    # What was read out of the bytes besides lines: `text`, `document`, or a `Flavour` of Markdown.
    sa.Column("flavour", sa.Text(collation="C"), nullable=False),
    sa.Column("content_hash", sa.Text, nullable=False),
    sa.Column("size", sa.Integer, nullable=False),
    sa.Column("lines", sa.Integer, nullable=False),
    # One bit for each line that ends in CRLF. Null if none does.
    sa.Column("crlf", sa.LargeBinary),
    sa.Column("final_newline", sa.Boolean, nullable=False),
    sa.Column("title", sa.Text),
    # A JSON list of [line, level, heading].
    sa.Column("outline", sa.Text),
    sa.Column("released_at", sa.DateTime(timezone=True)),
    # What the bytes were read as. Null for UTF-8.
    sa.Column("encoding", sa.Text),
    # The path of the last file that had this blob, until `released_at`.
    sa.Column("released_by", sa.Text),
    # A JSON list of [line, is_wiki, target, path, anchor, is_html, is_unseen].
    sa.Column("links", sa.Text),
    # The names that a link can point to, one on each line. The headings' come first.
    sa.Column("anchors", sa.Text),
    # Its lines end in CR alone. Null if not.
    sa.Column("cr_only", sa.Boolean),
    sa.Index("blobs_not_utf8", "vault", postgresql_where=sa.text("encoding IS NOT NULL")),
    sa.Index("blobs_oid", "vault", "oid", "flavour", unique=True),
    sa.Index(
        "blobs_released",
        "vault",
        "released_at",
        postgresql_where=sa.text("released_at IS NOT NULL"),
    ),
)

files = sa.Table(
    "files",
    metadata,
    _vault(),
    sa.Column("path", sa.Text(collation="C"), primary_key=True),
    # A file has a blob, or else the code of the `Problem` that kept it out of the index.
    sa.Column("blob", sa.Integer),
    sa.Column("is_document", sa.Boolean, nullable=False),
    sa.Column("problem", sa.Text),
    sa.Column("stamp", sa.Text),
    sa.Index("files_blob", "vault", "blob", postgresql_include=["path", "is_document"]),
    sa.Index("files_skipped", "vault", postgresql_where=sa.text("problem IS NOT NULL")),
)

revisions = sa.Table(
    "revisions",
    metadata,
    _vault(),
    sa.Column("commit", sa.Text(collation="C"), primary_key=True),
    sa.Column(
        "loaded_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()
    ),
)

revision_files = sa.Table(
    "revision_files",
    metadata,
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

# The next two tables hold the small vaults. A large vault has a child table of each.
blob_lines = sa.Table(
    "blob_lines",
    metadata,
    sa.Column("vault", sa.Integer, nullable=False),
    sa.Column("blob", sa.Integer, nullable=False),
    sa.Column("line", sa.Integer, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    # By block of 128 lines, not by line: repeated keys make the index a quarter of the size.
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

line_blocks = sa.Table(
    "line_blocks",
    metadata,
    sa.Column("vault", sa.Integer, nullable=False),
    sa.Column("blob", sa.Integer, nullable=False),
    sa.Column("block", sa.Integer, nullable=False),
    sa.Column("pairs", ARRAY(sa.SmallInteger), nullable=False),
    # Three bytes for each pair of ASCII signs: the two, and 127 plus the lines that hold them.
    # Null in blocks that an earlier release stored.
    sa.Column("signs", sa.LargeBinary),
    sa.Index("line_blocks_blob", "vault", "blob"),
    sa.Index("line_blocks_pairs", "vault", "pairs", postgresql_using="gin"),
)

# The share of a table's lines that hold each common trigram. It guides plans, never answers.
trigram_shares = sa.Table(
    "trigram_shares",
    metadata,
    sa.Column("vault", sa.Integer, primary_key=True),
    sa.Column("trigram", sa.Text(collation="C"), primary_key=True),
    sa.Column("share", sa.REAL, nullable=False),
)
