-- Looking after tables: after a load, and when they are given up.

-- Merge the pending lists of the tables' GIN indexes, which every search would read from end to end. Returns
-- the places, from 1, of those tables that need a VACUUM.
CREATE OR REPLACE FUNCTION beadgrep_store.after_load(tables text[]) RETURNS int[] LANGUAGE plpgsql AS $$
BEGIN
    PERFORM gin_clean_pending_list(i.indexrelid)
    FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am am ON am.oid = c.relam
    WHERE i.indrelid = ANY(tables::regclass[]) AND am.amname = 'gin';
    RETURN ARRAY(
        SELECT DISTINCT array_position(tables::regclass[], c.oid::regclass)
        FROM pg_class c JOIN pg_class part ON part.oid IN (c.oid, c.reltoastrelid)
        WHERE c.oid = ANY(tables::regclass[]) AND (
            -- It has grown by half since the planner last looked.
            pg_relation_size(c.oid) / 8192 > 1.5 * c.relpages + 16
            -- The planner may take a new vault for empty.
            OR c.relname ~ '^(files|blobs|history)' AND pg_stat_get_mod_since_analyze(c.oid) >= 500
            -- It has much room to reuse, and autovacuum comes only once a minute. A vacuum that a long
            -- transaction has made useless is not tried again until as many more rows have come.
            OR least(pg_stat_get_dead_tuples(part.oid), pg_stat_get_ins_since_vacuum(part.oid))
               > 0.25 * part.reltuples + CASE WHEN part.relname ^@ 'blob_lines' THEN 10000 ELSE 200 END));
END $$;

-- Drop the tables that a rebuild or a removal has left to no vault. Any reader of `beadgrep.lines` locks
-- them until its transaction ends, and a DROP that waited would make searches queue behind it. So one
-- that is in use is left for a later call. No file points into it, so no view shows its rows; but those
-- of the vault `removed` are deleted now.
CREATE OR REPLACE PROCEDURE beadgrep_store.drop_retired(removed int DEFAULT NULL)
LANGUAGE plpgsql SET lock_timeout = 0 AS $$
DECLARE
    name text;
BEGIN
    FOR name IN
        SELECT relname FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid
        WHERE inhparent IN ('blob_lines'::regclass, 'line_blocks'::regclass)
          AND NOT EXISTS (SELECT FROM vaults WHERE own_tables = substring(relname FROM '_[0-9].*'))
    LOOP
        BEGIN
            SET LOCAL lock_timeout = 1;
            EXECUTE format('DROP TABLE IF EXISTS %I', name);
            SET LOCAL lock_timeout = 0;
        EXCEPTION WHEN lock_not_available THEN
            CONTINUE WHEN split_part(name, '_', 3) IS DISTINCT FROM removed::text
                          OR EXISTS (SELECT FROM vaults WHERE id = removed);
            BEGIN
                EXECUTE format('DELETE FROM %I', name);
            EXCEPTION WHEN undefined_table THEN  -- The lock was another call's, which has dropped it.
            END;
        END;
    END LOOP;
END $$;
