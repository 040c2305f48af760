-- Patterns that may span lines: phrases, and multi-line regexes.
--
-- Their regex runs on whole texts, or on windows of a few lines. The index finds the windows: every
-- match has an anchor, a piece of text that lies on one line.

-- Whether the line `below` goes on with the paragraph of the line `above`. Only these two are looked
-- at, so that a window gives the same answer as its whole text, in any format.
CREATE OR REPLACE FUNCTION beadgrep_store.continues(above text, below text) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    marks text;
    margin text;
BEGIN
    marks := substring(above FROM '^(?:[ \t>]|(?:[-*+]|[0-9]{1,9}[.)])[ \t])*');
    margin := substring(below FROM '^[ \t>]*');
    above := substr(above, length(marks) + 1);
    below := substr(below, length(margin) + 1);
    RETURN length(translate(margin, E' \t', '')) <= length(marks) - length(replace(marks, '>', ''))
        -- Nothing, a heading, a rule or underline, a fence, a table's row, or a callout's title.
        AND above !~ '^(?:[-=*_ \t]*$|#{1,6}(?:[ \t]|$)|```[^`]*$|~~~|\||\[![[:alpha:]]+\])'
        AND below !~ '^(?:[-=*_ \t]*$|#{1,6}(?:[ \t]|$)|```[^`]*$|~~~|\||(?:[-*+]|1[.)])[ \t])'
        -- Another number starts an item only left of the text above.
        AND NOT (below ~ '^[0-9]{1,9}[.)][ \t]' AND length(margin) < length(marks))
        AND NOT (above ~ '\s\|\s' AND below ~ '\s\|\s');
END $$;

-- `body`, with \x01 for each line break that a phrase may not cross. Only those after a line that fits
-- `tail` are judged: no match can reach the others. A key of front matter ends a phrase too, so a window
-- with a line that looks like one must be its whole text.
CREATE OR REPLACE FUNCTION beadgrep_store.in_paragraphs(body text, tail text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    front_lines int := 0;
BEGIN
    IF left(body, 100) ~ '^---[ \t]*\n' THEN
        front_lines := regexp_count(left(body, regexp_instr(body, '\n(?:---|\.\.\.)[ \t]*(?:\n|$)')), '\n');
    END IF;
    RETURN (SELECT string_agg(line || CASE
                WHEN below IS NULL THEN ''
                WHEN line = '' OR below = '' THEN E'\x01'
                WHEN n < front_lines AND below ~ '^[ \t]*[^\s:]+:(?:[ \t]|$)' THEN E'\x01'
                -- Most breaks lie between two plain lines, which need no regex.
                WHEN ascii(line) | 32 BETWEEN 97 AND 122 AND ascii(below) | 32 BETWEEN 97 AND 122
                     AND strpos(line, '|') = 0 THEN E'\n'
                WHEN line !~ tail THEN E'\x01'
                WHEN beadgrep_store.continues(line, below) THEN E'\n' ELSE E'\x01' END, '')
            FROM (SELECT n, line, lead(line) OVER (ORDER BY n) AS below
                  FROM string_to_table(body, E'\n') WITH ORDINALITY l (line, n) ORDER BY n) l);
END $$;

-- How matches of the patterns may cross line breaks. A line that one enters from above fits `head`, and
-- a line whose break one takes fits `tail`; both are null if a match depends on more than its own text.
-- A match goes on for at most `reach` lines, not counting blank ones if it `stretches`.
CREATE OR REPLACE FUNCTION beadgrep_store.crossings(
    patterns text[], is_regex boolean, exact_case boolean, reading text,
    OUT head text, OUT tail text, OUT reach int, OUT stretches boolean)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    pattern text;
    t record;
    regex text;
    depth int := 0;
    -- A branch is runs that stay on a line, with bridges between them that may leave it.
    run text := '';
    bridge text;          -- The characters of the bridge before `run`, as alternatives.
    atom text := '';      -- The last character or group, with its repeat.
    members text := '';
    breaks numeric := 0;  -- How many line breaks `atom` may take.
    last text;            -- The token before: 'blank' or 'break' if it may take one.
    heads text[] := '{}';
    tails text[] := '{}';
    total numeric := 0;
BEGIN
    stretches := false;
    FOREACH pattern IN ARRAY patterns LOOP
        FOR t IN SELECT * FROM pattern_tokens(pattern, is_regex, reading)
                 UNION ALL SELECT 'or', '|', NULL, NULL, NULL, NULL, NULL LOOP
            IF t.kind = 'backref' OR t.kind = 'repeat' AND greatest(t.low, t.high) > 255
               OR t.kind = 'open' AND t.source NOT IN ('(', '(?:')
               OR t.kind = 'edge' AND t.source IN ('\A', '\Z') THEN
                RETURN;
            END IF;
            IF depth = 0 AND t.kind <> 'repeat' THEN
                IF breaks = 0 THEN
                    run := run || atom;
                ELSIF run = '' AND bridge IS NOT NULL THEN
                    bridge := bridge || members;
                    tails[cardinality(tails)] := left(tails[cardinality(tails)], -2) || members || ')*';
                ELSE
                    heads := heads || CASE WHEN bridge IS NOT NULL THEN ARRAY[format('(?:%s)*(?:%s|$)', bridge, run)] END;
                    bridge := substr(members, 2);
                    tails := tails || format('(?:^|%s)(?:%s)*', run, bridge);
                    run := '';
                END IF;
                total := total + breaks;
                atom := '';
                members := '';
                breaks := 0;
                IF t.kind = 'or' THEN
                    heads := heads || CASE WHEN bridge IS NOT NULL THEN ARRAY[format('(?:%s)*(?:%s|$)', bridge, run)] END;
                    run := '';
                    bridge := NULL;
                    CONTINUE;
                END IF;
            END IF;
            regex := token_regex(t.kind, t.source, t.low, t.ranges, coalesce(t.flagged_exact, exact_case));
            atom := atom || regex;
            depth := depth + (t.kind = 'open')::int - (t.kind = 'close')::int;
            IF t.kind = 'repeat' AND last = 'blank' THEN
                stretches := true;
            ELSIF t.kind = 'repeat' AND last IN ('break', 'close') AND breaks > 0 THEN
                breaks := least(breaks * greatest(coalesce(t.high, 1000), 1), 1000);
            END IF;
            last := t.kind;
            IF t.kind IN ('char', 'class', 'any', 'gap') THEN
                members := members || '|' || CASE t.kind WHEN 'gap' THEN format('[%s>]', blanks()) ELSE regex END;
                IF t.kind = 'gap' OR t.source = E'\n' OR t.kind <> 'char' AND E'\n' ~ regex THEN
                    breaks := breaks + 1;
                    last := CASE WHEN t.source IN (E'\n', format('[%s\n]', blanks())) THEN 'blank' ELSE 'break' END;
                END IF;
            END IF;
        END LOOP;
    END LOOP;
    head := coalesce('^(?:' || nullif(array_to_string(heads, '|'), '') || ')', '$.');
    tail := coalesce('(?:' || nullif(array_to_string(tails, '|'), '') || ')$', '$.');
    reach := CASE WHEN total <= 64 THEN total END;
END $$;

-- Of a skeleton's pieces that lie on one line, the one that the fewest lines may hold, by the sample
-- of trigrams `counted`. Empty if it has none.
CREATE OR REPLACE FUNCTION beadgrep_store.anchor_of(skeleton text, counted int) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce((
        SELECT piece FROM regexp_split_to_table(replace(skeleton, E'\n', E'\x06\x01\x05'), '[\x01\x02]') piece
        WHERE piece ~ '[^\x01-\x06]'
        ORDER BY (SELECT min(coalesce((SELECT share FROM trigram_shares WHERE vault = counted AND trigram = key), 2e-5))
                         / sqrt(count(*))
                  -- The trigrams that it has whatever stands beside it.
                  FROM unnest(show_trgm('q' || piece || 'q')) key WHERE key = ANY(show_trgm('z' || piece || 'z'))
                  HAVING count(*) > 0),
                 length(piece) DESC
        LIMIT 1), '');
END $$;

-- Conditions that spare most lines the regexes, which take ten times as long: the line may hold the
-- `whole` phrase, be `entered` by it from above, or be `exited`. They judge ASCII alone.
CREATE OR REPLACE FUNCTION beadgrep_store.phrase_tests(
    phrase text, odd_only boolean, OUT whole text, OUT entered text, OUT exited text)
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    words text[] := string_to_array(lower(phrase COLLATE "C"), ' ');
    wide text := 'octet_length(text) > length(text)';
BEGIN
    IF phrase IS NULL OR phrase !~ '^[!-=?-~]+(?: [!-=?-~]+)*$' THEN
        SELECT 'true', 'true', 'true' INTO whole, entered, exited;
        RETURN;
    END IF;
    whole := format('(%s OR lower(text COLLATE "C") LIKE %L%s)', wide, like_pattern(array_to_string(words, E'\x01')),
                    CASE WHEN odd_only THEN ' AND textregexeq(text, ''\S(?: \s|[\t-\r])'')' END);
    entered := format('(%s OR lower(CASE WHEN ascii(text) > 62 THEN text ELSE ltrim(text, %L) END COLLATE "C") ^@ ANY(%L))',
                      wide, E'> \t\x0b\f\r', words[2:]);
    exited := format('(%s OR ascii(right(text, 1)) <= 32 OR lower(right(text, 20) COLLATE "C") LIKE ANY(%L))', wide,
                     ARRAY(SELECT like_pattern(right(word, 20) || E'\x06') FROM unnest(trim_array(words, 1)) word));
END $$;

-- `lines` has the regex for texts, and conditions for the lines that hold an anchor and may be part of a
-- match. With `odd_only` they leave out lines on which a phrase can only be as it was typed. `entered` and
-- `exited` are the conditions that a line fits `head` and `tail`.
CREATE FUNCTION beadgrep_store.compile_spanning(
    patterns text[], is_regex boolean, case_sensitive boolean, smart_case boolean, word boolean,
    line_regexp boolean, is_phrase boolean, counted int, odd_only boolean,
    OUT lines beadgrep_store.compiled_pattern, OUT entered text, OUT exited text, OUT tail text, OUT reach int,
    OUT stretches boolean)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    reading text := CASE WHEN is_phrase THEN 'phrase' ELSE 'multiline' END;
    exact boolean := case_sensitive OR smart_case AND wants_exact_case(patterns, is_regex, reading);
    t record;
    regex text;
    head text;
    quick record;
    test text := 'true';
BEGIN
    IF octet_length(array_to_string(patterns, '')) > length(array_to_string(patterns, '')) THEN
        patterns := patterns || ARRAY(
            SELECT spelling FROM unnest(patterns) p, unnest(ARRAY[normalize(p, NFC), normalize(p, NFD)]) spelling
            WHERE spelling <> p AND octet_length(spelling) <= 4096 AND NOT (is_regex AND p ~ '[][*+?{(]'));
    END IF;
    t := translate_patterns(patterns, is_regex, exact, reading);
    IF t.regex IS NOT NULL AND t.flagged IS NOT NULL THEN
        PERFORM refuse_regex('across lines, a back reference that ignores case cannot stand beside an exact pattern',
                             'Search for each by itself.');
    END IF;
    -- Under (?w), ^ and $ hold at each line, and nothing else minds a line break.
    regex := coalesce('(?w)' || bounded(t.regex, word, false, line_regexp), '(?iw)' || bounded(t.flagged, word, false, line_regexp));
    IF is_phrase AND line_regexp THEN
        regex := format('(?<![^\n\x01])(?:%s)(?![^\n\x01])', t.regex);
    END IF;
    SELECT * INTO head, tail, reach, stretches FROM crossings(patterns, is_regex, exact, reading);
    IF head IS NOT NULL THEN
        quick := phrase_tests(CASE WHEN is_phrase AND cardinality(patterns) = 1 THEN patterns[1] END, odd_only);
        entered := format('(%s AND textregexeq(text, %L))', quick.entered, head);
        exited := format('(%s AND textregexeq(text, %L))', quick.exited, tail);
        -- A CASE, so that the planner keeps the order.
        test := format('CASE WHEN %s AND textregexeq(text, %L) OR %s THEN true ELSE %s END',
                       quick.whole, regex, exited, entered);
    ELSE
        PERFORM '' ~ regex;
    END IF;
    IF reach IS DISTINCT FROM 0 THEN
        t.skeletons := ARRAY(SELECT DISTINCT anchor_of(s, counted) FROM unnest(t.skeletons) s);
    END IF;
    lines := narrowed(ROW(regex, t.groups, t.by_priority, test, NULL, false, NULL, NULL, t.folds, t.skeletons), false);
END $$;
