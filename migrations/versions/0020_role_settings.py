"""Take back the settings that release 0.2.0 stored on its database role.

It did so behind a pooler and on Citus, where they reached any application that shared the role.
Our search path shows which roles it touched. A setting that has another value than ours is
somebody's own, and stays.
"""

from alembic import op

revision = "0020"
down_revision = "0019"

RESET_ROLES = """
DO $$
DECLARE
    role_name name;
    setting text;
BEGIN
    FOR role_name, setting IN
        SELECT rolname, split_part(entry, '=', 1)
        FROM pg_db_role_setting
        JOIN pg_roles ON pg_roles.oid = setrole
        JOIN pg_database ON pg_database.oid = setdatabase AND datname = current_database(),
        unnest(setconfig) entry
        WHERE EXISTS (SELECT FROM unnest(setconfig) e WHERE e ~ '^search_path=beadgrep_store,')
          AND (entry ~ '^(search_path=|DateStyle=ISO)' OR entry IN (
              'statement_timeout=0', 'lock_timeout=0', 'transaction_timeout=0',
              'idle_in_transaction_session_timeout=0', 'idle_session_timeout=0',
              'default_transaction_isolation=read committed', 'standard_conforming_strings=on',
              'jit=off', 'work_mem=64MB', 'random_page_cost=1.1',
              'client_connection_check_interval=200ms', 'citus.max_adaptive_executor_pool_size=1'))
    LOOP
        BEGIN
            EXECUTE 'ALTER ROLE ' || quote_ident(role_name) || ' IN DATABASE '
                 || quote_ident(current_database()) || ' RESET ' || setting;
        EXCEPTION WHEN insufficient_privilege THEN
            NULL;  -- The role is not the one that migrates. The changelog says how to reset it.
        END;
    END LOOP;
END $$
"""


def upgrade():
    op.execute(RESET_ROLES)
