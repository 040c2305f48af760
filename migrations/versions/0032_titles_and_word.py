"""A heading that is one of several at its level is no title, and `beadgrep.grep` takes `word`.

Titles are stored, so every vault is read again.
"""

from alembic import op

revision = "0032"
down_revision = "0031"

# A user's own view may call the old function. It then lives on out of sight, and calls the new one.
_RETIRE_GREP = """
DO $$ BEGIN
    DROP FUNCTION IF EXISTS beadgrep.grep(text, boolean, boolean, text, text);
EXCEPTION WHEN dependent_objects_still_exist THEN
    ALTER FUNCTION beadgrep.grep(text, boolean, boolean, text, text) RENAME TO grep_without_word;
    ALTER FUNCTION beadgrep.grep_without_word SET SCHEMA beadgrep_store;
    CREATE OR REPLACE FUNCTION beadgrep_store.grep_without_word(
        pattern text, regex boolean DEFAULT false, case_sensitive boolean DEFAULT false,
        vault text DEFAULT NULL, collection text DEFAULT NULL)
    RETURNS SETOF beadgrep.lines LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = '' AS
    'BEGIN RETURN QUERY SELECT * FROM beadgrep.grep($1, $2, $3, $4, $5); END';
END $$
"""


def upgrade():
    op.execute(_RETIRE_GREP)
    op.execute("UPDATE beadgrep_store.vaults SET needs_rebuild = true WHERE synced_at IS NOT NULL")
