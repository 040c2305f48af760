-- name: outside_scope
SELECT f.path FROM files f WHERE f.vault = {vault} AND NOT ({allowed});

-- name: in_scope
-- The links of the documents that a caller may see. $1 and $2 are `drafts` and `changed`.
-- Where `leads_inside` is false, `to_path`, `broken` and `heading` tell of files that they may not see.
SELECT f.*, (SELECT {allowed} FROM (SELECT f.to_path COLLATE "C" AS path) f) IS TRUE AS leads_inside
FROM (SELECT path COLLATE "C", number, line, target, to_path, anchor, broken, heading
      FROM resolved_links({vault}, $1::jsonb, $2::text[])) f
WHERE {allowed};

-- name: listed
SELECT f.path, f.line, f.target, f.to_path, f.anchor, f.broken, count(*) OVER ()
FROM ({links}) f WHERE leads_inside AND {test}
ORDER BY f.path, f.number LIMIT {limit} OFFSET {offset};

-- name: around_changes
-- A link that leaves the caller's scope counts as broken, whatever it finds there.
SELECT path, number, line, target, CASE WHEN leads_inside THEN to_path END, broken OR NOT leads_inside,
       CASE WHEN leads_inside THEN heading END, leads_inside
FROM ({links}) f
WHERE path = ANY($2::text[]) OR to_path = ANY($2::text[]) AND anchor IS NOT NULL
ORDER BY path, number;

-- name: files
SELECT 0, f.path, f.blob, f.is_document FROM files f
WHERE f.vault = %s AND f.path = ANY(%s::text[]) ORDER BY f.path;
