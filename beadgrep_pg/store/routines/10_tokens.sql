-- The first half of the pattern compiler: a pattern as a list of tokens.

CREATE OR REPLACE FUNCTION beadgrep_store.refuse_regex(fault text, remedy text) RETURNS void
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RAISE invalid_regular_expression
        USING MESSAGE = 'invalid regular expression: ' || fault, HINT = remedy;
END $$;

-- Members of bracket expressions. White space is Unicode's, spelled out because locales differ on the
-- no-break spaces. `blanks` is all of it but the line break.
CREATE OR REPLACE FUNCTION beadgrep_store.blanks() RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT ' \t\v-\r\u0085\u00A0\u1680\u2000-\u200A\u2028\u2029\u202F\u205F\u3000'
$$;

CREATE OR REPLACE FUNCTION beadgrep_store.non_spaces() RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '\u0001-\u0008\u000E-\u001F!-\u0084\u0086-\u009F\u00A1-\u167F\u1681-\u1FFF\u200B-\u2027'
           '\u202A-\u202E\u2030-\u205E\u2060-\u2FFF\u3001-\U0010FFFF'
$$;

-- A decomposed accent, or a vowel sign, is part of its word.
CREATE OR REPLACE FUNCTION beadgrep_store.word_char() RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT '[\w\u0300-\u036F\u0483-\u0489\u0591-\u05BD\u064B-\u065F\u0900-\u0963\u0981-\u0DF3'
           '\u0E31\u0E34-\u0E3A\u0E47-\u0E4E\u1AB0-\u1AFF\u1DC0-\u1DFF\u20D0-\u20FF\u3099\u309A]'
$$;

-- The characters of an escape such as \p{Greek} or \pL, less any negation. As in ripgrep, a name may be written
-- in any case, with spaces, hyphens and underscores, and after `gc=` or `sc=`.
CREATE OR REPLACE FUNCTION beadgrep_store.unicode_class(escape text) RETURNS int4multirange
LANGUAGE plpgsql STABLE AS $$
DECLARE
    wanted text := regexp_replace(translate(lower(substr(escape, 3) COLLATE "C"), '{} _-', ''),
                                  '^(?:gc|generalcategory|sc|script)(?:!?=|:)', '');
    found_codes int4multirange := (SELECT codes FROM unicode_classes WHERE name IN (wanted, substring(wanted FROM '^is(.*)')));
BEGIN
    IF found_codes IS NULL THEN
        PERFORM refuse_regex(left(escape, 40) || ' names no Unicode class',
                             'Name a general category, as in \p{Lu}, or a script, as in \p{Greek}.');
    END IF;
    RETURN found_codes;
END $$;

-- The escape at the start of `rest`: its length, and the code of the character that it spells, if any.
CREATE OR REPLACE FUNCTION beadgrep_store.read_escape(rest text, OUT size int, OUT code int)
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    c text := substr(rest, 2, 1);
    digits text;
BEGIN
    size := 2;
    IF c = '' THEN
        PERFORM refuse_regex('it ends in a backslash', 'Write \\ for a backslash.');
    ELSIF c !~ '[0-9A-Za-z]' THEN
        code := ascii(c);
    ELSIF strpos('abBefnrtv', c) > 0 THEN
        code := (ARRAY[7, 8, 92, 27, 12, 10, 13, 9, 11])[strpos('abBefnrtv', c)];
    ELSIF c = 'c' AND length(rest) > 2 THEN
        size := 3;
        code := ascii(substr(rest, 3, 1)) & 31;
    ELSIF c IN ('p', 'P') THEN
        size := length(substring(rest FROM '^..(?:[A-Za-z]|\{[^{}]+\})'));
        IF size IS NULL THEN
            PERFORM refuse_regex(format('\%s lacks the name of a class', c), 'Write it as in \p{L}, or \\ for a backslash.');
        END IF;
    ELSIF rest ~ '^.[xuU]\{0*[0-9a-fA-F]{1,7}\}' THEN
        size := strpos(rest, '}');
        code := ('x' || right('0000000' || substr(rest, 4, size - 4), 8))::bit(32)::int;
    ELSIF c IN ('x', 'u', 'U') THEN
        digits := substring(rest FROM CASE c WHEN 'x' THEN '^..([0-9a-fA-F]{1,7})'
                                             WHEN 'u' THEN '^..([0-9a-fA-F]{4})'
                                             ELSE '^..(00[0-9a-fA-F]{6})' END);
        IF digits IS NULL THEN
            PERFORM refuse_regex(format('\%s lacks its hex digits', c), 'Write \x41, \x{1F600}, \u0041 or \U00000041.');
        END IF;
        size := 2 + length(digits);
        code := ('x' || lpad(digits, 8, '0'))::bit(32)::int;
    ELSIF rest ~ '^.(0|[1-3][0-7][0-7])' THEN
        digits := substring(rest FROM '^.([0-7]{1,3})');
        size := 1 + length(digits);
        code := digits::int / 100 * 64 + digits::int / 10 % 10 * 8 + digits::int % 10;
    ELSIF strpos('dDsSwWAZmMyY123456789', c) = 0 THEN
        PERFORM refuse_regex(format('\%s is not a known escape', c), CASE
            WHEN c = 'K' THEN 'Use a lookbehind, (?<=...).'
            WHEN c = 'h' THEN 'Use [ \t].'
            WHEN c IN ('Q', 'E') THEN 'Search for it as literal text.'
            ELSE 'For a backslash, write \\ or search for literal text.' END);
    END IF;
    IF code > 1114111 OR code BETWEEN 55296 AND 57343 THEN
        PERFORM refuse_regex(left(rest, size) || ' is no character', 'Write four hex digits after \u.');
    END IF;
END $$;

-- The bracket expression at the start of `rest`. `ranges` holds first and last codes in turn,
-- and `named` the members that are no range, such as [:alpha:] and \p{L}.
CREATE OR REPLACE FUNCTION beadgrep_store.read_bracket(
    rest text, OUT size int, OUT negated boolean, OUT ranges int[], OUT named text)
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    chars text[] := string_to_array(rest, NULL);
    i int;
    code int;
    step int;
    member text;
    in_range boolean := false;
    may_range boolean := false;
BEGIN
    negated := coalesce(chars[2] = '^', false);
    i := 2 + negated::int;
    ranges := '{}';
    named := '';
    LOOP
        IF chars[i] IS NULL THEN
            PERFORM refuse_regex('brackets [] not balanced', 'Write \[ for a bracket, or search for literal text.');
        END IF;
        EXIT WHEN chars[i] = ']' AND i > 2 + negated::int;
        IF chars[i] || chars[i + 1] IN ('&&', '--') AND i > 2 + negated::int AND chars[i + 2] <> ']' THEN
            PERFORM refuse_regex('classes have no set operations', 'Use a lookahead, as in (?![aeiou])[a-z].');
        END IF;
        code := ascii(chars[i]);
        step := 1;
        IF chars[i] = '-' AND may_range AND chars[i + 1] <> ']' THEN
            in_range := true;
            may_range := false;
            i := i + 1;
            CONTINUE;
        ELSIF chars[i] = '[' AND chars[i + 1] IN (':', '.', '=') THEN
            member := substring(substr(rest, i) FROM '^(\[([:.=]).[^]]*\2\])');
            IF member IS NULL THEN
                PERFORM refuse_regex('a named class is not closed', 'Write it as in [[:alpha:]].');
            END IF;
            step := length(member);
            code := CASE WHEN step = 5 AND chars[i + 1] <> ':' THEN ascii(chars[i + 2]) END;
        ELSIF chars[i] = '\' THEN
            SELECT e.size, e.code INTO step, code FROM read_escape(substr(rest, i, 80)) e;
            member := substr(rest, i, step);
        END IF;
        IF in_range THEN
            IF code IS NULL OR code < ranges[cardinality(ranges)] THEN
                PERFORM refuse_regex('invalid character range', 'Put a literal - last in its brackets.');
            END IF;
            ranges[cardinality(ranges)] := code;
        ELSIF member IN ('\d', '[:digit:]') THEN
            ranges := ranges || ARRAY[48, 57];
        ELSIF code IS NULL THEN
            -- ICU and PG_UNICODE_FAST take these signs for no punctuation, and know other digits.
            named := named || CASE member WHEN '[:punct:]' THEN '[:punct:]$+<=>^`|~'
                                          WHEN '\D' THEN '\u0001-/:-\U0010FFFF'
                                          WHEN '\s' THEN blanks() || '\n'
                                          WHEN '\S' THEN non_spaces() ELSE member END;
        ELSE
            ranges := ranges || ARRAY[code, code];
        END IF;
        may_range := code IS NOT NULL AND NOT in_range;
        in_range := false;
        member := NULL;
        i := i + step;
    END LOOP;
    size := i;
END $$;

-- The flags that hold after `change`, such as `i-s`, is applied to `flags`. Case has three states: `i` ignores
-- it, `c` minds it, and with neither the search's own setting holds.
CREATE OR REPLACE FUNCTION beadgrep_store.changed_flags(flags text, change text) RETURNS text
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    turned_on text := split_part(change, '-', 1);
    turned_off text := split_part(change, '-', 2);
    case_flag text := CASE WHEN strpos(turned_off, 'i') > 0 THEN 'c' ELSE substring(turned_on FROM '([ci])[^ci]*$') END;
BEGIN
    IF strpos(turned_off, 'u') > 0 THEN
        PERFORM refuse_regex('Unicode cannot be turned off', 'For ASCII alone, write a class such as [0-9A-Za-z_].');
    END IF;
    flags := translate(flags || turned_on, turned_off, '');
    RETURN CASE WHEN case_flag IS NULL THEN flags ELSE translate(flags, 'ci', '') || case_flag END;
END $$;

-- Kinds: char, class, any (one character), edge (no width), open, close, or, repeat, backref, and gap (the
-- space between a phrase's words). `reading` is line, multiline or phrase. `flagged_exact` is null where no flag
-- of the pattern decides the token's case. `name` is that of a group that the token opens.
CREATE OR REPLACE FUNCTION beadgrep_store.pattern_tokens(pattern text, is_regex boolean, reading text)
RETURNS TABLE (kind text, source text, low int, high int, ranges int[], flagged_exact boolean, name text)
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    chars text[];
    flags text := 'm';
    outer_flags text[] := '{}';  -- Those to restore as each open group closes, innermost first.
    change text;
    rest text;
    bounds text[];
    negated boolean;
    step int;
    i int := 1;
BEGIN
    IF is_regex AND left(pattern, 4) IN ('***=', '***:') THEN
        is_regex := substr(pattern, 4, 1) = ':';
        pattern := substr(pattern, 5);
    END IF;
    -- PostgreSQL's own flags can only come first.
    IF is_regex AND left(pattern, 2) = '(?' AND pattern ~ '^..[cimnpqstwx]+\)' THEN
        change := substring(pattern FROM '^..([a-z]+)');
        flags := changed_flags(flags, change);
        pattern := substr(pattern, length(change) + 4);
        is_regex := strpos(flags, 'q') = 0;
    END IF;
    IF reading = 'phrase' THEN
        pattern := regexp_replace(pattern, format('[%s\n]+', blanks()), ' ', 'g');
    ELSIF reading = 'multiline' THEN
        pattern := replace(pattern, E'\r\n', E'\n');
    END IF;
    chars := string_to_array(pattern, NULL);
    WHILE i <= cardinality(chars) LOOP
        source := chars[i];
        kind := 'char';
        step := 1;
        name := NULL;
        flagged_exact := CASE WHEN strpos(flags, 'i') > 0 THEN false WHEN strpos(flags, 'c') > 0 THEN true END;
        IF reading = 'phrase' THEN
            IF source = ' ' THEN
                kind := 'gap';
                source := format('(?:[%1$s]+|[%1$s]*\n[%1$s>]*)', blanks());
            ELSIF source IN ('''', '’') THEN
                kind := 'any';
                source := '[''’]';
            END IF;
        ELSIF is_regex AND strpos(flags, 'x') > 0 AND source IN (' ', E'\t', E'\n', '#') THEN
            IF source = '#' THEN
                step := strpos(substr(pattern, i) || E'\n', E'\n');
            END IF;
            kind := NULL;
        ELSIF is_regex AND strpos('\.^$*+?()[{|', source) > 0 THEN
            rest := substr(pattern, i);
            CASE source
            WHEN '.' THEN
                kind := 'any';
                source := CASE WHEN reading = 'line' OR strpos(flags, 's') > 0 THEN '.' ELSE '[^\n]' END;
            WHEN '^', '$' THEN
                kind := 'edge';
                IF reading = 'multiline' AND strpos(flags, 'm') = 0 THEN
                    source := CASE source WHEN '^' THEN '\A' ELSE '\Z' END;
                END IF;
            WHEN '|' THEN kind := 'or';
            WHEN ')' THEN
                kind := 'close';
                flags := coalesce(outer_flags[1], flags);
                outer_flags := outer_flags[2:];
            WHEN '(' THEN
                source := substring(rest FROM '^\((?!\?)|^\(\?(?:[=!]|<[=!]|#[^)]*\)|P?<[[:alpha:]_][][:alnum:]_.[]*>|:'
                                              '|[imsxuUR]*(?:-?[imsxuUR])[imsxuUR]*[:)])');
                IF source IS NULL THEN
                    PERFORM refuse_regex(format('%s opens no known kind of group', left(rest, 4)),
                                         'Groups are (...), (?:...), (?<name>...), (?i:...) and lookarounds.');
                END IF;
                step := length(source);
                -- A comment, and flags that stand alone, open no group.
                kind := CASE WHEN right(source, 1) <> ')' THEN 'open' END;
                IF kind = 'open' THEN
                    outer_flags := flags || outer_flags;
                END IF;
                name := substring(source FROM '^..P?<(.+)>$');
                change := substring(source FROM '^..([-A-Za-z]+)[:)]$');
                IF name IS NOT NULL THEN
                    source := '(';
                ELSIF change IS NOT NULL THEN
                    source := '(?:';
                    flags := changed_flags(flags, change);
                END IF;
            WHEN '*', '+', '?', '{' THEN
                IF rest ~ '^\{,[0-9]+\}' THEN
                    PERFORM refuse_regex('a repeat lacks its lower bound', 'Write {0,N}.');
                END IF;
                bounds := regexp_match(rest, '^(?:[*+?]|\{([0-9]{1,9})(,?)([0-9]{0,9})\})\??');
                IF bounds IS NOT NULL THEN
                    kind := 'repeat';
                    low := coalesce(bounds[1]::int, (source = '+')::int);
                    high := CASE WHEN source = '?' THEN 1 WHEN bounds[2] = '' THEN low
                                 ELSE nullif(bounds[3], '')::int END;
                    source := substring(rest FROM '^(?:[*+?]|\{[^}]*\})\??');
                    step := length(source);
                    IF strpos(flags, 'U') > 0 THEN  -- It swaps lazy and greedy.
                        source := CASE WHEN source ~ '.\?$' THEN left(source, -1) ELSE source || '?' END;
                    END IF;
                ELSIF rest ~ '^\{[0-9]' THEN
                    PERFORM refuse_regex('braces {} not balanced', 'Write \{ for a brace, or search for literal text.');
                END IF;
            WHEN '[' THEN
                IF left(rest, 7) IN ('[[:<:]]', '[[:>:]]') THEN
                    kind := 'edge';
                    source := left(rest, 7);
                    step := 7;
                ELSE
                    kind := 'class';
                    SELECT * INTO step, negated, ranges, source FROM read_bracket(rest);
                    low := negated::int;
                END IF;
            ELSE
                source := left(rest, 2);
                step := 2;
                IF rest ~ '^.b\{(?:start|end)(?:-half)?\}' THEN
                    kind := 'edge';
                    step := strpos(rest, '}');
                    source := left(rest, step);
                ELSIF reading = 'multiline' AND chars[i + 1] IN ('A', 'Z', 'z') THEN
                    kind := 'edge';
                    source := upper(source COLLATE "C");
                ELSIF reading = 'multiline' AND left(rest, 4) = '\r\n' THEN
                    kind := NULL;
                ELSIF chars[i + 1] IN ('b', 'B', '<', '>', 'A', 'Z', 'z', 'm', 'M', 'y', 'Y') THEN
                    kind := 'edge';
                    source := CASE source WHEN '\A' THEN '^' WHEN '\Z' THEN '$' WHEN '\z' THEN '$'
                                          ELSE translate(source, 'bB<>', 'yYmM') END;
                ELSE
                    SELECT * INTO step, low FROM read_escape(left(rest, 80));
                    IF low = 0 THEN
                        PERFORM refuse_regex('no text holds a NUL', 'Leave it out.');
                    ELSIF low = 10 AND reading = 'line' THEN
                        PERFORM refuse_regex('no line holds a line break', 'To match across lines, add -U (multiline).');
                    ELSIF low IS NOT NULL THEN
                        source := chr(low);
                    ELSIF source = '\d' THEN
                        SELECT 'class', '', 0, ARRAY[48, 57] INTO kind, source, low, ranges;
                    ELSIF source IN ('\p', '\P') THEN
                        SELECT 'class', left(rest, step), 0, '{}' INTO kind, source, low, ranges;
                    ELSIF source ~ '[1-9]' THEN
                        kind := 'backref';
                        low := substring(rest FROM '^.([0-9]{1,3})')::int;
                        step := 1 + length(low::text);
                    ELSE
                        kind := 'any';
                        source := CASE source WHEN '\D' THEN '[^0-9]' WHEN '\s' THEN format('[%s\n]', blanks())
                                              WHEN '\S' THEN format('[^%s\n]', blanks()) ELSE source END;
                    END IF;
                END IF;
            END CASE;
        END IF;
        IF kind IS NOT NULL THEN
            RETURN NEXT;
        END IF;
        i := i + step;
    END LOOP;
END $$;
