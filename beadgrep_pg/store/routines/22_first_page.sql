-- A whole search of one vault in one call, for the many that find few lines. Their time would otherwise go to
-- round trips and to planning. `search/engine/first_page.py` says which searches qualify.

-- A small vault's lines that match `regex`, among those that fit `lookup`, a pattern for ILIKE.
-- Planner: one cached plan serves every vault and pattern, so it must be the trigram index whatever the statistics
-- say. That is the plan that fetches the fewest rows, so rows are made to look dear.
CREATE OR REPLACE FUNCTION beadgrep_store.lines_by_lookup(vault_id int, lookup text, regex text)
RETURNS TABLE (blob int, line int, text text) LANGUAGE plpgsql STABLE SET cpu_tuple_cost = 10 SET enable_seqscan = off AS $$
BEGIN
    -- ILIKE does not take ſ for an s. The CASE keeps a tenant's regex away from other vaults' lines.
    RETURN QUERY SELECT l.blob, l.line, l.text FROM ONLY blob_lines l
    WHERE (l.vault = vault_id AND l.text ILIKE lookup OR l.vault = vault_id AND l.text LIKE '%ſ%')
      AND CASE WHEN l.vault = vault_id THEN textregexeq(l.text, regex) END;
END $$;

-- The rows of a query from `matching_lines`.
CREATE OR REPLACE FUNCTION beadgrep_store.lines_by_query(query text)
RETURNS TABLE (blob int, line int, text text) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY EXECUTE format('SELECT blob, line, text FROM (%s) l', query);
END $$;

-- Returns null if the caller must search in the usual way: the vault's row is no longer `row_version`, the
-- vaults have since been distributed, or the search is heavy enough for parallel workers. Otherwise it returns
-- JSON, which `first_page.py` parses.
--
-- Only files whose path begins with all of `folders` are searched. The hits of the first `file_limit` files are
-- returned too, unless they are over `line_limit`.
CREATE OR REPLACE FUNCTION beadgrep_store.first_page(
    vault_id int, row_version text, patterns text[], is_regex boolean, case_sensitive boolean, smart_case boolean,
    word boolean, whole_url boolean, line_regexp boolean, is_tenant boolean, folders text[], with_text_files boolean,
    file_limit int, line_limit int)
RETURNS text LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET max_parallel_workers_per_gather = 0 AS $$
DECLARE
    own text;
    exact record;
    c compiled_pattern;
    way record;
    lookup text;
    query text;
BEGIN
    SELECT own_tables INTO own FROM vaults v
    WHERE id = vault_id AND row_version_of(v.xmin, key, generation) = row_version AND NOT is_distributed()
      AND NOT EXISTS (SELECT FROM campaigns WHERE vault = vault_id AND state = 'prepared');
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;

    exact := exact_pattern(patterns, is_regex, case_sensitive, smart_case, word, whole_url, line_regexp);
    c := exact.compiled;
    IF strpos(c.regex, E'\n') > 0 THEN
        RETURN NULL;
    ELSIF own IS NULL AND cardinality(c.skeletons) = 1
          AND c.skeletons[1] ~ '^[\x01-~]*[0-9A-Za-z]{3}[\x01-~]*$' THEN
        -- ILIKE lowers the line first, which can change its length, so it cannot count characters.
        lookup := like_pattern(translate(c.skeletons[1], E'\x02', E'\x01'));
    ELSE
        c := narrowed(c, exact.plain);
        IF own IS NULL AND is_tenant AND is_regex THEN
            query := confined_lines(ARRAY[vault_id], own, c.by_scan, c.by_trigrams, c.weak, c.by_pairs, c.ascii_skeletons, c.folds);
        ELSE
            way := matching_lines(ARRAY[vault_id], own, c.by_scan, c.by_trigrams, c.weak, c.by_pairs, c.ascii_skeletons, c.folds);
            IF own IS NOT NULL AND (way.is_heavy OR way.method = 'scan') THEN
                RETURN NULL;
            END IF;
            query := way.query;
        END IF;
    END IF;

    RETURN (
        WITH hits AS MATERIALIZED (
            SELECT * FROM lines_by_lookup(vault_id, lookup, c.regex) WHERE lookup IS NOT NULL
            UNION ALL SELECT * FROM lines_by_query(query) WHERE query IS NOT NULL
        ), by_blob AS (
            SELECT blob, count(*) AS matches, max(line) AS last_line FROM hits GROUP BY blob
        ), found AS MATERIALIZED (
            SELECT f.path, h.blob, f.is_document, h.matches, h.last_line, f.is_document OR with_text_files AS is_wanted
            FROM by_blob h, LATERAL (SELECT path, is_document FROM files WHERE vault = vault_id AND blob = h.blob OFFSET 0) f
            WHERE f.path ^@ ALL(folders)
        ), page AS MATERIALIZED (
            SELECT * FROM found WHERE is_wanted ORDER BY path LIMIT file_limit
        )
        SELECT json_build_array(
            c.regex, c.groups, c.by_priority, c.by_scan,
            count(*) FILTER (WHERE is_wanted), coalesce(sum(matches) FILTER (WHERE is_wanted), 0),
            count(*) FILTER (WHERE NOT is_wanted),
            ARRAY(SELECT json_build_array(path, blob, is_document, matches, last_line, (
                      SELECT json_build_array(size, lines, encode(crlf, 'hex'), cr_only, final_newline, oid, content_hash,
                                              title, outline)
                      FROM blobs WHERE vault = vault_id AND id = page.blob AND line_limit > 0))
                  FROM page),
            CASE WHEN (SELECT sum(matches) FROM page) <= line_limit THEN
                ARRAY(SELECT json_build_array(blob, line, regexp_replace(text, c.regex, E'\n\\&\n', 'g'))
                      FROM hits WHERE blob = ANY(ARRAY(SELECT blob FROM page)))
            END)
        FROM found);
END $$;
