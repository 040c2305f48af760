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

-- The members of a class that has only ASCII letters and digits, and at most 16; else null.
CREATE OR REPLACE FUNCTION beadgrep_store.alphanumeric_members(ranges int[], exact_case boolean) RETURNS text[]
LANGUAGE sql IMMUTABLE AS $$
    SELECT array_agg(member) FROM (
        SELECT DISTINCT CASE WHEN exact_case THEN chr(code) ELSE lower(chr(code) COLLATE "C") END AS member
        FROM generate_series(1, cardinality(ranges), 2) i, generate_series(ranges[i], ranges[i + 1]) code
        WHERE 0 < ALL(ranges) AND 128 > ALL(ranges)) m
    HAVING count(*) <= 16 AND bool_and(member ~ '[0-9A-Za-z]')
$$;

-- An escape such as \p{Lu} or \P{Greek}, as members of a bracket expression. As in ripgrep, the other cases
-- are added before a negation is applied.
CREATE OR REPLACE FUNCTION beadgrep_store.unicode_members(escape text, exact_case boolean) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    storable int4multirange := '{[1,55296),[57344,1114112)}';  -- No text holds a NUL or a surrogate.
    codes int4multirange := unicode_class(escape);
BEGIN
    IF NOT exact_case THEN
        SELECT codes + coalesce(range_agg(int4range(letter, letter + 1)), '{}') INTO codes
        FROM case_folds WHERE folded IN (SELECT folded FROM case_folds WHERE letter <@ codes);
    END IF;
    codes := CASE WHEN (left(escape, 2) = '\P') <> (strpos(escape, '!=') > 0) THEN storable - codes ELSE storable * codes END;
    -- A bracket expression cannot be empty, so an empty class gets a member that no text holds.
    RETURN (SELECT coalesce(string_agg(regex_char(lower(r)) || '-' || regex_char(upper(r) - 1), ''), '\uD800')
            FROM unnest(codes) r);
END $$;

-- PostgreSQL takes no bound over 255, so a larger repeat of `atom` is written as several.
CREATE OR REPLACE FUNCTION beadgrep_store.long_repeat(atom text, low int, high int, is_lazy boolean) RETURNS text
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    lazy_mark text := CASE WHEN is_lazy THEN '?' ELSE '' END;
BEGIN
    IF greatest(low, high) > 2000 OR high < low THEN
        PERFORM refuse_regex('invalid repetition count', 'Give bounds of up to 2000, the lower one first.');
    END IF;
    RETURN repeat(atom || '{255}', low / 255) || format('%s{%s}', atom, low % 255) || CASE
        WHEN high IS NULL THEN atom || '*' || lazy_mark
        ELSE repeat(atom || '{0,255}' || lazy_mark, (high - low) / 255)
             || format('%s{0,%s}%s', atom, (high - low) % 255, lazy_mark) END;
END $$;

-- The regex for a token that takes characters, or for a word's edge.
CREATE OR REPLACE FUNCTION beadgrep_store.token_regex(kind text, source text, low int, ranges int[], exact_case boolean)
RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    members text := '';
    escape text;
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
        WHILE source <> '' LOOP
            escape := substring(source FROM '\\[pP](?:[A-Za-z]|\{[^}]+\})');
            EXIT WHEN escape IS NULL;
            members := members || unicode_members(escape, exact_case);
            source := replace(source, escape, '');
        END LOOP;
        RETURN '[' || repeat('^', low) || members || CASE WHEN exact_case THEN source
            ELSE replace(replace(source, '[:upper:]', '[:alpha:]'), '[:lower:]', '[:alpha:]') END || ']';
    WHEN 'edge' THEN
        RETURN format(CASE WHEN source IN ('\m', '[[:<:]]', '\b{start}') THEN '(?<!%1$s)(?=%1$s)'
                           WHEN source IN ('\M', '[[:>:]]', '\b{end}') THEN '(?<=%1$s)(?!%1$s)'
                           WHEN source = '\b{start-half}' THEN '(?<!%1$s)'
                           WHEN source = '\b{end-half}' THEN '(?!%1$s)'
                           WHEN source = '\y' THEN '(?:(?<!%1$s)(?=%1$s)|(?<=%1$s)(?!%1$s))'
                           WHEN source = '\Y' THEN '(?:(?<=%1$s)(?=%1$s)|(?<!%1$s)(?!%1$s))'
                           ELSE source END,
                      word_char());
    ELSE
        RETURN source;
    END CASE;
END $$;

-- One pattern. `groups_before` renumbers its back references when several patterns are joined. `groups` has each
-- capturing group's name, or an empty text. `literal` is null unless it is plain text with one rule for case.
CREATE OR REPLACE FUNCTION beadgrep_store.translate_pattern(
    pattern text, is_regex boolean, exact_case boolean, groups_before int, reading text,
    OUT regex text, OUT skeletons text[], OUT groups text[], OUT traits text[], OUT literal text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    t record;
    branches text[] := '{}';      -- Skeletons of the finished branches of the open group.
    branch text[] := ARRAY[''];   -- Of the branch so far, less its last atom.
    atom text[] := ARRAY[''];
    outer_groups text[] := '{}';  -- For each open group: its opener, `branches` and `branch`.
    n int;
    is_exact boolean;
    piece text;                   -- The regex for this token.
    last_piece text;
    last_kind text;
BEGIN
    regex := '';
    groups := '{}';
    traits := '{}';
    literal := '';
    -- Most patterns are plain ASCII text, which needs no tokens.
    IF reading = 'line' AND pattern ~ '^[ -~]+$' AND NOT (is_regex AND pattern ~ '[\\.^$*+?()[{|]') THEN
        FOREACH piece IN ARRAY string_to_array(pattern, NULL) LOOP
            regex := regex || letter_regex(piece, exact_case);
        END LOOP;
        literal := pattern;
        skeletons := ARRAY[pattern];
        traits := ARRAY[CASE WHEN exact_case THEN 'exact' ELSE 'folds' END];
        RETURN;
    END IF;
    FOR t IN SELECT * FROM pattern_tokens(pattern, is_regex, reading) LOOP
        literal := CASE t.kind WHEN 'char' THEN literal || t.source END;
        is_exact := coalesce(t.flagged_exact, exact_case);
        IF t.kind IN ('char', 'class', 'backref') AND NOT traits @> ARRAY[CASE WHEN is_exact THEN 'exact' ELSE 'folds' END] THEN
            traits := traits || CASE WHEN is_exact THEN 'exact' ELSE 'folds' END;
        END IF;
        piece := CASE WHEN t.kind IN ('char', 'class', 'edge') THEN token_regex(t.kind, t.source, t.low, t.ranges, is_exact)
                      ELSE t.source END;
        IF t.kind <> 'repeat' THEN
            branch := followed_by(branch, atom);
            atom := ARRAY[''];
        END IF;
        CASE t.kind
        WHEN 'char' THEN
            atom := ARRAY[CASE WHEN ascii(t.source) < 7 THEN E'\x02' ELSE t.source END];
        WHEN 'any', 'gap' THEN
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
            -- After `0x`, each member of [0-9a-f] makes a trigram, which the pattern would otherwise lack.
            IF t.low = 0 AND t.source = '' AND cardinality(branch) = 1
               AND branch[1] ~ '[0-9A-Za-z]{2}$' AND branch[1] !~ '[0-9A-Za-z]{3}' THEN
                atom := coalesce(alphanumeric_members(t.ranges, is_exact), atom);
            END IF;
        WHEN 'edge' THEN
            atom := ARRAY[CASE t.source WHEN '^' THEN E'\x05' WHEN '$' THEN E'\x06' ELSE '' END];
            traits := traits || 'constraint'::text;
        WHEN 'backref' THEN
            IF t.low > cardinality(groups) THEN
                PERFORM refuse_regex(format('there is no group %s to refer back to', t.low), 'Put that part in (...).');
            END IF;
            piece := format('(?:\%s)', t.low + groups_before);
            atom := ARRAY[E'\x01'];
            traits := traits || CASE WHEN is_exact THEN 'backref' ELSE 'folded backref' END;
        WHEN 'repeat' THEN
            IF t.source ~ '.\?$' THEN
                traits := traits || 'lazy'::text;
            ELSIF last_kind = 'close' THEN
                traits := traits || 'repeated group'::text;
            END IF;
            IF greatest(t.low, t.high) > 255 AND last_kind IN ('char', 'class', 'any') THEN
                regex := left(regex, -length(last_piece));
                piece := long_repeat(last_piece, t.low, t.high, t.source ~ '.\?$');
            END IF;
            IF t.low = 0 AND t.high = 1 AND cardinality(atom) = 1 AND atom[1] ~ '^[0-9A-Za-z]+$' THEN
                atom := atom || ''::text;
            ELSIF t.low = 0 THEN
                atom := ARRAY[E'\x01'];
            ELSIF cardinality(atom) = 1 AND length(atom[1]) = 1 AND t.low <= 16 THEN
                atom := ARRAY[repeat(atom[1], t.low)
                    || CASE WHEN t.low = t.high THEN '' WHEN atom[1] = E'\x03' THEN E'\x04' ELSE E'\x01' END];
            ELSIF t.high IS DISTINCT FROM 1 THEN
                atom := followed_by(atom, ARRAY[E'\x01']);
            END IF;
        WHEN 'or' THEN
            branches := branches || branch;
            branch := ARRAY[''];
            traits := traits || 'alternation'::text;
        WHEN 'open' THEN
            IF t.source NOT IN ('(', '(?:') THEN
                traits := traits || 'constraint'::text;
            END IF;
            IF t.source = '(' AND outer_groups && ARRAY['(?=', '(?!', '(?<=', '(?<!'] THEN
                piece := '(?:';  -- In PostgreSQL, a group inside a lookaround captures nothing.
            ELSIF t.source = '(' THEN
                groups := groups || coalesce(t.name, '');
            END IF;
            outer_groups := outer_groups || ARRAY[t.source, branches::text, branch::text];
            branches := '{}';
            branch := ARRAY[''];
        WHEN 'close' THEN
            n := cardinality(outer_groups);
            EXIT WHEN n = 0;
            atom := CASE WHEN outer_groups[n - 2] IN ('(', '(?:') THEN branches || branch ELSE ARRAY[''] END;
            branches := outer_groups[n - 1]::text[];
            branch := outer_groups[n]::text[];
            outer_groups := outer_groups[: n - 3];
        END CASE;
        regex := regex || piece;
        last_piece := piece;
        last_kind := t.kind;
    END LOOP;
    IF traits @> '{exact,folds}' THEN
        literal := NULL;
    END IF;
    IF traits @> '{exact,folded backref}' THEN
        PERFORM refuse_regex('a back reference that ignores case cannot stand beside a part that minds case',
                             'Give the whole pattern one rule for case.');
    END IF;
    IF n = 0 OR cardinality(outer_groups) > 0 THEN
        PERFORM refuse_regex('parentheses () not balanced', 'Write \( or \) for one, or search for literal text.');
    END IF;
    skeletons := branches || followed_by(branch, atom);
END $$;

-- Several patterns as one regex. `plain` says that the skeletons are all the texts that match, and that all
-- the patterns treat case alike.
--
-- A back reference ignores case only under (?i), which holds for a whole regex. The patterns that need
-- that are in `flagged`, and `regex` is null unless another pattern wants exact case. Each of the two
-- has the other's patterns too, made to fail, so that both number their groups alike.
CREATE OR REPLACE FUNCTION beadgrep_store.translate_patterns(
    patterns text[], is_regex boolean, exact_case boolean, reading text, OUT regex text, OUT flagged text,
    OUT skeletons text[], OUT groups text[], OUT by_priority boolean, OUT folds boolean, OUT plain boolean,
    OUT refers_back boolean)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    pattern text;
    one record;
    is_exact boolean;
    regexes text[];
    traits text[];
    need_flag int[] := '{}';
BEGIN
    groups := '{}';
    plain := true;
    FOREACH pattern IN ARRAY patterns LOOP
        IF coalesce(pattern, '') = '' OR reading = 'line' AND strpos(pattern, E'\n') > 0
           OR octet_length(pattern) > 4096 THEN
            RAISE invalid_parameter_value USING MESSAGE = 'a pattern is one line of 1 to 4096 bytes';
        END IF;
        one := translate_pattern(pattern, is_regex, exact_case, cardinality(groups), reading);
        groups := groups || one.groups;
        traits := traits || one.traits;
        is_exact := 'exact' = ANY(one.traits);
        plain := plain AND is_exact = exact_case AND array_to_string(one.skeletons, '') !~ '[\x01-\x06]'
                 AND NOT ('constraint' = ANY(one.traits) OR one.traits @> '{exact,folds}');
        regexes := regexes || one.regex;
        need_flag := need_flag || CASE WHEN 'folded backref' = ANY(one.traits) THEN ARRAY[cardinality(regexes)] END;
        skeletons := skeletons || one.skeletons;
        CONTINUE WHEN one.literal IS NULL OR octet_length(one.literal) = length(one.literal);
        FOREACH pattern IN ARRAY array_remove(ARRAY[normalize(one.literal, NFC), normalize(one.literal, NFD)], one.literal) LOOP
            one := translate_pattern(pattern, false, is_exact, 0, reading);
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
    -- Where only single characters repeat, and all greedily, the longest match is also the one that ripgrep
    -- prefers. Alternatives, and back references, keep PostgreSQL's rule unless something is lazy.
    by_priority := 'lazy' = ANY(traits)
        OR 'repeated group' = ANY(traits) AND NOT ('alternation' = ANY(traits) OR refers_back OR cardinality(regexes) > 1);
    FOREACH pattern IN ARRAY array_remove(groups, '') LOOP
        IF cardinality(array_positions(groups, pattern)) > 1 THEN
            PERFORM refuse_regex('two groups have the same name', 'Rename one of them.');
        END IF;
    END LOOP;
END $$;

-- Ripgrep's smart case: exact unless the patterns have a literal and none of them is a capital.
CREATE OR REPLACE FUNCTION beadgrep_store.wants_exact_case(patterns text[], is_regex boolean, reading text)
RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT coalesce(bool_or(chr(code) <> lower(chr(code))), true)
    FROM unnest(patterns) pattern, pattern_tokens(pattern, is_regex, reading) t,
         unnest(CASE t.kind WHEN 'char' THEN ARRAY[ascii(t.source)] WHEN 'class' THEN t.ranges END) code
    WHERE code > 0
$$;
