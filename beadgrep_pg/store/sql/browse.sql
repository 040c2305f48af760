-- name: items
-- Collections, each with the count of the documents at any depth below it, and then documents.
WITH docs AS MATERIALIZED (
    SELECT vault, path, blob, cardinality(string_to_array(path, '/')) - {above} AS depth
    FROM ({files}) f WHERE is_document
), items AS MATERIALIZED (
    SELECT * FROM (
        SELECT array_to_string((string_to_array(path, '/'))[:{above} + level], '/') COLLATE "C" AS path,
               NULL AS title, count(*) AS documents
        FROM docs, generate_series(1, least(depth - 1, {depth})) level GROUP BY 1
        UNION ALL
        SELECT d.path, coalesce(nullif(b.title, ''), split_part(d.path, '/', -1) COLLATE "default"), NULL
        FROM docs d LEFT JOIN {blobs} b ON b.vault = d.vault AND b.id = d.blob WHERE d.depth <= greatest({depth}, 1)) i
    WHERE {text} = '' OR strpos(lower(normalize(concat(path COLLATE "default", E'\n', title))), lower(normalize({text}))) > 0
)
SELECT t.total, p.* FROM (SELECT count(*) AS total FROM items) t
LEFT JOIN (SELECT * FROM items ORDER BY documents IS NULL, path LIMIT {limit} OFFSET {offset}) p ON true
ORDER BY documents IS NULL, path;
