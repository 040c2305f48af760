-- Whether some folder on the way to `path` is excluded. For each folder, with `lead` in front of it, the first of
-- `regexes` that matches decides. It is a function because Citus cannot plan this as a subquery beside a temporary table.
CREATE OR REPLACE FUNCTION beadgrep_store.in_excluded_folder(lead text, path text, regexes text[], excludes boolean[])
RETURNS boolean LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    names text[] := string_to_array(path, '/');
BEGIN
    FOR depth IN 1..cardinality(names) - 1 LOOP
        FOR n IN 1..cardinality(regexes) LOOP
            CONTINUE WHEN lead || array_to_string(names[1:depth], '/') !~ regexes[n];
            EXIT WHEN NOT excludes[n];
            RETURN true;
        END LOOP;
    END LOOP;
    RETURN false;
END $$;
