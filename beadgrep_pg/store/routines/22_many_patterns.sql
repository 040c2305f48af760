-- The lines that match any of many patterns, each looked up by itself. A line comes once for each that it matches.
-- As one regex of a thousand alternatives, they would take hundreds of times as long over each line.
-- A call takes every `slices`th pattern, from number `first_pattern`.
-- Planner: with this cost, PostgreSQL 15 shares the calls of a UNION ALL among parallel workers.
CREATE OR REPLACE FUNCTION beadgrep_store.lines_of_each_pattern(
    vault_ids int[], own_tables text, is_confined boolean, patterns text[], is_regex boolean, case_sensitive boolean,
    smart_case boolean, word boolean, whole_url boolean, line_regexp boolean, first_pattern int, slices int)
RETURNS TABLE (vault int, blob int, line int, text text) LANGUAGE plpgsql STABLE PARALLEL SAFE COST 10000000
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    exact_case boolean := case_sensitive OR smart_case AND wants_exact_case(patterns, is_regex, 'line');
    c compiled_pattern;
BEGIN
    FOR i IN first_pattern .. cardinality(patterns) BY slices LOOP
        c := compile_pattern(patterns[i:i], is_regex, exact_case, false, word, whole_url, line_regexp);
        RETURN QUERY EXECUTE format('SELECT vault, blob, line, text FROM (%s) l', CASE
            WHEN is_confined
            THEN confined_lines(vault_ids, own_tables, c.by_scan, c.by_trigrams, c.weak, c.by_pairs, c.ascii_skeletons, c.folds)
            ELSE (matching_lines(vault_ids, own_tables, c.by_scan, c.by_trigrams, c.weak, c.by_pairs, c.ascii_skeletons,
                                 c.folds)).query END);
    END LOOP;
END $$;
