-- name: not_utf8
SELECT f.part_index, f.path, b.encoding, count(*) OVER ()
FROM (SELECT * FROM ({files}) f WHERE {wanted}) f JOIN {blobs} b ON b.vault = f.vault AND b.id = f.blob
WHERE b.encoding IS NOT NULL AND {test} ORDER BY f.part_index, f.path LIMIT {limit};
