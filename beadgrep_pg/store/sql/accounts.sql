-- name: create_token
INSERT INTO tokens (id, hash, user_name, only_vault, collection, bead, read_only, invitation, admin, by_link,
                    is_session, note, expires_at)
VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, now() + %s::interval);

-- name: set_token
UPDATE tokens SET note = CASE WHEN %(sets_note)s THEN nullif(%(note)s, '') ELSE note END,
    expires_at = CASE WHEN %(sets_expires)s THEN now() + %(expires)s::interval ELSE expires_at END
WHERE id = %(id)s AND NOT (invitation OR is_session)
RETURNING user_name;

-- name: set_profile
UPDATE users SET full_name = nullif(coalesce(%(full_name)s, full_name), ''),
                 email = nullif(coalesce(%(email)s, email), '')
WHERE name = %(user)s;

-- name: list_tokens
SELECT t.id, t.user_name AS user, v.name AS vault, nullif(t.collection, '') AS collection, t.bead,
       t.read_only, t.admin, t.is_session AS session, t.note, t.created_at, t.expires_at
FROM tokens t LEFT JOIN vaults v ON v.id = t.only_vault
WHERE NOT t.invitation AND NOT (t.is_session AND t.expires_at < now())
ORDER BY t.user_name, t.created_at;

-- name: authenticate
-- Only a session has its user's groups. Any other token could outlive their membership by years.
SELECT t.id, t.user_name, u.full_name, u.email, t.collection, t.bead, t.read_only, t.admin, g.vault, g.role
FROM tokens t JOIN users u ON u.name = t.user_name LEFT JOIN LATERAL (
    SELECT vault, role FROM grants WHERE user_name = t.user_name AND vault = coalesce(t.only_vault, vault)
    UNION ALL
    SELECT vault, role FROM group_grants WHERE t.is_session AND group_name = ANY(u.groups)
) g ON true
WHERE t.hash = %s AND NOT t.invitation AND coalesce(t.expires_at > now(), true);

-- name: spend_invitation
DELETE FROM tokens WHERE hash = %s AND invitation AND expires_at > now() RETURNING user_name;

-- name: sign_out
WITH ended AS (DELETE FROM tokens WHERE id = %s AND by_link RETURNING id),
     reads AS (DELETE FROM guide_reads WHERE token IN (SELECT id FROM ended))
SELECT FROM ended;

-- name: grant
INSERT INTO grants VALUES (%s, %s, %s) ON CONFLICT (vault, user_name) DO UPDATE SET role = excluded.role;

-- name: grant_to_group
INSERT INTO group_grants (vault, group_name, role) VALUES (%s, %s, %s)
ON CONFLICT (vault, group_name) DO UPDATE SET role = excluded.role;

-- name: users
-- A group is listed as a user is, for as long as it has a grant.
WITH held AS (
    SELECT g.grantee, json_agg(json_build_object('vault', v.name, 'role', g.role) ORDER BY v.name) AS grants
    FROM (SELECT user_name, vault, role FROM grants
          UNION ALL
          SELECT 'group:' || group_name, vault, role FROM group_grants) g (grantee, vault, role)
    JOIN vaults v ON v.id = g.vault GROUP BY g.grantee
)
SELECT coalesce(u.name, held.grantee) AS name,
       CASE WHEN u.name IS NULL THEN 'group' WHEN u.issuer IS NULL THEN 'local' ELSE 'issuer' END AS kind,
       u.full_name, u.email, coalesce(u.groups, '{}') AS groups, coalesce(held.grants, '[]') AS grants
FROM users u FULL JOIN held ON held.grantee = u.name
ORDER BY 1;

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
