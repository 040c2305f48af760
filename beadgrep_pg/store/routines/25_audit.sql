-- For the operator alone: a tenant's role has no right to the table below.
CREATE OR REPLACE VIEW beadgrep.audit WITH (security_invoker) AS
SELECT at, user_name AS "user", token_id, action, vaults, outcome, ms, pattern, details FROM audit_log;
