-- What a replace would make of each line. The service does this in Python (`search/engine/template.py` and
-- `backtracking.py`), and a property test holds the two together.

-- A replacement in pieces. Each is a text, or else the number of a group, where 0 is the whole match.
CREATE OR REPLACE FUNCTION beadgrep_store.replacement_pieces(
    replacement text, is_regex boolean, group_names text[], OUT texts text[], OUT groups int[])
LANGUAGE plpgsql STABLE AS $$
DECLARE
    token text;
    name text;
    number int;
BEGIN
    replacement := replace(replacement, E'\r\n', E'\n');
    texts := ARRAY[CASE WHEN is_regex THEN '' ELSE replacement END];
    groups := ARRAY[NULL::int];
    FOR token IN SELECT parts[1] FROM regexp_matches(
        replacement, '\$(?:[0-9]+|[[:alpha:]_]\w*|\{[]\w.[]+\})|\\g<[]\w.[]+>|\\[0-9&\\$[:alpha:]]|[^$\\]+|.', 'g') parts
        WHERE is_regex
    LOOP
        name := coalesce(substring(token FROM '^\$\{?([^{}]+)'), substring(token FROM '^\\g<(.*)>'));
        number := CASE WHEN token = '\&' THEN 0
                       WHEN token ~ '^\\[0-9]' THEN right(token, 1)::int
                       ELSE coalesce(array_position(group_names, name),
                                     (SELECT n FROM generate_series(0, cardinality(group_names)) n WHERE n::text = name)) END;
        IF number > cardinality(group_names) THEN
            RAISE invalid_parameter_value
                USING MESSAGE = format('the replacement uses %s, but the pattern has %s group(s)', token, cardinality(group_names)),
                      HINT = format('Put that part of the pattern in (...), or write \%s for that text.', token);
        ELSIF token ~ '^\\[[:alpha:]]$' AND token NOT IN ('\n', '\t') THEN
            RAISE invalid_parameter_value USING MESSAGE = format('the replacement holds %s, which is not a known escape', token),
                                                HINT = format('Write \%s for that text.', token);
        END IF;
        groups := groups || number;
        texts := texts || CASE token WHEN '\n' THEN E'\n' WHEN '\t' THEN E'\t' WHEN '\\' THEN '\' WHEN '\$' THEN '$' ELSE token END;
    END LOOP;
END $$;

-- A compiled regex as tokens for `preferred_match`. Its groups capture nothing. In their place, the marks
-- `#N` and `#-N` stand where group N starts and ends.
CREATE OR REPLACE FUNCTION beadgrep_store.marked_tokens(regex text) RETURNS text[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    token text;
    tokens text[] := '{}';
    open_groups int[] := '{}';  -- Innermost first. One that does not capture is 0.
    captures int := 0;
BEGIN
    FOR token IN SELECT parts[1] FROM regexp_matches(
        regex, '\\u....|\\.|\[(?:\[[:.=][^]]+\]|\\.|[^][\\])*\]|\(\?(?::|<?[=!])|(?:[*+?]|\{[0-9,]+\})\??|.', 'g') parts
    LOOP
        IF token ~ '^\\[1-9]' THEN
            RAISE feature_not_supported USING MESSAGE = 'SQL cannot preview a back reference beside a lazy quantifier',
                                              HINT = 'Preview it with bead-grep --replace.';
        ELSIF token = '(' THEN
            captures := captures + 1;
            open_groups := captures || open_groups;
            tokens := tokens || ARRAY['(?:', '#' || captures, '(?:'];
        ELSIF token = ')' THEN
            tokens := tokens || CASE WHEN open_groups[1] > 0 THEN ARRAY[')', '#-' || open_groups[1], ')'] ELSE ARRAY[')'] END;
            open_groups := open_groups[2:];
        ELSE
            open_groups := CASE WHEN token ^@ '(' THEN 0 || open_groups ELSE open_groups END;
            tokens := tokens || token;
        END IF;
    END LOOP;
    RETURN '(?:'::text || tokens || ')'::text;
END $$;

CREATE OR REPLACE FUNCTION beadgrep_store.unmarked_regex(tokens text[]) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN '(?:' || array_to_string(ARRAY(SELECT token FROM unnest(tokens) token WHERE token NOT LIKE '#_%'), '') || ')';
END $$;

CREATE OR REPLACE FUNCTION beadgrep_store.matches_at(line text, tokens text[], at int) RETURNS boolean
LANGUAGE sql IMMUTABLE AS $$ SELECT regexp_instr(line, beadgrep_store.unmarked_regex(tokens), at) = at $$;

-- The match that ripgrep prefers among those that start at `at`, where there is one. Ripgrep lets each
-- quantifier and each alternative choose in turn. So does this, and it never has to take a choice back,
-- because it asks PostgreSQL beforehand whether the rest of the regex would then match.
CREATE OR REPLACE FUNCTION beadgrep_store.preferred_match(line text, rest text[], INOUT at int, OUT captured text[])
LANGUAGE plpgsql STABLE AS $$
DECLARE
    starts int[] := '{}';
    was_empty boolean := false;  -- The repeat of a group that has just ended took no character.
    size int;                    -- Of the first item of `rest`, in tokens.
    depth int;
    bars int[];                  -- Where that item's alternatives begin and end.
    item text[];
    quantifier text;
    low int;
    high int;
    lazy_mark text;
    again text[];
BEGIN
    captured := '{}';
    WHILE rest <> '{}' LOOP
        IF rest[1] LIKE '#_%' THEN
            IF rest[1] ^@ '#@' THEN
                was_empty := substr(rest[1], 3)::int = at;
            ELSIF rest[1] ^@ '#-' THEN
                size := substr(rest[1], 3)::int;
                captured[size] := substr(line, starts[size], at - starts[size]);
            ELSE
                starts[substr(rest[1], 2)::int] := at;
            END IF;
            rest := rest[2:];
            CONTINUE;
        END IF;
        size := 0;
        depth := 0;
        bars := '{1}';
        LOOP
            size := size + 1;
            depth := depth + (rest[size] ^@ '(')::int - (rest[size] = ')')::int;
            bars := CASE WHEN depth = 0 OR depth = 1 AND rest[size] = '|' THEN bars || size ELSE bars END;
            EXIT WHEN depth = 0;
        END LOOP;
        item := rest[:size];
        quantifier := CASE WHEN left(rest[size + 1], 1) IN ('*', '+', '?', '{') THEN rest[size + 1] END;
        rest := rest[size + 1 + (quantifier IS NOT NULL)::int:];
        IF item[1] <> '(?:' AND quantifier IS NULL THEN
            at := at + (item[1] !~ '^(?:[(^$]|\\[AZ])')::int;  -- A constraint takes no character.
        ELSIF item[1] <> '(?:' THEN
            at := regexp_instr(line, format('%s%s(?=%s)', item[1], quantifier, unmarked_regex(rest)), at, 1, 1);
        ELSIF quantifier IS NULL THEN
            FOR i IN 2 .. cardinality(bars) LOOP
                again := item[bars[i - 1] + 1 : bars[i] - 1] || rest;
                EXIT WHEN i = cardinality(bars) OR matches_at(line, again, at);
            END LOOP;
            rest := again;
        ELSIF was_empty THEN  -- Such a repeat is the group's last.
            IF NOT matches_at(line, rest, at) THEN
                RAISE feature_not_supported USING MESSAGE = 'SQL cannot preview this repeat of a group that can match nothing',
                                                  HINT = 'Make the group take a character, or preview it with bead-grep --replace.';
            END IF;
            was_empty := false;
        ELSE
            lazy_mark := CASE WHEN quantifier LIKE '_%?' THEN '?' ELSE '' END;
            low := coalesce(substring(quantifier FROM '^\{([0-9]+)')::int, (quantifier ^@ '+')::int);
            high := coalesce(substring(quantifier FROM '([0-9]+)\}')::int, CASE WHEN quantifier ^@ '?' THEN 1 END);
            again := item || CASE WHEN high = 1 THEN '{}' ELSE
                CASE WHEN low = 0 THEN ARRAY['#@' || at] END || item || format('{%s,%s}%s', greatest(low - 1, 0), high - 1, lazy_mark)
            END || rest;
            IF (CASE WHEN high = 0 THEN false
                     WHEN low > 0 THEN true
                     WHEN lazy_mark = '' THEN matches_at(line, again, at)
                     ELSE NOT matches_at(line, rest, at) END) THEN
                rest := again;
            END IF;
        END IF;
    END LOOP;
END $$;

-- `line` with each match of a compiled `regex` replaced. `tokens` are given where `preferred_match` must end the matches.
CREATE OR REPLACE FUNCTION beadgrep_store.replaced_line(line text, regex text, tokens text[], texts text[], groups int[])
RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    m record;
    captured text[];
    pieces text[] := '{}';
    at int := 1;
    done int := 1;
    last_finish int := 0;
BEGIN
    WHILE at <= length(line) + 1 LOOP
        SELECT * INTO m FROM beadgrep_store.next_match(line, regex, at);
        EXIT WHEN NOT FOUND;
        IF tokens IS NOT NULL THEN
            SELECT * INTO m.finish, captured FROM preferred_match(line, tokens, m.start);
        END IF;
        -- As in ripgrep, an empty match right after another match does not count.
        IF m.finish > m.start OR m.start <> last_finish THEN
            pieces := pieces || substr(line, done, m.start - done);
            FOR i IN 1 .. cardinality(texts) LOOP
                pieces := pieces || CASE WHEN groups[i] IS NULL THEN texts[i]
                                         WHEN groups[i] = 0 THEN substr(line, m.start, m.finish - m.start)
                                         WHEN tokens IS NOT NULL THEN captured[groups[i]]
                                         ELSE regexp_substr(line, m.one, at, 1, '', groups[i]) END;
            END LOOP;
            done := m.finish;
        END IF;
        last_finish := m.finish;
        at := greatest(m.finish, m.start + 1);
    END LOOP;
    RETURN array_to_string(pieces, '') || substr(line, done);
END $$;

CREATE OR REPLACE FUNCTION beadgrep.preview_replace(
    pattern text, replacement text, regex boolean DEFAULT false, case_sensitive boolean DEFAULT false,
    vault text DEFAULT NULL, collection text DEFAULT NULL)
RETURNS TABLE (uri text, line int, text text, new_text text)
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path FROM CURRENT SET standard_conforming_strings = on SET jit = off AS $$
DECLARE
    compiled record := compile_pattern(ARRAY[pattern], coalesce(regex, false), coalesce(case_sensitive, false));
    pieces record := replacement_pieces(replacement, coalesce(regex, false), compiled.groups);
    tokens text[] := CASE WHEN compiled.by_priority THEN marked_tokens(compiled.regex) END;
    native text;  -- The replacement for `regexp_replace`, which is far quicker, where that gives the same.
BEGIN
    IF replacement IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = 'the replacement is null', HINT = 'To delete the matches, give an empty text.';
    END IF;
    IF tokens IS NULL AND strpos(compiled.regex, E'\n') = 0 AND NOT EXISTS (SELECT FROM unnest(pieces.groups) n WHERE n > 9)
       AND (SELECT bool_and(s ~ '[^\x01\x04-\x06]') FROM unnest(compiled.skeletons) s) THEN  -- No match is empty.
        SELECT string_agg(CASE WHEN p.n IS NULL THEN replace(p.piece, '\', '\\') WHEN p.n = 0 THEN '\&' ELSE '\' || p.n END,
                          '' ORDER BY p.place)
        INTO native FROM unnest(pieces.texts, pieces.groups) WITH ORDINALITY p (piece, n, place);
    END IF;
    RETURN QUERY
    WITH changed AS MATERIALIZED (
        SELECT hit.uri, hit.line, hit.text AS old,
               CASE WHEN native IS NULL THEN replaced_line(hit.text, compiled.regex, tokens, pieces.texts, pieces.groups)
                    ELSE regexp_replace(hit.text, compiled.regex, native, 'g') END AS new
        FROM beadgrep.grep(pattern, regex, case_sensitive, preview_replace.vault, preview_replace.collection) hit)
    SELECT * FROM changed WHERE changed.new <> changed.old;
END $$;
