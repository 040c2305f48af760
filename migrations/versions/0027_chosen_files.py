"""A folder vault has its submodules' files, and `*.mdx` files are documents."""

from alembic import op

revision = "0027"
down_revision = "0026"


def upgrade():
    op.execute("DELETE FROM beadgrep_store.files WHERE problem = 'submodule'")
    op.execute("UPDATE beadgrep_store.vaults SET needs_rebuild = true WHERE synced_at IS NOT NULL")
