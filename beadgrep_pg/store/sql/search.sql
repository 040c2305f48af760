-- name: compile
SELECT * FROM compile_pattern(%(pattern)s::text[], %(regex)s, %(case_sensitive)s, %(smart_case)s,
                              %(word)s, %(whole_url)s, %(line_regexp)s);

-- name: first_page
SELECT first_page(%(vault)s, %(row_version)s, string_to_array(%(patterns)s, E'\n'), %(regex)s, %(case_sensitive)s,
                  %(smart_case)s, %(word)s, %(whole_url)s, %(line_regexp)s, %(is_tenant)s,
                  ARRAY[%(token_folder)s, %(asked_folder)s], %(with_text_files)s, %(file_limit)s, %(line_limit)s);

-- name: case_folds
SELECT letter, folded FROM case_folds;

-- name: url_rows
-- The caller keeps the last row for each spelling. So a URL as it was written outranks the same text as
-- another row's alternative spelling.
SELECT spelling, new FROM unnest(%s::text[], %s::text[]) r (old, new), unnest(url_spellings(ARRAY[old])) spelling
ORDER BY spelling = old;

-- name: verify
-- The matching lines of the texts in $1: the text's index, the line's number, and the line with its matches marked.
SELECT t.n::int - 1, l.line::int, {marked}
FROM unnest($1::text[]) WITH ORDINALITY t (body, n),
     string_to_table(body, E'\n') WITH ORDINALITY l (text, line)
WHERE {test} ORDER BY 1, 2;

-- name: matching_lines
SELECT * FROM matching_lines(%(vaults)s::int[], %(suffix)s, %(by_scan)s, %(by_trigrams)s, %(weak)s, %(by_pairs)s,
                             %(ascii_skeletons)s::text[], %(folds)s);

-- name: lines_of_each_pattern
SELECT * FROM lines_of_each_pattern({vaults}, {suffix}, {is_confined}, ARRAY[{patterns}], {regex}, {case_sensitive},
                                    {smart_case}, {word}, {whole_url}, {line_regexp}, {first}, {slices});

-- name: allow_parallel_append
-- Planner: PostgreSQL 15 does not count the leader when it prices a parallel UNION ALL, so one worker seems to gain nothing.
SELECT set_config('max_parallel_workers_per_gather', '2', true) WHERE current_setting('max_parallel_workers_per_gather') = '1';

-- name: distinct_lines
SELECT DISTINCT ON (vault, blob, line) * FROM ({lines}) l;

-- name: with_files
-- The rows of `by_blob`, which is `found`, `anchors` or the like, once for each file that has that blob.
SELECT {part_index} AS part_index, f.path, f.blob, f.is_document, {columns} FROM ({by_blob}) h, {files_of_blobs};

-- name: with_files_by_lookup_or_merge
-- The same for a large vault. Looking up a blob's files takes as long as reading fifteen files in order, so for
-- `many` blobs all the files are read. Only one half of the UNION runs. Both sides of its join are of one vault.
(WITH h AS MATERIALIZED ({by_blob})
 SELECT {part_index} AS part_index, f.path, f.blob, f.is_document, {columns}
 FROM h, {files_of_blobs} AND NOT EXISTS (SELECT FROM h OFFSET {many})
 UNION ALL
 SELECT {part_index}, f.path, f.blob, f.is_document, {columns}
 FROM (SELECT * FROM h ORDER BY blob) h
 JOIN (SELECT vault, blob, path, is_document FROM files WHERE vault = {vault} ORDER BY blob OFFSET 0) f USING (blob)
 WHERE {condition} AND EXISTS (SELECT FROM h OFFSET {many}));

-- name: found
-- For each blob with a matching line, the fields of `Found`, which describes the masks. Lines are counted by
-- blob before the join with files, so that no line's text is ever copied. `line >> 7` is a line's block.
SELECT {vault} AS vault, blob, least(count(*), {max_count}) AS matches,
       bit_or(1::bigint << ((line >> 7) & 63)) AS block_mask, bit_or(1::bigint << (line & 63)) AS line_mask,
       max(line) AS last_line
FROM ({lines}) l GROUP BY {keys};

-- name: found_by_block_counts
-- As `found`, from the counts in each block's `signs`. Entries there are three bytes: two ASCII characters, then
-- 127 + the count. Only counts exceed 127, so `position()` cannot match across two entries. A block that an
-- older release stored has no counts, so its lines are tested.
SELECT {vault} AS vault, blob, least(sum(lines), {max_count})::bigint AS matches,
       bit_or(1::bigint << (block & 63)) AS block_mask, -1::bigint AS line_mask, max(block) * 128 AS last_line
FROM (SELECT vault, blob, block, CASE
          WHEN signs IS NULL THEN (SELECT count(*) FROM ONLY {lines_table} l WHERE l.vault = b.vault
                                   AND l.blob = b.blob AND l.line >> 7 = b.block AND {route} AND {test})
          WHEN position({pair} IN signs) > 0 THEN get_byte(signs, position({pair} IN signs) + 1) - 127
      END AS lines
      FROM ONLY {blocks_table} b WHERE vault = ANY({vaults}) AND {by_pairs} OFFSET 0) b
WHERE lines > 0 GROUP BY {keys};

-- name: found_with_text
-- As `found`, with each blob's hits as one text. Few of these files are read again, so their masks are left full.
-- Planner: the ORDER BY keeps the lines in order, and each parallel worker formats and sorts its own.
SELECT {vault} AS vault, blob, least(count(*), {max_count}) AS matches, -1::bigint AS block_mask,
       -1::bigint AS line_mask, max(line) AS last_line, {text} AS text
FROM (SELECT {keys}, line, {hit} AS hit FROM ({lines}) l ORDER BY {keys}, line) l GROUP BY {keys};

-- name: anchors
-- For each blob, the lines that a match may enter from above, those that it may leave, and the rest that hold a
-- match. A line that fits neither end of a wrapped match is known to hold a whole one.
SELECT {vault} AS vault, blob, array_agg(line) FILTER (WHERE joins_above) AS entered,
       array_agg(line) FILTER (WHERE joins_below) AS exited,
       array_agg(line) FILTER (WHERE NOT (joins_above OR joins_below)) AS others
FROM (SELECT *, head AND {above_is_exited} AS joins_above, tail AND {below_is_entered} AS joins_below
      FROM (SELECT vault, blob, line, text, {entered} AS head, {exited} AS tail FROM ({lines}) l OFFSET 0) anchor
      OFFSET 0) l
WHERE CASE WHEN joins_above OR joins_below THEN true WHEN head OR tail THEN {whole} ELSE true END
GROUP BY {keys};

-- name: neighbour_passes
-- Whether the line that is `step` from `anchor` passes a test, or is past the file's end, where a match may stop.
NOT EXISTS (SELECT FROM ONLY {table}
            WHERE vault = anchor.vault AND blob = anchor.blob AND line >> 7 = (anchor.line + {step}) >> 7
              AND CASE WHEN line = anchor.line + {step} THEN NOT {test} END OFFSET 0);

-- name: all_with_text
SELECT part_index, path, blob, is_document, matches, block_mask, line_mask, last_line, CASE WHEN {wanted} THEN text END
FROM ({found}) f ORDER BY part_index, path;

-- name: matching_blobs
SELECT vault, array_agg(blob) FROM (SELECT DISTINCT vault, blob FROM ({lines}) l) l GROUP BY vault;

-- name: every_file
SELECT part_index, path, blob, is_document FROM ({files}) f WHERE {wanted} AND {test} ORDER BY part_index, path;

-- name: page
-- The totals of all that is `found`, beside each file of one page. The LEFT JOIN keeps them on an empty page.
WITH found AS MATERIALIZED ({found})
SELECT t.*, p.*
FROM (SELECT count(*) FILTER (WHERE {wanted}), coalesce(sum(matches) FILTER (WHERE {wanted}), 0)::bigint,
             count(*) FILTER (WHERE NOT {wanted})
      FROM found) t
LEFT JOIN (SELECT * FROM found WHERE {wanted} AND {position} ORDER BY part_index, path LIMIT {limit}) p ON true
ORDER BY part_index, path;

-- name: scope_files
SELECT count(*) FROM (SELECT 1 FROM {source} WHERE {condition} LIMIT {limit}) f;

-- name: scope_size
SELECT coalesce(sum(lines), 0), coalesce(array_agg(DISTINCT blob), '{{}}')
FROM (SELECT f.blob, (SELECT lines FROM blobs WHERE vault = f.vault AND id = f.blob AND {route})
      FROM {source} WHERE {condition} AND f.blob IS NOT NULL LIMIT {limit}) f;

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
-- Drops the other files' lines before they are sorted.
-- Planner: `+ 0` keeps it from reading these blobs by primary key, in place of the index that was chosen.
SELECT * FROM ({lines}) l WHERE blob + 0 = ANY({blobs});

-- name: lines_in_blocks
-- `w.low` has a bit for each of a block's first 64 lines, and `w.high` for each of the rest. CASE runs the test
-- only on the lines whose bit is set.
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
SELECT part_index, path, problem, count(*) OVER ()
FROM ({files}) f WHERE problem IS NOT NULL AND {test}
ORDER BY part_index, path LIMIT {limit};

-- name: submodules
SELECT vault, path COLLATE "C" FROM (VALUES {rows}) f (vault, path);

-- name: prefer_parallel
-- Planner: it prices a regex like a comparison of integers, so by itself it seldom starts parallel workers.
SET LOCAL parallel_setup_cost = 0; SET LOCAL parallel_tuple_cost = 0.001;
SET LOCAL min_parallel_table_scan_size = '256kB';

-- name: sort_after_scanning
-- Planner: it expects a scan to pass many lines, and to save sorting them would read the whole table through the
-- index on blobs. That takes twice as long.
SET LOCAL enable_incremental_sort = off;

-- name: plan_as_usual
SET LOCAL parallel_setup_cost TO DEFAULT; SET LOCAL parallel_tuple_cost TO DEFAULT;
SET LOCAL min_parallel_table_scan_size TO DEFAULT;
