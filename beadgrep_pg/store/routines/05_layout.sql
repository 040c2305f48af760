-- Whether the vaults are spread over Citus workers. It is written as a constant, since every call asks.
DO $$
DECLARE
    spread boolean := false;
BEGIN
    IF to_regclass('pg_catalog.pg_dist_partition') IS NOT NULL THEN
        spread := EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = 'files'::regclass);
    END IF;
    EXECUTE format('CREATE OR REPLACE FUNCTION beadgrep_store.is_distributed() RETURNS boolean '
                   'LANGUAGE sql IMMUTABLE PARALLEL SAFE AS %L', 'SELECT ' || spread);
    -- A cluster's dump has been restored here, and its large vaults are in the shared tables.
    UPDATE vaults SET own_tables = NULL WHERE NOT spread AND to_regclass('blob_lines' || own_tables) IS NULL AND own_tables > '';
END $$;

-- The table that holds some vaults' rows of `parent`, which is `blob_lines` or `line_blocks`.
CREATE OR REPLACE FUNCTION beadgrep_store.table_of(parent text, own_tables text) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT quote_ident(parent || CASE WHEN is_distributed() THEN '' ELSE coalesce(own_tables, '') END)
$$;

-- About how many rows a scan of it reads.
CREATE OR REPLACE FUNCTION beadgrep_store.rows_in(parent text, own_tables text, vault_ids int[]) RETURNS float
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF is_distributed() THEN
        RETURN (SELECT coalesce(sum(CASE parent WHEN 'blob_lines' THEN lines ELSE blocks END), 0)
                FROM index_sizes WHERE vault = ANY(vault_ids));
    END IF;
    RETURN (SELECT greatest(reltuples, 0) FROM pg_class WHERE oid = table_of(parent, own_tables)::regclass);
END $$;
