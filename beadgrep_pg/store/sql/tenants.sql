-- name: ask
-- The first of a burst sets the time, and the rest add nothing.
INSERT INTO schedules (vault, asked_at) VALUES (%s, now())
ON CONFLICT (vault) DO UPDATE SET asked_at = coalesce(schedules.asked_at, now());

-- name: claim
-- A claim keeps other workers off a vault, until its holder is done or has been silent for long.
-- A vault with a webhook is polled only in case one was lost, and a failing one ever more rarely.
-- So, within bounds, is a quiet one that was given over the network.
INSERT INTO schedules AS s (vault, claimed_at)
SELECT v.id, now() FROM vaults v LEFT JOIN schedules s ON s.vault = v.id,
     coalesce(v.poll_seconds, CASE WHEN s.hook_secret IS NOT NULL THEN 900
                                   WHEN v.guarded THEN least(60 + 10 * coalesce(s.quiet, 0), 300) ELSE 60 END) every
WHERE coalesce(s.claimed_at < now() - interval '2 minutes', true) AND v.id <> ALL(%(busy)s::int[])
  AND (%(names)s::text[] = '{}' OR v.name = ANY(%(names)s::text[]))
  AND (s.asked_at <= now() - interval '200 ms' OR s.claimed_at IS NOT NULL OR v.kind = 'url' AND s.asked_at IS NULL AND coalesce(
      greatest(v.synced_at, v.last_error_at)
      + make_interval(secs => greatest(every, least(every * 2 ^ least(coalesce(s.failures, 0), 12), 3600))) <= now(), true))
ORDER BY s.asked_at NULLS LAST, coalesce(s.failures, 0), v.synced_at NULLS FIRST LIMIT %(limit)s
FOR KEY SHARE OF v SKIP LOCKED
ON CONFLICT (vault) DO UPDATE SET claimed_at = now(), asked_at = NULL, answering = s.answering OR s.asked_at IS NOT NULL
WHERE coalesce(s.claimed_at < now() - interval '2 minutes', true)
RETURNING vault, answering;

-- name: is_asked
SELECT FROM schedules WHERE asked_at <= now() - interval '200 ms' AND claimed_at IS NULL LIMIT 1;

-- name: to_check
SELECT id FROM vaults
WHERE kind = 'folder' OR kind = 'branch' AND %s OR id IN (SELECT vault FROM campaigns WHERE state = 'prepared');

-- name: unchanged
UPDATE vaults SET synced_at = now() WHERE id = (
    SELECT id FROM vaults WHERE id = %s AND state = %s AND last_error IS NULL FOR NO KEY UPDATE SKIP LOCKED);

-- name: release
UPDATE schedules SET claimed_at = NULL, answering = false,
    failures = CASE WHEN %(outcome)s = 'failed' THEN failures + 1 ELSE 0 END,
    quiet = CASE WHEN %(outcome)s = 'unchanged' THEN least(quiet + 1, 1000) ELSE 0 END
WHERE vault = %(vault)s;

-- name: postpone
-- The claim lapses in a few seconds, and whoever takes it over owes the same sync.
UPDATE schedules SET claimed_at = now() - interval '115 seconds' WHERE vault = %(vault)s;

-- name: abandon
UPDATE schedules SET claimed_at = '-infinity' WHERE vault = %(vault)s;

-- name: interrupt
-- A claim dated in the future asks its holder to stop waiting for the remote. Like any other, it
-- lapses if its holder has died.
UPDATE schedules SET claimed_at = now() + interval '10 seconds'
WHERE vault = %s AND claimed_at > '-infinity';

-- name: interrupted
SELECT vault FROM schedules WHERE vault = ANY(%s) AND claimed_at > now();

-- name: set_secret
INSERT INTO schedules (vault, hook_secret) VALUES (%s, %s)
ON CONFLICT (vault) DO UPDATE SET hook_secret = excluded.hook_secret;

-- name: secret
SELECT v.id, s.hook_secret FROM vaults v JOIN schedules s ON s.vault = v.id
WHERE v.name = %s AND s.hook_secret IS NOT NULL;

-- name: with_webhook
SELECT vault FROM schedules WHERE hook_secret IS NOT NULL;

-- name: asked
SELECT vault FROM schedules WHERE asked_at IS NOT NULL OR answering;

-- name: health
-- Only a git URL can fall behind: a search brings any other vault up to date.
SELECT count(*), count(last_error),
       coalesce(extract(epoch FROM now() - min(synced_at) FILTER (WHERE kind = 'url')), 0)::float,
       (SELECT count(asked_at) FROM schedules)
FROM vaults WHERE NOT automatic;

-- name: record
INSERT INTO audit_log (at, user_name, token_id, action, vaults, outcome, ms, pattern, details)
SELECT * FROM json_to_recordset(%s) r (
    at timestamptz, "user" text, token_id text, action text, vaults text[], outcome text, ms float, pattern text,
    details jsonb);

-- name: audit
SELECT id, at, user_name AS user, token_id, action, vaults, outcome, ms, pattern, details FROM audit_log
WHERE id < %(before)s AND (%(user)s::text IS NULL OR user_name = %(user)s)
  AND (%(vault)s::text IS NULL OR %(vault)s = ANY(vaults)) AND at >= coalesce(%(since)s, '-infinity'::timestamptz)
  AND (NOT %(admin_changes)s OR action ~ '^(PUT|POST|DELETE) /api/v1/admin/')
ORDER BY id DESC LIMIT %(limit)s;

-- name: forget_audit
DELETE FROM audit_log WHERE id IN (
    SELECT id FROM audit_log WHERE at < now() - make_interval(secs => %s * 86400) LIMIT 100000 FOR UPDATE SKIP LOCKED);

-- name: has_lines
-- The oldest, since a save after the restore would have added lines of its own.
SELECT EXISTS (SELECT FROM ONLY {lines} l WHERE l.vault = {vault} AND l.blob = b.id)
FROM (SELECT vault, id FROM blobs WHERE vault = {vault} AND lines > 0 ORDER BY id LIMIT 1) b;
