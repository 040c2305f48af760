-- The second half of the pattern compiler: tokens to one exact regex, and to skeletons.
--
-- The regex is always matched in exact case. Ignoring case is spelled out in it, letter by letter,
-- since ILIKE, ~* and pg_trgm each fold a few letters in their own way.
--
-- A skeleton is the text that a match must hold. Every matching line fits one of a pattern's
-- skeletons. Beside literal characters a skeleton holds these marks:
--   \x01 any run    \x02 any character    \x03 a digit    \x04 perhaps more digits
--   \x05 the line's start    \x06 its end

CREATE OR REPLACE FUNCTION beadgrep_store.regex_char(code int) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN code < 32 THEN '\u' || lpad(to_hex(code), 4, '0')
                WHEN code < 128 AND strpos('\.^$*+?()[]{}|-', chr(code)) > 0 THEN '\' || chr(code)
                ELSE chr(code) END
$$;

-- The letters outside a range that are another case of a letter inside it.
CREATE OR REPLACE FUNCTION beadgrep_store.other_cases(low int, high int) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF low = high AND low < 128 THEN
        RETURN CASE WHEN low | 32 BETWEEN 97 AND 122
                    THEN chr(low # 32) || CASE low | 32 WHEN 107 THEN U&'\212A' WHEN 115 THEN 'ſ' ELSE '' END
                    ELSE '' END;
    END IF;
    RETURN (SELECT coalesce(string_agg(DISTINCT chr(other.letter), ''), '')
            FROM case_folds own JOIN case_folds other USING (folded)
            WHERE own.letter BETWEEN low AND high AND other.letter NOT BETWEEN low AND high);
END $$;

CREATE OR REPLACE FUNCTION beadgrep_store.letter_regex(letter text, exact_case boolean) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    others text := CASE WHEN exact_case THEN '' ELSE other_cases(ascii(letter), ascii(letter)) END;
BEGIN
    RETURN CASE WHEN others = '' THEN regex_char(ascii(letter)) ELSE '[' || letter || others || ']' END;
END $$;

-- Each of `heads` followed by each of `tails`; or by any run, where that would be too many.
CREATE OR REPLACE FUNCTION beadgrep_store.followed_by(heads text[], tails text[]) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    head text;
    tail text;
    joined text[] := '{}';
BEGIN
    IF cardinality(heads) > 1 AND cardinality(tails) > 1 AND cardinality(heads) * cardinality(tails) > 8 THEN
        tails := ARRAY[E'\x01'];
    END IF;
    FOREACH head IN ARRAY heads LOOP
        FOREACH tail IN ARRAY tails LOOP
            joined := joined || (head || tail);
        END LOOP;
    END LOOP;
    RETURN joined;
END $$;

-- The regex for a token that takes characters, or for a word's edge. `in_lookahead` keeps the
-- alternatives of an edge from making a lazy regex greedy, and is slower.
CREATE OR REPLACE FUNCTION beadgrep_store.token_regex(
    kind text, source text, low int, ranges int[], exact_case boolean, in_lookahead boolean DEFAULT false)
RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    members text := '';
BEGIN
    CASE kind
    WHEN 'char' THEN
        -- Under the flag that a back reference needs, PostgreSQL takes these two for an i.
        RETURN CASE WHEN source IN ('İ', 'ı') AND NOT exact_case THEN format('(?:(?!i)%s)', source)
                    ELSE letter_regex(source, exact_case) END;
    WHEN 'class' THEN
        FOR i IN 1 .. cardinality(ranges) BY 2 LOOP
            members := members || regex_char(ranges[i]) || '-' || regex_char(ranges[i + 1])
                || CASE WHEN exact_case THEN '' ELSE other_cases(ranges[i], ranges[i + 1]) END;
        END LOOP;
        RETURN '[' || repeat('^', low) || members || CASE WHEN exact_case THEN source
            ELSE replace(replace(source, '[:upper:]', '[:alpha:]'), '[:lower:]', '[:alpha:]') END || ']';
    WHEN 'edge' THEN
        RETURN format(CASE WHEN source IN ('\m', '[[:<:]]') THEN '(?<!%1$s)(?=%1$s)'
                           WHEN source IN ('\M', '[[:>:]]') THEN '(?<=%1$s)(?!%1$s)'
                           WHEN source = '\y' THEN '(?%2$s(?<!%1$s)(?=%1$s)|(?<=%1$s)(?!%1$s))'
                           WHEN source = '\Y' THEN '(?%2$s(?<=%1$s)(?=%1$s)|(?<!%1$s)(?!%1$s))'
                           ELSE source END,
                      word_char(), CASE WHEN in_lookahead THEN '=' ELSE ':' END);
    ELSE
        RETURN source;
    END CASE;
END $$;

-- One pattern. `groups_before` renumbers its back references when several patterns are joined.
CREATE OR REPLACE FUNCTION beadgrep_store.translate_pattern(
    pattern text, is_regex boolean, INOUT exact_case boolean, groups_before int, reading text,
    OUT regex text, OUT skeletons text[], OUT groups int, OUT traits text[], OUT literal text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    t record;
    branches text[] := '{}';      -- Skeletons of the finished branches of the open group.
    branch text[] := ARRAY[''];   -- Of the branch so far, less its last atom.
    atom text[] := ARRAY[''];
    outer_groups text[] := '{}';  -- For each open group: its opener, `branches` and `branch`.
    n int;
BEGIN
    regex := '';
    groups := 0;
    traits := '{}';
    literal := '';
    FOR t IN SELECT * FROM pattern_tokens(pattern, is_regex, reading) LOOP
        literal := CASE t.kind WHEN 'char' THEN literal || t.source WHEN 'case' THEN literal END;
        IF t.kind <> 'repeat' THEN
            branch := followed_by(branch, atom);
            atom := ARRAY[''];
        END IF;
        CASE t.kind
        WHEN 'char' THEN
            regex := regex || token_regex(t.kind, t.source, t.low, t.ranges, exact_case);
            atom := ARRAY[CASE WHEN ascii(t.source) < 7 THEN E'\x02' ELSE t.source END];
        WHEN 'case' THEN
            exact_case := coalesce(t.source = 'c', exact_case);
        WHEN 'any', 'gap' THEN
            regex := regex || t.source;
            atom := ARRAY[E'\x02'];
        WHEN 'class' THEN
            atom := '{}';
            FOR i IN 1 .. cardinality(t.ranges) BY 2 LOOP
                atom := atom || CASE WHEN t.ranges[i] = t.ranges[i + 1] AND t.ranges[i] > 31 THEN chr(t.ranges[i])
                                     WHEN t.ranges[i] >= 48 AND t.ranges[i + 1] <= 57 THEN E'\x03'
                                     ELSE E'\x02' END;
            END LOOP;
            IF t.low = 1 OR t.source <> '' OR E'\x02' = ANY(atom) OR cardinality(atom) > 4 THEN
                atom := ARRAY[E'\x02'];
            END IF;
            regex := regex || token_regex(t.kind, t.source, t.low, t.ranges, exact_case);
        WHEN 'edge' THEN
            regex := regex || token_regex(t.kind, t.source, t.low, t.ranges, exact_case, pattern ~ '[*+?}]\?');
            atom := ARRAY[CASE t.source WHEN '^' THEN E'\x05' WHEN '$' THEN E'\x06' ELSE '' END];
        WHEN 'backref' THEN
            IF t.low > groups THEN
                PERFORM refuse_regex(format('there is no group %s to refer back to', t.low), 'Put that part in (...).');
            END IF;
            regex := regex || format('(?:\%s)', t.low + groups_before);
            atom := ARRAY[E'\x01'];
            traits := traits || CASE WHEN exact_case THEN 'backref' ELSE 'folded backref' END;
        WHEN 'repeat' THEN
            regex := regex || t.source;
            IF t.source !~ '^\{[0-9]+\}\??$' THEN
                traits := traits || CASE WHEN t.source ~ '.\?$' THEN 'lazy' ELSE 'greedy' END;
            END IF;
            IF t.low = 0 THEN
                atom := ARRAY[E'\x01'];
            ELSIF cardinality(atom) = 1 AND length(atom[1]) = 1 AND t.low <= 16 THEN
                atom := ARRAY[repeat(atom[1], t.low)
                    || CASE WHEN t.low = t.high THEN '' WHEN atom[1] = E'\x03' THEN E'\x04' ELSE E'\x01' END];
            ELSIF t.high IS DISTINCT FROM 1 THEN
                atom := followed_by(atom, ARRAY[E'\x01']);
            END IF;
        WHEN 'or' THEN
            regex := regex || '|';
            branches := branches || branch;
            branch := ARRAY[''];
            traits := traits || 'alternation'::text;
        WHEN 'open' THEN
            regex := regex || t.source;
            -- A group inside a lookaround captures nothing.
            groups := groups + (t.source = '(' AND NOT outer_groups && ARRAY['(?=', '(?!', '(?<=', '(?<!'])::int;
            outer_groups := outer_groups || ARRAY[t.source, branches::text, branch::text];
            branches := '{}';
            branch := ARRAY[''];
        WHEN 'close' THEN
            n := cardinality(outer_groups);
            EXIT WHEN n = 0;
            regex := regex || ')';
            atom := CASE WHEN outer_groups[n - 2] IN ('(', '(?:') THEN branches || branch ELSE ARRAY[''] END;
            branches := outer_groups[n - 1]::text[];
            branch := outer_groups[n]::text[];
            outer_groups := outer_groups[: n - 3];
        END CASE;
    END LOOP;
    IF n = 0 OR cardinality(outer_groups) > 0 THEN
        PERFORM refuse_regex('parentheses () not balanced', 'Write \( or \) for one, or search for literal text.');
    END IF;
    skeletons := branches || followed_by(branch, atom);
END $$;

-- Several patterns as one regex. `plain` says that each is literal text, and that all treat case alike.
--
-- A back reference ignores case only under (?i), which holds for a whole regex. The patterns that need
-- that are in `flagged`, and `regex` is null unless another pattern wants exact case. Each of the two
-- has the other's patterns too, made to fail, so that both number their groups alike.
CREATE OR REPLACE FUNCTION beadgrep_store.translate_patterns(
    patterns text[], is_regex boolean, exact_case boolean, reading text, OUT regex text, OUT flagged text,
    OUT skeletons text[], OUT groups int, OUT lazy_mixed boolean, OUT folds boolean, OUT plain boolean,
    OUT refers_back boolean)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    pattern text;
    one record;
    regexes text[];
    traits text[];
    need_flag int[] := '{}';
BEGIN
    groups := 0;
    plain := true;
    FOREACH pattern IN ARRAY patterns LOOP
        IF coalesce(pattern, '') = '' OR reading = 'line' AND strpos(pattern, E'\n') > 0
           OR octet_length(pattern) > 4096 THEN
            RAISE invalid_parameter_value USING MESSAGE = 'a pattern is one line of 1 to 4096 bytes';
        END IF;
        one := translate_pattern(pattern, is_regex, exact_case, groups, reading);
        groups := groups + one.groups;
        traits := traits || one.traits || CASE WHEN one.exact_case THEN 'exact' ELSE 'folds' END;
        plain := plain AND one.exact_case = exact_case AND coalesce(one.literal = one.skeletons[1], false);
        regexes := regexes || one.regex;
        need_flag := need_flag || CASE WHEN 'folded backref' = ANY(one.traits) THEN ARRAY[cardinality(regexes)] END;
        skeletons := skeletons || one.skeletons;
        CONTINUE WHEN one.literal IS NULL OR octet_length(one.literal) = length(one.literal);
        FOREACH pattern IN ARRAY array_remove(ARRAY[normalize(one.literal, NFC), normalize(one.literal, NFD)], one.literal) LOOP
            one := translate_pattern(pattern, false, one.exact_case, 0, reading);
            regexes := regexes || one.regex;
            skeletons := skeletons || one.skeletons;
        END LOOP;
    END LOOP;
    regex := '(?:' || array_to_string(regexes, ')|(?:') || ')';
    IF need_flag <> '{}' THEN
        SELECT string_agg(CASE WHEN n = ANY(need_flag) THEN '(?!)' ELSE '' END || '(?:' || r || ')', '|' ORDER BY n)
                   FILTER (WHERE 'exact' = ANY(traits)),
               string_agg(CASE WHEN n <> ALL(need_flag) AND 'exact' = ANY(traits) THEN '(?!)' ELSE '' END
                          || '(?:' || r || ')', '|' ORDER BY n)
        INTO regex, flagged FROM unnest(regexes) WITH ORDINALITY u (r, n);
    END IF;
    folds := 'folds' = ANY(traits);
    refers_back := traits && '{backref,folded backref}';
    lazy_mixed := 'lazy' = ANY(traits) AND (traits && '{greedy,alternation}' OR cardinality(regexes) > 1);
END $$;

-- Ripgrep's smart case: exact unless the patterns have a literal and none of them is a capital.
CREATE OR REPLACE FUNCTION beadgrep_store.wants_exact_case(patterns text[], is_regex boolean, reading text)
RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT coalesce(bool_or(chr(code) <> lower(chr(code))), true)
    FROM unnest(patterns) pattern, pattern_tokens(pattern, is_regex, reading) t,
         unnest(CASE t.kind WHEN 'char' THEN ARRAY[ascii(t.source)] WHEN 'class' THEN t.ranges END) code
    WHERE code > 0
$$;
