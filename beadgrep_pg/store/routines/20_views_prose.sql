-- Documents' headings and URLs in the public schema.

CALL by_vault('outlines', $$
    SELECT f.vault AS vault_id, f.path, b.outline, b.anchors
    FROM files f JOIN blobs b ON b.vault = f.vault AND b.id = f.blob
    WHERE f.is_document AND b.outline IS NOT NULL $$);

-- A blob's first anchors are those of its headings. A no-break space stands between a heading's lines.
CREATE OR REPLACE VIEW beadgrep.headings WITH (security_invoker) AS
SELECT vault, path, uri_of(vault, path, true) AS uri, (h.entry ->> 0)::int AS line, (h.entry ->> 1)::int AS level,
       translate(h.entry ->> 2, U&'\00A0', ' ') AS text, coalesce(h.anchor, '') AS anchor
FROM named_outlines,
     ROWS FROM (jsonb_array_elements(outline::jsonb), string_to_table(anchors, E'\n')) h (entry, anchor)
WHERE h.entry IS NOT NULL;

CALL by_vault('url_lines', $$
    SELECT f.vault AS vault_id, f.path, l.line, l.text
    FROM files f JOIN blob_lines l ON l.vault = f.vault AND l.blob = f.blob
    WHERE f.is_document AND strpos(l.text, '://') > 0 $$);

-- A URL ends at white space, a quotation mark, a bracket that it did not open, or the punctuation of Chinese
-- and Japanese. As for `whole_url`, the punctuation that closes a sentence or an emphasis is no part of it.
CREATE OR REPLACE VIEW beadgrep.urls WITH (security_invoker) AS
SELECT vault, path, uri_of(vault, path, true) AS uri, line, u.url,
       lower(substring(u.url FROM '://(?:[^/?#]*@)?(\[[^]]*\]|[^/?#:]*)')) AS host
FROM named_url_lines,
     regexp_matches(text, '[A-Za-z][A-Za-z0-9+]{0,30}://(?:\[[0-9A-Fa-f:.]+\])?'
                          '(?:[^][\s<>()"`|\\\u00A0\u2018-\u201F\u3000-\u3011\uFF01-\uFF1F]|\([^\s()]*\)|\\[_*&#~])*', 'g') parts,
     LATERAL (SELECT regexp_replace(parts[1], '(?:&(?:quot|[lg]t|nbsp|#39);.*|[.,;:!?*_~'']+)$', '')) u (url)
WHERE u.url ~ '://.';
