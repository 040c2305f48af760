-- name: select
-- An undo can be undone, and that too. A campaign is undone if this chain has an odd length.
SELECT {columns}, (
    WITH RECURSIVE chain(id, length) AS (
        SELECT c.id, 0
        UNION ALL
        SELECT u.id, length + 1 FROM chain
        JOIN campaigns u ON u.vault = c.vault AND u.undoes = chain.id AND u.state = 'applied')
    SELECT CASE WHEN mod(length, 2) = 1 THEN id END FROM chain ORDER BY length DESC LIMIT 1),
    CASE WHEN state = 'prepared' THEN NOT EXISTS (
        SELECT FROM pg_locks WHERE transactionid = writer::xid8::xid AND mode = 'ExclusiveLock')
    ELSE false END
FROM campaigns c WHERE {test} ORDER BY created_at DESC, id LIMIT {limit};

-- name: within_reach
-- A narrowed token sees a campaign only if it could have made all of it.
vault = {vault} AND new_head IS NOT NULL AND NOT EXISTS (
    SELECT FROM campaign_files e, unnest(ARRAY[e.path, coalesce(e.moved_from, e.path)]) f (path)
    WHERE e.vault = c.vault AND e.campaign = c.id AND NOT ({allowed}));

-- name: same_request
-- A row with no digest of its scope counts for any scope, so that nothing is applied twice.
vault = %s AND state = %s AND kind = %s AND name = %s AND rules::jsonb = %s::jsonb
AND (scope_digest = %s) IS NOT FALSE;

-- name: begin
INSERT INTO campaigns ({columns}) VALUES ({slots});

-- name: record
UPDATE campaigns SET new_head = %s WHERE vault = %s AND id = %s;

-- name: forget
DELETE FROM campaigns WHERE vault = %s AND id = %s;

-- name: detail
SELECT {column} FROM campaigns WHERE vault = %s AND id = %s;

-- name: entries
SELECT {columns} FROM campaign_files WHERE vault = %s AND campaign = %s ORDER BY path;

-- name: converted
SELECT path FROM campaign_files WHERE vault = %s AND campaign = %s AND old_bytes IS NOT NULL;

-- name: only_moved
SELECT path FROM campaign_files
WHERE vault = %s AND campaign = %s AND moved_from IS NOT NULL AND old_blob = new_blob
  AND old_bytes IS NOT DISTINCT FROM new_bytes;

-- name: bytes
SELECT old_bytes, new_bytes FROM campaign_files WHERE vault = %s AND campaign = %s AND path = %s;

-- name: close
UPDATE campaigns SET state = %s, left_alone = %s, head_switched = %s, remote_said = %s
WHERE vault = %s AND id = %s;

-- name: supersede
UPDATE campaigns SET state = 'superseded'
WHERE vault = %s AND id <> %s AND ref = %s AND state = 'proposed';

-- name: checked
UPDATE campaigns SET state = %s, checked_head = %s WHERE vault = %s AND id = %s;

-- name: unsettled_outside_git
-- Of this vault, or of one whose folder holds this one or lies in it.
SELECT vault, id FROM campaigns
WHERE state = 'prepared' AND ref = '' AND (vault = %(vault)s OR host = %(host)s AND repository = work_tree
      AND (starts_with(work_tree || '/', %(folder)s || '/') OR starts_with(%(folder)s, work_tree || '/')));

-- name: orphaned
SELECT FROM campaigns WHERE vault = %s AND state = 'prepared' AND NOT EXISTS (
    SELECT FROM pg_locks WHERE transactionid = writer::xid8::xid AND mode = 'ExclusiveLock');

-- name: count
SELECT count(*) FROM campaigns WHERE vault = %s AND state <> 'abandoned';
