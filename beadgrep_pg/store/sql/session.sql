-- name: identify
SELECT pg_backend_pid(), EXISTS (SELECT FROM pg_extension WHERE extname = 'citus');

-- name: configure
-- A role's or a database's own limits would end a long sync, and we set ours for each search.
SET statement_timeout = 0; SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0; SET idle_session_timeout = 0;
SELECT set_config('transaction_timeout', '0', false) WHERE current_setting('transaction_timeout', true) <> '0';
-- A writer that has waited for a vault's row must see what its holder wrote.
SET default_transaction_isolation = 'read committed';
SET standard_conforming_strings = on; SET DateStyle = ISO;
-- JIT costs a search more than it saves. The index is read from memory or SSD, and a dead client's
-- query should stop.
SET jit = off; SET work_mem = '64MB'; SET random_page_cost = 1.1;
SET client_connection_check_interval = '200ms';
-- On Citus, a snapshot on a worker is that of one connection.
SET citus.max_adaptive_executor_pool_size = 1;

-- name: on_workers_too
-- From here on, Citus sends each string that holds a SET LOCAL to the workers, whole.
SET LOCAL citus.propagate_set_commands = local;

-- name: find_extensions
-- They may have been installed in any schema.
SELECT set_config('search_path', concat_ws(', ', 'beadgrep_store', coalesce((
           SELECT string_agg(DISTINCT extnamespace::regnamespace::text, ', ')
           FROM pg_extension WHERE extname IN ('pg_trgm', 'btree_gin')), 'public'), 'pg_temp'), false);

-- name: keep_settings
-- Behind a pooler, and on Citus workers, they belong to the role, so that each of its sessions starts with them.
SELECT pg_advisory_xact_lock(hashtext('beadgrep settings'));
DO $$ DECLARE wanted text; BEGIN
    FOR wanted IN SELECT name FROM pg_settings WHERE source = 'session' AND setting <> reset_val
                  AND name NOT IN ('application_name', 'client_encoding', 'TimeZone') LOOP
        -- The connections that carry this to the workers began without it.
        SET LOCAL citus.max_cached_conns_per_worker = 0;
        -- Citus cannot pass on FROM CURRENT.
        EXECUTE format('ALTER ROLE %I IN DATABASE %I SET %I = ', current_user, current_database(), wanted)
                || CASE wanted WHEN 'search_path' THEN current_setting(wanted) ELSE quote_literal(current_setting(wanted)) END;
    END LOOP;
END $$;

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
