-- name: create
CREATE TEMPORARY TABLE loose_files (
    disk int, vault int, path text COLLATE "C", blob int, is_document boolean, problem text) ON COMMIT DROP;
CREATE TEMPORARY TABLE loose_blobs (LIKE blobs, text text) ON COMMIT DROP;
CREATE TEMPORARY TABLE loose_properties (LIKE blob_properties) ON COMMIT DROP;
ALTER TABLE loose_blobs ALTER text SET STORAGE EXTERNAL;

-- name: split
-- What follows a text's last LF is no line.
CREATE TEMPORARY TABLE loose_lines ON COMMIT DROP AS
SELECT vault, id AS blob, l.line::int, l.text
FROM loose_blobs b, string_to_table(b.text, E'\n') WITH ORDINALITY l (text, line) WHERE l.line <= b.lines;
CREATE INDEX ON loose_lines (blob, (line >> 7));
CREATE INDEX ON loose_blobs (id);
CREATE INDEX ON loose_files (disk);
ANALYZE loose_files (disk, vault, blob), loose_blobs (vault, id), loose_lines (vault, blob);

-- name: files
(SELECT vault, path, blob, is_document, problem FROM loose_files WHERE disk = {disk});

-- name: files_with_stored
-- Citus joins a worker's rows with temporary ones only once it has fetched them, which OFFSET has it do.
(SELECT vault, path, blob, is_document, problem FROM loose_files WHERE disk = {disk}
 UNION ALL SELECT vault, path, blob, is_document, problem
 FROM (SELECT * FROM files WHERE vault = {vault} OFFSET 0) f
 WHERE NOT EXISTS (SELECT FROM loose_files WHERE disk = {disk} AND path = f.path));

-- name: lines
SELECT vault, blob, line, text FROM loose_lines WHERE {test};

-- name: lines_of_one
SELECT vault, blob, line, text FROM loose_lines
WHERE blob = ANY(ARRAY(SELECT blob FROM loose_files WHERE disk = {disk})) AND {test};
