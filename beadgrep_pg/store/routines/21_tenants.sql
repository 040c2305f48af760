-- What a tenant's database role may see. It cannot name anything in beadgrep_store, and reaches the
-- tables only through the views.

REVOKE ALL ON FUNCTION beadgrep.grep, beadgrep.grep_phrase, beadgrep.preview_replace, beadgrep_store.session_vaults,
    beadgrep_store.shown_error, beadgrep_store.followed_links, beadgrep_store.rows_of, beadgrep_store.vault_totals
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
        GRANT EXECUTE ON FUNCTION beadgrep.grep, beadgrep.grep_phrase, beadgrep.preview_replace, session_vaults,
            shown_error, followed_links, rows_of, vault_totals TO %1$I;
        GRANT SELECT ON named_files, named_lines, named_properties, named_changes, named_outlines, named_url_lines,
            campaigns TO %1$I;
        GRANT SELECT (id, name, kind, branch, automatic, commit, synced_at, last_error_at) ON vaults TO %1$I
    $grants$, role_name);
    IF NOT is_distributed() THEN
        EXECUTE format($grants$
            GRANT SELECT ON stored_files, stored_lines, stored_properties, stored_changes, stored_outlines,
                stored_url_lines TO %1$I;
            GRANT SELECT ON files, blobs, blob_lines, blob_properties, history_commits, history_lines TO %1$I;
            GRANT SELECT (vault, state) ON histories TO %1$I
        $grants$, role_name);
    END IF;
END $$;

-- Only a member of a role may end its sessions, and drop what it owns.
CREATE OR REPLACE PROCEDURE beadgrep_store.join_tenant(role_name text) LANGUAGE plpgsql AS $$
BEGIN
    IF NOT pg_has_role(role_name, 'USAGE') THEN
        -- By name, because GRANT ... TO CURRENT_USER crashes some of Supabase's images.
        EXECUTE format('GRANT %I TO %I', role_name, current_user);
    END IF;
END $$;

-- Keeps one tenant from using up the server. A role that has a connection limit is left alone,
-- so that the operator's own limits last.
CREATE OR REPLACE PROCEDURE beadgrep_store.limit_tenant(role_name text) LANGUAGE plpgsql AS $$
BEGIN
    CALL join_tenant(role_name);
    IF (SELECT rolconnlimit >= 0 FROM pg_roles WHERE rolname = role_name) THEN
        RETURN;
    END IF;
    EXECUTE format($limits$
        ALTER ROLE %1$I CONNECTION LIMIT 5;
        ALTER ROLE %1$I SET statement_timeout = '1min';
        ALTER ROLE %1$I SET idle_in_transaction_session_timeout = '5min'
    $limits$, role_name);
    IF has_parameter_privilege('temp_file_limit', 'SET') THEN
        EXECUTE format('ALTER ROLE %I SET temp_file_limit = %L', role_name, '1GB');
    END IF;
    -- Nothing limits the size of a temporary table. The right to make one can only be taken from
    -- everybody, so that is done only in a database that no other application has tables in.
    IF (SELECT pg_has_role(datdba, 'USAGE') FROM pg_database WHERE datname = current_database()) AND NOT EXISTS (
        SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE c.relkind IN ('r', 'p') AND n.nspname !~ '^(pg_|(information_schema|beadgrep_store)$)'
          AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = ('pg_class'::regclass, c.oid, 'e'))
    ) THEN
        EXECUTE format('REVOKE TEMPORARY ON DATABASE %1$I FROM PUBLIC; GRANT TEMPORARY ON DATABASE %1$I TO %2$s',
                       current_database(), (SELECT nspowner::regrole FROM pg_namespace WHERE nspname = 'beadgrep_store'));
    END IF;
END $$;

-- The tenants of an earlier release get what is new.
DO $$
DECLARE
    name text;
BEGIN
    FOR name IN SELECT rolname FROM users JOIN pg_roles ON rolname = database_role LOOP
        CALL grant_reading(name);
        BEGIN
            CALL limit_tenant(name);
        EXCEPTION WHEN insufficient_privilege THEN
            NULL;  -- Another role made this tenant, and its next `db login` sets the limits.
        END;
    END LOOP;
END $$;

CREATE OR REPLACE PROCEDURE beadgrep_store.admit_tenant(role_name text) LANGUAGE plpgsql AS $$
BEGIN
    CALL grant_reading(role_name);
    CALL limit_tenant(role_name);
    EXECUTE format($grants$
        GRANT CONNECT ON DATABASE %2$I TO %1$I;
        ALTER ROLE %1$I SET search_path = beadgrep, public
    $grants$, role_name, current_database());
END $$;
