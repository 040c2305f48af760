-- Choosing how to find a compiled pattern's lines.

-- How common each trigram is, in a sample of those lines of a table that meet `test`.
CREATE OR REPLACE FUNCTION beadgrep_store.sample_trigrams(lines text, test text, OUT trigram text, OUT share real)
RETURNS SETOF record LANGUAGE plpgsql AS $$
BEGIN
    RETURN QUERY EXECUTE format($sample$
        WITH sample AS (SELECT left(text, 300) AS text FROM ONLY %s TABLESAMPLE SYSTEM (%s) REPEATABLE (1) WHERE %s)
        SELECT trigram, (count(*) / (SELECT count(*) FROM sample)::real)::real
        FROM sample, unnest(show_trgm(text)) trigram WHERE length(trigram) = 3 GROUP BY trigram HAVING count(*) > 1
    $sample$, lines::regclass, least(100, 40000.0 / greatest(pg_relation_size(lines) / 8192, 1)), test);
END $$;

-- Store such a sample under `vault_id`, which is 0 for the table that small vaults share. On Citus, `lines` is a
-- shard, and `beside` is a vault in that shard, by which Citus is told which worker to ask.
DROP PROCEDURE IF EXISTS beadgrep_store.count_trigrams(int, regclass);
CREATE OR REPLACE PROCEDURE beadgrep_store.count_trigrams(vault_id int, lines text, beside int DEFAULT NULL)
LANGUAGE plpgsql AS $$
BEGIN
    -- Two syncs may both find that a shared table has grown. The lock makes them take turns.
    PERFORM FROM installation WHERE vault_id = 0 OR beside IS NOT NULL FOR UPDATE;
    DELETE FROM trigram_shares WHERE vault = vault_id;
    IF beside IS NULL THEN
        INSERT INTO trigram_shares SELECT vault_id, * FROM sample_trigrams(lines, 'true');
    ELSE
        EXECUTE format('INSERT INTO trigram_shares SELECT %s, s.* FROM index_marks, sample_trigrams(%L, %L) s WHERE vault = %s',
                       vault_id, lines, CASE vault_id WHEN 0 THEN 'true' ELSE 'vault = ' || vault_id END, beside);
    END IF;
END $$;

-- A skeleton cut down to a few of its rarest trigrams. The index reads the whole list of lines for
-- each trigram that it is given, and a common one costs more than the false candidates it removes.
-- `candidates` is a guess at the share of lines that hold them all.
CREATE OR REPLACE FUNCTION beadgrep_store.rarest_pieces(
    skeleton text, counted int, OUT pieces text, OUT candidates float)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    piece record;
    chosen int[] := '{}';
    taken int[] := '{}';
    rarest float;
BEGIN
    FOR piece IN
        -- The start of a word brings along the trigram of its first letter.
        SELECT at, coalesce((SELECT share FROM trigram_shares WHERE vault = counted
                             AND trigram = CASE WHEN left(key, 1) = ' ' THEN ' ' || left(key, 2) ELSE key END), 2e-5) AS share
        FROM generate_series(1, least(length(skeleton), 200) - 2) at,
             lower(substr(skeleton, at, 3) COLLATE "C") text, regexp_replace(text, '[^a-z0-9]', ' ', 'g') key
        WHERE text ~ '^[ -~]*$' AND key ~ '^\w\w|\w\w$'
        ORDER BY share, at
    LOOP
        CONTINUE WHEN piece.at = ANY(taken);
        EXIT WHEN cardinality(chosen) >= 2 AND piece.share > 75 * candidates;
        candidates := coalesce(candidates / 3, piece.share);
        rarest := coalesce(rarest, piece.share);
        chosen := chosen || piece.at;
        taken := taken || ARRAY[piece.at - 2, piece.at - 1, piece.at + 1, piece.at + 2];
    END LOOP;
    -- The trigrams of one word go together, so few of the rarest one's lines may lack the others.
    candidates := sqrt(candidates * rarest);
    pieces := CASE WHEN cardinality(chosen) < 2 OR length(skeleton) < 8 THEN skeleton
                   ELSE (SELECT string_agg(substr(skeleton, at, 3), E'\x01' ORDER BY at) FROM unnest(chosen) at) END;
END $$;

-- A query for the matching lines of some vaults that share tables, and the name of its method.
-- `is_heavy` says that starting parallel workers will pay. The planner cannot tell: it prices a
-- pattern as it does a comparison of integers.
CREATE OR REPLACE FUNCTION beadgrep_store.matching_lines(
    vault_ids int[], own_tables text, by_scan text, by_trigrams text, weak boolean, by_pairs text,
    ascii_skeletons text[], folds boolean, OUT query text, OUT method text, OUT is_heavy boolean)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    lines text := table_of('blob_lines', own_tables);
    blocks text := table_of('line_blocks', own_tables);
    counted int := CASE WHEN own_tables IS NULL THEN 0 ELSE vault_ids[1] END;
    -- Planner: the index is searched once for each vault that it is given, so `+ 0` hides a list of more than
    -- eight from it. But Citus must see the list, to know which workers to ask.
    scope text := CASE WHEN own_tables IS NOT NULL AND NOT is_distributed() THEN 'true'
                       -- This vault has most of its shard's lines. Citus can still route by a bigint, but the
                       -- index cannot use one, and so does not read its entry for each of those lines.
                       WHEN own_tables IS NOT NULL AND (SELECT fills_shard FROM index_sizes WHERE vault = counted)
                       THEN format('vault = %s::bigint', counted)
                       WHEN cardinality(vault_ids) = 1 THEN 'vault = ' || vault_ids[1]
                       WHEN cardinality(vault_ids) <= 8 OR is_distributed() OR by_trigrams IS NULL AND by_pairs IS NULL
                       THEN format('vault = ANY(%L::int[])', vault_ids)
                       ELSE format('vault + 0 = ANY(%L::int[])', vault_ids) END;
    -- A constant is quicker to group by. But where the table has other vaults' lines, callers must get the
    -- real column, because they test it before they run a tenant's regex.
    columns text := CASE WHEN own_tables IS NULL OR is_distributed() THEN 'l.vault' ELSE vault_ids[1] || ' AS vault' END
                    || ', l.blob, l.line, l.text';
    pieces text[];
    candidates float;
    total float;
    found int;
    most_blocks float;
BEGIN
    IF lacks_trigram_index(own_tables) THEN
        by_trigrams := NULL;
        by_pairs := coalesce(by_pairs, pair_test(ascii_skeletons));
    END IF;
    IF by_pairs IS NOT NULL THEN
        -- Past this share of all blocks, visiting each costs more than the alternative.
        most_blocks := CASE WHEN by_trigrams IS NULL THEN 0.3 ELSE 0.02 END;
        IF own_tables IS NULL AND cardinality(vault_ids) <= 8 THEN
            -- Planner: IS TRUE hides the test from the pairs index. A few small vaults' blocks are read in less
            -- time than that index's entries for all the other vaults.
            by_pairs := by_pairs || ' IS TRUE';
            EXECUTE format('SELECT count(*), count(*) FILTER (WHERE %s) FROM ONLY %s WHERE %s', by_pairs, blocks, scope)
            INTO total, found;
        ELSE
            total := rows_in('line_blocks', own_tables, vault_ids);
            EXECUTE format('SELECT count(*) FROM (SELECT 1 FROM (SELECT 1 FROM ONLY %s WHERE %s AND %s OFFSET 0) b LIMIT %s) b',
                           blocks, scope, by_pairs, ceil(100 + total * most_blocks))
            INTO found;
        END IF;
        IF found < 100 + total * most_blocks THEN
            method := 'pairs';
            is_heavy := found > 1000;
            IF is_heavy AND own_tables IS NOT NULL THEN
                -- Planner: a plain join can have parallel workers, and a lateral one cannot. With the pairs in a
                -- subquery it expects enough blocks to share among them. With the test inside CASE it expects
                -- few lines, and so looks up their files by index.
                query := format(
                    'SELECT %s FROM ONLY %s b JOIN ONLY %s l ON l.vault = b.vault AND l.blob = b.blob '
                    'AND l.line >> 7 = b.block WHERE %s AND %s AND %s AND CASE WHEN %s THEN 1 END = 1',
                    columns, blocks, lines, replace(scope, 'vault', 'b.vault'), replace(scope, 'vault', 'l.vault'),
                    regexp_replace(by_pairs, '''[^'']*''::smallint\[]', '(SELECT \&)', 'g'), by_scan);
                RETURN;
            END IF;
            query := format(
                'SELECT %s FROM ONLY %s b, LATERAL (SELECT * FROM ONLY %s l WHERE l.vault = b.vault AND l.blob = b.blob '
                'AND l.line >> 7 = b.block AND %s AND %s OFFSET 0) l WHERE %s AND %s',
                columns, blocks, lines, CASE WHEN is_distributed() THEN scope ELSE 'true' END, by_scan,
                replace(scope, 'vault', 'b.vault'), by_pairs);
            RETURN;
        END IF;
    END IF;
    -- Planner: for EXISTS, PostgreSQL 15 would scan the other vaults' shares. `min` is read from the index.
    IF by_trigrams IS NOT NULL AND ascii_skeletons IS NOT NULL
       AND (SELECT min(trigram) FROM trigram_shares WHERE vault = counted) IS NOT NULL THEN
        SELECT array_agg(DISTINCT r.pieces), sum(r.candidates) INTO pieces, candidates
        FROM unnest(ascii_skeletons) s, rarest_pieces(s, counted) r;
        is_heavy := own_tables IS NOT NULL AND candidates * rows_in('blob_lines', own_tables, vault_ids) > 8000;
        IF is_heavy AND candidates > 0.1 AND start_of_many(ascii_skeletons) IS NOT NULL THEN
            -- PostgreSQL rechecks each line from the index against the LIKE of every piece. When over a tenth of
            -- the lines are candidates, it is quicker to scan them all with one LIKE, for the shared prefix.
            by_trigrams := NULL;
        ELSIF NOT pieces <@ ascii_skeletons THEN
            -- Planner: coalesce hides the exact test, which it would otherwise run on its sample of lines.
            by_trigrams := (line_tests(pieces, folds, false, format('coalesce(%s, false)', by_scan))).by_trigrams;
        END IF;
        IF candidates > 3e-4 AND by_trigrams ^@ '(text ILIKE' THEN
            -- ILIKE takes five times as long over a line as LIKE. Most hits are spelled as they were
            -- typed, and sparing them that is worth reading the index twice.
            SELECT format('(%s OR %s', string_agg(format('text LIKE %L', like_pattern(piece)), ' OR '), substr(by_trigrams, 2))
            INTO by_trigrams FROM unnest(pieces) piece;
        END IF;
    END IF;
    -- Planner: it tries a pattern on about a hundred sample lines. One chance match makes it expect thousands of
    -- lines, and read every file's row for the join. So add tests that every line passes, but that it assumes
    -- will pass one line in 200, or one in nine where we have no estimate of our own.
    IF own_tables IS NOT NULL AND is_heavy IS NOT TRUE THEN
        by_trigrams := by_trigrams || CASE WHEN NOT is_heavy THEN ' AND (line > 0)::int = 1'
                                           ELSE ' AND line + 0 > 0 AND line + 1 > 0' END;
    END IF;
    method := CASE WHEN by_trigrams IS NULL THEN 'scan' ELSE 'trigrams' END;
    IF method = 'scan' THEN
        -- Planner: without the `+ 0` from above, an index can pass over the other vaults' lines.
        scope := replace(scope, 'vault + 0', 'vault');
    END IF;
    query := format('SELECT %s FROM ONLY %s l WHERE %s AND %s', columns, lines, scope, coalesce(by_trigrams, by_scan));
END $$;
