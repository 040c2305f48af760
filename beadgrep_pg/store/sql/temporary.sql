-- name: create
CREATE TEMPORARY TABLE temporary_files (
    listing int, vault int, path text COLLATE "C", blob int, is_document boolean, problem text) ON COMMIT DROP;
CREATE TEMPORARY TABLE temporary_blobs (LIKE blobs, text text) ON COMMIT DROP;
CREATE TEMPORARY TABLE temporary_blob_properties (LIKE blob_properties) ON COMMIT DROP;
ALTER TABLE temporary_blobs ALTER text SET STORAGE EXTERNAL;

-- name: split
-- Every text ends in LF, so its last piece is empty and is not a line.
CREATE TEMPORARY TABLE temporary_lines ON COMMIT DROP AS
SELECT * FROM (SELECT vault, id AS blob, l.line::int, l.text
               FROM temporary_blobs b, string_to_table(b.text, E'\n') WITH ORDINALITY l (text, line)
               WHERE l.line <= b.lines) l
WHERE {test};
CREATE INDEX ON temporary_lines (blob, (line >> 7));
CREATE INDEX ON temporary_blobs (id);
CREATE INDEX ON temporary_files (listing);
SET LOCAL default_statistics_target = 5;
ANALYZE temporary_files (listing, vault, blob), temporary_blobs (vault, id), temporary_lines (vault, blob);

-- name: files
(SELECT vault, path, blob, is_document, problem FROM temporary_files WHERE listing = {listing});

-- name: files_with_stored
-- Citus cannot join a worker's rows with temporary ones. OFFSET makes it fetch them first.
(SELECT vault, path, blob, is_document, problem FROM temporary_files WHERE listing = {listing}
 UNION ALL SELECT vault, path, blob, is_document, problem
 FROM (SELECT * FROM files WHERE vault = {vault} OFFSET 0) f
 WHERE NOT EXISTS (SELECT FROM temporary_files WHERE listing = {listing} AND path = f.path));

-- name: lines
SELECT vault, blob, line, text FROM temporary_lines WHERE {test};

-- name: lines_of_listing
SELECT vault, blob, line, text FROM temporary_lines
WHERE blob = ANY(ARRAY(SELECT blob FROM temporary_files WHERE listing = {listing})) AND {test};
