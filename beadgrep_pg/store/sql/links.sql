-- name: outside_scope
SELECT f.path FROM files f WHERE f.vault = {vault} AND NOT ({allowed});

-- name: in_scope
-- The links of the documents that a caller may see. $1 is the `draft`, which hides all other files.
SELECT f.*, (SELECT {allowed} FROM (SELECT f.to_path COLLATE "C" AS path) f) IS TRUE AS leads_inside
FROM (SELECT path COLLATE "C", number, line, target, to_path, document, anchor, base, is_found, is_broken, heading,
             is_exempt, is_unseen
      FROM followed_links({vault}, $1::jsonb)) f;

-- name: listed
SELECT f.path, f.line, f.target, f.to_path, f.anchor, f.is_broken AND NOT f.is_exempt, count(*) OVER ()
FROM ({links}) f WHERE leads_inside AND NOT is_unseen AND {test}
ORDER BY f.path, f.number LIMIT {limit} OFFSET {offset};

-- name: linked_documents
SELECT DISTINCT document FROM ({links}) f WHERE document <> path AND NOT is_unseen;

-- name: around_changes
-- A link that leaves the caller's scope counts as broken, whatever it finds there.
SELECT path, number, line, target, to_path, document, base, is_found AND leads_inside, is_broken OR NOT leads_inside,
       heading, is_exempt, is_unseen, leads_inside
FROM ({links}) f WHERE {test}
ORDER BY path, number;

-- name: paths
SELECT f.path, f.is_document, f.problem FROM files f WHERE f.vault = {vault} AND {allowed} ORDER BY f.path;

-- name: not_allowed
SELECT FROM (SELECT unnest($1::text[]) COLLATE "C" AS path) f WHERE NOT ({allowed}) LIMIT 1;

-- name: files
SELECT 0, f.path, f.blob, f.is_document FROM files f
WHERE f.vault = %s AND f.path = ANY(%s::text[]) AND f.blob IS NOT NULL ORDER BY f.path;
