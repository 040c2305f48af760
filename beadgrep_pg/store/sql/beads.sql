-- name: folders
SELECT DISTINCT {part_index}, substring({path} FROM {folder}) FROM {source}
WHERE {condition} AND strpos({path}, {commons}) > 0;

-- name: files
-- The files whose paths begin with each of `leads`, by its index.
SELECT w.n::int - 1, f.path, f.blob
FROM unnest(ARRAY[{leads}]) WITH ORDINALITY w (lead, n),
     LATERAL (SELECT path, blob FROM {files} f
              WHERE f.vault = {vault} AND {allowed} AND f.path >= w.lead AND f.path < w.lead || chr(1114111)
              OFFSET 0) f;
