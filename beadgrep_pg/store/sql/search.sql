-- name: compile
SELECT * FROM compile_pattern(%(pattern)s::text[], %(regex)s, %(case_sensitive)s, %(smart_case)s,
                              %(word)s, %(whole_url)s, %(line_regexp)s);

-- name: case_folds
SELECT letter, folded FROM case_folds;

-- name: url_rows
-- A row as it is written comes after the spellings of others, and so wins.
SELECT spelling, new FROM unnest(%s::text[], %s::text[]) r (old, new), unnest(url_spellings(ARRAY[old])) spelling
ORDER BY spelling = old;

-- name: verify
SELECT t.n::int - 1, l.line::int, {marked}
FROM unnest($1::text[]) WITH ORDINALITY t (body, n),
     string_to_table(body, E'\n') WITH ORDINALITY l (text, line)
WHERE {test} ORDER BY 1, 2;

-- name: found
-- Counting by blob comes before the join, so that no matching line is ever copied. `blocks` has a bit
-- for each block of 128 lines that holds a hit, modulo 64, and `offsets` one for each hit's line
-- number, modulo 64: enough to fetch the hits with no index, testing few other lines.
SELECT {rank} AS rank, f.path, f.blob, f.is_document, h.matches, h.blocks, h.offsets, h.last
FROM (SELECT {vault} AS vault, blob, least(count(*), {most}) AS matches, bit_or(1::bigint << ((line >> 7) & 63)) AS blocks,
             bit_or(1::bigint << (line & 63)) AS offsets, max(line) AS last
      FROM ({lines}) l GROUP BY {keys}) h,
     {holders};

-- name: found_signs
-- As `found`, from each block's own count. Only a count's byte is over 127, so no match is askew.
SELECT {rank} AS rank, f.path, f.blob, f.is_document, h.matches, h.blocks, -1::bigint AS offsets, h.last
FROM (SELECT vault, blob, least(sum(lines), {most})::bigint AS matches,
             bit_or(1::bigint << (block & 63)) AS blocks, max(block) * 128 AS last
      FROM (SELECT vault, blob, block, CASE
                WHEN signs IS NULL THEN (SELECT count(*) FROM ONLY {lines_table} l WHERE l.vault = b.vault
                                         AND l.blob = b.blob AND l.line >> 7 = b.block AND {route} AND {test})
                WHEN position({pair} IN signs) > 0 THEN get_byte(signs, position({pair} IN signs) + 1) - 127
            END AS lines
            FROM ONLY {blocks_table} b WHERE vault = ANY({vaults}) AND {by_pairs} OFFSET 0) b
      WHERE lines > 0 GROUP BY vault, blob) h,
     {holders};

-- name: anchors
-- For each file, the lines that a match may enter from above, those that it may leave, and the rest,
-- which hold a match that does neither.
SELECT {rank} AS rank, f.path, f.blob, f.is_document, h.entered, h.exited, h.others
FROM (SELECT vault, blob, array_agg(line) FILTER (WHERE head) AS entered,
             array_agg(line) FILTER (WHERE tail) AS exited,
             array_agg(line) FILTER (WHERE NOT (head OR tail)) AS others
      FROM (SELECT vault, blob, line, {entered} AS head, {exited} AS tail
            FROM ({lines}) l OFFSET 0) l
      GROUP BY vault, blob) h,
     {holders};

-- name: joined
-- As `found`, with the hits of each file that is wanted as one text.
SELECT {rank} AS rank, f.path, f.blob, f.is_document, h.matches, h.blocks, h.offsets, h.last, h.text
FROM (SELECT vault, blob, least(count(*), {most}) AS matches,
             bit_or(1::bigint << ((line >> 7) & 63)) AS blocks,
             bit_or(1::bigint << (line & 63)) AS offsets, max(line) AS last, {text} AS text
      FROM (SELECT * FROM ({lines}) l ORDER BY vault, blob, line) l GROUP BY vault, blob) h,
     {holders};

-- name: all_joined
SELECT rank, path, blob, is_document, matches, blocks, offsets, last, CASE WHEN {wanted} THEN text END
FROM ({found}) f ORDER BY rank, path;

-- name: matching_blobs
SELECT vault, array_agg(blob) FROM (SELECT DISTINCT vault, blob FROM ({lines}) l) l GROUP BY vault;

-- name: every_file
SELECT rank, path, blob, is_document FROM ({files}) f WHERE {wanted} AND {test} ORDER BY rank, path;

-- name: page
WITH found AS MATERIALIZED ({found})
SELECT t.*, p.*
FROM (SELECT count(*) FILTER (WHERE {wanted}), coalesce(sum(matches) FILTER (WHERE {wanted}), 0)::bigint,
             count(*) FILTER (WHERE NOT {wanted})
      FROM found) t
LEFT JOIN (SELECT * FROM found WHERE {wanted} AND {position} ORDER BY rank, path LIMIT {limit}) p ON true
ORDER BY rank, path;

-- name: scope_files
SELECT count(*) FROM (SELECT 1 FROM {source} WHERE {where} LIMIT {limit}) f;

-- name: scope_size
SELECT coalesce(sum(lines), 0), coalesce(array_agg(DISTINCT blob), '{{}}')
FROM (SELECT f.blob, (SELECT lines FROM blobs WHERE vault = f.vault AND id = f.blob AND {route})
      FROM {source} WHERE {where} AND f.blob IS NOT NULL LIMIT {limit}) f;

-- name: scope_blobs
SELECT vault, array_agg(blob) FROM ({files}) f WHERE blob IS NOT NULL GROUP BY vault;

-- name: trigram_filter
SELECT by_trigrams FROM line_tests(%s::text[], %s, false, 'true');

-- name: scope_bytes
SELECT coalesce(sum(b.size), 0) FROM ({files}) f JOIN {blobs} b ON b.vault = f.vault AND b.id = f.blob;

-- name: lines_of_blobs
SELECT {vault} AS vault, l.blob, l.line, l.text FROM unnest({blobs}) w (blob),
     LATERAL (SELECT * FROM ONLY {table} WHERE vault = {vault} AND blob = w.blob AND {test} OFFSET 0) l;

-- name: lines_among
-- Drops the other files' lines before they are sorted. The sum keeps the blobs from choosing an index.
SELECT * FROM ({lines}) l WHERE blob + 0 = ANY({blobs});

-- name: lines_in_blocks
-- `w.low` and `w.high` have a bit for each line of the block that may be wanted.
SELECT w.file, l.line, l.text
FROM unnest({files}, {vaults}, {blobs}, {blocks}, {low}, {high}) w (file, vault, blob, block, low, high),
     LATERAL (SELECT line, {text} AS text FROM ONLY {table}
              WHERE vault = w.vault AND blob = w.blob AND line >> 7 = w.block AND {route}
                AND CASE WHEN CASE line & 64 WHEN 0 THEN w.low ELSE w.high END >> (line & 63) & 1 = 1
                         THEN {test} END OFFSET 0) l;

-- name: blobs
SELECT w.file, {fields}
FROM unnest({files}, {vaults}, {blobs}) w (file, vault, blob),
     LATERAL (SELECT * FROM {table} WHERE vault = w.vault AND id = w.blob AND {route} OFFSET 0) b;

-- name: texts
SELECT w.file, (SELECT coalesce(string_agg(text || E'\n', '' ORDER BY line), '') FROM ONLY {table}
                WHERE vault = w.vault AND blob = w.blob AND {route})
FROM unnest({files}, {vaults}, {blobs}) w (file, vault, blob);

-- name: line_sizes
SELECT w.file, ARRAY(SELECT octet_length(text) FROM ONLY {table}
                     WHERE vault = w.vault AND blob = w.blob AND {route} ORDER BY line)
FROM unnest({files}, {vaults}, {blobs}) w (file, vault, blob);

-- name: skipped
SELECT rank, path, problem, count(*) OVER ()
FROM ({files}) f WHERE problem IS NOT NULL AND {test}
ORDER BY rank, path LIMIT {limit};

-- name: submodules
SELECT vault, path COLLATE "C" FROM (VALUES {rows}) f (vault, path);

-- name: prefer_parallel
SET LOCAL parallel_setup_cost = 0; SET LOCAL parallel_tuple_cost = 0.001;
SET LOCAL min_parallel_table_scan_size = '256kB';

-- name: plan_as_usual
SET LOCAL parallel_setup_cost TO DEFAULT; SET LOCAL parallel_tuple_cost TO DEFAULT;
SET LOCAL min_parallel_table_scan_size TO DEFAULT;
