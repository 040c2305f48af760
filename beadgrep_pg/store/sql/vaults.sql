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

-- name: mark_used
-- A row that a sync holds is left for the next search.
UPDATE vaults SET used_at = now(), gone_at = NULL
WHERE id IN (SELECT id FROM vaults WHERE id = ANY(%s::int[]) FOR NO KEY UPDATE SKIP LOCKED);

-- name: forget_removed
-- A search that was under way needs a removed vault's row for a moment, and its journal for good.
DELETE FROM vaults WHERE automatic AND state = 'removed' AND used_at < now() - interval '1 hour'
                         AND id NOT IN (SELECT vault FROM campaigns)
RETURNING id;

-- name: mark_gone
UPDATE vaults SET gone_at = %s WHERE id IN (SELECT id FROM vaults WHERE id = %s FOR NO KEY UPDATE SKIP LOCKED);
