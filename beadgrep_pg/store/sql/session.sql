-- name: identify
-- The last column is our search path. The extensions may have been installed in any schema.
SELECT pg_backend_pid(), EXISTS (SELECT FROM pg_catalog.pg_extension WHERE extname = 'citus'),
       concat_ws(', ', 'beadgrep_store', coalesce((
           SELECT string_agg(DISTINCT extnamespace::regnamespace::text, ', ')
           FROM pg_catalog.pg_extension WHERE extname IN ('pg_trgm', 'btree_gin')), 'public'), 'pg_temp');

-- name: begin_upgrade
-- Searches queue behind an upgrade that waits for a lock, so it does not wait long.
SET LOCAL lock_timeout = '5s'; SET LOCAL client_min_messages = error;
SET LOCAL citus.multi_shard_modify_mode = sequential;
CREATE SCHEMA IF NOT EXISTS beadgrep_store;
CREATE SCHEMA IF NOT EXISTS beadgrep;
-- The first migration would put the extensions in `public`.
DO $$ BEGIN
    IF to_regnamespace('public') IS NULL THEN
        CREATE EXTENSION IF NOT EXISTS pg_trgm SCHEMA beadgrep_store;
        CREATE EXTENSION IF NOT EXISTS btree_gin SCHEMA beadgrep_store;
    END IF;
END $$;
