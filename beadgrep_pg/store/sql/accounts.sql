-- name: create_token
INSERT INTO tokens (id, hash, user_name, only_vault, collection, bead, read_only, invitation, admin, expires_at)
VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, now() + %s::interval);

-- name: list_tokens
SELECT t.id, t.user_name AS user, v.name AS vault, nullif(t.collection, '') AS collection, t.bead,
       t.read_only, t.admin, t.created_at, t.expires_at
FROM tokens t LEFT JOIN vaults v ON v.id = t.only_vault
WHERE NOT t.invitation
ORDER BY t.user_name, t.created_at;

-- name: authenticate
SELECT t.id, t.user_name, t.collection, t.bead, t.read_only, t.admin, g.vault, g.role
FROM tokens t LEFT JOIN grants g ON g.user_name = t.user_name AND g.vault = coalesce(t.only_vault, g.vault)
WHERE t.hash = %s AND NOT t.invitation AND coalesce(t.expires_at > now(), true);

-- name: spend_invitation
DELETE FROM tokens WHERE hash = %s AND invitation AND expires_at > now() RETURNING user_name;

-- name: came_by_link
UPDATE tokens SET by_link = true WHERE hash = %s;

-- name: sign_out
WITH ended AS (DELETE FROM tokens WHERE id = %s AND by_link RETURNING id),
     reads AS (DELETE FROM guide_reads WHERE token IN (SELECT id FROM ended))
SELECT FROM ended;

-- name: grant
INSERT INTO grants VALUES (%s, %s, %s) ON CONFLICT (vault, user_name) DO UPDATE SET role = excluded.role;

-- name: guide
SELECT b.content_hash, b.id FROM files f JOIN blobs b ON b.vault = f.vault AND b.id = f.blob
WHERE f.vault = %s AND f.path = %s;

-- name: guide_last_read
SELECT content_hash FROM guide_reads WHERE vault = %s AND token = %s;

-- name: guide_was_read
INSERT INTO guide_reads VALUES (%s, %s, %s)
ON CONFLICT (vault, token) DO UPDATE SET content_hash = excluded.content_hash;

-- name: anyone
-- A user other than a first one who was invited and never came.
SELECT FROM users u
WHERE name <> %s OR NOT EXISTS (SELECT FROM tokens t WHERE t.user_name = u.name AND t.invitation);

-- name: end_sessions
SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = %s;

-- name: end_long_transactions
SELECT pg_terminate_backend(a.pid) FROM pg_stat_activity a JOIN users u ON u.database_role = a.usename
WHERE a.xact_start < now() - make_interval(secs => %s) AND pg_has_role(a.usesysid, 'USAGE');
