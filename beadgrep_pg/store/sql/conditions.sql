-- name: with_key
SELECT vault, array_agg(blob)
FROM (SELECT *, value AS text FROM {properties} f
      WHERE vault = ANY({vaults}) AND folded_key = {key} AND {among} OFFSET 0) p
WHERE {test} GROUP BY vault;

-- name: values
SELECT part_index, path, p.value, count(*) OVER ()
FROM {properties} p JOIN ({files}) f ON f.vault = p.vault AND f.blob = p.blob
WHERE p.vault = ANY({vaults}) AND {test} AND {wanted}
ORDER BY part_index, path LIMIT {limit};

-- name: has_key
SELECT 1 FROM {properties} p JOIN ({files}) f ON f.vault = p.vault AND f.blob = p.blob
WHERE p.vault = ANY({vaults}) AND p.folded_key = {key} AND {wanted} LIMIT 1;

-- name: keys
SELECT p.folded_key FROM {properties} p JOIN ({files}) f ON f.vault = p.vault AND f.blob = p.blob
WHERE p.vault = ANY({vaults}) AND {wanted} GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT {limit};

-- name: offered
-- The commonest keys of the documents in scope, each with its commonest values.
WITH used AS MATERIALIZED (
    SELECT p.*, f.part_index, f.path FROM ({files}) f JOIN blob_properties p ON p.vault = f.vault AND p.blob = f.blob
    WHERE p.vault = ANY({vaults}) AND f.is_document AND p.folded_key <> '' AND p.value IS NOT NULL
), keys AS (
    SELECT folded_key, min(key) AS key, count(DISTINCT (part_index, path)) AS documents
    FROM used GROUP BY 1 ORDER BY 3 DESC, 1 LIMIT {keys}
), counted AS (
    SELECT folded_key, min(value) AS value, count(DISTINCT (part_index, path)) AS documents,
           row_number() OVER (PARTITION BY folded_key ORDER BY count(DISTINCT (part_index, path)) DESC, folded_value) AS place
    FROM used WHERE length(value) BETWEEN 1 AND 100 AND strpos(value, E'\n') = 0 GROUP BY folded_key, folded_value
)
SELECT k.key, k.documents, coalesce(json_object_agg(c.value, c.documents ORDER BY c.place) FILTER (WHERE c.place > 0), '{{}}')
FROM keys k LEFT JOIN counted c ON c.folded_key = k.folded_key AND c.place <= {values}
GROUP BY k.folded_key, k.key, k.documents ORDER BY k.documents DESC, k.folded_key;
