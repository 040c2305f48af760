-- name: configure
-- The extensions may have been installed in any schema. JIT costs a search more than it saves.
-- The index is read from memory or SSD, and a dead client's query should stop.
SELECT set_config('search_path', concat_ws(', ', 'beadgrep_store', coalesce((
           SELECT string_agg(DISTINCT extnamespace::regnamespace::text, ', ')
           FROM pg_extension WHERE extname IN ('pg_trgm', 'btree_gin')), 'public'), 'pg_temp'), false),
       set_config('jit', 'off', false),
       set_config('standard_conforming_strings', 'on', false),
       set_config('work_mem', '64MB', false),
       set_config('random_page_cost', '1.1', false),
       set_config('client_connection_check_interval', '200ms', false);
