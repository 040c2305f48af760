-- name: database
SELECT current_setting('server_version'), datctype,
       (SELECT string_agg(extname || ' ' || extversion, ', ' ORDER BY extname) FROM pg_extension
        WHERE extname IN ('pg_trgm', 'btree_gin'))
FROM pg_database WHERE datname = current_database();

-- name: folders
SELECT count(*) FROM (SELECT DISTINCT vault, substring(path FROM '^.*/') FROM files WHERE vault = ANY(%s::int[])) f;

-- name: clients
-- How many sessions there have ever been, how many others are open, and how many of those are not our programs'.
SELECT (SELECT sum(sessions)::bigint FROM pg_stat_database), count(*), count(*) FILTER (WHERE application_name <> 'bead-grep')
FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid();

-- name: drop_retired_when_idle
-- Autovacuum may be what has kept a table from being dropped, and the server is about to stop anyway.
SELECT pg_terminate_backend(pid, 2000) FROM pg_stat_activity WHERE backend_type = 'autovacuum worker';
SET search_path = beadgrep_store;
CALL drop_retired();
