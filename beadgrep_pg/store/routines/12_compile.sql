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
           'to tp tr ts tt tu uc ue ul um un up ur us ut ve vi wi'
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

CREATE OR REPLACE FUNCTION beadgrep_store.like_pattern(skeleton text) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN left(skeleton, 1) = E'\x05' THEN '' ELSE '%' END
        || translate(replace(replace(replace(skeleton, '\', '\\'), '%', '\%'), '_', '\_'),
                     E'\x01\x02\x03\x04\x05\x06', '%__%')
        || CASE WHEN right(skeleton, 1) = E'\x06' THEN '' ELSE '%' END
$$;

-- Returns the exact regex; `by_scan`, the cheapest exact condition on a column `text`; `by_trigrams`,
-- one that the trigram index can serve; and `by_pairs`, a condition on blocks. The last two are null
-- where they would narrow nothing. `weak` says that the trigrams are only those of a word's edge,
-- and `folds` that some pattern ignores case.
CREATE OR REPLACE FUNCTION beadgrep_store.compile_pattern(
    patterns text[], is_regex boolean, case_sensitive boolean,
    smart_case boolean DEFAULT false, word boolean DEFAULT false, whole_url boolean DEFAULT false,
    OUT regex text, OUT groups int, OUT lazy_mixed boolean,
    OUT by_scan text, OUT by_trigrams text, OUT weak boolean, OUT by_pairs text,
    OUT ascii_skeletons text[], OUT folds boolean)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    pattern text;
    spelling text;
    skeleton text;
    letter text;
    one record;
    exact_case boolean := case_sensitive OR whole_url;
    plain boolean := NOT (word OR whole_url);  -- The skeletons say all that the regex says.
    regexes text[] := '{}';
    skeletons text[] := '{}';
    traits text[] := '{}';
    scans text[] := '{}';
    lookups text[] := '{}';
    blocks text[] := '{}';
    spelled text;
    wide boolean;             -- The skeleton has a cased letter outside ASCII.
    cased boolean;
    odd text := '';
    exact text;
BEGIN
    is_regex := is_regex AND NOT whole_url;
    IF smart_case AND NOT exact_case THEN
        exact_case := wants_exact_case(patterns, is_regex);
    END IF;
    groups := 0;
    folds := false;
    FOREACH pattern IN ARRAY patterns LOOP
        IF coalesce(pattern, '') = '' OR strpos(pattern, E'\n') > 0 OR octet_length(pattern) > 4096 THEN
            RAISE invalid_parameter_value USING MESSAGE = 'a pattern is one line of 1 to 4096 bytes';
        END IF;
        one := translate_pattern(pattern, is_regex, exact_case, groups);
        regexes := regexes || one.regex;
        skeletons := skeletons || one.skeletons;
        groups := groups + one.groups;
        traits := traits || one.traits;
        folds := folds OR NOT one.exact_case;
        plain := plain AND one.exact_case = exact_case AND coalesce(one.literal = one.skeletons[1], false);
        IF octet_length(one.literal) > length(one.literal) THEN
            pattern := one.literal;
            FOREACH spelling IN ARRAY ARRAY[normalize(pattern, NFC), normalize(pattern, NFD)] LOOP
                CONTINUE WHEN spelling = pattern;
                one := translate_pattern(spelling, false, one.exact_case, 0);
                regexes := regexes || one.regex;
                skeletons := skeletons || one.skeletons;
            END LOOP;
        END IF;
    END LOOP;
    lazy_mixed := 'lazy' = ANY(traits) AND (traits && '{greedy,alternation}' OR cardinality(regexes) > 1);

    regex := '(?:' || array_to_string(regexes, ')|(?:') || ')';
    IF whole_url THEN
        -- Not inside another URL, and followed by nothing but closing punctuation or a fragment.
        regex := '(?<![A-Za-z0-9@]|[A-Za-z0-9][./-]|://|://[^][\s<>"''()]*[=/])(?:' || regex
                 || ')(?![.,;:!?*_~'']*[[:alnum:]/%&=+@$(-])';
    ELSIF word THEN
        -- A decomposed accent, or a vowel sign, is part of its word.
        regex := format('(?<!%1$s)(?:%2$s)(?!%1$s)',
                        '[\w\u0300-\u036F\u0483-\u0489\u0591-\u05BD\u064B-\u065F\u0900-\u0963\u0981-\u0DF3'
                        '\u0E47-\u0E4E\u1AB0-\u1AFF\u1DC0-\u1DFF\u20D0-\u20FF\u3099\u309A]', regex);
    END IF;
    IF 'folded backref' = ANY(traits) THEN
        regex := '(?i)' || regex;
    END IF;
    PERFORM '' ~ regex;
    -- As a function call, so that the planner never hands the whole regex to pg_trgm.
    exact := format('textregexeq(text, %L)', regex);

    weak := false;
    FOREACH skeleton IN ARRAY skeletons LOOP
        IF cardinality(skeletons) > 2000 OR skeleton ~ '^[\x01-\x06]*$' AND skeleton <> E'\x05\x06' THEN
            by_scan := exact;
            RETURN;
        END IF;
        spelled := '';
        wide := false;
        IF folds AND octet_length(skeleton) > length(skeleton) THEN
            FOREACH letter IN ARRAY string_to_array(skeleton, NULL) LOOP
                wide := wide OR ascii(letter) > 127 AND other_cases(ascii(letter), ascii(letter)) <> '';
                spelled := spelled || CASE WHEN letter IN (E'\x01', E'\x04', E'\x05', E'\x06') THEN '.*'
                                           WHEN letter IN (E'\x02', E'\x03') THEN '.'
                                           ELSE letter_regex(letter, false) END;
            END LOOP;
        END IF;
        cased := folds AND skeleton ~ '[A-Za-z]';
        IF wide THEN
            scans := scans || exact;
            lookups := lookups || format('text ~ %L', spelled);
        ELSIF cased THEN
            scans := scans || format('lower(text COLLATE "C") LIKE %L', like_pattern(lower(skeleton COLLATE "C")));
            lookups := lookups || format('text ILIKE %L', like_pattern(skeleton));
            odd := odd || lower(skeleton COLLATE "C");
            plain := plain AND skeleton !~ 'İ';
        ELSE
            scans := scans || format('text LIKE %L', like_pattern(skeleton));
            -- pg_trgm may lower these two by their place in a word, and a pattern's is unknown.
            lookups := lookups || format('text LIKE %L', like_pattern(translate(skeleton, 'Σİ', E'\x02\x02')));
            plain := plain AND skeleton !~ '[Σİ]';
        END IF;
        IF skeleton !~ '[[:alnum:]]{3}' THEN
            weak := true;
            IF skeleton !~ '[[:alnum:]]{2}[^[:alnum:]\x01-\x05]|[^[:alnum:]\x01-\x04\x06][[:alnum:]]{2}' THEN
                lookups := lookups || NULL::text;
            END IF;
        END IF;
        plain := plain AND NOT wide;
    END LOOP;

    -- Three letters outside ASCII bear on ASCII patterns: ſ is an s, the Kelvin sign is a k, and İ,
    -- which ILIKE lowers to i, is no i. Lines that hold them go to the regex.
    spelled := concat_ws(' OR ', CASE WHEN strpos(odd, 's') > 0 THEN 'text LIKE ''%ſ%''' END,
                                 CASE WHEN strpos(odd, 'k') > 0 THEN U&'text LIKE ''%\212A%''' END);
    by_scan := CASE
        WHEN exact = ANY(scans) OR cardinality(scans) > 8 THEN exact
        WHEN plain THEN format('(%s)', concat_ws(' OR ', array_to_string(scans, ' OR '),
                                                 '(' || nullif(spelled, '') || ') AND ' || exact))
        ELSE format('CASE WHEN %s THEN %s ELSE false END',
                    concat_ws(' OR ', array_to_string(scans, ' OR '), nullif(spelled, '')), exact) END;
    IF array_position(lookups, NULL) IS NULL THEN
        IF strpos(odd, 's') > 0 THEN
            lookups := lookups || 'text LIKE ''%ſ%'''::text;
        END IF;
        by_trigrams := format('(%s)', array_to_string(lookups, ' OR ')) || CASE
            WHEN NOT plain THEN ' AND ' || exact
            WHEN odd ~ '[is]' THEN format(' AND (octet_length(text) = length(text) OR %s)', exact)
            ELSE '' END;
    END IF;
    IF array_to_string(skeletons, '') ~ '^[\x01-~]*$' THEN
        ascii_skeletons := skeletons;
    END IF;
    IF weak THEN
        FOREACH skeleton IN ARRAY skeletons LOOP
            blocks := blocks || ('pairs @> ' || quote_literal(nullif(pair_keys(skeleton), '{}')) || '::smallint[]');
        END LOOP;
        by_pairs := CASE WHEN array_position(blocks, NULL) IS NULL THEN '(' || array_to_string(blocks, ' OR ') || ')' END;
    END IF;
END $$;
