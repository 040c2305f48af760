-- Phrases in the public schema.

DO $$ BEGIN
    IF to_regtype('beadgrep.phrase_hit') IS NULL THEN
        CREATE TYPE beadgrep.phrase_hit AS (
            vault text, collection text, path text, uri text, line int, text text, end_line int);
    END IF;
END $$;

-- As `beadgrep.grep`: the lines on which a match begins, each with the line on which its last one ends.
CREATE OR REPLACE FUNCTION beadgrep.grep_phrase(
    phrase text, case_sensitive boolean DEFAULT false, vault text DEFAULT NULL, collection text DEFAULT NULL)
RETURNS SETOF beadgrep.phrase_hit
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path FROM CURRENT SET standard_conforming_strings = on SET jit = off SET random_page_cost = 1.1 AS $$
DECLARE
    allowed int[] := session_vaults();
    alike record;
    s record;
    found_lines text[];
BEGIN
    IF coalesce(phrase, '') !~ format('[%s]', non_spaces()) THEN
        RAISE invalid_parameter_value USING MESSAGE = 'a phrase needs a word';
    END IF;
    FOR alike IN SELECT v.own_tables, array_agg(v.id) AS ids FROM vaults v
                 WHERE v.id = ANY(allowed) AND v.name = coalesce(grep_phrase.vault, v.name) GROUP BY 1 LOOP
        SELECT (c.lines).*, c.tail INTO s
        FROM compile_spanning(ARRAY[phrase], false, coalesce(case_sensitive, false), false, false, false, true,
                              CASE WHEN alike.own_tables IS NULL THEN 0 ELSE alike.ids[1] END, false) c;
        found_lines := found_lines || in_documents(format($hits$
            SELECT b.vault, b.blob, m.line, b.lines[m.line] AS text, max(m.end_line) AS end_line
            FROM (SELECT vault, blob, ARRAY(SELECT text FROM ONLY %s WHERE vault = l.vault AND blob = l.blob AND %s ORDER BY line) AS lines
                  FROM (%s) l GROUP BY vault, blob) b,
                 phrase_lines(b.lines, %L, %L) m
            GROUP BY 1, 2, 3, 4 $hits$,
            table_of('blob_lines', alike.own_tables),
            CASE WHEN is_distributed() THEN format('vault = ANY(%L::int[])', alike.ids) ELSE 'true' END,
            (matching_lines(alike.ids, alike.own_tables, s.by_scan, s.by_trigrams, s.weak, s.by_pairs,
                            s.ascii_skeletons, s.folds)).query,
            s.regex, s.tail), alike.ids, collection);
    END LOOP;
    IF found_lines IS NOT NULL THEN
        RETURN QUERY EXECUTE as_lines(found_lines, ', l.end_line');
    ELSIF grep_phrase.vault IS NOT NULL THEN
        RAISE undefined_object USING MESSAGE = format('there is no vault %L', grep_phrase.vault),
                                     HINT = 'See beadgrep.vaults for the names.';
    END IF;
END $$;

-- The first and the last line of each match of a phrase's `regex`.
CREATE OR REPLACE FUNCTION beadgrep_store.phrase_lines(lines text[], regex text, tail text)
RETURNS TABLE (line int, end_line int) LANGUAGE sql STABLE AS $$
    SELECT (upto - breaks + 1)::int, (upto + 1)::int
    FROM (SELECT n, breaks, sum(breaks) OVER (ORDER BY n) AS upto
          FROM string_to_table(
                   regexp_replace(beadgrep_store.in_paragraphs(translate(array_to_string(lines, E'\n'), E'\x01\x02', E'\x03\x03'), tail),
                                  regex, E'\x02\\&\x02', 'g'), E'\x02') WITH ORDINALITY p (piece, n),
               LATERAL (SELECT length(piece) - length(translate(piece, E'\n\x01', ''))) b (breaks)) pieces
    WHERE n % 2 = 0
$$;
