-- name: stamps
SELECT path, stamp, is_document FROM files WHERE vault = %s;

-- name: stamps_within
-- '0' follows '/', so the range is everything below the folder.
SELECT f.path, f.stamp, f.is_document
FROM unnest(%(paths)s::text[]) AS w (path),
     LATERAL (SELECT * FROM files WHERE vault = %(vault)s AND path = w.path
              UNION ALL
              SELECT * FROM files
              WHERE vault = %(vault)s AND path > w.path || '/' AND path < w.path || '0') f;

-- name: known_blobs
SELECT b.oid, b.flavour, b.id
FROM unnest(%(oids)s::text[]) AS w (oid),
     LATERAL (SELECT * FROM blobs WHERE vault = %(vault)s AND oid = w.oid OFFSET 0) b;

-- name: remove_files
DELETE FROM files WHERE vault = %(vault)s AND path = ANY(%(paths)s::text[]) RETURNING blob, path;

-- name: release_blobs
-- Only a path's last version is worth keeping, so those that it gave up before fall due at once.
WITH released AS (
    UPDATE blobs b SET released_at = now(), released_by = w.path
    FROM unnest(%(blobs)s::int[], %(paths)s::text[]) w (blob, path)
    WHERE b.vault = %(vault)s AND b.id = w.blob
      AND NOT EXISTS (SELECT FROM files f WHERE f.vault = %(vault)s AND f.blob = b.id OFFSET 0)
    RETURNING b.id, w.path
)
UPDATE blobs SET released_at = '-infinity'
WHERE vault = %(vault)s AND released_at IS NOT NULL
  AND released_by IN (SELECT path FROM released) AND id NOT IN (SELECT id FROM released);

-- name: collect_blobs
-- `released_at` only nominates a blob: one that is in use again stays.
WITH due AS (
    SELECT id, clock_timestamp() AS seen,
           EXISTS (SELECT FROM files f WHERE f.vault = %(vault)s AND f.blob = b.id) AS live,
           EXISTS (SELECT FROM revision_files f WHERE f.vault = %(vault)s AND f.blob = b.id) AS kept
    FROM blobs b
    WHERE vault = %(vault)s AND released_at <= now() - %(age)s::interval
    LIMIT %(batch)s
), spared AS (
    UPDATE blobs b SET released_at = CASE WHEN NOT due.live THEN due.seen END
    FROM due WHERE b.vault = %(vault)s AND b.id = due.id AND (due.live OR due.kept)
)
DELETE FROM blobs b USING due
WHERE b.vault = %(vault)s AND b.id = due.id AND NOT (due.live OR due.kept)
RETURNING b.id;

-- name: forget_revisions
DELETE FROM revisions WHERE vault = %(vault)s AND loaded_at <= now() - %(age)s::interval;

-- name: forget_blobs
WITH lines AS (DELETE FROM ONLY {lines} WHERE vault = {vault} AND blob = ANY(%(blobs)s::int[])),
     keyed AS (DELETE FROM blob_properties WHERE vault = {vault} AND blob = ANY(%(blobs)s::int[])),
     blocks AS (DELETE FROM ONLY {blocks} WHERE vault = {vault} AND blob = ANY(%(blobs)s::int[]))
DELETE FROM passages WHERE vault = {vault} AND blob = ANY(%(blobs)s::int[]);

-- name: forget_files
DELETE FROM files WHERE vault = {vault}; DELETE FROM revisions WHERE vault = {vault};
DELETE FROM blobs WHERE vault = {vault}; DELETE FROM trigram_shares WHERE vault = {vault};
DELETE FROM passages WHERE vault = {vault}; DELETE FROM words WHERE vault = {vault};
DELETE FROM blob_properties WHERE vault = {vault}; DELETE FROM index_sizes WHERE vault = {vault};
DELETE FROM ONLY blob_lines WHERE vault = {vault}; DELETE FROM ONLY line_blocks WHERE vault = {vault};

-- name: stored_bytes
SELECT coalesce(sum(size), 0) FROM blobs WHERE vault = %s;

-- name: bytes_with_revisions
SELECT (SELECT coalesce(sum(size), 0) FROM blobs WHERE vault = %(vault)s)
     + (SELECT coalesce(sum(octet_length(path)), 0) FROM revision_files WHERE vault = %(vault)s);

-- name: create_own_lines
CREATE TABLE {lines} (blob int NOT NULL, line int NOT NULL, text text NOT NULL);

-- name: end_own_lines
-- A column that is added afterwards takes no room in the rows that are already there.
ALTER TABLE {lines} ADD vault int NOT NULL DEFAULT {vault} CHECK (vault = {vault});
COMMIT;

-- name: create_own_blocks
-- The pages of a pending list stay in the index of passages afterwards.
SET LOCAL maintenance_work_mem = '128MB'; SET LOCAL gin_pending_list_limit = '1MB';
CREATE TABLE {blocks} (LIKE line_blocks, CHECK (vault = {vault}));
ALTER TABLE {blocks} ALTER pairs SET STATISTICS 0;

-- name: index_own_trigrams
-- More memory is slower: the tree of pending entries outgrows the processor's cache.
SELECT set_config('maintenance_work_mem', CASE WHEN current_setting('server_version_num')::int < 180000
                                               THEN '32MB' ELSE '256MB' END, true);
CREATE INDEX {trigrams} ON {lines} USING gin (text gin_trgm_ops);

-- name: index_own_rest
SET LOCAL max_parallel_maintenance_workers = 0;
CREATE INDEX ON {lines} (blob, (line >> 7)) WITH (fillfactor = 100);
CREATE INDEX ON {lines} (blob) WHERE text LIKE '%ſ%';
CREATE INDEX ON {blocks} (blob) WITH (fillfactor = 100);
-- With less memory it is built as fast, and its pages are fuller.
SET LOCAL maintenance_work_mem = '16MB';
CREATE INDEX ON {blocks} USING gin (pairs);
ANALYZE {blocks};
CALL count_trigrams({vault}, {lines_name});
SELECT gin_clean_pending_list('passages_stems');

-- name: adopt_own_tables
-- Inheritance rather than partitions: joining the parent blocks no reader of another vault.
ANALYZE {lines};
ALTER TABLE {lines} INHERIT blob_lines;
ALTER TABLE {blocks} INHERIT line_blocks;

-- name: orphans
-- Lines that a killed load had committed, and that never became the vault's.
SELECT relname FROM pg_class
WHERE relnamespace = 'beadgrep_store'::regnamespace AND relkind = 'r'
  AND starts_with(relname, 'blob_lines_{vault}_') AND relname <> {lines_name}
  AND oid NOT IN (SELECT inhrelid FROM pg_inherits);

-- name: stored_blobs
SELECT f.path, b.content_hash, f.problem, f.blob
FROM files f LEFT JOIN blobs b ON b.vault = f.vault AND b.id = f.blob
WHERE f.vault = {vault};

-- name: blob_texts
SELECT blob, string_agg(text || E'\n', '' ORDER BY line), count(DISTINCT line) = max(line) AND min(line) = 1
FROM ONLY {lines} WHERE vault = %s AND blob = ANY(%s::int[]) GROUP BY blob;

-- name: unsettled
-- Vaults can share a repository. A push by a writer that died on another machine can land after its
-- campaign was given up, so a recent one is looked at again.
SELECT vault, id FROM campaigns
WHERE state = 'prepared' AND (vault = %(vault)s OR host = %(host)s AND repository = %(repository)s)
UNION
SELECT vault, id FROM campaigns
WHERE %(pushed)s AND vault = %(vault)s AND state = 'abandoned' AND new_head IS NOT NULL
  AND created_at > now() - interval '1 hour';

-- name: failed
UPDATE vaults SET last_error = %s, last_error_at = now()
WHERE id IN (SELECT id FROM vaults WHERE id = %s FOR NO KEY UPDATE SKIP LOCKED);
