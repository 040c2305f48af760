-- Giving up tables without waiting for their readers.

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
