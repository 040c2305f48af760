-- Where links lead. A blob has its links as they are written, since the same text may stand at any path.

-- `path` as seen from `folder`, which is empty or ends in a slash. Null if it leaves the vault.
CREATE OR REPLACE FUNCTION beadgrep_store.joined_path(folder text, path text) RETURNS text
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    part text;
    parts text[] := '{}';
BEGIN
    FOREACH part IN ARRAY string_to_array(CASE WHEN path ^@ '/' THEN '' ELSE folder END || path, '/') LOOP
        IF part = '..' AND parts = '{}' THEN
            RETURN NULL;
        ELSIF part = '..' THEN
            parts := trim_array(parts, 1);
        ELSIF part NOT IN ('', '.') THEN
            parts := parts || part;
        END IF;
    END LOOP;
    RETURN array_to_string(parts, '/');
END $$;

-- A name without its case, or the way in which its accents are encoded.
CREATE OR REPLACE FUNCTION beadgrep_store.name_key(name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN octet_length(name) = length(name) THEN lower(name COLLATE "C") COLLATE "default"
                ELSE lower(normalize(name, NFC) COLLATE "default") END
$$;

-- Obsidian compares headings without their case and most of their punctuation.
CREATE OR REPLACE FUNCTION beadgrep_store.heading_key(heading text) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
    SELECT btrim(regexp_replace(beadgrep_store.name_key(heading), '[][!"#$%&()*+,.:;<=>?@^`{|}~/\\\s]+', ' ', 'g'))
$$;

-- Whether a row of `files` stands for a whole folder.
CREATE OR REPLACE FUNCTION beadgrep_store.is_unentered(problem text) RETURNS boolean
LANGUAGE sql IMMUTABLE AS $$
    SELECT (problem IN ('submodule_in_commit', 'unreadable_folder')) IS TRUE
$$;

-- A vault's links. `number` counts those of one document from 0, and `heading` those of the target.
-- `drafts` gives other `links`, `anchors` and `outline` for some paths, as a replace would leave them.
-- A path whose draft is null has no links, and no wiki link finds it. That hides it from a narrowed token.
-- With `changed`, links that no change to those documents can break are left out.
--
-- Its rows cannot be estimated, and a nested loop over them would take quadratic time.
CREATE OR REPLACE FUNCTION beadgrep_store.resolved_links(
    vault_id int, drafts jsonb DEFAULT '{}', changed text[] DEFAULT NULL)
RETURNS TABLE (path text, number int, line int, target text, to_path text, anchor text, broken boolean, heading int)
LANGUAGE plpgsql SECURITY DEFINER
SET search_path FROM CURRENT SET enable_nestloop = off SET jit = off SET plan_cache_mode = force_custom_plan AS $$
#variable_conflict use_column
BEGIN
    PERFORM require_marks(ARRAY[vault_id]);
    -- Only a statement reaches a Citus worker.
    SET LOCAL citus.propagate_set_commands = local;
    SET LOCAL enable_nestloop = off;
    RETURN QUERY
    WITH written AS MATERIALIZED (
        SELECT d.path, coalesce(substring(d.path FROM '^.*/'), '') AS folder, l.n::int - 1 AS number,
               (link ->> 0)::int AS line, (link ->> 1)::boolean AS is_wiki, link ->> 2 AS target,
               link ->> 3 AS name, link ->> 4 AS anchor
        FROM (SELECT f.path, b.links FROM blobs b JOIN files f ON f.vault = b.vault AND f.blob = b.id
              WHERE b.vault = vault_id AND b.links IS NOT NULL AND NOT drafts ? f.path
              UNION ALL SELECT key, value ->> 'links' FROM jsonb_each(drafts)) d,
             jsonb_array_elements(d.links::jsonb) WITH ORDINALITY l (link, n)
        WHERE changed IS NULL OR link ->> 4 IS NOT NULL OR d.path = ANY(changed)
    ), wanted AS MATERIALIZED (
        SELECT *, joined_path(folder, name) AS beside FROM (SELECT DISTINCT folder, is_wiki, name FROM written WHERE name <> '') w
    ), by_path AS (
        SELECT folder, is_wiki, name, coalesce(found, beside) AS to_path,
               found IS NOT NULL OR beside = '' OR EXISTS (
                   SELECT FROM files WHERE vault = vault_id AND path > beside || '/' AND path < beside || '0') AS is_there
        FROM (SELECT *, (SELECT f.path FROM files f WHERE f.vault = vault_id
                         AND f.path = ANY(ARRAY[beside, normalize(beside, NFD), beside || '.md'])
                         ORDER BY is_unentered(f.problem), length(f.path) LIMIT 1) AS found
              FROM wanted WHERE NOT is_wiki AND beside IS NOT NULL OFFSET 0) w
    ), named_files AS MATERIALIZED (
        SELECT path, '/' || name_key(path) AS key FROM files
        WHERE vault = vault_id AND NOT is_unentered(problem) AND EXISTS (SELECT FROM wanted WHERE is_wiki)
          AND drafts -> path IS DISTINCT FROM 'null'
    ), by_name AS (
        SELECT DISTINCT ON (folder, name) folder, is_wiki, name, f.path AS to_path, true AS is_there
        FROM (SELECT *, name_key(CASE WHEN name ~ '^\.{0,2}/' THEN '/' || beside ELSE name END) AS key,
                     name_key('/' || beside) AS own
              FROM wanted WHERE is_wiki) w
        JOIN (SELECT * FROM named_files
              UNION ALL SELECT path, left(key, -3) FROM named_files WHERE key LIKE '%.md') f
          ON split_part(f.key, '/', -1) = split_part(w.key, '/', -1)
         AND (f.key = w.key OR right(f.key, length(w.key) + 1) = '/' || w.key)
        ORDER BY folder, name, f.key = w.own DESC, f.key = '/' || w.key DESC,
                 f.path ^@ folder DESC, length(f.path), f.path
    ), placed AS MATERIALIZED (
        SELECT w.*, CASE WHEN name = '' THEN w.path ELSE p.to_path END AS to_path,
               name = '' OR coalesce(p.is_there, false) AS is_there,
               CASE WHEN is_wiki AND anchor !~ '^\^' THEN ' ' || heading_key(split_part(anchor, '#', -1))
                    ELSE name_key(CASE WHEN anchor ^@ 'user-content-' THEN substr(anchor, 14) ELSE anchor END) END AS key
        FROM written w LEFT JOIN (SELECT * FROM by_path UNION ALL SELECT * FROM by_name) p USING (folder, is_wiki, name)
        WHERE is_wiki OR name = '' OR p.to_path IS NOT NULL
    ), targets AS MATERIALIZED (
        SELECT f.path, CASE WHEN drafts ? f.path THEN drafts -> f.path ->> 'anchors' ELSE b.anchors END AS anchors,
               CASE WHEN drafts ? f.path THEN drafts -> f.path ->> 'outline' ELSE b.outline END::jsonb AS outline
        FROM (SELECT DISTINCT to_path FROM placed WHERE anchor IS NOT NULL) t,
             LATERAL (SELECT * FROM files WHERE vault = vault_id AND path = t.to_path OFFSET 0) f,
             LATERAL (SELECT * FROM blobs WHERE vault = vault_id AND id = f.blob AND flavour = 'markdown' OFFSET 0) b
    ), names AS (
        -- The first anchors are those of the headings. A heading's text begins with a space here.
        SELECT path, key, min(heading)::int AS heading
        FROM (SELECT path, name_key(name), CASE WHEN n <= jsonb_array_length(outline) THEN n - 1 END
              FROM targets, string_to_table(anchors, E'\n') WITH ORDINALITY a (name, n)
              UNION ALL
              SELECT path, ' ' || heading_key(entry ->> 2), n - 1
              FROM targets, jsonb_array_elements(outline) WITH ORDINALITY h (entry, n)
              WHERE EXISTS (SELECT FROM placed WHERE is_wiki)) named (path, key, heading)
        GROUP BY 1, 2
    )
    SELECT p.path COLLATE "default", p.number, p.line, p.target, p.to_path COLLATE "default", p.anchor,
           NOT p.is_there OR t.path IS NOT NULL AND p.anchor IS NOT NULL AND n.key IS NULL
                             AND p.key !~ '^(?:top|readme|l\d+(?:-l\d+)?)$',
           n.heading
    FROM placed p LEFT JOIN targets t ON t.path = p.to_path LEFT JOIN names n ON n.path = p.to_path AND n.key = p.key;
    SET LOCAL enable_nestloop TO DEFAULT;
END $$;

CREATE OR REPLACE VIEW beadgrep.links WITH (security_invoker) AS
SELECT v.name AS vault, l.path,
       uri_of(v.name, l.path, true) AS uri, l.line, l.target, l.to_path, l.anchor, l.broken
FROM vaults v, resolved_links(v.id) l
WHERE NOT v.automatic;
