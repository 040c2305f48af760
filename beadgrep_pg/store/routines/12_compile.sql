-- From patterns to the SQL conditions that find their lines.
--
-- The regex alone decides what matches. Every other condition may pass too many lines, never too few.

-- Pairs that nearly every block holds, and so are left out of the pair filter. Stored keys depend on
-- this list: it may grow, but a pair may never leave it.
CREATE OR REPLACE FUNCTION beadgrep_store.common_pairs() RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT 'ab ac ad ag ai al am an ap ar as at be bl ca ce ch ci ck co ct cu da de di do ea ec ed ee ef '
           'el em en ep er es et ev ex fi fo ge gi ha he hi ho ic id if ig il im in io ir is it iv la le '
           'li ll lo lt lu ma me mi mo mp na nc nd ne nf ng ni no ns nt nu oc od of ol om on op or os ot '
           'ou ow pa pe pl po pr ra rc re ri rm rn ro rr rs rt ru sa se sh si so sp ss st su ta te th ti '
           'to tp tr ts tt tu uc ue ul um un up ur us ut ve vi wi cl cr dr ht ia ie ke ld ls ps pt rg sc tl'
$$;

-- The pair filter's keys for a skeleton; `sync/rows.py` makes the same ones of each block of lines.
-- Case is folded and a run of digits is one 0. Keys are single signs, pairs, and triples of signs,
-- where a sign is any character but a space or an ASCII letter. Only ASCII makes triples.
CREATE OR REPLACE FUNCTION beadgrep_store.pair_keys(skeleton text) RETURNS smallint[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
    letter text;
    a int := 32;
    b int := 32;
    c int;
    keys int[] := '{}';
BEGIN
    FOREACH letter IN ARRAY string_to_array(regexp_replace(left(skeleton, 64), '[0-9\x03\x04]+', '0', 'g'), NULL) LOOP
        c := greatest(ascii(letter), 32);
        IF c > 127 THEN
            c := coalesce((SELECT folded FROM case_folds f WHERE f.letter = c), c);
        ELSIF c BETWEEN 65 AND 90 THEN
            c := c + 32;
        END IF;
        IF c > 127 THEN
            keys := keys || (c % 32768 - 32768);
        ELSIF c <> 32 AND c NOT BETWEEN 97 AND 122 THEN
            keys := keys || c;
            IF a | b < 128 AND a <> 32 AND b <> 32 AND a NOT BETWEEN 97 AND 122 AND b NOT BETWEEN 97 AND 122 THEN
                keys := keys || (16384 + (a * 1031 + b * 131 + c) % 16384);
            END IF;
        END IF;
        IF b <> 32 AND c <> 32 THEN
            IF b | c > 127 THEN
                keys := keys || ((b * 1021 + c) % 32768 - 32768);
            ELSIF strpos(common_pairs(), chr(b) || chr(c)) = 0 THEN
                keys := keys || (b * 128 + c);
            END IF;
        END IF;
        a := b;
        b := c;
    END LOOP;
    RETURN ARRAY(SELECT DISTINCT key FROM unnest(keys) key ORDER BY key);
END $$;

-- A block that has a pair has its two signs, and theirs are the longest lists in the index.
CREATE OR REPLACE FUNCTION beadgrep_store.without_implied(keys smallint[]) RETURNS smallint[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    key int;
BEGIN
    FOREACH key IN ARRAY keys LOOP
        CONTINUE WHEN key NOT BETWEEN 128 AND 16383;
        keys := array_remove(array_remove(keys, (key >> 7)::smallint), (key & 127)::smallint);
    END LOOP;
    RETURN keys;
END $$;

-- A condition on `line_blocks` that passes every block in which a line fits one of `skeletons`, or null.
CREATE OR REPLACE FUNCTION beadgrep_store.pair_test(skeletons text[]) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT '(' || string_agg(format('pairs @> %L::smallint[]', keys), ' OR ') || ')'
            FROM unnest(skeletons) s, without_implied(pair_keys(s)) keys HAVING bool_and(keys <> '{}'));
END $$;

CREATE OR REPLACE FUNCTION beadgrep_store.like_pattern(skeleton text) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN left(skeleton, 1) = E'\x05' THEN '' ELSE '%' END
        || translate(replace(replace(replace(skeleton, '\', '\\'), '%', '\%'), '_', '\_'),
                     E'\x01\x02\x03\x04\x05\x06', '%__%')
        || CASE WHEN right(skeleton, 1) = E'\x06' THEN '' ELSE '%' END
$$;

-- `line_regexp` outranks the other two, as ripgrep's -x does -w.
CREATE OR REPLACE FUNCTION beadgrep_store.bounded(regex text, word boolean, whole_url boolean, line_regexp boolean)
RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN CASE
        WHEN line_regexp THEN '^(?:' || regex || ')$'
        -- Not inside another URL, and followed by nothing but closing punctuation or a fragment.
        WHEN whole_url THEN '(?<![A-Za-z0-9@]|[A-Za-z0-9](?:[./-]|\\/)|:\\?/\\?/(?:[^][\s<>"''()]*[=/])?)(?:' || regex
                            || ')(?![.,;:!?*_~'']*(?:[[:alnum:]/%=+@$(-]|\\/|\\u0026|&(?!quot;|[lg]t;|nbsp;|#39;)))'
        WHEN word THEN format('(?<!%1$s)(?:%2$s)(?!%1$s)', word_char(), regex)
        ELSE regex END;
END $$;

-- URLs as they are, and as JSON and HTML escape them.
CREATE OR REPLACE FUNCTION beadgrep_store.url_spellings(urls text[]) RETURNS text[]
LANGUAGE sql IMMUTABLE AS $$
    SELECT array_agg(DISTINCT spelling)
    FROM unnest(urls) url, unnest('{/,"\\/"}'::text[]) slash, unnest('{&,&amp;,&#38;,"\\u0026"}'::text[]) amp,
         replace(replace(url, '/', slash), '&', amp) spelling
    WHERE spelling = url OR octet_length(spelling) <= 4096
$$;

-- Conditions that pass the lines which fit one skeleton: `scan` is cheap, and `lookup` suits the
-- trigram index. Each is null where it would narrow nothing. `is_tight` says that they pass no other
-- line, and `folded` is the skeleton if they fold its case.
CREATE OR REPLACE FUNCTION beadgrep_store.skeleton_tests(
    skeleton text, folds boolean, OUT scan text, OUT lookup text, OUT is_tight boolean, OUT folded text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    -- Under ICU and PG_UNICODE_FAST, Σ lowers by its place in a word, and İ to two characters. So the
    -- index is asked for neither, and ILIKE, which lowers the line first, cannot count characters.
    loose text := translate(skeleton, 'İ' || E'\x02', E'\x01\x01');
BEGIN
    IF folds AND octet_length(skeleton) > length(skeleton) THEN
        -- Only a regex spells the cases of a letter outside ASCII.
        SELECT format('text ~ %L', string_agg(CASE WHEN letter IN (E'\x01', E'\x04', E'\x05', E'\x06') THEN '.*'
                                                   WHEN letter = E'\x03' THEN '.'
                                                   ELSE letter_regex(letter, false) END, '' ORDER BY at))
        INTO lookup FROM string_to_table(loose, NULL) WITH ORDINALITY s (letter, at)
        HAVING bool_or(ascii(letter) > 127 AND other_cases(ascii(letter), ascii(letter)) <> '');
    END IF;
    is_tight := lookup IS NULL AND skeleton !~ '[Σİ\u0307]';
    IF lookup IS NULL AND folds AND skeleton ~ '[A-Za-z]' THEN
        folded := lower(skeleton COLLATE "C");
        scan := format('lower(text COLLATE "C") LIKE %L', like_pattern(folded));
        lookup := format('text ILIKE %L', like_pattern(loose));
    ELSIF lookup IS NULL THEN
        scan := format('text LIKE %L', like_pattern(skeleton));
        lookup := format('text LIKE %L', like_pattern(translate(loose, 'Σ', E'\x01')));
    END IF;
    lookup := CASE WHEN loose ~ '[[:alnum:]]{2}[^\x01-\x05]|[^\x01-\x04\x06][[:alnum:]]{2}' THEN lookup END;
END $$;

-- The longest prefix that the skeletons share, which a scan can test with one LIKE. It is null if that prefix lacks
-- two literal characters in a row, or if there are at most eight skeletons: those get a LIKE each.
CREATE OR REPLACE FUNCTION beadgrep_store.start_of_many(skeletons text[]) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    IF cardinality(skeletons) <= 8 THEN
        RETURN NULL;
    END IF;
    RETURN (SELECT start
            FROM (SELECT min(s COLLATE "C") AS first, max(s COLLATE "C") AS last FROM unnest(skeletons) s) ends,
                 generate_series(2, length(first)) n, left(first, n) start
            WHERE last ^@ start AND start ~ '[^\x01-\x06]{2}' ORDER BY n DESC LIMIT 1);
END $$;

-- Exact conditions for a scan and for the trigram index, given `exact`, the regex's own. `plain` says
-- that the skeletons say all that the regex says.
CREATE OR REPLACE FUNCTION beadgrep_store.line_tests(
    skeletons text[], folds boolean, plain boolean, exact text, OUT by_scan text, OUT by_trigrams text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    letters text;
    odd text;
    lacks_odd text;
    start text := start_of_many(skeletons);
BEGIN
    SELECT CASE WHEN count(scan) = count(*) AND count(*) <= 8 THEN string_agg(scan, ' OR ') END,
           CASE WHEN count(lookup) = count(*) THEN string_agg(lookup, ' OR ') END,
           plain AND bool_and(is_tight), string_agg(folded, '')
    INTO by_scan, by_trigrams, plain, letters FROM unnest(skeletons) s, skeleton_tests(s, folds);
    -- Three letters outside ASCII bear on ASCII patterns: ſ is an s, the Kelvin sign is a k, and İ,
    -- which ILIKE lowers to i, is no i. Lines that hold them go to the regex.
    odd := CASE WHEN letters ~ 's' THEN ' OR text LIKE ''%ſ%''' ELSE '' END;
    lacks_odd := concat_ws(' AND ', CASE WHEN letters ~ 'i' THEN 'text NOT LIKE ''%İ%''' END,
                           CASE WHEN letters ~ 's' THEN 'text NOT LIKE ''%ſ%''' END);
    by_trigrams := '(' || by_trigrams || odd || ')' || CASE
        WHEN NOT plain THEN ' AND ' || exact
        WHEN letters ~ '[is]' THEN format(' AND (%s OR %s)', lacks_odd, exact) ELSE '' END;
    odd := odd || CASE WHEN letters ~ 'k' THEN U&' OR text LIKE ''%\212A%''' ELSE '' END;
    by_scan := CASE WHEN start IS NOT NULL THEN (line_tests(ARRAY[start], folds, false, exact)).by_scan
                    WHEN by_scan IS NULL THEN exact
                    WHEN plain THEN format('(%s OR (false%s) AND %s)', by_scan, odd, exact)
                    ELSE format('CASE WHEN %s%s THEN %s ELSE false END', by_scan, odd, exact) END;
END $$;

DROP TYPE IF EXISTS beadgrep_store.compiled_pattern CASCADE;
CREATE TYPE beadgrep_store.compiled_pattern AS (
    regex text,              -- Or several, a line each, where one cannot say it all.
    groups text[],           -- Each capturing group's name, or an empty text.
    by_priority boolean,     -- PostgreSQL finds the right lines, but may end a match elsewhere than ripgrep does.
    by_scan text,            -- The cheapest exact condition on a column `text`.
    by_trigrams text,        -- One that the trigram index can serve, or null.
    weak boolean,            -- The trigrams are only those of a word's edge.
    by_pairs text,           -- A condition on blocks, or null.
    ascii_skeletons text[],
    folds boolean,           -- Some pattern ignores case.
    skeletons text[]);       -- Every matching line fits one of them.

-- `c` with the conditions for lines that fit one of its skeletons and pass `c.by_scan`.
CREATE FUNCTION beadgrep_store.narrowed(c beadgrep_store.compiled_pattern, plain boolean)
RETURNS beadgrep_store.compiled_pattern LANGUAGE plpgsql STABLE AS $$
DECLARE
    skeletons text[] := c.skeletons;
BEGIN
    IF cardinality(skeletons) > 2000
       OR EXISTS (SELECT FROM unnest(skeletons) s WHERE s ~ '^[\x01-\x06]*$' AND s <> E'\x05\x06') THEN
        RETURN c;
    END IF;
    SELECT * INTO c.by_scan, c.by_trigrams FROM line_tests(skeletons, c.folds, plain, c.by_scan);
    c.ascii_skeletons := CASE WHEN array_to_string(skeletons, '') ~ '^[\x01-~]*$' THEN skeletons END;
    c.weak := EXISTS (SELECT FROM unnest(skeletons) s WHERE s !~ '[[:alnum:]]{3}');
    IF c.weak THEN
        c.by_pairs := pair_test(skeletons);
    END IF;
    RETURN c;
END $$;

-- A pattern with its regex as its only condition, and what `narrowed` needs to add the others.
CREATE FUNCTION beadgrep_store.exact_pattern(
    patterns text[], is_regex boolean, case_sensitive boolean, smart_case boolean, word boolean, whole_url boolean,
    line_regexp boolean, OUT compiled beadgrep_store.compiled_pattern, OUT plain boolean)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    t record := translate_patterns(
        CASE WHEN whole_url THEN url_spellings(patterns) ELSE patterns END, is_regex AND NOT whole_url,
        case_sensitive OR whole_url OR smart_case AND wants_exact_case(patterns, is_regex, 'line'), 'line');
    regexes text[] := array_remove(ARRAY[t.regex, t.flagged], NULL);
    regex text;
    tests text[];
BEGIN
    FOR i IN 1 .. cardinality(regexes) LOOP
        regex := bounded(regexes[i], word, whole_url, line_regexp);
        regexes[i] := CASE WHEN regexes[i] = t.flagged THEN '(?i)' ELSE '' END || regex;
        -- With a back reference, PostgreSQL can miss an empty match at the line's end, unless asked for just that.
        CONTINUE WHEN NOT t.refers_back;
        IF EXISTS (SELECT FROM unnest(t.skeletons) s WHERE s ~ '^[\x01\x05\x06]*$') THEN
            regexes := regexes || format('%s$(?:%s)', left(regexes[i], -length(regex)), regex);
        END IF;
    END LOOP;
    FOREACH regex IN ARRAY regexes LOOP
        plain := '' ~ regex;  -- Only to have a bad regex refused here.
        -- As a function call, so that the planner never hands the whole regex to pg_trgm.
        tests := tests || format('textregexeq(text, %L)', regex);
    END LOOP;
    IF line_regexp THEN
        t.skeletons := followed_by(followed_by(ARRAY[E'\x05'], t.skeletons), ARRAY[E'\x06']);
    END IF;
    compiled := (array_to_string(regexes, E'\n'), t.groups, t.by_priority, '(' || array_to_string(tests, ' OR ') || ')',
                 NULL, false, NULL, NULL, t.folds, t.skeletons);
    plain := t.plain AND (line_regexp OR NOT (word OR whole_url));
END $$;

-- Its statements read few rows, and planning them for each pattern would take most of its time.
CREATE FUNCTION beadgrep_store.compile_pattern(
    patterns text[], is_regex boolean, case_sensitive boolean, smart_case boolean DEFAULT false,
    word boolean DEFAULT false, whole_url boolean DEFAULT false, line_regexp boolean DEFAULT false)
RETURNS beadgrep_store.compiled_pattern LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    exact record := exact_pattern(patterns, is_regex, case_sensitive, smart_case, word, whole_url, line_regexp);
BEGIN
    RETURN narrowed(exact.compiled, exact.plain);
END $$;

-- The first match at or after `at`, for a compiled `regex` that may be several, one on each line. Of those that
-- start together it is the longest. `one` is the regex that made it. There is no row if none matches.
CREATE OR REPLACE FUNCTION beadgrep_store.next_match(line text, regex text, at int)
RETURNS TABLE (one text, start int, finish int) LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT * FROM string_to_table(regex, E'\n') one, regexp_instr(line, one, at) start, regexp_instr(line, one, at, 1, 1) finish
    WHERE start > 0 ORDER BY start, finish DESC LIMIT 1
$$;

-- What regexp_replace with the flag g makes of a line, for a compiled `regex` of several lines.
CREATE OR REPLACE FUNCTION beadgrep_store.replace_any(line text, regex text, marks text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    m record;
    pieces text[] := '{}';
    done int := 1;
    at int := 1;
BEGIN
    WHILE at <= length(line) + 1 LOOP
        SELECT * INTO m FROM beadgrep_store.next_match(line, regex, at);
        EXIT WHEN NOT FOUND;
        pieces := pieces || substr(left(regexp_replace(line, m.one, marks, at, 1) || ' ', m.finish - length(line) - 2), done);
        done := m.finish;
        at := greatest(m.finish, m.start + 1);
    END LOOP;
    RETURN array_to_string(pieces, '') || substr(line, done);
END $$;
