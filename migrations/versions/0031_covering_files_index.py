"""A search finds a blob's files from the index alone."""

from alembic import op

revision = "0031"
down_revision = "0030"

SCHEMA = "beadgrep_store"


def upgrade() -> None:
    op.drop_index("files_blob", "files", schema=SCHEMA)
    op.create_index(
        "files_blob",
        "files",
        ["vault", "blob"],
        postgresql_include=["path", "is_document"],
        schema=SCHEMA,
    )
