-- The lines that match any of many patterns, each looked up by itself. A line comes once for each that it matches.
-- As one regex of a thousand alternatives, they would take hundreds of times as long over each line.
CREATE OR REPLACE FUNCTION beadgrep_store.lines_of_each_pattern(
    vault_ids int[], own_tables text, is_confined boolean, patterns text[], is_regex boolean, case_sensitive boolean,
    smart_case boolean, word boolean, whole_url boolean, line_regexp boolean)
RETURNS TABLE (vault int, blob int, line int, text text) LANGUAGE plpgsql STABLE AS $$
DECLARE
    exact_case boolean := case_sensitive OR smart_case AND wants_exact_case(patterns, is_regex, 'line');
    pattern text;
    c compiled_pattern;
BEGIN
    FOREACH pattern IN ARRAY patterns LOOP
        c := compile_pattern(ARRAY[pattern], is_regex, exact_case, false, word, whole_url, line_regexp);
        RETURN QUERY EXECUTE format('SELECT vault, blob, line, text FROM (%s) l', CASE
            WHEN is_confined
            THEN confined_lines(vault_ids, own_tables, c.by_scan, c.by_trigrams, c.weak, c.by_pairs, c.ascii_skeletons, c.folds)
            ELSE (matching_lines(vault_ids, own_tables, c.by_scan, c.by_trigrams, c.weak, c.by_pairs, c.ascii_skeletons,
                                 c.folds)).query END);
    END LOOP;
END $$;
