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

-- Refuse to read vaults whose Citus workers lack their last sync. A commit takes a moment to show there.
CREATE OR REPLACE FUNCTION beadgrep_store.require_marks(vault_ids int[]) RETURNS void LANGUAGE plpgsql STABLE AS $$
DECLARE
    behind text;
BEGIN
    IF NOT is_distributed() THEN
        RETURN;
    END IF;
    FOR attempt IN 0..4 LOOP
        EXECUTE format('WITH m AS MATERIALIZED (SELECT * FROM index_marks WHERE vault = ANY(%1$L::int[])) '
                       'SELECT min(name) FROM vaults v LEFT JOIN m ON m.vault = v.id '
                       'WHERE v.id = ANY(%1$L::int[]) AND coalesce(m.generation, 0) < v.generation', vault_ids) INTO behind;
        IF behind IS NULL THEN
            RETURN;
        END IF;
        PERFORM pg_sleep(0.003 * 4 ^ attempt);
    END LOOP;
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('a worker does not have the last sync of %s', behind),
                                                 HINT = 'Try again. If it stays so, sync that vault.';
END $$;

-- A text that changes whenever a vault's row does. `xmin` alone could come round again after a restore.
CREATE OR REPLACE FUNCTION beadgrep_store.row_version_of(xmin xid, key text, generation bigint) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT concat_ws(' ', xmin, key, generation)
$$;

-- Whether a large vault's lines have been stored, and their trigram index is still to be built.
CREATE OR REPLACE FUNCTION beadgrep_store.lacks_trigram_index(own_tables text) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT own_tables IS NOT NULL AND NOT is_distributed() AND to_regclass('blob_lines' || own_tables || '_trigrams') IS NULL
$$;
