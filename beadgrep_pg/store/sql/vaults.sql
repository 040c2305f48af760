-- name: generations
SELECT id, key, generation FROM vaults WHERE id = ANY((SELECT %s::int[])::int[]);

-- name: has_revision
SELECT FROM revisions WHERE vault = %s AND commit = %s;

-- name: has_unused
SELECT FROM blobs WHERE vault = %s AND released_at IS NOT NULL LIMIT 1;

-- name: sizes
SELECT part_index, count(b.id) FILTER (WHERE is_document) AS documents,
       count(b.id) FILTER (WHERE NOT is_document) AS text_files, count(problem) AS skipped_files,
       coalesce(sum(b.lines), 0) AS lines, coalesce(sum(b.size), 0) AS bytes,
       (coalesce(array_agg(DISTINCT left(path, -length(split_part(path, '/', -1)) - 1))
                 FILTER (WHERE is_document AND strpos(path, '/') > 0), '{{}}'))[:{collections}] AS collections
FROM ({files}) f LEFT JOIN {blobs} b ON b.vault = f.vault AND b.id = f.blob
GROUP BY part_index;
