"""A `problem` column holds a code, where it held a sentence."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"

# "binary", "symlink" and "unreadable" are their own codes.
_CODES = {
    "over 32 MiB": "too_large",
    "a Git LFS pointer": "lfs_pointer",
    "a git-annex pointer": "annex_pointer",
    "unreadable: its name is not UTF-8": "name_not_utf8",
    "unreadable: its path is too long": "path_too_long",
    "a submodule: search it by its own path": "submodule",
    "a submodule: search its own repository": "submodule_in_commit",
    "unreadable folder": "unreadable_folder",
}


def upgrade():
    for name in ("files", "revision_files", "history_lines"):
        table = sa.table(name, sa.column("problem", sa.Text), schema="beadgrep_store")
        code = sa.case(_CODES, value=table.c.problem)
        op.execute(table.update().where(table.c.problem.in_(_CODES)).values(problem=code))
