-- name: listed
-- A narrowed token learns nothing of what lies outside its scope, not even that it is missing.
SELECT f.path, f.line, f.target, f.to_path, f.anchor, f.broken, count(*) OVER ()
FROM (SELECT path COLLATE "C", number, line, target, to_path, anchor, broken FROM resolved_links({vault})) f
WHERE {allowed} AND (SELECT {allowed} FROM (SELECT f.to_path COLLATE "C" AS path) f) AND {test}
ORDER BY f.path, f.number LIMIT {limit} OFFSET {offset};

-- name: around_changes
SELECT path, number, line, target, to_path, broken, heading
FROM resolved_links(%(vault)s, %(drafts)s::jsonb, %(changed)s::text[])
WHERE path = ANY(%(changed)s::text[]) OR to_path = ANY(%(changed)s::text[]) AND anchor IS NOT NULL
ORDER BY path, number;

-- name: files
SELECT 0, f.path, f.blob, f.is_document FROM files f
WHERE f.vault = {vault} AND f.path = ANY($1::text[]) AND {allowed} ORDER BY f.path;
