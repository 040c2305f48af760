-- name: keep_vault
SELECT FROM vaults WHERE id = %s FOR KEY SHARE;

-- name: begin
INSERT INTO histories (vault) VALUES (%s) ON CONFLICT DO NOTHING;

-- name: state
SELECT basis, state FROM histories WHERE vault = %s;

-- name: hold
-- By a write, which also keeps Citus from moving the shard.
UPDATE histories SET state = state WHERE vault = %(vault)s RETURNING basis, state;

-- name: hold_if_free
UPDATE histories SET state = state
WHERE vault = %(vault)s AND EXISTS (SELECT FROM histories WHERE vault = %(vault)s FOR UPDATE SKIP LOCKED)
RETURNING basis, state;

-- name: mark
UPDATE histories SET basis = %s, state = %s WHERE vault = %s;

-- name: last
SELECT number, commit FROM history_commits WHERE vault = %s ORDER BY number DESC LIMIT 1;

-- name: commits
SELECT commit, number FROM history_commits WHERE vault = %s;

-- name: count
SELECT count(*) FROM history_commits WHERE vault = %s;

-- name: times
SELECT commit, ordering_time FROM history_commits WHERE vault = %s AND commit = ANY(%s::text[]);

-- name: position
SELECT ordering_time, number FROM history_commits WHERE vault = %s AND commit = %s;

-- name: forget
WITH lines AS (DELETE FROM history_lines WHERE vault = %(vault)s AND number = ANY(%(numbers)s::int[]))
DELETE FROM history_commits WHERE vault = %(vault)s AND number = ANY(%(numbers)s::int[]);

-- name: forget_all
WITH lines AS (DELETE FROM history_lines WHERE vault = %(vault)s)
DELETE FROM history_commits WHERE vault = %(vault)s;

-- name: before_load
-- Merging into a large GIN index costs about as much for many entries as for few.
SET LOCAL gin_pending_list_limit = '64MB';

-- name: found
SELECT {order} AS vault_order, c.*, h.changes
FROM (SELECT number, count(*) AS changes FROM history_lines f
      WHERE f.vault = {vault} AND f.place IS NOT NULL AND {scope} AND {test} GROUP BY number) h
JOIN history_commits c ON c.vault = {vault} AND c.number = h.number
WHERE {period};

-- name: page
WITH found AS MATERIALIZED ({found})
SELECT t.*, p.vault_order, p.ordering_time, p.number, p.changes, p.commit, p.author, p.authored, p.subject
FROM (SELECT count(*), coalesce(sum(changes), 0)::bigint FROM found) t
LEFT JOIN (SELECT * FROM found WHERE {position}
           ORDER BY vault_order, ordering_time DESC, number DESC LIMIT {limit}) p ON true
ORDER BY vault_order, ordering_time DESC, number DESC;

-- name: changes
SELECT w.number, f.place, f.part_index, f.path, f.is_document, f.line, f.is_added, {text}
FROM unnest({numbers}) WITH ORDINALITY w (number, turn),
     LATERAL (SELECT *, {part_index} AS part_index FROM history_lines f
              WHERE f.vault = {vault} AND f.number = w.number AND f.place IS NOT NULL AND {scope} AND {position}
                AND {test} OFFSET 0) f
ORDER BY w.turn, f.place LIMIT {limit};

-- name: anchors
SELECT number, array_agg(DISTINCT line) FROM history_lines f
WHERE f.vault = {vault} AND {scope} AND {test} GROUP BY number;

-- name: windows
SELECT number, path, is_added, line, place, text FROM history_lines f
WHERE f.vault = {vault} AND number = ANY({numbers}) AND {scope} AND text IS NOT NULL
  AND number::bigint << 32 | line = ANY({lines})
ORDER BY 1, 2, 3, 4;

-- name: skipped
SELECT {part_index}, f.path, min(f.problem) FROM history_lines f
WHERE f.vault = {vault} AND f.problem IS NOT NULL AND {scope} AND (f.is_document OR f.problem <> {binary})
GROUP BY 1, 2 ORDER BY 2;

-- name: allowed
SELECT path FROM (SELECT {path}::text COLLATE "C" AS path) f WHERE {test};

-- name: stored_bytes
SELECT (SELECT coalesce(sum(octet_length(path) + coalesce(octet_length(text), 0)), 0) FROM history_lines WHERE vault = %(vault)s)
     + (SELECT coalesce(sum(octet_length(commit || author || subject)), 0) FROM history_commits WHERE vault = %(vault)s);
