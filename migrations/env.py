"""Alembic's entry. `beadgrep_pg.store.migrate` supplies the connection and its transaction."""

from alembic import context

context.configure(
    connection=context.config.attributes["connection"], version_table_schema="beadgrep_store"
)
context.run_migrations()
