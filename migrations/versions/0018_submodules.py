"""The files of a commit include a row for each submodule, so each commit is listed again.

Such a row is no document, whatever its name. No stored text is loaded again. A null state would
show a tenant's vault as still syncing.
"""

from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade():
    op.execute(
        "UPDATE beadgrep_store.files SET is_document = false WHERE is_document "
        "AND problem IN ('a submodule: search it by its own path', 'unreadable folder')"
    )
    op.execute("DELETE FROM beadgrep_store.revisions")
    op.execute(
        "UPDATE beadgrep_store.vaults SET state = 'outdated' "
        "WHERE kind <> 'folder' AND state IS NOT NULL"
    )
