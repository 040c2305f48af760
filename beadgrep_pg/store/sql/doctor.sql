-- name: database
SELECT current_setting('server_version'), datctype,
       (SELECT string_agg(extname || ' ' || extversion, ', ' ORDER BY extname) FROM pg_extension
        WHERE extname IN ('pg_trgm', 'btree_gin'))
FROM pg_database WHERE datname = current_database();

-- name: folders
SELECT count(*) FROM (SELECT DISTINCT vault, substring(path FROM '^.*/') FROM files WHERE vault = ANY(%s::int[])) f;
