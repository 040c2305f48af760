-- name: not_utf8
SELECT f.part_index, f.path, b.encoding, count(*) OVER ()
FROM (SELECT * FROM ({files}) f WHERE {wanted}) f JOIN {blobs} b ON b.vault = f.vault AND b.id = f.blob
WHERE b.encoding IS NOT NULL ORDER BY f.part_index, f.path LIMIT {limit};

-- name: cr_only
SELECT f.part_index, f.path, count(*) OVER ()
FROM (SELECT * FROM ({files}) f WHERE {wanted}) f JOIN {blobs} b ON b.vault = f.vault AND b.id = f.blob
WHERE b.cr_only AND EXISTS (SELECT 1 FROM {blobs} b WHERE cr_only AND vault = ANY({vaults}))
ORDER BY f.part_index, f.path LIMIT {limit};
