-- The public schema. Views run with their caller's rights: the operator owns the tables and gets
-- plain views on the index, while a tenant's role meets the policies in 21_tenants.sql.
--
-- A Citus worker cannot apply those, since grants are on the coordinator. There the policy on `vaults`
-- decides alone, and a function with the owner's rights fetches the rows of each vault that passes it.

CREATE OR REPLACE FUNCTION beadgrep_store.rows_of(shape anyelement, vault_id int) RETURNS SETOF anyelement
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM require_marks(ARRAY[vault_id]);
    RETURN QUERY EXECUTE format('SELECT * FROM %s WHERE vault_id = %s', pg_typeof(shape), vault_id);
END $$;

-- Makes the view `named_NAME`: the rows of `query`, which has a `vault_id`, each with its vault's name.
CREATE OR REPLACE PROCEDURE beadgrep_store.by_vault(name text, query text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE OR REPLACE VIEW beadgrep_store.%I WITH (security_invoker) AS %s', 'stored_' || name, query);
    EXECUTE format(
        'CREATE OR REPLACE VIEW beadgrep_store.%I WITH (security_invoker) AS SELECT v.name AS vault, r.* FROM vaults v'
        || CASE WHEN is_distributed() THEN ', rows_of(NULL::%I, v.id) r' ELSE ' JOIN %I r ON r.vault_id = v.id' END
        || ' WHERE NOT v.automatic', 'named_' || name, 'stored_' || name);
END $$;

CREATE OR REPLACE FUNCTION beadgrep_store.collection_of(path text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT coalesce(substring(path FROM '^(.*)/'), '') $$;

CREATE OR REPLACE FUNCTION beadgrep_store.uri_of(vault text, path text, is_document boolean) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT 'akb://' || vault || '/' || coalesce('coll/' || substring(path FROM '^.*/'), '')
           || CASE WHEN is_document THEN 'doc/' ELSE 'file/' END || split_part(path, '/', -1)
$$;

CALL by_vault('files', $$
    SELECT f.vault AS vault_id, f.path, f.is_document, f.problem, b.title, b.content_hash
    FROM files f LEFT JOIN blobs b ON b.vault = f.vault AND b.id = f.blob $$);

CREATE OR REPLACE VIEW beadgrep.documents WITH (security_invoker) AS
SELECT vault, collection_of(path) AS collection, path, uri_of(vault, path, is_document) AS uri,
       coalesce(nullif(title, ''), split_part(path, '/', -1) COLLATE "default") AS title,
       CASE WHEN is_document THEN 'document' ELSE 'file' END AS resource_type, content_hash
FROM named_files WHERE content_hash IS NOT NULL;

CALL by_vault('lines', $$
    SELECT f.vault AS vault_id, f.path, f.is_document, l.line, l.text
    FROM files f JOIN blob_lines l ON l.vault = f.vault AND l.blob = f.blob $$);

CREATE OR REPLACE VIEW beadgrep.lines WITH (security_invoker) AS
SELECT vault, collection_of(path) AS collection, path, uri_of(vault, path, is_document) AS uri, line, text
FROM named_lines;

-- The words for a code in a `problem` column, as `Problem.text` has them in Python.
CREATE OR REPLACE FUNCTION beadgrep_store.problem_text(problem text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE problem
        WHEN 'binary' THEN 'binary'
        WHEN 'too_large' THEN 'over 32 MiB'
        WHEN 'symlink' THEN 'symlink'
        WHEN 'lfs_pointer' THEN 'a Git LFS pointer'
        WHEN 'annex_pointer' THEN 'a git-annex pointer'
        WHEN 'unreadable' THEN 'unreadable'
        WHEN 'name_not_utf8' THEN 'unreadable: its name is not UTF-8'
        WHEN 'path_too_long' THEN 'unreadable: its path is too long'
        WHEN 'submodule_in_commit' THEN 'a submodule: search its own repository'
        WHEN 'unreadable_folder' THEN 'unreadable folder'
    END
$$;

CREATE OR REPLACE VIEW beadgrep.skipped_files WITH (security_invoker) AS
SELECT vault, path, problem_text(problem) AS reason FROM named_files WHERE problem IS NOT NULL;

-- A failure's text may name the source's place, which is the operator's business.
CREATE OR REPLACE FUNCTION beadgrep_store.shown_error(vault_id int) RETURNS text
LANGUAGE sql STABLE SECURITY DEFINER SET search_path FROM CURRENT AS $$
    SELECT CASE WHEN pg_has_role(session_user, current_user, 'member') THEN last_error
                ELSE 'The last sync failed.' END
    FROM vaults WHERE id = vault_id AND last_error IS NOT NULL
$$;

CREATE OR REPLACE FUNCTION beadgrep_store.vault_totals(
    vault_id int, OUT documents bigint, OUT text_files bigint, OUT skipped_files bigint, OUT lines bigint, OUT bytes bigint)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM require_marks(ARRAY[vault_id]);
    SELECT count(b.id) FILTER (WHERE f.is_document), count(b.id) FILTER (WHERE NOT f.is_document),
           count(f.problem), coalesce(sum(b.lines), 0), coalesce(sum(b.size), 0)
    INTO documents, text_files, skipped_files, lines, bytes
    FROM files f LEFT JOIN blobs b ON b.vault = f.vault AND b.id = f.blob WHERE f.vault = vault_id;
END $$;

CREATE OR REPLACE VIEW beadgrep.vaults WITH (security_invoker) AS
SELECT v.name, v.kind, v.branch, v.commit, v.synced_at, shown_error(v.id) AS last_error,
       v.last_error_at, s.documents, s.text_files, s.skipped_files, s.lines, s.bytes
FROM vaults v, vault_totals(v.id) s
WHERE NOT v.automatic;

CREATE OR REPLACE VIEW beadgrep.campaigns WITH (security_invoker) AS
SELECT c.id, v.name AS vault, c.kind, c.name, c.author, c.created_at, c.state, c.rules::jsonb AS rules,
       c.documents, c.old_head, c.new_head, c.undoes,
       (WITH RECURSIVE chain(id, length) AS (
            SELECT c.id, 0
            UNION ALL
            SELECT u.id, length + 1 FROM chain
            JOIN campaigns u ON u.vault = c.vault AND u.undoes = chain.id AND u.state = 'applied')
        SELECT CASE WHEN mod(length, 2) = 1 THEN id END FROM chain ORDER BY length DESC LIMIT 1) AS undone_by
FROM campaigns c JOIN vaults v ON v.id = c.vault
WHERE NOT v.automatic;

-- The vaults in which whoever logged in holds one of `roles`: all of them, for the operator.
CREATE OR REPLACE FUNCTION beadgrep_store.session_vaults(roles text[] DEFAULT '{reader,writer,admin,owner}')
RETURNS int[] LANGUAGE sql STABLE SECURITY DEFINER SET search_path FROM CURRENT AS $$
    SELECT coalesce(array_agg(v.id), '{}') FROM vaults v
    WHERE NOT v.automatic AND (pg_has_role(session_user, current_user, 'member') OR v.id IN (
        SELECT g.vault FROM grants g JOIN users u ON u.name = g.user_name
        WHERE u.database_role = session_user AND g.role = ANY(roles)))
$$;

-- A query for the rows of `lines`, a query on some vaults, that are in a document below `collection`.
CREATE OR REPLACE FUNCTION beadgrep_store.in_documents(lines text, vault_ids int[], collection text) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT require_marks(vault_ids);
    SELECT format('SELECT f.path, l.* FROM (%s) l JOIN files f ON f.vault = l.vault AND f.blob = l.blob '
                  'WHERE f.is_document AND starts_with(f.path, %L) AND %s',
                  lines, coalesce(nullif(btrim(regexp_replace('/' || collection || '/', '(/\.?)+/', '/', 'g'), '/'), '') || '/', ''),
                  CASE WHEN is_distributed() THEN format('f.vault = ANY(%L::int[])', vault_ids) ELSE 'true' END)
$$;

-- A query for the rows of such queries in the shape of `beadgrep.lines`, and `more` columns.
CREATE OR REPLACE FUNCTION beadgrep_store.as_lines(queries text[], more text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT format('WITH l AS MATERIALIZED (%s) SELECT v.name, collection_of(path), path, uri_of(v.name, path, true), '
                  'l.line, l.text %s FROM l JOIN vaults v ON v.id = l.vault ORDER BY v.name, path, l.line',
                  array_to_string(queries, ' UNION ALL '), more)
$$;

-- As `matching_lines`, but the regex never runs on another vault's line. In a shared table the planner may
-- run it before the test of the vault, and whether a slow regex timed out would tell a tenant what such
-- a line says. So the indexes only give candidates, and CASE tests the vault first.
CREATE OR REPLACE FUNCTION beadgrep_store.confined_lines(
    vault_ids int[], own_tables text, by_scan text, by_trigrams text, weak boolean, by_pairs text,
    ascii_skeletons text[], folds boolean) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    trigram_filter text;
BEGIN
    IF by_trigrams IS NOT NULL AND ascii_skeletons IS NOT NULL THEN
        trigram_filter := (line_tests(ascii_skeletons, folds, false, 'true')).by_trigrams;
    END IF;
    RETURN format('SELECT * FROM (%s) f WHERE CASE WHEN f.vault = ANY(%L::int[]) THEN %s ELSE false END',
                  (matching_lines(vault_ids, own_tables, 'true', trigram_filter, weak, by_pairs, ascii_skeletons, folds)).query,
                  vault_ids, by_scan);
END $$;

-- It runs as the tables' owner, since row security would turn the trigram index off.
CREATE OR REPLACE FUNCTION beadgrep.grep(
    pattern text, regex boolean DEFAULT false, case_sensitive boolean DEFAULT false,
    vault text DEFAULT NULL, collection text DEFAULT NULL, word boolean DEFAULT false)
RETURNS SETOF beadgrep.lines
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path FROM CURRENT SET standard_conforming_strings = on SET jit = off SET random_page_cost = 1.1 AS $$
DECLARE
    compiled record := compile_pattern(ARRAY[pattern], coalesce(regex, false), coalesce(case_sensitive, false),
                                       word => coalesce(word, false));
    allowed int[] := session_vaults();
    is_tenants_regex boolean := regex AND NOT pg_has_role(session_user, current_user, 'member');
    found_lines text[];
BEGIN
    SELECT array_agg(in_documents(CASE
        WHEN is_tenants_regex AND (own_tables IS NULL OR is_distributed())
        THEN confined_lines(ids, own_tables, compiled.by_scan, compiled.by_trigrams, compiled.weak,
                            compiled.by_pairs, compiled.ascii_skeletons, compiled.folds)
        ELSE (matching_lines(ids, own_tables, compiled.by_scan, compiled.by_trigrams, compiled.weak,
                             compiled.by_pairs, compiled.ascii_skeletons, compiled.folds)).query
    END, ids, collection))
    INTO found_lines
    FROM (SELECT v.own_tables, array_agg(v.id) AS ids FROM vaults v
          WHERE v.id = ANY(allowed) AND v.name = coalesce(grep.vault, v.name) GROUP BY 1) alike;
    IF found_lines IS NOT NULL THEN
        RETURN QUERY EXECUTE as_lines(found_lines, '');
    ELSIF grep.vault IS NOT NULL THEN
        RAISE undefined_object USING MESSAGE = format('there is no vault %L', grep.vault),
                                     HINT = 'See beadgrep.vaults for the names.';
    END IF;
END $$;
