-- name: store
WITH spellings AS (
    INSERT INTO words SELECT %(vault)s, unnest(%(words)b::text[]) ON CONFLICT DO NOTHING
)
INSERT INTO passages
SELECT %(vault)s, blob, setweight(to_tsvector('english', title), 'A') || to_tsvector('english', text)
FROM unnest(%(blobs)b::int[], %(titles)b::text[], %(texts)b::text[]) AS p (blob, title, text);

-- name: is_word
SELECT FROM words WHERE vault = ANY(%(vaults)s::int[]) AND word = %(word)s LIMIT 1;

-- name: spellings
-- Trigrams find a word that is two slips away, but often not a short one with its letters swapped.
SELECT word FROM words WHERE vault = ANY(%(vaults)s::int[]) AND word = ANY(%(near)s::text[])
UNION
-- The same in the Latin script, less any accents.
SELECT word FROM words
WHERE vault = ANY(%(vaults)s::int[]) AND word < U&'\0250'
  AND CASE WHEN octet_length(word) > length(word) AND length(word) - length(%(word)s) BETWEEN -1 AND 1
           THEN regexp_replace(normalize(word, NFD), '[\u0300-\u036F]', '', 'g') = ANY(%(near)s::text[]) END
UNION
SELECT word FROM words
WHERE vault = ANY(%(vaults)s::int[]) AND word >= left(%(word)s, 1) AND word < left(%(word)s, 1) || chr(1114111)
  AND length(%(word)s) > 4 AND length(word) - length(%(word)s) BETWEEN -2 AND 3
  AND similarity(word COLLATE "default", %(word)s) > 0.2;

-- name: strengths
SELECT {term} AS term, vault, blob, ts_rank(stems, plainto_tsquery('english', {word})) AS strength
FROM passages WHERE {vaults} AND stems @@ plainto_tsquery('english', {word});

-- name: evidence
-- For each term and each document that holds it: how strongly its text does, and whether its name does.
WITH docs AS MATERIALIZED (
    SELECT part_index, vault, path, blob,
           ' ' || translate(lower(split_part(path, '/', -1) COLLATE "default"), '-_.,()', '      ') || ' ' AS name
    FROM ({files}) f WHERE is_document AND blob IS NOT NULL
), terms AS MATERIALIZED (
    SELECT term::int - 1 AS term, word, rtrim((tsvector_to_array(to_tsvector('english', word)))[1], 'i') AS stem
    FROM unnest({terms}) WITH ORDINALITY t (word, term)
), strengths AS MATERIALIZED (
    {strengths}
), evidence AS MATERIALIZED (
    SELECT term, part_index, path, blob, max(strength) AS strength, bool_or(named) AS named
    FROM (SELECT p.term, d.part_index, d.path, d.blob, p.strength, false AS named
          FROM strengths p JOIN docs d ON d.vault = p.vault AND d.blob = p.blob
          UNION ALL
          SELECT t.term, d.part_index, d.path, d.blob, 0, true
          FROM terms t JOIN docs d
            ON strpos(d.name, CASE WHEN length(t.stem) > 3 THEN ' ' || t.stem ELSE ' ' || t.word || ' ' END) > 0) e
    GROUP BY term, part_index, path, blob
), spread AS (
    SELECT term, count(*) AS documents FROM evidence GROUP BY term
)
{then};

-- name: spread
SELECT t.term, coalesce(s.documents, 0), t.stem FROM terms t LEFT JOIN spread s USING (term) ORDER BY 1;

-- name: holders
SELECT part_index, path, blob, array_agg(term) FROM evidence GROUP BY part_index, path, blob;

-- name: best
-- A word counts by its rarity, once for the text, again for the title (ts_rank weighs that tenfold),
-- and most for the file's name. Of a word's spellings, a document is credited with its best.
SELECT part_index, path, blob, sum(score) / (1 + length(split_part(path, '/', -1)) / 1000.0), count(*) OVER (),
       array_agg(term)
FROM (SELECT DISTINCT ON (part_index, path, w.word) part_index, path, blob, term,
             w.weight * ln(1 + (SELECT count(*) FROM docs)::float / s.documents)
                 * (least(strength * 10, 1) + (strength > 0.3)::int + 1.5 * named::int) AS score
      FROM evidence JOIN spread s USING (term)
      JOIN unnest({positions}, {words}, {weights}) w (term, word, weight) USING (term)
      ORDER BY part_index, path, w.word, score DESC, term) per_word
GROUP BY part_index, path, blob
ORDER BY 4 DESC, part_index, path LIMIT {limit};

-- name: best_line
SELECT line, left(text, 400) FROM ONLY {table} WHERE vault = %s AND blob = %s
ORDER BY (SELECT count(*) FROM unnest(%s::text[]) stem WHERE strpos(lower(text), stem) > 0) DESC, line LIMIT 1;
