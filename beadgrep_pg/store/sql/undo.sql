-- name: stamps
SELECT path, stamp, blob IS NOT NULL FROM files WHERE vault = %s AND path = ANY(%s::text[]);

-- name: paths
SELECT path FROM files WHERE vault = %s ORDER BY path;
