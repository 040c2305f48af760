-- The public schema. Views run with their caller's rights: the operator owns the tables and gets
-- plain views on the index, while a tenant's role meets the policies in 21_tenants.sql.

CREATE OR REPLACE VIEW beadgrep_store.placed_files WITH (security_invoker) AS
SELECT f.vault AS vault_id, v.name AS vault, f.path, f.blob, f.is_document, f.problem,
       coalesce(substring(f.path FROM '^(.*)/'), '') AS collection,
       'akb://' || v.name || '/' || coalesce('coll/' || substring(f.path FROM '^.*/'), '')
           || CASE WHEN f.is_document THEN 'doc/' ELSE 'file/' END || split_part(f.path, '/', -1) AS uri
FROM files f JOIN vaults v ON v.id = f.vault
WHERE NOT v.automatic;

CREATE OR REPLACE VIEW beadgrep.documents WITH (security_invoker) AS
SELECT f.vault, f.collection, f.path, f.uri,
       coalesce(nullif(b.title, ''), split_part(f.path, '/', -1) COLLATE "default") AS title,
       CASE WHEN f.is_document THEN 'document' ELSE 'file' END AS resource_type, b.content_hash
FROM placed_files f JOIN blobs b ON b.vault = f.vault_id AND b.id = f.blob;

CREATE OR REPLACE VIEW beadgrep.lines WITH (security_invoker) AS
SELECT f.vault, f.collection, f.path, f.uri, l.line, l.text
FROM placed_files f JOIN blob_lines l ON l.vault = f.vault_id AND l.blob = f.blob;

CREATE OR REPLACE VIEW beadgrep.skipped_files WITH (security_invoker) AS
SELECT vault, path, problem AS reason FROM placed_files WHERE problem IS NOT NULL;

-- A failure's text may name the source's place, which is the operator's business.
CREATE OR REPLACE FUNCTION beadgrep_store.shown_error(vault_id int) RETURNS text
LANGUAGE sql STABLE SECURITY DEFINER SET search_path FROM CURRENT AS $$
    SELECT CASE WHEN pg_has_role(session_user, current_user, 'member') THEN last_error
                ELSE 'The last sync failed.' END
    FROM vaults WHERE id = vault_id AND last_error IS NOT NULL
$$;

CREATE OR REPLACE VIEW beadgrep.vaults WITH (security_invoker) AS
SELECT v.name, v.kind, v.branch, v.commit, v.synced_at, shown_error(v.id) AS last_error,
       v.last_error_at, s.documents, s.text_files, s.skipped_files, s.lines, s.bytes
FROM vaults v, LATERAL (
    SELECT count(b.id) FILTER (WHERE f.is_document) AS documents,
           count(b.id) FILTER (WHERE NOT f.is_document) AS text_files,
           count(f.problem) AS skipped_files,
           coalesce(sum(b.lines), 0) AS lines, coalesce(sum(b.size), 0) AS bytes
    FROM files f LEFT JOIN blobs b ON b.vault = f.vault AND b.id = f.blob WHERE f.vault = v.id) s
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

-- It runs as the tables' owner, since row security would turn the trigram index off.
CREATE OR REPLACE FUNCTION beadgrep.grep(
    pattern text, regex boolean DEFAULT false, case_sensitive boolean DEFAULT false,
    vault text DEFAULT NULL, collection text DEFAULT NULL)
RETURNS SETOF beadgrep.lines
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path FROM CURRENT SET standard_conforming_strings = on SET jit = off SET random_page_cost = 1.1 AS $$
DECLARE
    compiled record := compile_pattern(ARRAY[pattern], coalesce(regex, false), coalesce(case_sensitive, false));
    folder text := btrim(regexp_replace('/' || collection || '/', '(/\.?)+/', '/', 'g'), '/');
    allowed int[] := session_vaults();
    found_lines text;
BEGIN
    SELECT string_agg((matching_lines(ids, own_tables, compiled.by_scan, compiled.by_trigrams,
                                      compiled.weak, compiled.by_pairs, compiled.ascii_skeletons,
                                      compiled.folds)).query, ' UNION ALL ')
    INTO found_lines
    FROM (SELECT v.own_tables, array_agg(v.id) AS ids FROM vaults v
          WHERE v.id = ANY(allowed) AND v.name = coalesce(grep.vault, v.name) GROUP BY 1) alike;
    IF found_lines IS NOT NULL THEN
        RETURN QUERY EXECUTE format(
            'SELECT f.vault, f.collection, f.path, f.uri, l.line, l.text '
            'FROM (%s) l JOIN placed_files f ON f.vault_id = l.vault AND f.blob = l.blob '
            'WHERE f.is_document AND starts_with(f.path, %L) ORDER BY f.vault, f.path, l.line',
            found_lines, coalesce(nullif(folder, '') || '/', ''));
    ELSIF grep.vault IS NOT NULL THEN
        RAISE undefined_object USING MESSAGE = format('there is no vault %L', grep.vault),
                                     HINT = 'See beadgrep.vaults for the names.';
    END IF;
END $$;
