-- name: user
SELECT name, full_name, email FROM users WHERE issuer = %(issuer)s AND subject = %(subject)s;

-- name: add_user
-- It adds nothing if the name is taken, or if another call has just added this subject.
INSERT INTO users (name, issuer, subject) VALUES (%(name)s, %(issuer)s, %(subject)s) ON CONFLICT DO NOTHING;

-- name: set_groups
UPDATE users SET groups = %s WHERE name = %s;

-- name: roles
SELECT vault, role FROM grants WHERE user_name = %s
UNION ALL
SELECT vault, role FROM group_grants WHERE group_name = ANY(%s::text[]);

-- name: forget_expired_sessions
DELETE FROM tokens WHERE is_session AND expires_at < now();
