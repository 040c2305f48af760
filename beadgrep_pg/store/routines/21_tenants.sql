-- What a tenant's database role may see. It cannot name anything in beadgrep_store, and reaches the
-- tables only through the views.

REVOKE ALL ON FUNCTION beadgrep.grep, beadgrep.grep_phrase, beadgrep_store.session_vaults, beadgrep_store.shown_error,
    beadgrep_store.resolved_links, beadgrep_store.rows_of, beadgrep_store.vault_totals
FROM PUBLIC;

DO $$
DECLARE
    name text;
    rule text;
BEGIN
    FOR name, rule IN VALUES
        ('vaults', 'id = ANY((SELECT session_vaults())::int[])'),
        ('files', 'vault = ANY((SELECT session_vaults())::int[])'),
        ('blobs', 'vault = ANY((SELECT session_vaults())::int[])'),
        ('blob_lines', 'vault = ANY((SELECT session_vaults())::int[])'),
        ('blob_properties', 'vault = ANY((SELECT session_vaults())::int[])'),
        ('histories', 'vault = ANY((SELECT session_vaults())::int[])'),
        ('history_commits', 'vault = ANY((SELECT session_vaults())::int[])'),
        ('history_lines', 'vault = ANY((SELECT session_vaults())::int[])'),
        ('campaigns', 'vault = ANY((SELECT session_vaults(''{writer,admin,owner}''))::int[])')
    LOOP
        CONTINUE WHEN is_distributed() AND name NOT IN ('vaults', 'campaigns');
        EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY', name);
        EXECUTE format('DROP POLICY IF EXISTS tenant ON %I', name);
        EXECUTE format('CREATE POLICY tenant ON %I FOR SELECT USING (%s)', name, rule);
    END LOOP;
END $$;

CREATE OR REPLACE PROCEDURE beadgrep_store.grant_reading(role_name text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format($grants$
        GRANT USAGE ON SCHEMA beadgrep TO %1$I;
        GRANT SELECT ON ALL TABLES IN SCHEMA beadgrep TO %1$I;
        GRANT EXECUTE ON FUNCTION beadgrep.grep, beadgrep.grep_phrase, session_vaults, shown_error, resolved_links,
            rows_of, vault_totals TO %1$I;
        GRANT SELECT ON named_files, named_lines, named_properties, named_changes, campaigns TO %1$I;
        GRANT SELECT (id, name, kind, branch, automatic, commit, synced_at, last_error_at) ON vaults TO %1$I
    $grants$, role_name);
    IF NOT is_distributed() THEN
        EXECUTE format($grants$
            GRANT SELECT ON stored_files, stored_lines, stored_properties, stored_changes TO %1$I;
            GRANT SELECT ON files, blobs, blob_lines, blob_properties, history_commits, history_lines TO %1$I;
            GRANT SELECT (vault, state) ON histories TO %1$I
        $grants$, role_name);
    END IF;
END $$;

-- The tenants of an earlier release get what is new.
DO $$
DECLARE
    name text;
BEGIN
    FOR name IN SELECT rolname FROM users JOIN pg_roles ON rolname = database_role LOOP
        CALL grant_reading(name);
    END LOOP;
END $$;

CREATE OR REPLACE PROCEDURE beadgrep_store.admit_tenant(role_name text) LANGUAGE plpgsql AS $$
BEGIN
    CALL grant_reading(role_name);
    EXECUTE format($grants$
        GRANT CONNECT ON DATABASE %2$I TO %1$I;
        ALTER ROLE %1$I SET search_path = beadgrep, public
    $grants$, role_name, current_database());
END $$;
