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

-- The folders that hold a path, from the root on. Each is empty or ends in a slash.
CREATE OR REPLACE FUNCTION beadgrep_store.folders_above(path text) RETURNS text[] LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    part text;
    folders text[] := ARRAY[''];
BEGIN
    FOREACH part IN ARRAY trim_array(string_to_array('/' || path, '/'), 1) LOOP
        CONTINUE WHEN part = '';
        folders := folders || (folders[cardinality(folders)] || part || '/');
    END LOOP;
    RETURN folders;
END $$;

-- A vault's links, and where each leads.
--
--   number       counts the links of one document from 0, and `heading` the headings of `document`
--   to_path      the file or folder that the link names, whether or not it `is_found`
--   document     the file that a reader gets: for a folder, its README or index
--   base         what the target starts from: the `file`'s folder, the page's `url`, or nothing, as a bare `name`
--   is_exempt    we cannot judge it, so it is never reported as broken
--   is_unseen    it is in a comment, or is a definition that no link uses
--
-- `draft` describes a change that has not been made. Each of its keys is optional:
--
--   documents    by path, other `links`, `anchors` and `outline`
--   moves        by path, a file's new path, which the rows then have
--   sites        in place of `vaults.sites`
--   hidden       paths that count as absent, since a narrowed token may not know of them
--   only_near    leave out the links that no change to `documents` can break
--
-- Its rows cannot be estimated, and a nested loop over them would take quadratic time. For the same reason every
-- join is on equal keys, however many files share a name.
CREATE OR REPLACE FUNCTION beadgrep_store.followed_links(vault_id int, draft jsonb DEFAULT '{}')
RETURNS TABLE (path text, number int, line int, target text, to_path text, document text, anchor text, base text,
               is_found boolean, is_broken boolean, heading int, is_exempt boolean, is_unseen boolean)
LANGUAGE plpgsql SECURITY DEFINER
SET search_path FROM CURRENT SET enable_nestloop = off SET jit = off SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB' AS $$
#variable_conflict use_column
DECLARE
    drafted jsonb := coalesce(draft -> 'documents', '{}');
    moves jsonb := coalesce(draft -> 'moves', '{}');
    hidden jsonb := coalesce(draft -> 'hidden', '{}');
    only_near boolean := draft ? 'only_near';
    vault_sites jsonb := coalesce(draft -> 'sites', (SELECT v.sites::jsonb FROM vaults v WHERE v.id = vault_id), '{}');
    exempt text := (SELECT string_agg(each, '|') FROM jsonb_array_elements_text(vault_sites -> 'exempt') each);
BEGIN
    PERFORM require_marks(ARRAY[vault_id]);
    -- Only a statement reaches a Citus worker.
    SET LOCAL citus.propagate_set_commands = local;
    SET LOCAL enable_nestloop = off;
    RETURN QUERY
    WITH present AS MATERIALIZED (
        SELECT path COLLATE "C" AS path, stored_path, blob, problem,
               left(path, length(path) - length(split_part(path, '/', -1))) COLLATE "C" AS folder
        FROM (SELECT coalesce(moves ->> f.path, f.path) AS path, f.path AS stored_path, f.blob, f.problem
              FROM files f WHERE f.vault = vault_id AND NOT hidden ? f.path) f
    ), folders AS MATERIALIZED (
        SELECT folder, unnest(folders_above(folder)) AS above FROM (SELECT DISTINCT folder FROM present) f
    ), sites AS MATERIALIZED (
        -- For each folder, the nearest site that holds it.
        SELECT DISTINCT ON (f.folder) f.folder, f.above AS root, site ->> 'flavour' AS flavour,
               (site ->> 'directory_urls')::boolean AS directory_urls, (site ->> 'is_root')::boolean AS is_root
        FROM folders f JOIN jsonb_array_elements(vault_sites -> 'listed') WITH ORDINALITY s (site, n)
          ON f.above = ltrim((site ->> 'folder') || '/', '/')
        ORDER BY f.folder, n
    ), linking AS MATERIALIZED (
        SELECT f.path, f.folder, drafted ? f.stored_path AS is_drafted,
               CASE WHEN drafted ? f.stored_path THEN drafted -> f.stored_path ->> 'links' ELSE b.links END AS links,
               -- Where a browser starts from, if MkDocs publishes the page.
               CASE WHEN s.flavour IS NULL OR s.flavour = 'obsidian' THEN NULL
                    WHEN NOT s.directory_urls OR f.path ~ '(?:^|/)(?:index|README)\.\w+$' THEN f.folder
                    ELSE regexp_replace(f.path, '\.\w+$', '/') END AS url
        FROM present f LEFT JOIN sites s USING (folder)
        LEFT JOIN (SELECT vault, id, links FROM blobs WHERE vault = vault_id AND links IS NOT NULL) b
            ON b.vault = vault_id AND b.id = f.blob
        WHERE b.id IS NOT NULL OR drafted ? f.stored_path
    ), written AS MATERIALIZED (
        SELECT d.path, d.folder, coalesce(d.url, '/') AS url, l.n::int - 1 AS number, (link ->> 0)::int AS line,
               CASE WHEN (link ->> 1)::boolean THEN 'wiki'
                    WHEN (link ->> 5)::boolean AND d.url IS NOT NULL THEN 'html' ELSE 'markdown' END AS kind,
               link ->> 2 AS target, link ->> 3 AS name, link ->> 4 AS anchor, (link ->> 6)::boolean IS TRUE AS is_unseen
        FROM linking d, jsonb_array_elements(d.links::jsonb) WITH ORDINALITY l (link, n)
        WHERE NOT only_near OR link ->> 4 IS NOT NULL OR d.is_drafted
    ), wanted AS MATERIALIZED (
        -- Each distinct question. `url` is a slash outside MkDocs.
        SELECT row_number() OVER () AS id, w.*, coalesce(s.root, '') AS root,
               kind = 'wiki' OR s.flavour IS NOT DISTINCT FROM 'obsidian' AS may_be_name,
               name ^@ '/' AND s.is_root IS FALSE AS is_unplaced,
               CASE WHEN name ^@ '/' THEN joined_path(coalesce(s.root, ''), substr(name, 2))
                    WHEN kind = 'wiki' AND NOT name ^@ '.' THEN NULL
                    WHEN name !~ '(?:^|/)\.|/$|//' THEN folder || name
                    ELSE joined_path(folder, name) END AS beside,
               CASE WHEN url <> '/' THEN CASE WHEN name ^@ '/' THEN joined_path(s.root, substr(name, 2))
                                              ELSE joined_path(url, name) END END AS by_url
        FROM (SELECT DISTINCT folder, url, kind, name FROM written WHERE name <> '') w LEFT JOIN sites s USING (folder)
    ), places AS MATERIALIZED (
        -- What a path may name; a submodule, like a folder, is no document. Each is also listed as NFC spells it, as links are.
        SELECT DISTINCT ON (key) *
        FROM (SELECT CASE WHEN octet_length(path) = length(path) THEN path ELSE normalize(path, NFC) END AS key, p.*
              FROM (SELECT path, CASE WHEN NOT is_unentered(problem) THEN path END AS document, 0 AS rank FROM present
                    UNION ALL
                    SELECT rtrim(folder, '/'), path, CASE WHEN path LIKE '%index.md' THEN 2 ELSE 1 END FROM present
                    WHERE lower(substr(path, length(folder) + 1) COLLATE "C") IN ('readme.md', 'readme.markdown', 'readme.mdx', 'index.md', 'index.mdx')
                    UNION ALL
                    SELECT DISTINCT rtrim(above, '/'), NULL, 3 FROM folders) p) p
        ORDER BY key, rank, path, document
    ), by_path AS (
        -- In MkDocs a link to a folder is left to the browser, so the page's URL decides before its file does.
        SELECT id, c.rank + CASE WHEN p.document IS NULL OR c.base = 'file' AND url <> '/' AND p.path <> p.document THEN 10 ELSE 0 END AS rank,
               c.base, p.path AS to_path, p.document
        FROM (SELECT id, url, c.* FROM wanted,
                     unnest(ARRAY[CASE WHEN kind = 'markdown' THEN beside END,
                                  by_url, by_url || '.md', regexp_replace(by_url, '(?:^|/)index\.html$', ''),
                                  regexp_replace(by_url, '\.html$', '.md'),
                                  CASE WHEN kind = 'markdown' THEN beside || '.md' END,
                                  CASE WHEN kind = 'markdown' THEN beside || '.mdx' END],
                            ARRAY['file', 'url', 'url', 'url', 'url', 'file', 'file']) WITH ORDINALITY c (key, base, rank)
              WHERE kind <> 'wiki' AND c.key IS NOT NULL) c
        JOIN places p USING (key)
        -- MkDocs publishes nothing for a folder that has no index.
        WHERE c.base = 'file' OR p.document IS NOT NULL
    ), asked_names AS MATERIALIZED (
        SELECT id, folder, root, is_path, name_key(CASE WHEN is_path THEN beside ELSE name END) COLLATE "C" AS key
        FROM (SELECT *, name ^@ ANY('{/,./,../}') AS is_path FROM wanted WHERE may_be_name) w
    ), endings AS MATERIALIZED (
        -- Each file by each name that it answers to: any end of its path, with or without `.md`.
        SELECT path, folder, e.above AS lead,
               unnest(ARRAY[key, CASE WHEN key LIKE '%.md' THEN left(key, -3) END]) AS key
        FROM (SELECT path, folder, above, substr(path_key, length(above_key) + 1) COLLATE "C" AS key
              FROM (SELECT *, name_key(path) AS path_key FROM present WHERE NOT is_unentered(problem) OFFSET 0) f
              JOIN (SELECT *, name_key(above) AS above_key FROM folders OFFSET 0) a USING (folder)
              WHERE EXISTS (SELECT FROM asked_names) OFFSET 0) e
    ), nearest AS MATERIALIZED (
        -- For a name and a folder, the file that lies nearest below that folder.
        SELECT DISTINCT ON (key, above) key, above, path, lead = above AS is_exact
        FROM endings JOIN folders USING (folder) WHERE key IN (SELECT key FROM asked_names)
        ORDER BY key, above, lead = above DESC, length(path), path
    ), by_name AS (
        SELECT id, 20 + c.rank + CASE WHEN is_exact THEN 0 ELSE 3 END, CASE WHEN is_path THEN 'file' ELSE 'name' END, path, path
        FROM (SELECT id, key, is_path, c.* FROM asked_names,
                     unnest(CASE WHEN is_path THEN ARRAY[''] ELSE ARRAY[folder, root] END) WITH ORDINALITY c (above, rank)) c
        JOIN nearest USING (key, above) WHERE is_exact OR NOT is_path
    ), answered AS MATERIALIZED (
        SELECT w.*, a.id IS NOT NULL AS is_found, a.document,
               coalesce(a.base, CASE kind WHEN 'html' THEN 'url' WHEN 'wiki' THEN 'name' ELSE 'file' END) AS base,
               CASE WHEN a.base = 'url' THEN a.document
                    ELSE coalesce(a.to_path, CASE kind WHEN 'html' THEN by_url WHEN 'markdown' THEN beside END) END AS to_path
        FROM wanted w LEFT JOIN (SELECT DISTINCT ON (id) * FROM (SELECT * FROM by_path UNION ALL SELECT * FROM by_name) a
                                 ORDER BY id, rank) a USING (id)
    ), unknowable AS (
        -- It leads through a submodule or a symbolic link, or to a part of the web site that is not in the vault.
        SELECT id FROM (SELECT id, unnest(folders_above(to_path)) AS above FROM answered WHERE NOT is_found AND to_path IS NOT NULL) a
        WHERE above IN (SELECT path || '/' FROM present WHERE is_unentered(problem) OR problem = 'symlink')
        UNION
        SELECT id FROM answered
        WHERE NOT is_found AND (is_unplaced OR url <> '/' AND name !~ '\.md$' AND NOT coalesce(by_url ^@ root, false))
    ), placed AS MATERIALIZED (
        SELECT w.path, number, line, target, w.name, anchor, is_unseen, coalesce(a.base, 'file') AS base,
               CASE WHEN w.name = '' THEN w.path ELSE a.to_path END AS to_path,
               CASE WHEN w.name = '' THEN w.path ELSE a.document END AS document,
               w.name = '' OR a.is_found AS is_found, u.id IS NOT NULL AS is_unknowable,
               CASE WHEN w.kind <> 'wiki' OR anchor ^@ '^'
                    THEN name_key(split_part(substr(anchor, CASE WHEN anchor ^@ 'user-content-' THEN 14 ELSE 1 END), ':~:', 1)) END AS key,
               CASE WHEN (w.kind = 'wiki' OR s.flavour = 'obsidian') AND NOT anchor ^@ '^'
                    THEN ' ' || heading_key(split_part(anchor, '#', -1)) END AS text_key
        FROM written w LEFT JOIN answered a USING (folder, url, kind, name) LEFT JOIN unknowable u USING (id)
        LEFT JOIN sites s USING (folder)
        WHERE w.kind = 'wiki' OR w.name = '' OR a.to_path IS NOT NULL
    ), targets AS MATERIALIZED (
        SELECT f.path, CASE WHEN drafted ? f.stored_path THEN drafted -> f.stored_path ->> 'anchors' ELSE b.anchors END AS anchors,
               CASE WHEN drafted ? f.stored_path THEN drafted -> f.stored_path ->> 'outline' ELSE b.outline END::jsonb AS outline
        FROM (SELECT * FROM present WHERE path IN (SELECT document FROM placed WHERE anchor IS NOT NULL)) f,
             LATERAL (SELECT * FROM blobs WHERE vault = vault_id AND id = f.blob AND flavour NOT IN ('text', 'document') OFFSET 0) b
    ), names AS MATERIALIZED (
        -- The first anchors are those of the headings. A heading's text begins with a space here.
        SELECT path, key COLLATE "C", min(heading)::int AS heading
        FROM (SELECT path, name_key(name), CASE WHEN n <= jsonb_array_length(outline) THEN n - 1 END
              FROM targets, string_to_table(anchors, E'\n') WITH ORDINALITY a (name, n)
              UNION ALL
              SELECT path, ' ' || heading_key(entry ->> 2), n - 1
              FROM targets, jsonb_array_elements(outline) WITH ORDINALITY h (entry, n)
              WHERE path IN (SELECT document FROM placed WHERE text_key IS NOT NULL)) named (path, key, heading)
        GROUP BY 1, 2
    )
    SELECT p.path COLLATE "default", p.number, p.line, p.target, p.to_path COLLATE "default", p.document COLLATE "default",
           p.anchor, p.base, p.is_found,
           NOT p.is_found OR t.path IS NOT NULL AND p.anchor IS NOT NULL AND n.key IS NULL AND h.key IS NULL
               -- These anchors come from the browser, from GitHub or from MkDocs.
               AND (p.key ~ '^(?:top|readme|l\d+(?:c\d+)?(?:-l\d+(?:c\d+)?)?|fn(?:ref)?:\S+|__\S+|)$') IS NOT TRUE,
           coalesce(n.heading, h.heading),
           -- The anchor `*` says that the page gains more when its site is built.
           p.is_unknowable OR anything.key IS NOT NULL
               OR coalesce(p.path ~ exempt OR coalesce(p.to_path, p.name) ~ exempt
                           OR coalesce(p.to_path, p.name) || '#' || p.anchor ~ exempt, false),
           p.is_unseen
    FROM placed p LEFT JOIN targets t ON t.path = p.document
    LEFT JOIN names n ON n.path = p.document AND n.key = p.key
    LEFT JOIN names h ON h.path = p.document AND h.key = p.text_key
    LEFT JOIN names anything ON anything.path = p.document AND anything.key = '*';
    SET LOCAL enable_nestloop TO DEFAULT;
END $$;

CREATE OR REPLACE VIEW beadgrep.links WITH (security_invoker) AS
SELECT v.name AS vault, l.path, uri_of(v.name, l.path, true) AS uri, l.line, l.target, l.to_path, l.anchor,
       l.is_broken AND NOT l.is_exempt AS broken
FROM vaults v, followed_links(v.id) l
WHERE NOT v.automatic AND NOT l.is_unseen;

-- Only now does the view no longer need it. A migration would have had to drop users' own views with it.
DROP FUNCTION IF EXISTS beadgrep_store.resolved_links(int, jsonb, text[]);
