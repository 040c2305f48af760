-- Whether some folder on the way to `path` is excluded. For each folder, with `lead` in front of it, the first of
-- `regexes` that matches decides. It is a function because Citus cannot plan this as a subquery beside a temporary table.
CREATE OR REPLACE FUNCTION beadgrep_store.in_excluded_folder(lead text, path text, regexes text[], excludes boolean[])
RETURNS boolean LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    folder text;
BEGIN
    FOREACH folder IN ARRAY array_remove(beadgrep_store.folders_above(path), '') LOOP
        FOR n IN 1..cardinality(regexes) LOOP
            IF lead || rtrim(folder, '/') ~ regexes[n] THEN
                IF excludes[n] THEN
                    RETURN true;
                END IF;
                EXIT;  -- This folder is included. One below it may still be excluded.
            END IF;
        END LOOP;
    END LOOP;
    RETURN false;
END $$;
