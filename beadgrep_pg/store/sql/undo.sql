-- name: stamps
SELECT path, stamp FROM files WHERE vault = %s AND path = ANY(%s::text[]) AND blob IS NOT NULL;
