"""Alembic's entry. `beadgrep_pg.store.migrate` supplies a connection and its transaction.

Alembic's own command gets the database that bead-grep would use.
"""

import sqlalchemy as sa
from alembic import context

from beadgrep_pg.settings import Settings
from beadgrep_pg.store.database import Database
from beadgrep_pg.store.schema import SCHEMA, declared


def _is_declared(name, kind, _parents):
    """A large vault's own tables are made as it is loaded."""
    if kind == "table":
        return not name.startswith(("blob_lines_", "line_blocks_"))
    return kind != "schema" or name == SCHEMA


def _run(connection):
    context.configure(
        connection=connection,
        version_table_schema=SCHEMA,
        target_metadata=declared(),
        include_schemas=True,
        include_name=_is_declared,
        compare_server_default=True,
    )
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    _run(given)
else:
    with Database(Settings()).apart() as conn:
        conn.autocommit = False
        # Alembic would take the tables of the path's first schema to be in none.
        conn.local_settings += "; SET LOCAL search_path = public"
        engine = sa.create_engine(
            "postgresql+psycopg://", creator=lambda: conn, poolclass=sa.NullPool
        )
        with engine.begin() as connection:
            _run(connection)
