--
-- PostgreSQL database dump
--


-- Dumped from database version 15.20 (Debian 15.20-0+deb12u1)
-- Dumped by pg_dump version 15.20 (Debian 15.20-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: beadgrep; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA beadgrep;


--
-- Name: beadgrep_store; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA beadgrep_store;


--
-- Name: btree_gin; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS btree_gin WITH SCHEMA public;


--
-- Name: EXTENSION btree_gin; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION btree_gin IS 'support for indexing common datatypes in GIN';


--
-- Name: pg_trgm; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS pg_trgm WITH SCHEMA public;


--
-- Name: EXTENSION pg_trgm; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION pg_trgm IS 'text similarity measurement and index searching based on trigrams';


--
-- Name: phrase_hit; Type: TYPE; Schema: beadgrep; Owner: -
--

CREATE TYPE beadgrep.phrase_hit AS (
	vault text,
	collection text,
	path text,
	uri text,
	line integer,
	text text,
	end_line integer
);


--
-- Name: compiled_pattern; Type: TYPE; Schema: beadgrep_store; Owner: -
--

CREATE TYPE beadgrep_store.compiled_pattern AS (
	regex text,
	groups integer,
	lazy_mixed boolean,
	by_scan text,
	by_trigrams text,
	weak boolean,
	by_pairs text,
	ascii_skeletons text[],
	folds boolean
);


--
-- Name: collection_of(text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.collection_of(path text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$ SELECT coalesce(substring(path FROM '^(.*)/'), '') $$;


--
-- Name: uri_of(text, text, boolean); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.uri_of(vault text, path text, is_document boolean) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$
    SELECT 'akb://' || vault || '/' || coalesce('coll/' || substring(path FROM '^.*/'), '')
           || CASE WHEN is_document THEN 'doc/' ELSE 'file/' END || split_part(path, '/', -1)
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: blob_lines; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.blob_lines (
    vault integer NOT NULL,
    blob integer NOT NULL,
    line integer NOT NULL,
    text text NOT NULL
);


--
-- Name: files; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.files (
    vault integer NOT NULL,
    path text NOT NULL COLLATE pg_catalog."C",
    blob integer,
    is_document boolean NOT NULL,
    problem text,
    stamp text
);


--
-- Name: stored_lines; Type: VIEW; Schema: beadgrep_store; Owner: -
--

CREATE VIEW beadgrep_store.stored_lines WITH (security_invoker='true') AS
 SELECT f.vault AS vault_id,
    f.path,
    f.is_document,
    l.line,
    l.text
   FROM (beadgrep_store.files f
     JOIN beadgrep_store.blob_lines l ON (((l.vault = f.vault) AND (l.blob = f.blob))));


--
-- Name: vaults; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.vaults (
    id integer NOT NULL,
    key text DEFAULT (gen_random_uuid())::text NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    source text NOT NULL,
    branch text,
    host text NOT NULL,
    automatic boolean NOT NULL,
    documents text[],
    poll_seconds double precision,
    commit text,
    state text,
    synced_at timestamp with time zone,
    last_error text,
    last_error_at timestamp with time zone,
    own_tables text,
    next_blob integer DEFAULT 1 NOT NULL,
    generation bigint DEFAULT '0'::bigint NOT NULL,
    guarded boolean DEFAULT false NOT NULL,
    max_bytes bigint
);


--
-- Name: named_lines; Type: VIEW; Schema: beadgrep_store; Owner: -
--

CREATE VIEW beadgrep_store.named_lines WITH (security_invoker='true') AS
 SELECT v.name AS vault,
    r.vault_id,
    r.path,
    r.is_document,
    r.line,
    r.text
   FROM (beadgrep_store.vaults v
     JOIN beadgrep_store.stored_lines r ON ((r.vault_id = v.id)))
  WHERE (NOT v.automatic);


--
-- Name: lines; Type: VIEW; Schema: beadgrep; Owner: -
--

CREATE VIEW beadgrep.lines WITH (security_invoker='true') AS
 SELECT named_lines.vault,
    beadgrep_store.collection_of(named_lines.path) AS collection,
    named_lines.path,
    beadgrep_store.uri_of(named_lines.vault, named_lines.path, named_lines.is_document) AS uri,
    named_lines.line,
    named_lines.text
   FROM beadgrep_store.named_lines;


--
-- Name: grep(text, boolean, boolean, text, text); Type: FUNCTION; Schema: beadgrep; Owner: -
--

CREATE FUNCTION beadgrep.grep(pattern text, regex boolean DEFAULT false, case_sensitive boolean DEFAULT false, vault text DEFAULT NULL::text, collection text DEFAULT NULL::text) RETURNS SETOF beadgrep.lines
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'beadgrep_store', 'public', 'pg_temp'
    SET standard_conforming_strings TO 'on'
    SET jit TO 'off'
    SET random_page_cost TO '1.1'
    AS $$
DECLARE
    compiled record := compile_pattern(ARRAY[pattern], coalesce(regex, false), coalesce(case_sensitive, false));
    allowed int[] := session_vaults();
    found_lines text[];
BEGIN
    SELECT array_agg(in_documents((matching_lines(ids, own_tables, compiled.by_scan, compiled.by_trigrams,
                                                  compiled.weak, compiled.by_pairs, compiled.ascii_skeletons,
                                                  compiled.folds)).query, ids, collection))
    INTO found_lines
    FROM (SELECT v.own_tables, array_agg(v.id) AS ids FROM vaults v
          WHERE v.id = ANY(allowed) AND v.name = coalesce(grep.vault, v.name) GROUP BY 1) alike;
    IF found_lines IS NOT NULL THEN
        RETURN QUERY EXECUTE as_lines(found_lines, '');
    ELSIF grep.vault IS NOT NULL THEN
        RAISE undefined_object USING MESSAGE = format('there is no vault %L', grep.vault),
                                     HINT = 'See beadgrep.vaults for the names.';
    END IF;
END $$;


--
-- Name: grep_phrase(text, boolean, text, text); Type: FUNCTION; Schema: beadgrep; Owner: -
--

CREATE FUNCTION beadgrep.grep_phrase(phrase text, case_sensitive boolean DEFAULT false, vault text DEFAULT NULL::text, collection text DEFAULT NULL::text) RETURNS SETOF beadgrep.phrase_hit
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'beadgrep_store', 'public', 'pg_temp'
    SET standard_conforming_strings TO 'on'
    SET jit TO 'off'
    SET random_page_cost TO '1.1'
    AS $_$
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
END $_$;


--
-- Name: admit_tenant(text); Type: PROCEDURE; Schema: beadgrep_store; Owner: -
--

CREATE PROCEDURE beadgrep_store.admit_tenant(IN role_name text)
    LANGUAGE plpgsql
    AS $_$
BEGIN
    CALL grant_reading(role_name);
    EXECUTE format($grants$
        GRANT CONNECT ON DATABASE %2$I TO %1$I;
        ALTER ROLE %1$I SET search_path = beadgrep, public
    $grants$, role_name, current_database());
END $_$;


--
-- Name: after_load(text[]); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.after_load(tables text[]) RETURNS integer[]
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM gin_clean_pending_list(i.indexrelid)
    FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am am ON am.oid = c.relam
    WHERE i.indrelid = ANY(tables::regclass[]) AND am.amname = 'gin';
    RETURN ARRAY(
        SELECT DISTINCT array_position(tables::regclass[], c.oid::regclass)
        FROM pg_class c JOIN pg_class part ON part.oid IN (c.oid, c.reltoastrelid)
        WHERE c.oid = ANY(tables::regclass[]) AND (
            -- It has grown by half since the planner last looked.
            pg_relation_size(c.oid) / 8192 > 1.5 * c.relpages + 16
            -- The planner may take a new vault for empty.
            OR c.relname ~ '^(files|blobs|history)' AND pg_stat_get_mod_since_analyze(c.oid) >= 500
            -- It has much room to reuse, and autovacuum comes only once a minute. A vacuum that a long
            -- transaction has made useless is not tried again until as many more rows have come.
            OR least(pg_stat_get_dead_tuples(part.oid), pg_stat_get_ins_since_vacuum(part.oid))
               > 0.25 * part.reltuples + CASE WHEN part.relname ^@ 'blob_lines' THEN 10000 ELSE 200 END));
END $$;


--
-- Name: anchor_of(text, integer); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.anchor_of(skeleton text, counted integer) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $$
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


--
-- Name: as_lines(text[], text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.as_lines(queries text[], more text) RETURNS text
    LANGUAGE sql STABLE
    AS $$
    SELECT format('WITH l AS MATERIALIZED (%s) SELECT v.name, collection_of(path), path, uri_of(v.name, path, true), '
                  'l.line, l.text %s FROM l JOIN vaults v ON v.id = l.vault ORDER BY v.name, path, l.line',
                  array_to_string(queries, ' UNION ALL '), more)
$$;


--
-- Name: blanks(); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.blanks() RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT ' \t\v-\r\u0085\u00A0\u1680\u2000-\u200A\u2028\u2029\u202F\u205F\u3000'
$$;


--
-- Name: bounded(text, boolean, boolean, boolean); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.bounded(regex text, word boolean, whole_url boolean, line_regexp boolean) RETURNS text
    LANGUAGE plpgsql IMMUTABLE
    AS $_$
BEGIN
    RETURN CASE
        WHEN line_regexp THEN '^(?:' || regex || ')$'
        -- Not inside another URL, and followed by nothing but closing punctuation or a fragment.
        WHEN whole_url THEN '(?<![A-Za-z0-9@]|[A-Za-z0-9](?:[./-]|\\/)|:\\?/\\?/(?:[^][\s<>"''()]*[=/])?)(?:' || regex
                            || ')(?![.,;:!?*_~'']*(?:[[:alnum:]/%=+@$(-]|\\/|\\u0026|&(?!quot;|[lg]t;|nbsp;|#39;)))'
        WHEN word THEN format('(?<!%1$s)(?:%2$s)(?!%1$s)', word_char(), regex)
        ELSE regex END;
END $_$;


--
-- Name: by_vault(text, text); Type: PROCEDURE; Schema: beadgrep_store; Owner: -
--

CREATE PROCEDURE beadgrep_store.by_vault(IN name text, IN query text)
    LANGUAGE plpgsql
    AS $$
BEGIN
    EXECUTE format('CREATE OR REPLACE VIEW beadgrep_store.%I WITH (security_invoker) AS %s', 'stored_' || name, query);
    EXECUTE format(
        'CREATE OR REPLACE VIEW beadgrep_store.%I WITH (security_invoker) AS SELECT v.name AS vault, r.* FROM vaults v'
        || CASE WHEN is_distributed() THEN ', rows_of(NULL::%I, v.id) r' ELSE ' JOIN %I r ON r.vault_id = v.id' END
        || ' WHERE NOT v.automatic', 'named_' || name, 'stored_' || name);
END $$;


--
-- Name: common_pairs(); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.common_pairs() RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT 'ab ac ad ag ai al am an ap ar as at be bl ca ce ch ci ck co ct cu da de di do ea ec ed ee ef '
           'el em en ep er es et ev ex fi fo ge gi ha he hi ho ic id if ig il im in io ir is it iv la le '
           'li ll lo lt lu ma me mi mo mp na nc nd ne nf ng ni no ns nt nu oc od of ol om on op or os ot '
           'ou ow pa pe pl po pr ra rc re ri rm rn ro rr rs rt ru sa se sh si so sp ss st su ta te th ti '
           'to tp tr ts tt tu uc ue ul um un up ur us ut ve vi wi cl cr dr ht ia ie ke ld ls ps pt rg sc tl'
$$;


--
-- Name: compile_pattern(text[], boolean, boolean, boolean, boolean, boolean, boolean); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.compile_pattern(patterns text[], is_regex boolean, case_sensitive boolean, smart_case boolean DEFAULT false, word boolean DEFAULT false, whole_url boolean DEFAULT false, line_regexp boolean DEFAULT false) RETURNS beadgrep_store.compiled_pattern
    LANGUAGE plpgsql STABLE
    SET plan_cache_mode TO 'force_generic_plan'
    AS $_$
DECLARE
    t record := translate_patterns(
        CASE WHEN whole_url THEN url_spellings(patterns) ELSE patterns END, is_regex AND NOT whole_url,
        case_sensitive OR whole_url OR smart_case AND wants_exact_case(patterns, is_regex, 'line'), 'line');
    c compiled_pattern := (NULL, t.groups, t.lazy_mixed, NULL, NULL, false, NULL, NULL, t.folds);
BEGIN
    -- As a function call, so that the planner never hands the whole regex to pg_trgm.
    SELECT string_agg(r, E'\n'), '(' || string_agg(format('textregexeq(text, %L)', r), ' OR ') || ')'
    INTO c.regex, c.by_scan
    FROM (VALUES ('', t.regex), ('(?i)', t.flagged)) v (flag, regex), (VALUES ('%s%s'), ('%s$(?:%s)')) f (form),
         format(form, flag, bounded(regex, word, whole_url, line_regexp)) r
    -- With a back reference, PostgreSQL can miss an empty match at the line's end, unless asked for just that.
    WHERE regex IS NOT NULL
      AND (form = '%s%s' OR t.refers_back AND EXISTS (SELECT FROM unnest(t.skeletons) s WHERE s ~ '^[\x01\x05\x06]*$'));
    PERFORM '' ~ r FROM string_to_table(c.regex, E'\n') r;
    IF line_regexp THEN
        t.skeletons := followed_by(followed_by(ARRAY[E'\x05'], t.skeletons), ARRAY[E'\x06']);
    END IF;
    RETURN narrowed(c, t.skeletons, t.plain AND (line_regexp OR NOT (word OR whole_url)));
END $_$;


--
-- Name: compile_spanning(text[], boolean, boolean, boolean, boolean, boolean, boolean, integer, boolean); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.compile_spanning(patterns text[], is_regex boolean, case_sensitive boolean, smart_case boolean, word boolean, line_regexp boolean, is_phrase boolean, counted integer, odd_only boolean, OUT lines beadgrep_store.compiled_pattern, OUT entered text, OUT exited text, OUT tail text, OUT reach integer, OUT stretches boolean) RETURNS record
    LANGUAGE plpgsql STABLE
    SET plan_cache_mode TO 'force_generic_plan'
    AS $_$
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
    lines := narrowed(ROW(regex, t.groups, t.lazy_mixed, test, NULL, false, NULL, NULL, t.folds),
                      CASE WHEN reach = 0 THEN t.skeletons
                           ELSE ARRAY(SELECT DISTINCT anchor_of(s, counted) FROM unnest(t.skeletons) s) END, false);
END $_$;


--
-- Name: continues(text, text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.continues(above text, below text) RETURNS boolean
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $_$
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
END $_$;


--
-- Name: count_trigrams(integer, text, integer); Type: PROCEDURE; Schema: beadgrep_store; Owner: -
--

CREATE PROCEDURE beadgrep_store.count_trigrams(IN vault_id integer, IN lines text, IN beside integer DEFAULT NULL::integer)
    LANGUAGE plpgsql
    AS $$
BEGIN
    -- Two syncs may both find the table grown.
    PERFORM FROM installation WHERE vault_id = 0 OR beside IS NOT NULL FOR UPDATE;
    DELETE FROM trigram_shares WHERE vault = vault_id;
    IF beside IS NULL THEN
        INSERT INTO trigram_shares SELECT vault_id, * FROM sample_trigrams(lines, 'true');
    ELSE
        EXECUTE format('INSERT INTO trigram_shares SELECT %s, s.* FROM index_marks, sample_trigrams(%L, %L) s WHERE vault = %s',
                       vault_id, lines, CASE vault_id WHEN 0 THEN 'true' ELSE 'vault = ' || vault_id END, beside);
    END IF;
END $$;


--
-- Name: crossings(text[], boolean, boolean, text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.crossings(patterns text[], is_regex boolean, exact_case boolean, reading text, OUT head text, OUT tail text, OUT reach integer, OUT stretches boolean) RETURNS record
    LANGUAGE plpgsql STABLE
    AS $_$
DECLARE
    pattern text;
    t record;
    is_exact boolean;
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
        is_exact := exact_case;
        FOR t IN SELECT * FROM pattern_tokens(pattern, is_regex, reading)
                 UNION ALL SELECT 'or', '|', NULL, NULL, NULL LOOP
            IF t.kind = 'backref' OR t.kind = 'open' AND t.source NOT IN ('(', '(?:')
               OR t.kind = 'edge' AND t.source IN ('\A', '\Z') THEN
                RETURN;
            ELSIF t.kind = 'case' THEN
                is_exact := coalesce(t.source = 'c', is_exact);
                CONTINUE;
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
            regex := token_regex(t.kind, t.source, t.low, t.ranges, is_exact);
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
END $_$;


--
-- Name: drop_retired(integer); Type: PROCEDURE; Schema: beadgrep_store; Owner: -
--

CREATE PROCEDURE beadgrep_store.drop_retired(IN removed integer DEFAULT NULL::integer)
    LANGUAGE plpgsql
    SET lock_timeout TO '0'
    AS $$
DECLARE
    name text;
BEGIN
    FOR name IN
        SELECT relname FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid
        WHERE inhparent IN ('blob_lines'::regclass, 'line_blocks'::regclass)
          AND NOT EXISTS (SELECT FROM vaults WHERE own_tables = substring(relname FROM '_[0-9].*'))
    LOOP
        BEGIN
            SET LOCAL lock_timeout = 1;
            EXECUTE format('DROP TABLE IF EXISTS %I', name);
            SET LOCAL lock_timeout = 0;
        EXCEPTION WHEN lock_not_available THEN
            CONTINUE WHEN split_part(name, '_', 3) IS DISTINCT FROM removed::text
                          OR EXISTS (SELECT FROM vaults WHERE id = removed);
            BEGIN
                EXECUTE format('DELETE FROM %I', name);
            EXCEPTION WHEN undefined_table THEN  -- The lock was another call's, which has dropped it.
            END;
        END;
    END LOOP;
END $$;


--
-- Name: followed_by(text[], text[]); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.followed_by(heads text[], tails text[]) RETURNS text[]
    LANGUAGE plpgsql IMMUTABLE
    AS $$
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


--
-- Name: grant_reading(text); Type: PROCEDURE; Schema: beadgrep_store; Owner: -
--

CREATE PROCEDURE beadgrep_store.grant_reading(IN role_name text)
    LANGUAGE plpgsql
    AS $_$
BEGIN
    EXECUTE format($grants$
        GRANT USAGE ON SCHEMA beadgrep TO %1$I;
        GRANT SELECT ON ALL TABLES IN SCHEMA beadgrep TO %1$I;
        GRANT EXECUTE ON FUNCTION beadgrep.grep, beadgrep.grep_phrase, session_vaults, shown_error, resolved_links,
            rows_of, vault_totals TO %1$I;
        GRANT SELECT ON named_files, named_lines, named_properties, named_changes, campaigns TO %1$I;
        GRANT SELECT (id, name, kind, branch, automatic, commit, synced_at, last_error_at) ON vaults TO %1$I
    $grants$, role_name);
    IF NOT is_distributed() THEN
        EXECUTE format($grants$
            GRANT SELECT ON stored_files, stored_lines, stored_properties, stored_changes TO %1$I;
            GRANT SELECT ON files, blobs, blob_lines, blob_properties, history_commits, history_lines TO %1$I;
            GRANT SELECT (vault, state) ON histories TO %1$I
        $grants$, role_name);
    END IF;
END $_$;


--
-- Name: heading_key(text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.heading_key(heading text) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $_$
    SELECT btrim(regexp_replace(name_key(heading), '[][!"#$%&()*+,.:;<=>?@^`{|}~/\\\s]+', ' ', 'g'))
$_$;


--
-- Name: in_documents(text, integer[], text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.in_documents(lines text, vault_ids integer[], collection text) RETURNS text
    LANGUAGE sql STABLE
    AS $$
    SELECT require_marks(vault_ids);
    SELECT format('SELECT f.path, l.* FROM (%s) l JOIN files f ON f.vault = l.vault AND f.blob = l.blob '
                  'WHERE f.is_document AND starts_with(f.path, %L) AND %s',
                  lines, coalesce(nullif(btrim(regexp_replace('/' || collection || '/', '(/\.?)+/', '/', 'g'), '/'), '') || '/', ''),
                  CASE WHEN is_distributed() THEN format('f.vault = ANY(%L::int[])', vault_ids) ELSE 'true' END)
$$;


--
-- Name: in_paragraphs(text, text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.in_paragraphs(body text, tail text) RETURNS text
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $_$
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
                WHEN continues(line, below) THEN E'\n' ELSE E'\x01' END, '')
            FROM (SELECT n, line, lead(line) OVER (ORDER BY n) AS below
                  FROM string_to_table(body, E'\n') WITH ORDINALITY l (line, n) ORDER BY n) l);
END $_$;


--
-- Name: is_distributed(); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.is_distributed() RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$SELECT false$$;


--
-- Name: is_unentered(text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.is_unentered(problem text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT (problem ^@ 'a submodule:' OR problem = 'unreadable folder') IS TRUE
$$;


--
-- Name: joined_path(text, text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.joined_path(folder text, path text) RETURNS text
    LANGUAGE plpgsql IMMUTABLE
    AS $$
DECLARE
    part text;
    parts text[] := '{}';
BEGIN
    FOREACH part IN ARRAY string_to_array(CASE WHEN path ^@ '/' THEN '' ELSE folder END || path, '/') LOOP
        IF part = '..' AND parts = '{}' THEN
            RETURN NULL;
        ELSIF part = '..' THEN
            parts := trim_array(parts, 1);
        ELSIF part NOT IN ('', '.') THEN
            parts := parts || part;
        END IF;
    END LOOP;
    RETURN array_to_string(parts, '/');
END $$;


--
-- Name: letter_regex(text, boolean); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.letter_regex(letter text, exact_case boolean) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    others text := CASE WHEN exact_case THEN '' ELSE other_cases(ascii(letter), ascii(letter)) END;
BEGIN
    RETURN CASE WHEN others = '' THEN regex_char(ascii(letter)) ELSE '[' || letter || others || ']' END;
END $$;


--
-- Name: like_pattern(text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.like_pattern(skeleton text) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE WHEN left(skeleton, 1) = E'\x05' THEN '' ELSE '%' END
        || translate(replace(replace(replace(skeleton, '\', '\\'), '%', '\%'), '_', '\_'),
                     E'\x01\x02\x03\x04\x05\x06', '%__%')
        || CASE WHEN right(skeleton, 1) = E'\x06' THEN '' ELSE '%' END
$$;


--
-- Name: line_tests(text[], boolean, boolean, text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.line_tests(skeletons text[], folds boolean, plain boolean, exact text, OUT by_scan text, OUT by_trigrams text) RETURNS record
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    letters text;
    odd text;
BEGIN
    SELECT CASE WHEN count(scan) = count(*) AND count(*) <= 8 THEN string_agg(scan, ' OR ') END,
           CASE WHEN count(lookup) = count(*) THEN string_agg(lookup, ' OR ') END,
           plain AND bool_and(is_tight), string_agg(folded, '')
    INTO by_scan, by_trigrams, plain, letters FROM unnest(skeletons) s, skeleton_tests(s, folds);
    -- Three letters outside ASCII bear on ASCII patterns: ſ is an s, the Kelvin sign is a k, and İ,
    -- which ILIKE lowers to i, is no i. Lines that hold them go to the regex.
    odd := CASE WHEN letters ~ 's' THEN ' OR text LIKE ''%ſ%''' ELSE '' END;
    by_trigrams := '(' || by_trigrams || odd || ')' || CASE
        WHEN NOT plain THEN ' AND ' || exact
        WHEN letters ~ '[is]' THEN format(' AND (octet_length(text) = length(text) OR %s)', exact) ELSE '' END;
    odd := odd || CASE WHEN letters ~ 'k' THEN U&' OR text LIKE ''%\212A%''' ELSE '' END;
    by_scan := CASE WHEN by_scan IS NULL THEN exact
                    WHEN plain THEN format('(%s OR (false%s) AND %s)', by_scan, odd, exact)
                    ELSE format('CASE WHEN %s%s THEN %s ELSE false END', by_scan, odd, exact) END;
END $$;


--
-- Name: matching_lines(integer[], text, text, text, boolean, text, text[], boolean); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.matching_lines(vault_ids integer[], own_tables text, by_scan text, by_trigrams text, weak boolean, by_pairs text, ascii_skeletons text[], folds boolean, OUT query text, OUT method text, OUT is_heavy boolean) RETURNS record
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    lines text := table_of('blob_lines', own_tables);
    blocks text := table_of('line_blocks', own_tables);
    counted int := CASE WHEN own_tables IS NULL THEN 0 ELSE vault_ids[1] END;
    -- The index is searched once for each vault that it is given, so it is given only a few.
    -- But Citus must see them, to know which workers to ask.
    scope text := CASE WHEN own_tables IS NOT NULL AND NOT is_distributed() THEN 'true'
                       -- A bigint names the shard, and keeps the index from reading a list of most of its lines.
                       WHEN own_tables IS NOT NULL AND (SELECT fills_shard FROM index_sizes WHERE vault = counted)
                       THEN format('vault = %s::bigint', counted)
                       WHEN cardinality(vault_ids) = 1 THEN 'vault = ' || vault_ids[1]
                       WHEN cardinality(vault_ids) <= 8 OR is_distributed() OR by_trigrams IS NULL AND by_pairs IS NULL
                       THEN format('vault = ANY(%L::int[])', vault_ids)
                       ELSE format('vault + 0 = ANY(%L::int[])', vault_ids) END;
    -- A constant, where it can be one, is quicker to group by.
    columns text := CASE WHEN own_tables IS NULL THEN 'l.vault' ELSE vault_ids[1] || ' AS vault' END
                    || ', l.blob, l.line, l.text';
    pieces text[];
    candidates float;
    total float;
    found int;
BEGIN
    IF by_pairs IS NOT NULL THEN
        IF own_tables IS NULL AND cardinality(vault_ids) <= 8 THEN
            -- A small vault's blocks are read in less time than its neighbours' index entries.
            by_pairs := by_pairs || ' IS TRUE';
            EXECUTE format('SELECT count(*), count(*) FILTER (WHERE %s) FROM ONLY %s WHERE %s', by_pairs, blocks, scope)
            INTO total, found;
        ELSE
            total := rows_in('line_blocks', own_tables, vault_ids);
            EXECUTE format('SELECT count(*) FROM (SELECT 1 FROM ONLY %s WHERE %s AND %s OFFSET 0) b', blocks, scope, by_pairs)
            INTO found;
        END IF;
        -- Past this share of all blocks, visiting each costs more than the alternative.
        IF found < 100 + total * (CASE WHEN by_trigrams IS NULL THEN 0.3 ELSE 0.02 END) THEN
            method := 'pairs';
            is_heavy := found > 1000;
            IF is_heavy AND own_tables IS NOT NULL THEN
                -- Only a plain join can have parallel workers. Keys in a subquery are guessed to pass
                -- enough blocks to share out, and a test in CASE few enough lines to look up their files.
                query := format(
                    'SELECT %s FROM ONLY %s b JOIN ONLY %s l ON l.vault = b.vault AND l.blob = b.blob '
                    'AND l.line >> 7 = b.block WHERE %s AND %s AND %s AND CASE WHEN %s THEN 1 END = 1',
                    columns, blocks, lines, replace(scope, 'vault', 'b.vault'), replace(scope, 'vault', 'l.vault'),
                    regexp_replace(by_pairs, '''[^'']*''::smallint\[]', '(SELECT \&)', 'g'), by_scan);
                RETURN;
            END IF;
            query := format(
                'SELECT %s FROM ONLY %s b, LATERAL (SELECT * FROM ONLY %s l WHERE l.vault = b.vault AND l.blob = b.blob '
                'AND l.line >> 7 = b.block AND %s AND %s OFFSET 0) l WHERE %s AND %s',
                columns, blocks, lines, CASE WHEN is_distributed() THEN scope ELSE 'true' END, by_scan,
                replace(scope, 'vault', 'b.vault'), by_pairs);
            RETURN;
        END IF;
    END IF;
    IF by_trigrams IS NOT NULL AND ascii_skeletons IS NOT NULL
       AND EXISTS (SELECT FROM trigram_shares WHERE vault = counted) THEN
        SELECT array_agg(r.pieces), sum(r.candidates) INTO pieces, candidates
        FROM unnest(ascii_skeletons) s, rarest_pieces(s, counted) r;
        is_heavy := own_tables IS NOT NULL AND candidates * rows_in('blob_lines', own_tables, vault_ids) > 20000;
        IF pieces <> ascii_skeletons THEN
            -- Inside coalesce, the planner does not try each pattern on its sample of lines.
            by_trigrams := (line_tests(pieces, folds, false, format('coalesce(%s, false)', by_scan))).by_trigrams;
        END IF;
        IF folds AND cardinality(pieces) = 1 AND candidates > 1e-3 THEN
            -- ILIKE takes five times as long over a line as LIKE. Most hits are spelled as they were
            -- typed, and sparing them that is worth reading the index twice.
            by_trigrams := format('(text LIKE %L OR %s', like_pattern(pieces[1]), substr(by_trigrams, 2));
        END IF;
    END IF;
    -- One chance match among the planner's hundred sample lines has it expect thousands, and read every file's
    -- row for the join. These tests pass all lines, but it takes them to pass one in 200, or one in nine.
    IF own_tables IS NOT NULL AND is_heavy IS NOT TRUE THEN
        by_trigrams := by_trigrams || CASE WHEN NOT is_heavy THEN ' AND (line > 0)::int = 1'
                                           ELSE ' AND line + 0 > 0 AND line + 1 > 0' END;
    END IF;
    method := CASE WHEN by_trigrams IS NULL THEN 'scan' ELSE 'trigrams' END;
    query := format('SELECT %s FROM ONLY %s l WHERE %s AND %s', columns, lines, scope, coalesce(by_trigrams, by_scan));
END $$;


--
-- Name: name_key(text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.name_key(name text) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE WHEN octet_length(name) = length(name) THEN lower(name COLLATE "C") COLLATE "default"
                ELSE lower(normalize(name, NFC) COLLATE "default") END
$$;


--
-- Name: narrowed(beadgrep_store.compiled_pattern, text[], boolean); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.narrowed(c beadgrep_store.compiled_pattern, skeletons text[], plain boolean) RETURNS beadgrep_store.compiled_pattern
    LANGUAGE plpgsql STABLE
    AS $_$
BEGIN
    IF cardinality(skeletons) > 2000
       OR EXISTS (SELECT FROM unnest(skeletons) s WHERE s ~ '^[\x01-\x06]*$' AND s <> E'\x05\x06') THEN
        RETURN c;
    END IF;
    SELECT * INTO c.by_scan, c.by_trigrams FROM line_tests(skeletons, c.folds, plain, c.by_scan);
    c.ascii_skeletons := CASE WHEN array_to_string(skeletons, '') ~ '^[\x01-~]*$' THEN skeletons END;
    c.weak := EXISTS (SELECT FROM unnest(skeletons) s WHERE s !~ '[[:alnum:]]{3}');
    SELECT '(' || string_agg(format('pairs @> %L::smallint[]', keys), ' OR ') || ')' INTO c.by_pairs
    FROM unnest(skeletons) s, without_implied(pair_keys(s)) keys WHERE c.weak HAVING bool_and(keys <> '{}');
    RETURN c;
END $_$;


--
-- Name: non_spaces(); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.non_spaces() RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT '\u0001-\u0008\u000E-\u001F!-\u0084\u0086-\u009F\u00A1-\u167F\u1681-\u1FFF\u200B-\u2027'
           '\u202A-\u202E\u2030-\u205E\u2060-\u2FFF\u3001-\U0010FFFF'
$$;


--
-- Name: other_cases(integer, integer); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.other_cases(low integer, high integer) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $$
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


--
-- Name: pair_keys(text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.pair_keys(skeleton text) RETURNS smallint[]
    LANGUAGE plpgsql STABLE
    AS $$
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


--
-- Name: pattern_tokens(text, boolean, text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.pattern_tokens(pattern text, is_regex boolean, reading text) RETURNS TABLE(kind text, source text, low integer, high integer, ranges integer[])
    LANGUAGE plpgsql IMMUTABLE
    AS $_$
DECLARE
    chars text[];
    flags text := '';
    rest text;
    bounds text[];
    negated boolean;
    step int;
    dot_all boolean[];  -- For the whole and for each open group, innermost first.
    i int := 1;
BEGIN
    IF is_regex AND left(pattern, 4) IN ('***=', '***:') THEN
        is_regex := substr(pattern, 4, 1) = ':';
        pattern := substr(pattern, 5);
    END IF;
    IF is_regex AND left(pattern, 2) = '(?' AND pattern ~ '^..[cimnpqstwx]+\)' THEN
        flags := substring(pattern FROM '^..([a-z]+)');
        pattern := substr(pattern, length(flags) + 4);
        is_regex := strpos(flags, 'q') = 0;
        kind := 'case';
        source := substring(flags FROM '([ci])[^ci]*$');
        RETURN NEXT;
    END IF;
    IF reading = 'phrase' THEN
        pattern := regexp_replace(pattern, format('[%s\n]+', blanks()), ' ', 'g');
    ELSIF reading = 'multiline' THEN
        pattern := replace(pattern, E'\r\n', E'\n');
    END IF;
    dot_all := ARRAY[reading = 'line' OR strpos(flags, 's') > 0];
    chars := string_to_array(pattern, NULL);
    WHILE i <= cardinality(chars) LOOP
        source := chars[i];
        kind := 'char';
        step := 1;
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
                source := CASE WHEN dot_all[1] THEN '.' ELSE '[^\n]' END;
            WHEN '^', '$' THEN kind := 'edge';
            WHEN '|' THEN kind := 'or';
            WHEN ')' THEN
                kind := 'close';
                dot_all := dot_all[2:];
            WHEN '(' THEN
                kind := 'open';
                IF reading = 'multiline' AND rest ~ '^\(\?-?s[:)]' THEN
                    step := 4 + (chars[i + 2] = '-')::int;
                    kind := CASE WHEN chars[i + step - 1] = ':' THEN 'open' END;
                    source := '(?:';
                    dot_all := (step = 4) || dot_all[1 + (kind IS NULL)::int :];
                ELSIF chars[i + 1] = '?' THEN
                    source := substring(rest FROM '^\(\?(?:[:=!]|<[=!]|#[^)]*\))');
                    IF source IS NULL THEN
                        PERFORM refuse_regex(
                            format('%s is not in PostgreSQL''s dialect', left(rest, 4)),
                            'Groups are (...), (?:...) and lookarounds, numbered and never named; flags such as (?i) go first.');
                    END IF;
                    step := length(source);
                    kind := CASE WHEN chars[i + 2] <> '#' THEN 'open' END;
                    dot_all := dot_all[1 : (kind IS NOT NULL)::int] || dot_all;
                ELSE
                    dot_all := dot_all[1] || dot_all;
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
                IF rest ~ '^.b\{(start|end)' THEN
                    PERFORM refuse_regex('\b{...} is not in PostgreSQL''s dialect', 'Use \< or \>.');
                ELSIF reading = 'multiline' AND chars[i + 1] IN ('A', 'Z', 'z') THEN
                    kind := 'edge';
                    source := upper(source COLLATE "C");
                ELSIF reading = 'multiline' AND left(rest, 4) = '\r\n' THEN
                    kind := NULL;
                ELSIF chars[i + 1] IN ('b', 'B', '<', '>', 'A', 'Z', 'm', 'M', 'y', 'Y') THEN
                    kind := 'edge';
                    source := CASE source WHEN '\A' THEN '^' WHEN '\Z' THEN '$'
                                          ELSE translate(source, 'bB<>', 'yYmM') END;
                ELSE
                    SELECT * INTO step, low FROM read_escape(left(rest, 12));
                    IF low = 0 THEN
                        PERFORM refuse_regex('no text holds a NUL', 'Leave it out.');
                    ELSIF low = 10 AND reading = 'line' THEN
                        PERFORM refuse_regex('no line holds a line break', 'To match across lines, add -U (multiline).');
                    ELSIF low IS NOT NULL THEN
                        source := chr(low);
                    ELSIF source = '\d' THEN
                        SELECT 'class', '', 0, ARRAY[48, 57] INTO kind, source, low, ranges;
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
END $_$;


--
-- Name: phrase_lines(text[], text, text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.phrase_lines(lines text[], regex text, tail text) RETURNS TABLE(line integer, end_line integer)
    LANGUAGE sql STABLE
    AS $$
    SELECT (upto - breaks + 1)::int, (upto + 1)::int
    FROM (SELECT n, breaks, sum(breaks) OVER (ORDER BY n) AS upto
          FROM string_to_table(
                   regexp_replace(in_paragraphs(translate(array_to_string(lines, E'\n'), E'\x01\x02', E'\x03\x03'), tail),
                                  regex, E'\x02\\&\x02', 'g'), E'\x02') WITH ORDINALITY p (piece, n),
               LATERAL (SELECT length(piece) - length(translate(piece, E'\n\x01', ''))) b (breaks)) pieces
    WHERE n % 2 = 0
$$;


--
-- Name: phrase_tests(text, boolean); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.phrase_tests(phrase text, odd_only boolean, OUT whole text, OUT entered text, OUT exited text) RETURNS record
    LANGUAGE plpgsql IMMUTABLE
    AS $_$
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
END $_$;


--
-- Name: rarest_pieces(text, integer); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.rarest_pieces(skeleton text, counted integer, OUT pieces text, OUT candidates double precision) RETURNS record
    LANGUAGE plpgsql STABLE
    SET plan_cache_mode TO 'force_generic_plan'
    AS $_$
DECLARE
    piece record;
    chosen int[] := '{}';
    taken int[] := '{}';
BEGIN
    FOR piece IN
        -- The start of a word brings along the trigram of its first letter.
        SELECT at, coalesce((SELECT share FROM trigram_shares WHERE vault = counted
                             AND trigram = CASE WHEN left(key, 1) = ' ' THEN ' ' || left(key, 2) ELSE key END), 2e-5) AS share
        FROM generate_series(1, least(length(skeleton), 200) - 2) at,
             lower(substr(skeleton, at, 3) COLLATE "C") text, regexp_replace(text, '[^a-z0-9]', ' ', 'g') key
        WHERE text ~ '^[ -~]*$' AND key ~ '^\w\w|\w\w$'
        ORDER BY share, at
    LOOP
        CONTINUE WHEN piece.at = ANY(taken);
        EXIT WHEN cardinality(chosen) >= 2 AND piece.share > 75 * candidates;
        candidates := coalesce(candidates / 3, piece.share);
        chosen := chosen || piece.at;
        taken := taken || ARRAY[piece.at - 2, piece.at - 1, piece.at + 1, piece.at + 2];
    END LOOP;
    pieces := CASE WHEN cardinality(chosen) < 2 OR length(skeleton) < 8 THEN skeleton
                   ELSE (SELECT string_agg(substr(skeleton, at, 3), E'\x01' ORDER BY at) FROM unnest(chosen) at) END;
END $_$;


--
-- Name: read_bracket(text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.read_bracket(rest text, OUT size integer, OUT negated boolean, OUT ranges integer[], OUT named text) RETURNS record
    LANGUAGE plpgsql IMMUTABLE
    AS $_$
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
            SELECT e.size, e.code INTO step, code FROM read_escape(substr(rest, i, 12)) e;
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
END $_$;


--
-- Name: read_escape(text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.read_escape(rest text, OUT size integer, OUT code integer) RETURNS record
    LANGUAGE plpgsql IMMUTABLE
    AS $_$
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
    ELSIF c IN ('x', 'u', 'U') THEN
        digits := substring(rest FROM CASE c WHEN 'x' THEN '^..([0-9a-fA-F]{1,7})'
                                             WHEN 'u' THEN '^..([0-9a-fA-F]{4})'
                                             ELSE '^..(00[0-9a-fA-F]{6})' END);
        IF digits IS NULL THEN
            PERFORM refuse_regex(format('\%s lacks its hex digits', c), 'Write \x41, \u0041 or \U00000041.');
        END IF;
        size := 2 + length(digits);
        code := ('x' || lpad(digits, 8, '0'))::bit(32)::int;
    ELSIF rest ~ '^.(0|[1-3][0-7][0-7])' THEN
        digits := substring(rest FROM '^.([0-7]{1,3})');
        size := 1 + length(digits);
        code := digits::int / 100 * 64 + digits::int / 10 % 10 * 8 + digits::int % 10;
    ELSIF strpos('dDsSwWAZmMyY123456789', c) = 0 THEN
        PERFORM refuse_regex(format('\%s is not in PostgreSQL''s dialect', c), CASE
            WHEN c IN ('p', 'P') THEN 'Use a class such as [[:alpha:]], or a range of letters.'
            WHEN c = 'K' THEN 'Use a lookbehind, (?<=...).'
            WHEN c = 'z' THEN 'Use $.'
            WHEN c = 'h' THEN 'Use [ \t].'
            WHEN c IN ('Q', 'E') THEN 'Search for it as literal text.'
            ELSE 'For a backslash, write \\ or search for literal text.' END);
    END IF;
    IF code > 1114111 OR code BETWEEN 55296 AND 57343 THEN
        PERFORM refuse_regex(left(rest, size) || ' is no character', 'Write four hex digits after \u.');
    END IF;
END $_$;


--
-- Name: refuse_regex(text, text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.refuse_regex(fault text, remedy text) RETURNS void
    LANGUAGE plpgsql IMMUTABLE
    AS $$
BEGIN
    RAISE invalid_regular_expression
        USING MESSAGE = 'invalid regular expression: ' || fault, HINT = remedy;
END $$;


--
-- Name: regex_char(integer); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.regex_char(code integer) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $_$
    SELECT CASE WHEN code < 32 THEN '\u' || lpad(to_hex(code), 4, '0')
                WHEN code < 128 AND strpos('\.^$*+?()[]{}|-', chr(code)) > 0 THEN '\' || chr(code)
                ELSE chr(code) END
$_$;


--
-- Name: replace_any(text, text, text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.replace_any(line text, regex text, marks text) RETURNS text
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
DECLARE
    m record;
    pieces text[] := '{}';
    done int := 1;
    at int := 1;
BEGIN
    WHILE at <= length(line) + 1 LOOP
        SELECT * INTO m FROM string_to_table(regex, E'\n') one, regexp_instr(line, one, at) start,
                             regexp_instr(line, one, at, 1, 1) finish
        WHERE start > 0 ORDER BY start, finish DESC LIMIT 1;
        EXIT WHEN NOT FOUND;
        pieces := pieces || substr(left(regexp_replace(line, m.one, marks, at, 1) || ' ', m.finish - length(line) - 2), done);
        done := m.finish;
        at := greatest(m.finish, m.start + 1);
    END LOOP;
    RETURN array_to_string(pieces, '') || substr(line, done);
END $$;


--
-- Name: require_marks(integer[]); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.require_marks(vault_ids integer[]) RETURNS void
    LANGUAGE plpgsql STABLE
    AS $_$
DECLARE
    behind text;
BEGIN
    IF NOT is_distributed() THEN
        RETURN;
    END IF;
    FOR attempt IN 0..4 LOOP
        EXECUTE format('WITH m AS MATERIALIZED (SELECT * FROM index_marks WHERE vault = ANY(%1$L::int[])) '
                       'SELECT min(name) FROM vaults v LEFT JOIN m ON m.vault = v.id '
                       'WHERE v.id = ANY(%1$L::int[]) AND coalesce(m.generation, 0) < v.generation', vault_ids) INTO behind;
        IF behind IS NULL THEN
            RETURN;
        END IF;
        PERFORM pg_sleep(0.003 * 4 ^ attempt);
    END LOOP;
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('a worker does not have the last sync of %s', behind),
                                                 HINT = 'Try again. If it stays so, sync that vault.';
END $_$;


--
-- Name: resolved_links(integer, jsonb, text[]); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.resolved_links(vault_id integer, drafts jsonb DEFAULT '{}'::jsonb, changed text[] DEFAULT NULL::text[]) RETURNS TABLE(path text, number integer, line integer, target text, to_path text, anchor text, broken boolean, heading integer)
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'beadgrep_store', 'public', 'pg_temp'
    SET enable_nestloop TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_custom_plan'
    AS $_$
#variable_conflict use_column
BEGIN
    PERFORM require_marks(ARRAY[vault_id]);
    -- Only a statement reaches a Citus worker.
    SET LOCAL citus.propagate_set_commands = local;
    SET LOCAL enable_nestloop = off;
    RETURN QUERY
    WITH written AS MATERIALIZED (
        SELECT d.path, coalesce(substring(d.path FROM '^.*/'), '') AS folder, l.n::int - 1 AS number,
               (link ->> 0)::int AS line, (link ->> 1)::boolean AS is_wiki, link ->> 2 AS target,
               link ->> 3 AS name, link ->> 4 AS anchor
        FROM (SELECT f.path, b.links FROM blobs b JOIN files f ON f.vault = b.vault AND f.blob = b.id
              WHERE b.vault = vault_id AND b.links IS NOT NULL AND NOT drafts ? f.path
              UNION ALL SELECT key, value ->> 'links' FROM jsonb_each(drafts)) d,
             jsonb_array_elements(d.links::jsonb) WITH ORDINALITY l (link, n)
        WHERE changed IS NULL OR link ->> 4 IS NOT NULL OR d.path = ANY(changed)
    ), wanted AS MATERIALIZED (
        SELECT *, joined_path(folder, name) AS beside FROM (SELECT DISTINCT folder, is_wiki, name FROM written WHERE name <> '') w
    ), by_path AS (
        SELECT folder, is_wiki, name, coalesce(found, beside) AS to_path,
               found IS NOT NULL OR beside = '' OR EXISTS (
                   SELECT FROM files WHERE vault = vault_id AND path > beside || '/' AND path < beside || '0') AS is_there
        FROM (SELECT *, (SELECT f.path FROM files f WHERE f.vault = vault_id
                         AND f.path = ANY(ARRAY[beside, normalize(beside, NFD), beside || '.md'])
                         ORDER BY is_unentered(f.problem), length(f.path) LIMIT 1) AS found
              FROM wanted WHERE NOT is_wiki AND beside IS NOT NULL OFFSET 0) w
    ), named_files AS MATERIALIZED (
        SELECT path, '/' || name_key(path) AS key FROM files
        WHERE vault = vault_id AND NOT is_unentered(problem) AND EXISTS (SELECT FROM wanted WHERE is_wiki)
    ), by_name AS (
        SELECT DISTINCT ON (folder, name) folder, is_wiki, name, f.path AS to_path, true AS is_there
        FROM (SELECT *, name_key(CASE WHEN name ~ '^\.{0,2}/' THEN '/' || beside ELSE name END) AS key,
                     name_key('/' || beside) AS own
              FROM wanted WHERE is_wiki) w
        JOIN (SELECT * FROM named_files
              UNION ALL SELECT path, left(key, -3) FROM named_files WHERE key LIKE '%.md') f
          ON split_part(f.key, '/', -1) = split_part(w.key, '/', -1)
         AND (f.key = w.key OR right(f.key, length(w.key) + 1) = '/' || w.key)
        ORDER BY folder, name, f.key = w.own DESC, f.key = '/' || w.key DESC,
                 f.path ^@ folder DESC, length(f.path), f.path
    ), placed AS MATERIALIZED (
        SELECT w.*, CASE WHEN name = '' THEN w.path ELSE p.to_path END AS to_path,
               name = '' OR coalesce(p.is_there, false) AS is_there,
               CASE WHEN is_wiki AND anchor !~ '^\^' THEN ' ' || heading_key(split_part(anchor, '#', -1))
                    ELSE name_key(CASE WHEN anchor ^@ 'user-content-' THEN substr(anchor, 14) ELSE anchor END) END AS key
        FROM written w LEFT JOIN (SELECT * FROM by_path UNION ALL SELECT * FROM by_name) p USING (folder, is_wiki, name)
        WHERE is_wiki OR name = '' OR p.to_path IS NOT NULL
    ), targets AS MATERIALIZED (
        SELECT f.path, CASE WHEN drafts ? f.path THEN drafts -> f.path ->> 'anchors' ELSE b.anchors END AS anchors,
               CASE WHEN drafts ? f.path THEN drafts -> f.path ->> 'outline' ELSE b.outline END::jsonb AS outline
        FROM (SELECT DISTINCT to_path FROM placed WHERE anchor IS NOT NULL) t,
             LATERAL (SELECT * FROM files WHERE vault = vault_id AND path = t.to_path OFFSET 0) f,
             LATERAL (SELECT * FROM blobs WHERE vault = vault_id AND id = f.blob AND flavour = 'markdown' OFFSET 0) b
    ), names AS (
        -- The first anchors are those of the headings. A heading's text begins with a space here.
        SELECT path, key, min(heading)::int AS heading
        FROM (SELECT path, name_key(name), CASE WHEN n <= jsonb_array_length(outline) THEN n - 1 END
              FROM targets, string_to_table(anchors, E'\n') WITH ORDINALITY a (name, n)
              UNION ALL
              SELECT path, ' ' || heading_key(entry ->> 2), n - 1
              FROM targets, jsonb_array_elements(outline) WITH ORDINALITY h (entry, n)
              WHERE EXISTS (SELECT FROM placed WHERE is_wiki)) named (path, key, heading)
        GROUP BY 1, 2
    )
    SELECT p.path COLLATE "default", p.number, p.line, p.target, p.to_path COLLATE "default", p.anchor,
           NOT p.is_there OR t.path IS NOT NULL AND p.anchor IS NOT NULL AND n.key IS NULL
                             AND p.key !~ '^(?:top|readme|l\d+(?:-l\d+)?)$',
           n.heading
    FROM placed p LEFT JOIN targets t ON t.path = p.to_path LEFT JOIN names n ON n.path = p.to_path AND n.key = p.key;
    SET LOCAL enable_nestloop TO DEFAULT;
END $_$;


--
-- Name: rows_in(text, text, integer[]); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.rows_in(parent text, own_tables text, vault_ids integer[]) RETURNS double precision
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    IF is_distributed() THEN
        RETURN (SELECT coalesce(sum(CASE parent WHEN 'blob_lines' THEN lines ELSE blocks END), 0)
                FROM index_sizes WHERE vault = ANY(vault_ids));
    END IF;
    RETURN (SELECT greatest(reltuples, 0) FROM pg_class WHERE oid = table_of(parent, own_tables)::regclass);
END $$;


--
-- Name: rows_of(anyelement, integer); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.rows_of(shape anyelement, vault_id integer) RETURNS SETOF anyelement
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'beadgrep_store', 'public', 'pg_temp'
    AS $$
BEGIN
    PERFORM require_marks(ARRAY[vault_id]);
    RETURN QUERY EXECUTE format('SELECT * FROM %s WHERE vault_id = %s', pg_typeof(shape), vault_id);
END $$;


--
-- Name: sample_trigrams(text, text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.sample_trigrams(lines text, test text, OUT trigram text, OUT share real) RETURNS SETOF record
    LANGUAGE plpgsql
    AS $_$
BEGIN
    RETURN QUERY EXECUTE format($sample$
        WITH sample AS (SELECT left(text, 300) AS text FROM ONLY %s TABLESAMPLE SYSTEM (%s) REPEATABLE (1) WHERE %s)
        SELECT trigram, (count(*) / (SELECT count(*) FROM sample)::real)::real
        FROM sample, unnest(show_trgm(text)) trigram WHERE length(trigram) = 3 GROUP BY trigram HAVING count(*) > 1
    $sample$, lines::regclass, least(100, 40000.0 / greatest(pg_relation_size(lines) / 8192, 1)), test);
END $_$;


--
-- Name: session_vaults(text[]); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.session_vaults(roles text[] DEFAULT '{reader,writer,admin,owner}'::text[]) RETURNS integer[]
    LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path TO 'beadgrep_store', 'public', 'pg_temp'
    AS $$
    SELECT coalesce(array_agg(v.id), '{}') FROM vaults v
    WHERE NOT v.automatic AND (pg_has_role(session_user, current_user, 'member') OR v.id IN (
        SELECT g.vault FROM grants g JOIN users u ON u.name = g.user_name
        WHERE u.database_role = session_user AND g.role = ANY(roles)))
$$;


--
-- Name: shown_error(integer); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.shown_error(vault_id integer) RETURNS text
    LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path TO 'beadgrep_store', 'public', 'pg_temp'
    AS $$
    SELECT CASE WHEN pg_has_role(session_user, current_user, 'member') THEN last_error
                ELSE 'The last sync failed.' END
    FROM vaults WHERE id = vault_id AND last_error IS NOT NULL
$$;


--
-- Name: skeleton_tests(text, boolean); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.skeleton_tests(skeleton text, folds boolean, OUT scan text, OUT lookup text, OUT is_tight boolean, OUT folded text) RETURNS record
    LANGUAGE plpgsql STABLE
    AS $$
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


--
-- Name: table_of(text, text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.table_of(parent text, own_tables text) RETURNS text
    LANGUAGE sql STABLE
    AS $$
    SELECT quote_ident(parent || CASE WHEN is_distributed() THEN '' ELSE coalesce(own_tables, '') END)
$$;


--
-- Name: token_regex(text, text, integer, integer[], boolean, boolean); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.token_regex(kind text, source text, low integer, ranges integer[], exact_case boolean, in_lookahead boolean DEFAULT false) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $_$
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
END $_$;


--
-- Name: translate_pattern(text, boolean, boolean, integer, text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.translate_pattern(pattern text, is_regex boolean, INOUT exact_case boolean, groups_before integer, reading text, OUT regex text, OUT skeletons text[], OUT groups integer, OUT traits text[], OUT literal text) RETURNS record
    LANGUAGE plpgsql STABLE
    AS $_$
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
END $_$;


--
-- Name: translate_patterns(text[], boolean, boolean, text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.translate_patterns(patterns text[], is_regex boolean, exact_case boolean, reading text, OUT regex text, OUT flagged text, OUT skeletons text[], OUT groups integer, OUT lazy_mixed boolean, OUT folds boolean, OUT plain boolean, OUT refers_back boolean) RETURNS record
    LANGUAGE plpgsql STABLE
    AS $$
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


--
-- Name: url_spellings(text[]); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.url_spellings(urls text[]) RETURNS text[]
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT array_agg(DISTINCT spelling)
    FROM unnest(urls) url, unnest('{/,"\\/"}'::text[]) slash, unnest('{&,&amp;,&#38;,"\\u0026"}'::text[]) amp,
         replace(replace(url, '/', slash), '&', amp) spelling
    WHERE spelling = url OR octet_length(spelling) <= 4096
$$;


--
-- Name: vault_totals(integer); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.vault_totals(vault_id integer, OUT documents bigint, OUT text_files bigint, OUT skipped_files bigint, OUT lines bigint, OUT bytes bigint) RETURNS record
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'beadgrep_store', 'public', 'pg_temp'
    AS $$
BEGIN
    PERFORM require_marks(ARRAY[vault_id]);
    SELECT count(b.id) FILTER (WHERE f.is_document), count(b.id) FILTER (WHERE NOT f.is_document),
           count(f.problem), coalesce(sum(b.lines), 0), coalesce(sum(b.size), 0)
    INTO documents, text_files, skipped_files, lines, bytes
    FROM files f LEFT JOIN blobs b ON b.vault = f.vault AND b.id = f.blob WHERE f.vault = vault_id;
END $$;


--
-- Name: wants_exact_case(text[], boolean, text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.wants_exact_case(patterns text[], is_regex boolean, reading text) RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
    SELECT coalesce(bool_or(chr(code) <> lower(chr(code))), true)
    FROM unnest(patterns) pattern, pattern_tokens(pattern, is_regex, reading) t,
         unnest(CASE t.kind WHEN 'char' THEN ARRAY[ascii(t.source)] WHEN 'class' THEN t.ranges END) code
    WHERE code > 0
$$;


--
-- Name: without_implied(smallint[]); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.without_implied(keys smallint[]) RETURNS smallint[]
    LANGUAGE plpgsql IMMUTABLE
    AS $$
DECLARE
    key int;
BEGIN
    FOREACH key IN ARRAY keys LOOP
        CONTINUE WHEN key NOT BETWEEN 128 AND 16383;
        keys := array_remove(array_remove(keys, (key >> 7)::smallint), (key & 127)::smallint);
    END LOOP;
    RETURN keys;
END $$;


--
-- Name: word_char(); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.word_char() RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT '[\w\u0300-\u036F\u0483-\u0489\u0591-\u05BD\u064B-\u065F\u0900-\u0963\u0981-\u0DF3'
           '\u0E31\u0E34-\u0E3A\u0E47-\u0E4E\u1AB0-\u1AFF\u1DC0-\u1DFF\u20D0-\u20FF\u3099\u309A]'
$$;


--
-- Name: audit_log; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.audit_log (
    id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    user_name text,
    token_id text,
    action text NOT NULL,
    vaults text[] NOT NULL,
    outcome text NOT NULL,
    ms double precision NOT NULL,
    pattern text
);


--
-- Name: audit; Type: VIEW; Schema: beadgrep; Owner: -
--

CREATE VIEW beadgrep.audit WITH (security_invoker='true') AS
 SELECT audit_log.at,
    audit_log.user_name AS "user",
    audit_log.token_id,
    audit_log.action,
    audit_log.vaults,
    audit_log.outcome,
    audit_log.ms,
    audit_log.pattern
   FROM beadgrep_store.audit_log;


--
-- Name: campaigns; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.campaigns (
    vault integer NOT NULL,
    id text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    user_name text,
    author text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    state text NOT NULL,
    rules json NOT NULL,
    request text,
    plan_id text,
    undoes text,
    host text NOT NULL,
    repository text NOT NULL,
    work_tree text,
    prefix text NOT NULL,
    ref text NOT NULL,
    old_head text NOT NULL,
    new_head text,
    documents integer NOT NULL,
    reply json NOT NULL,
    left_alone json,
    proposed_to text,
    checked_head text,
    remote_said text,
    head_switched boolean DEFAULT false NOT NULL,
    writer text
);


--
-- Name: campaigns; Type: VIEW; Schema: beadgrep; Owner: -
--

CREATE VIEW beadgrep.campaigns WITH (security_invoker='true') AS
 SELECT c.id,
    v.name AS vault,
    c.kind,
    c.name,
    c.author,
    c.created_at,
    c.state,
    (c.rules)::jsonb AS rules,
    c.documents,
    c.old_head,
    c.new_head,
    c.undoes,
    ( WITH RECURSIVE chain(id, length) AS (
                 SELECT c.id,
                    0 AS "?column?"
                UNION ALL
                 SELECT u.id,
                    (chain_1.length + 1)
                   FROM (chain chain_1
                     JOIN beadgrep_store.campaigns u ON (((u.vault = c.vault) AND (u.undoes = chain_1.id) AND (u.state = 'applied'::text))))
                )
         SELECT
                CASE
                    WHEN (mod(chain.length, 2) = 1) THEN chain.id
                    ELSE NULL::text
                END AS "case"
           FROM chain
          ORDER BY chain.length DESC
         LIMIT 1) AS undone_by
   FROM (beadgrep_store.campaigns c
     JOIN beadgrep_store.vaults v ON ((v.id = c.vault)))
  WHERE (NOT v.automatic);


--
-- Name: histories; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.histories (
    vault integer NOT NULL,
    basis text,
    state text
);


--
-- Name: history_commits; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.history_commits (
    vault integer NOT NULL,
    number integer NOT NULL,
    commit text NOT NULL COLLATE pg_catalog."C",
    authored bigint NOT NULL,
    committed bigint NOT NULL,
    author text NOT NULL,
    subject text NOT NULL
);


--
-- Name: history_lines; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.history_lines (
    vault integer NOT NULL,
    number integer NOT NULL,
    place integer NOT NULL,
    line integer NOT NULL,
    is_added boolean NOT NULL,
    is_document boolean NOT NULL,
    path text NOT NULL COLLATE pg_catalog."C",
    text text,
    problem text
);


--
-- Name: stored_changes; Type: VIEW; Schema: beadgrep_store; Owner: -
--

CREATE VIEW beadgrep_store.stored_changes WITH (security_invoker='true') AS
 SELECT l.vault AS vault_id,
    c.commit,
    c.author,
    c.authored,
    c.subject,
    l.path,
    l.is_document,
    l.line,
    l.is_added,
    l.text,
    c.number
   FROM ((beadgrep_store.history_lines l
     JOIN beadgrep_store.history_commits c ON (((c.vault = l.vault) AND (c.number = l.number))))
     JOIN beadgrep_store.histories h ON ((h.vault = l.vault)))
  WHERE ((h.state IS NOT NULL) AND (l.text IS NOT NULL));


--
-- Name: named_changes; Type: VIEW; Schema: beadgrep_store; Owner: -
--

CREATE VIEW beadgrep_store.named_changes WITH (security_invoker='true') AS
 SELECT v.name AS vault,
    r.vault_id,
    r.commit,
    r.author,
    r.authored,
    r.subject,
    r.path,
    r.is_document,
    r.line,
    r.is_added,
    r.text,
    r.number
   FROM (beadgrep_store.vaults v
     JOIN beadgrep_store.stored_changes r ON ((r.vault_id = v.id)))
  WHERE (NOT v.automatic);


--
-- Name: changes; Type: VIEW; Schema: beadgrep; Owner: -
--

CREATE VIEW beadgrep.changes WITH (security_invoker='true') AS
 SELECT named_changes.vault,
    named_changes.commit,
    named_changes.author,
    to_timestamp((named_changes.authored)::double precision) AS date,
    named_changes.subject,
    named_changes.path,
    beadgrep_store.uri_of(named_changes.vault, named_changes.path, named_changes.is_document) AS uri,
    named_changes.line,
        CASE
            WHEN named_changes.is_added THEN 'added'::text
            ELSE 'removed'::text
        END AS change,
    named_changes.text,
    named_changes.number
   FROM beadgrep_store.named_changes;


--
-- Name: blobs; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.blobs (
    vault integer NOT NULL,
    id integer NOT NULL,
    oid text NOT NULL COLLATE pg_catalog."C",
    flavour text NOT NULL COLLATE pg_catalog."C",
    content_hash text NOT NULL,
    size integer NOT NULL,
    lines integer NOT NULL,
    crlf bytea,
    final_newline boolean NOT NULL,
    title text,
    outline text,
    released_at timestamp with time zone,
    encoding text,
    released_by text,
    links text,
    anchors text,
    cr_only boolean
);


--
-- Name: stored_files; Type: VIEW; Schema: beadgrep_store; Owner: -
--

CREATE VIEW beadgrep_store.stored_files WITH (security_invoker='true') AS
 SELECT f.vault AS vault_id,
    f.path,
    f.is_document,
    f.problem,
    b.title,
    b.content_hash
   FROM (beadgrep_store.files f
     LEFT JOIN beadgrep_store.blobs b ON (((b.vault = f.vault) AND (b.id = f.blob))));


--
-- Name: named_files; Type: VIEW; Schema: beadgrep_store; Owner: -
--

CREATE VIEW beadgrep_store.named_files WITH (security_invoker='true') AS
 SELECT v.name AS vault,
    r.vault_id,
    r.path,
    r.is_document,
    r.problem,
    r.title,
    r.content_hash
   FROM (beadgrep_store.vaults v
     JOIN beadgrep_store.stored_files r ON ((r.vault_id = v.id)))
  WHERE (NOT v.automatic);


--
-- Name: documents; Type: VIEW; Schema: beadgrep; Owner: -
--

CREATE VIEW beadgrep.documents WITH (security_invoker='true') AS
 SELECT named_files.vault,
    beadgrep_store.collection_of(named_files.path) AS collection,
    named_files.path,
    beadgrep_store.uri_of(named_files.vault, named_files.path, named_files.is_document) AS uri,
    COALESCE(NULLIF(named_files.title, ''::text), (split_part(named_files.path, '/'::text, '-1'::integer) COLLATE "default")) AS title,
        CASE
            WHEN named_files.is_document THEN 'document'::text
            ELSE 'file'::text
        END AS resource_type,
    named_files.content_hash
   FROM beadgrep_store.named_files
  WHERE (named_files.content_hash IS NOT NULL);


--
-- Name: links; Type: VIEW; Schema: beadgrep; Owner: -
--

CREATE VIEW beadgrep.links WITH (security_invoker='true') AS
 SELECT v.name AS vault,
    l.path,
    beadgrep_store.uri_of(v.name, l.path, true) AS uri,
    l.line,
    l.target,
    l.to_path,
    l.anchor,
    l.broken
   FROM beadgrep_store.vaults v,
    LATERAL beadgrep_store.resolved_links(v.id) l(path, number, line, target, to_path, anchor, broken, heading)
  WHERE (NOT v.automatic);


--
-- Name: blob_properties; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.blob_properties (
    vault integer NOT NULL,
    blob integer NOT NULL,
    folded_key text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL,
    value text,
    folded_value text COLLATE pg_catalog."C",
    is_number boolean NOT NULL
);


--
-- Name: stored_properties; Type: VIEW; Schema: beadgrep_store; Owner: -
--

CREATE VIEW beadgrep_store.stored_properties WITH (security_invoker='true') AS
 SELECT f.vault AS vault_id,
    f.path,
    p.key,
    p.value
   FROM (beadgrep_store.files f
     JOIN beadgrep_store.blob_properties p ON (((p.vault = f.vault) AND (p.blob = f.blob))))
  WHERE (f.is_document AND (p.folded_key <> ''::text) AND (p.value IS NOT NULL));


--
-- Name: named_properties; Type: VIEW; Schema: beadgrep_store; Owner: -
--

CREATE VIEW beadgrep_store.named_properties WITH (security_invoker='true') AS
 SELECT v.name AS vault,
    r.vault_id,
    r.path,
    r.key,
    r.value
   FROM (beadgrep_store.vaults v
     JOIN beadgrep_store.stored_properties r ON ((r.vault_id = v.id)))
  WHERE (NOT v.automatic);


--
-- Name: properties; Type: VIEW; Schema: beadgrep; Owner: -
--

CREATE VIEW beadgrep.properties WITH (security_invoker='true') AS
 SELECT named_properties.vault,
    named_properties.path,
    beadgrep_store.uri_of(named_properties.vault, named_properties.path, true) AS uri,
    named_properties.key,
    named_properties.value
   FROM beadgrep_store.named_properties;


--
-- Name: skipped_files; Type: VIEW; Schema: beadgrep; Owner: -
--

CREATE VIEW beadgrep.skipped_files WITH (security_invoker='true') AS
 SELECT named_files.vault,
    named_files.path,
    named_files.problem AS reason
   FROM beadgrep_store.named_files
  WHERE (named_files.problem IS NOT NULL);


--
-- Name: vaults; Type: VIEW; Schema: beadgrep; Owner: -
--

CREATE VIEW beadgrep.vaults WITH (security_invoker='true') AS
 SELECT v.name,
    v.kind,
    v.branch,
    v.commit,
    v.synced_at,
    beadgrep_store.shown_error(v.id) AS last_error,
    v.last_error_at,
    s.documents,
    s.text_files,
    s.skipped_files,
    s.lines,
    s.bytes
   FROM beadgrep_store.vaults v,
    LATERAL beadgrep_store.vault_totals(v.id) s(documents, text_files, skipped_files, lines, bytes)
  WHERE (NOT v.automatic);


--
-- Name: alembic_version; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.alembic_version (
    version_num character varying(32) NOT NULL
);


--
-- Name: audit_log_id_seq; Type: SEQUENCE; Schema: beadgrep_store; Owner: -
--

ALTER TABLE beadgrep_store.audit_log ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME beadgrep_store.audit_log_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: blob_lines_4_0c87fa; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.blob_lines_4_0c87fa (
    blob integer,
    line integer,
    text text,
    vault integer DEFAULT 4,
    CONSTRAINT blob_lines_4_0c87fa_vault_check CHECK ((vault = 4))
)
INHERITS (beadgrep_store.blob_lines);


--
-- Name: campaign_files; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.campaign_files (
    vault integer NOT NULL,
    campaign text NOT NULL,
    path text NOT NULL COLLATE pg_catalog."C",
    is_document boolean NOT NULL,
    title text NOT NULL,
    commit text NOT NULL,
    previous_commit text NOT NULL,
    mode text NOT NULL,
    old_blob text NOT NULL,
    new_blob text NOT NULL,
    old_bytes bytea,
    new_bytes bytea
);


--
-- Name: case_folds; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.case_folds (
    letter integer NOT NULL,
    folded integer NOT NULL
);


--
-- Name: grants; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.grants (
    vault integer NOT NULL,
    user_name text NOT NULL,
    role text NOT NULL
);


--
-- Name: guide_reads; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.guide_reads (
    vault integer NOT NULL,
    token text NOT NULL,
    content_hash text NOT NULL
);


--
-- Name: index_marks; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.index_marks (
    vault integer NOT NULL,
    generation bigint NOT NULL
);


--
-- Name: index_sizes; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.index_sizes (
    vault integer NOT NULL,
    lines bigint NOT NULL,
    blocks bigint NOT NULL,
    fills_shard boolean DEFAULT false NOT NULL
);


--
-- Name: installation; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.installation (
    fingerprint text NOT NULL,
    routines_version integer DEFAULT 0 NOT NULL
);


--
-- Name: line_blocks; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.line_blocks (
    vault integer NOT NULL,
    blob integer NOT NULL,
    block integer NOT NULL,
    pairs smallint[] NOT NULL,
    signs bytea
);
ALTER TABLE ONLY beadgrep_store.line_blocks ALTER COLUMN pairs SET STATISTICS 0;


--
-- Name: line_blocks_4_0c87fa; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.line_blocks_4_0c87fa (
    vault integer,
    blob integer,
    block integer,
    pairs smallint[],
    signs bytea,
    CONSTRAINT line_blocks_4_0c87fa_vault_check CHECK ((vault = 4))
)
INHERITS (beadgrep_store.line_blocks);
ALTER TABLE ONLY beadgrep_store.line_blocks_4_0c87fa ALTER COLUMN pairs SET STATISTICS 0;


--
-- Name: passages; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.passages (
    vault integer NOT NULL,
    blob integer NOT NULL,
    stems tsvector NOT NULL
);


--
-- Name: revision_files; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.revision_files (
    vault integer NOT NULL,
    commit text NOT NULL COLLATE pg_catalog."C",
    path text NOT NULL COLLATE pg_catalog."C",
    blob integer,
    is_document boolean NOT NULL,
    problem text
);


--
-- Name: revisions; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.revisions (
    vault integer NOT NULL,
    commit text NOT NULL COLLATE pg_catalog."C",
    loaded_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: schedules; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.schedules (
    vault integer NOT NULL,
    hook_secret text,
    asked_at timestamp with time zone,
    claimed_at timestamp with time zone,
    answering boolean DEFAULT false NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    quiet integer DEFAULT 0 NOT NULL
);


--
-- Name: tokens; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.tokens (
    id text NOT NULL,
    hash text NOT NULL,
    user_name text NOT NULL,
    only_vault integer,
    collection text NOT NULL,
    bead text,
    read_only boolean NOT NULL,
    invitation boolean NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone,
    by_link boolean DEFAULT false NOT NULL,
    admin boolean DEFAULT false NOT NULL
);


--
-- Name: trigram_shares; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.trigram_shares (
    vault integer NOT NULL,
    trigram text NOT NULL COLLATE pg_catalog."C",
    share real NOT NULL
);


--
-- Name: users; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.users (
    name text NOT NULL,
    database_role text
);


--
-- Name: vaults_id_seq; Type: SEQUENCE; Schema: beadgrep_store; Owner: -
--

ALTER TABLE beadgrep_store.vaults ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME beadgrep_store.vaults_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: words; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.words (
    vault integer NOT NULL,
    word text NOT NULL COLLATE pg_catalog."C"
);


--
-- Data for Name: alembic_version; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.alembic_version (version_num) FROM stdin;
0018
\.


--
-- Data for Name: audit_log; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.audit_log (id, at, user_name, token_id, action, vaults, outcome, ms, pattern) FROM stdin;
1	2026-12-30 05:46:58.796+00	writer	8eb227d4	GET /api/v1/grep	{folder}	ok	299.7	\N
\.


--
-- Data for Name: blob_lines; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.blob_lines (vault, blob, line, text) FROM stdin;
1	1	1	retry, in a text file
1	1	2	legacy
1	2	1	---
1	2	2	title: Retry
1	2	3	---
1	2	4	# Retry
1	2	5	
1	2	6	We retry at https://wiki.example.org/proxy once.
1	2	7	`retry` is a flag.
1	3	1	---
1	3	2	status: final
1	3	3	---
1	3	4	See [the start](a.md#retry), and a wrapped
1	3	5	sentence.
1	4	1	Slug: retries
1	4	2	About a retry.
1	5	1	The first retry of the legacy widget.
1	6	1	The second retry, on Monday.
1	7	1	# Café
1	7	2	
1	7	3	Retry, then RETRY.
1	7	4	See https://wiki.example.org/proxy/timeouts for retrying.
1	8	1	No retry here -> https://wiki.example.org/proxy
1	8	2	The colour of a legacy gadget.
1	9	1	# Limits
1	9	2	
1	9	3	A retry waits 30 s.
1	9	4	The old port is 8080.
2	1	1	Slug: retries
2	1	2	About a retry.
2	2	1	The first retry of the legacy widget.
2	3	1	The second retry, on Monday.
2	4	1	---
2	4	2	title: Retry
2	4	3	---
2	4	4	# Retry
2	4	5	
2	4	6	We retry at https://wiki.example.org/proxy once.
2	4	7	`retry` is a flag.
2	5	1	# Café
2	5	2	
2	5	3	Retry, then RETRY.
2	5	4	See https://wiki.example.org/proxy/timeouts for retrying.
2	6	1	# Limits
2	6	2	
2	6	3	A retry waits 30 s.
2	6	4	The old port is 8080.
2	7	1	No retry here -> https://wiki.example.org/proxy
2	7	2	The colour of a legacy gadget.
2	8	1	---
2	8	2	status: final
2	8	3	---
2	8	4	See [the start](a.md#retry), and a wrapped
2	8	5	sentence.
2	9	1	retry, in a text file
2	9	2	legacy
3	1	1	Slug: retries
3	1	2	About a retry.
3	2	1	The first retry of the legacy widget.
3	3	1	The second retry, on Monday.
3	4	1	---
3	4	2	title: Retry
3	4	3	---
3	4	4	# Retry
3	4	5	
3	4	6	We retry at https://wiki.example.org/proxy once.
3	4	7	`retry` is a flag.
3	5	1	# Café
3	5	2	
3	5	3	Retry, then RETRY.
3	5	4	See https://wiki.example.org/proxy/timeouts for retrying.
3	6	1	# Limits
3	6	2	
3	6	3	A retry waits 30 s.
3	6	4	The old port is 8080.
3	7	1	No retry here -> https://wiki.example.org/proxy
3	7	2	The colour of a legacy gadget.
3	8	1	---
3	8	2	status: final
3	8	3	---
3	8	4	See [the start](a.md#retry), and a wrapped
3	8	5	sentence.
3	9	1	retry, in a text file
3	9	2	legacy
1	10	1	The first retry of the modern widget.
1	11	1	No retry here -> https://wiki.example.org/proxy
1	11	2	The colour of a modern gadget.
1	12	1	retry, in a text file
1	12	2	modern
2	10	1	The first retry of the modern widget.
2	11	1	No retry here -> https://wiki.example.org/proxy
2	11	2	The colour of a modern gadget.
3	10	1	The first retry of the modern widget.
3	11	1	No retry here -> https://wiki.example.org/proxy
3	11	2	The colour of a modern gadget.
1	13	1	# Limits
1	13	2	
1	13	3	A retry waits 30 s.
1	13	4	The new port is 8080.
2	12	1	The second retry, on Tuesday.
3	12	1	The 2nd retry, on Monday.
3	13	1	---
3	13	2	title: Retry
3	13	3	---
3	13	4	# Retry
3	13	5	
3	13	6	We retry at https://wiki.example.org/proxy once.
3	13	7	`retry` is an option.
3	14	1	# Bounds
3	14	2	
3	14	3	A retry waits 30 s.
3	14	4	The old port is 8080.
5	1	1	Call the legacy desk.
5	2	1	A legacy plan.
5	3	1	A modern plan.
5	4	1	Call the modern desk.
\.


--
-- Data for Name: blob_lines_4_0c87fa; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.blob_lines_4_0c87fa (blob, line, text, vault) FROM stdin;
1	1	retry, in a text file	4
1	2	legacy	4
2	1	---	4
2	2	title: Retry	4
2	3	---	4
2	4	# Retry	4
2	5		4
2	6	We retry at https://wiki.example.org/proxy once.	4
2	7	`retry` is a flag.	4
3	1	---	4
3	2	status: final	4
3	3	---	4
3	4	See [the start](a.md#retry), and a wrapped	4
3	5	sentence.	4
4	1	Slug: retries	4
4	2	About a retry.	4
5	1	The first retry of the legacy widget.	4
6	1	The second retry, on Monday.	4
7	1	# Café	4
7	2		4
7	3	Retry, then RETRY.	4
7	4	See https://wiki.example.org/proxy/timeouts for retrying.	4
8	1	No retry here -> https://wiki.example.org/proxy	4
8	2	The colour of a legacy gadget.	4
9	1	# Limits	4
9	2		4
9	3	A retry waits 30 s.	4
9	4	The old port is 8080.	4
10	1	The first retry of the Modern widget.	4
11	1	No retry here -> https://wiki.example.org/proxy	4
11	2	The colour of a Modern gadget.	4
12	1	The 2nd retry, on Monday.	4
13	1	---	4
13	2	title: Retry	4
13	3	---	4
13	4	# Retry	4
13	5		4
13	6	We retry at https://wiki.example.org/proxy once.	4
13	7	`retry` is an option.	4
14	1	# Bounds	4
14	2		4
14	3	A retry waits 30 s.	4
14	4	The old port is 8080.	4
\.


--
-- Data for Name: blob_properties; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.blob_properties (vault, blob, folded_key, key, value, folded_value, is_number) FROM stdin;
1	2	title	title	Retry	retry	f
1	3	status	status	final	final	f
2	4	title	title	Retry	retry	f
2	8	status	status	final	final	f
3	4	title	title	Retry	retry	f
3	8	status	status	final	final	f
4	2	title	title	Retry	retry	f
4	3	status	status	final	final	f
4	13	title	title	Retry	retry	f
3	13	title	title	Retry	retry	f
\.


--
-- Data for Name: blobs; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.blobs (vault, id, oid, flavour, content_hash, size, lines, crlf, final_newline, title, outline, released_at, encoding, released_by, links, anchors, cr_only) FROM stdin;
1	2	9a8e481692b82c80b1c2e0926d70293e20252dcc	markdown	c1531934058a34c90b4fab0af5416321edbe0aaddace697d118c500d9f16bf49	98	7	\N	t	Retry	[[4, 1, "Retry"]]	\N	\N	\N	\N	retry	\N
1	3	6deb36c967ddb8fc0c11a7ef611706f06e3feeb9	markdown	c11840dbce63a70835db38a1ba2ee4259560741cc10cde71e7ebc11371bc3c2e	75	5	\N	t	\N	\N	\N	\N	\N	[[4,false,"a.md#retry","a.md","retry"]]	\N	\N
1	4	37d8879c16014a3f3c1539c7a7718c8e1087dfa0	markdown	d496b37bb3c23e959429069e1f7676f5c22f49c14933bc12deb42d92661a65f8	29	2	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
1	6	4c04ab3959b3289b321a7886d461209e7d574838	markdown	38c97516d3b800952e014f5b852f003ce2ed26cc934ca48a07e578adc62f1e91	29	1	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
1	7	f3a8fa7a64a14f59ba3169bf8212f41fb490615b	markdown	861204d443ecc16ab0886341052175b661cbfbdfde2b12d9743f7e72fe636fe3	90	4	\\xf0	t	Café	[[1, 1, "Café"]]	\N	\N	\N	\N	café	\N
2	1	37d8879c16014a3f3c1539c7a7718c8e1087dfa0	markdown	d496b37bb3c23e959429069e1f7676f5c22f49c14933bc12deb42d92661a65f8	29	2	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
2	4	9a8e481692b82c80b1c2e0926d70293e20252dcc	markdown	c1531934058a34c90b4fab0af5416321edbe0aaddace697d118c500d9f16bf49	98	7	\N	t	Retry	[[4, 1, "Retry"]]	\N	\N	\N	\N	retry	\N
2	5	f3a8fa7a64a14f59ba3169bf8212f41fb490615b	markdown	861204d443ecc16ab0886341052175b661cbfbdfde2b12d9743f7e72fe636fe3	90	4	\\xf0	t	Café	[[1, 1, "Café"]]	\N	\N	\N	\N	café	\N
2	6	754b7e835fb661c2f823c07b0f1b421a46277ae3	markdown	2159e1c537790699142580c4d265247361bc145f421ccfcbd404cdcbaf8746f7	52	4	\N	t	Limits	[[1, 1, "Limits"]]	\N	\N	\N	\N	limits	\N
2	8	6deb36c967ddb8fc0c11a7ef611706f06e3feeb9	markdown	c11840dbce63a70835db38a1ba2ee4259560741cc10cde71e7ebc11371bc3c2e	75	5	\N	t	\N	\N	\N	\N	\N	[[4,false,"a.md#retry","a.md","retry"]]	\N	\N
2	9	b839f48e6f2e7df05af02094869fcf8deb9c9930	text	e2435f2b08379322cef6f7c60097138f61fc0927bd14c40ed931f215f90e7801	29	2	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
3	1	37d8879c16014a3f3c1539c7a7718c8e1087dfa0	markdown	d496b37bb3c23e959429069e1f7676f5c22f49c14933bc12deb42d92661a65f8	29	2	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
3	5	f3a8fa7a64a14f59ba3169bf8212f41fb490615b	markdown	861204d443ecc16ab0886341052175b661cbfbdfde2b12d9743f7e72fe636fe3	90	4	\\xf0	t	Café	[[1, 1, "Café"]]	\N	\N	\N	\N	café	\N
3	8	6deb36c967ddb8fc0c11a7ef611706f06e3feeb9	markdown	c11840dbce63a70835db38a1ba2ee4259560741cc10cde71e7ebc11371bc3c2e	75	5	\N	t	\N	\N	\N	\N	\N	[[4,false,"a.md#retry","a.md","retry"]]	\N	\N
3	9	b839f48e6f2e7df05af02094869fcf8deb9c9930	text	e2435f2b08379322cef6f7c60097138f61fc0927bd14c40ed931f215f90e7801	29	2	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
4	1	b839f48e6f2e7df05af02094869fcf8deb9c9930	text	e2435f2b08379322cef6f7c60097138f61fc0927bd14c40ed931f215f90e7801	29	2	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
4	3	6deb36c967ddb8fc0c11a7ef611706f06e3feeb9	markdown	c11840dbce63a70835db38a1ba2ee4259560741cc10cde71e7ebc11371bc3c2e	75	5	\N	t	\N	\N	\N	\N	\N	[[4,false,"a.md#retry","a.md","retry"]]	\N	\N
4	4	37d8879c16014a3f3c1539c7a7718c8e1087dfa0	markdown	d496b37bb3c23e959429069e1f7676f5c22f49c14933bc12deb42d92661a65f8	29	2	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
4	7	f3a8fa7a64a14f59ba3169bf8212f41fb490615b	markdown	861204d443ecc16ab0886341052175b661cbfbdfde2b12d9743f7e72fe636fe3	90	4	\\xf0	t	Café	[[1, 1, "Café"]]	\N	\N	\N	\N	café	\N
1	10	6797fd1b9241a73df49bdb0c2bb649d855db3d9a	markdown	def7ba2851fe45ca37e69dcaafa9abdf760060d855cee776e5bd61ed995599fd	38	1	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
1	11	e7b0cf9d1db636ca296ceedc2308ed1dc4d1a4d9	markdown	0251557569b855c1368f2abc981a02394bc865b13e1c84967a2d91b10dea644a	78	2	\N	f	\N	\N	\N	\N	\N	\N	\N	\N
1	12	0a7748179ff0637a6a084ba406d745ce9c9979e0	text	49bfdedf5bd4073b218fbcc92f9752803841bb11905ed5cb4885580945058c7e	29	2	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
1	1	b839f48e6f2e7df05af02094869fcf8deb9c9930	text	e2435f2b08379322cef6f7c60097138f61fc0927bd14c40ed931f215f90e7801	29	2	\N	t	\N	\N	2026-12-30 05:46:52.075156+00	\N	notes.txt	\N	\N	\N
1	5	3cde36d8ad2a3976ce512aa49e5a60df35b40f2c	markdown	7555935b774f0cf1f98abc1e4180185ac3a0fcb6d1a1ffa3df84ae813f08c8ce	38	1	\N	t	\N	\N	2026-12-30 05:46:52.075156+00	\N	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	\N	\N	\N
1	8	a5de9f055e5ee15a94413485bd488e4176bdcb2e	markdown	2a52891d41198eb1a147b22ad9ad68c3fc6ed6acfddaa337b2978c44f9884b43	78	2	\N	f	\N	\N	2026-12-30 05:46:52.075156+00	\N	guide/é d.md	\N	\N	\N
2	10	6797fd1b9241a73df49bdb0c2bb649d855db3d9a	markdown	def7ba2851fe45ca37e69dcaafa9abdf760060d855cee776e5bd61ed995599fd	38	1	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
2	11	e7b0cf9d1db636ca296ceedc2308ed1dc4d1a4d9	markdown	0251557569b855c1368f2abc981a02394bc865b13e1c84967a2d91b10dea644a	78	2	\N	f	\N	\N	\N	\N	\N	\N	\N	\N
2	2	3cde36d8ad2a3976ce512aa49e5a60df35b40f2c	markdown	7555935b774f0cf1f98abc1e4180185ac3a0fcb6d1a1ffa3df84ae813f08c8ce	38	1	\N	t	\N	\N	2026-12-30 05:46:52.370916+00	\N	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	\N	\N	\N
2	7	a5de9f055e5ee15a94413485bd488e4176bdcb2e	markdown	2a52891d41198eb1a147b22ad9ad68c3fc6ed6acfddaa337b2978c44f9884b43	78	2	\N	f	\N	\N	2026-12-30 05:46:52.370916+00	\N	guide/é d.md	\N	\N	\N
3	10	6797fd1b9241a73df49bdb0c2bb649d855db3d9a	markdown	def7ba2851fe45ca37e69dcaafa9abdf760060d855cee776e5bd61ed995599fd	38	1	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
4	5	3cde36d8ad2a3976ce512aa49e5a60df35b40f2c	markdown	7555935b774f0cf1f98abc1e4180185ac3a0fcb6d1a1ffa3df84ae813f08c8ce	38	1	\N	t	\N	\N	2026-12-30 05:46:52.858893+00	\N	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	\N	\N	\N
4	8	a5de9f055e5ee15a94413485bd488e4176bdcb2e	markdown	2a52891d41198eb1a147b22ad9ad68c3fc6ed6acfddaa337b2978c44f9884b43	78	2	\N	f	\N	\N	2026-12-30 05:46:52.858893+00	\N	guide/é d.md	\N	\N	\N
1	9	754b7e835fb661c2f823c07b0f1b421a46277ae3	markdown	2159e1c537790699142580c4d265247361bc145f421ccfcbd404cdcbaf8746f7	52	4	\N	t	Limits	[[1, 1, "Limits"]]	2026-12-30 05:46:53.313511+00	\N	guide/c.md	\N	limits	\N
4	2	9a8e481692b82c80b1c2e0926d70293e20252dcc	markdown	c1531934058a34c90b4fab0af5416321edbe0aaddace697d118c500d9f16bf49	98	7	\N	t	Retry	[[4, 1, "Retry"]]	2026-12-30 05:46:54.972706+00	\N	a.md	\N	retry	\N
3	3	4c04ab3959b3289b321a7886d461209e7d574838	markdown	38c97516d3b800952e014f5b852f003ce2ed26cc934ca48a07e578adc62f1e91	29	1	\N	t	\N	\N	2026-12-30 05:46:55.399494+00	\N	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	\N	\N	\N
3	4	9a8e481692b82c80b1c2e0926d70293e20252dcc	markdown	c1531934058a34c90b4fab0af5416321edbe0aaddace697d118c500d9f16bf49	98	7	\N	t	Retry	[[4, 1, "Retry"]]	2026-12-30 05:46:55.399494+00	\N	a.md	\N	retry	\N
2	3	4c04ab3959b3289b321a7886d461209e7d574838	markdown	38c97516d3b800952e014f5b852f003ce2ed26cc934ca48a07e578adc62f1e91	29	1	\N	t	\N	\N	2026-12-30 05:47:00.55289+00	\N	\N	\N	\N	\N
3	11	e7b0cf9d1db636ca296ceedc2308ed1dc4d1a4d9	markdown	0251557569b855c1368f2abc981a02394bc865b13e1c84967a2d91b10dea644a	78	2	\N	f	\N	\N	\N	\N	\N	\N	\N	\N
3	2	3cde36d8ad2a3976ce512aa49e5a60df35b40f2c	markdown	7555935b774f0cf1f98abc1e4180185ac3a0fcb6d1a1ffa3df84ae813f08c8ce	38	1	\N	t	\N	\N	2026-12-30 05:46:52.532049+00	\N	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	\N	\N	\N
3	7	a5de9f055e5ee15a94413485bd488e4176bdcb2e	markdown	2a52891d41198eb1a147b22ad9ad68c3fc6ed6acfddaa337b2978c44f9884b43	78	2	\N	f	\N	\N	2026-12-30 05:46:52.532049+00	\N	guide/é d.md	\N	\N	\N
4	10	eb657435c399b6c178f79809eb2da911db6d9def	markdown	e79576cda02816d79ad3485ebc3de02ed709195e0b52121b0fa78fc200b7fa57	38	1	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
4	11	edcd1e3ec6c4cfcaa780d96f351e5a85f5d584a1	markdown	b01f4243d2217e408a5cc0bb34086352bc23498b9e13ad20438dab53f3d701b7	78	2	\N	f	\N	\N	\N	\N	\N	\N	\N	\N
1	13	463d3e50e3fb35265fb8ff7cef002ac9471e3cbe	markdown	84ced67d0ab81c6352c56f34e40e723ad8f77a1827e3b74ad5717da986a54e27	52	4	\N	t	Limits	[[1, 1, "Limits"]]	\N	\N	\N	\N	limits	\N
2	12	8b625c535014b603b74bc26df556baaae5a3101e	markdown	32196eebc60df97ef5387ac41743806a7b7fa5a500811012becb87a8f0cbb811	30	1	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
4	12	e0927fde9ebb20b5db315966c8f21a57057c2631	markdown	3c658aeef9c27d1f4e8053d5600a5076acc67900e9534b6c97bc0d3d30d30348	26	1	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
4	13	8bd8c44e37814d55d7ace4b339ae98e023b3ec5c	markdown	b3c12f71bac61d6758cb14f2b6ae0472c4004243ec3e52aa9103a625cd6b921e	101	7	\N	t	Retry	[[4, 1, "Retry"]]	\N	\N	\N	\N	retry	\N
4	14	dc976beb83ed4575bb78d97691ae6c6513ced018	markdown	114261bb06d204c92c37f126f38041e1c919cfb1d5256464a59d25c57e539ab1	52	4	\N	t	Bounds	[[1, 1, "Bounds"]]	\N	\N	\N	\N	bounds	\N
4	6	4c04ab3959b3289b321a7886d461209e7d574838	markdown	38c97516d3b800952e014f5b852f003ce2ed26cc934ca48a07e578adc62f1e91	29	1	\N	t	\N	\N	2026-12-30 05:46:54.972706+00	\N	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	\N	\N	\N
4	9	754b7e835fb661c2f823c07b0f1b421a46277ae3	markdown	2159e1c537790699142580c4d265247361bc145f421ccfcbd404cdcbaf8746f7	52	4	\N	t	Limits	[[1, 1, "Limits"]]	2026-12-30 05:46:54.972706+00	\N	guide/c.md	\N	limits	\N
3	12	e0927fde9ebb20b5db315966c8f21a57057c2631	markdown	3c658aeef9c27d1f4e8053d5600a5076acc67900e9534b6c97bc0d3d30d30348	26	1	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
3	13	8bd8c44e37814d55d7ace4b339ae98e023b3ec5c	markdown	b3c12f71bac61d6758cb14f2b6ae0472c4004243ec3e52aa9103a625cd6b921e	101	7	\N	t	Retry	[[4, 1, "Retry"]]	\N	\N	\N	\N	retry	\N
3	14	dc976beb83ed4575bb78d97691ae6c6513ced018	markdown	114261bb06d204c92c37f126f38041e1c919cfb1d5256464a59d25c57e539ab1	52	4	\N	t	Bounds	[[1, 1, "Bounds"]]	\N	\N	\N	\N	bounds	\N
3	6	754b7e835fb661c2f823c07b0f1b421a46277ae3	markdown	2159e1c537790699142580c4d265247361bc145f421ccfcbd404cdcbaf8746f7	52	4	\N	t	Limits	[[1, 1, "Limits"]]	2026-12-30 05:46:55.399494+00	\N	guide/c.md	\N	limits	\N
5	3	cb50ebc7a3a9fb64800adb19d2fc64f4876359c8	markdown	57f65ef80a5be6f9267a11e98c340d4862eb9a528273d8cf2fc8c908fcd589ba	15	1	\N	t	\N	\N	\N	\N	\N	\N	\N	\N
5	4	5ddb9907a2ca7e7de7ab17297b33274fad2e32c2	markdown	9fed8173f241d8fb79a439d6305008ed0c443f7c30a0ddae8001f4e0f77b4089	23	1	\\x80	t	\N	\N	\N	\N	\N	\N	\N	\N
5	1	4dcfafe612fcd5331a97cf7eeb664d154c5ea6f7	markdown	351a56b410dd1a885177a820c54d79cc678a8489852739c0af760e09fe76008e	23	1	\\x80	t	\N	\N	2026-12-30 05:46:55.813932+00	\N	todo.md	\N	\N	\N
5	2	1dc2d05e845e6c5d80edf6d56264e4e63d56780e	markdown	7b52050659a6cfd35f5bbaf0c7cf27ab1d1313ecd16d42586533e6490b646e2a	15	1	\N	t	\N	\N	2026-12-30 05:46:55.813932+00	\N	done.md	\N	\N	\N
\.


--
-- Data for Name: campaign_files; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.campaign_files (vault, campaign, path, is_document, title, commit, previous_commit, mode, old_blob, new_blob, old_bytes, new_bytes) FROM stdin;
1	59b7c1d28100	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	t	01-first.md	78a70c5e016cde1f7ae8ffb0d4354b9f612ceb13	fa5a175e98cb2227d57a6c7069bf9c0c92f0a64f	100644	3cde36d8ad2a3976ce512aa49e5a60df35b40f2c	6797fd1b9241a73df49bdb0c2bb649d855db3d9a	\N	\N
1	59b7c1d28100	guide/é d.md	t	é d.md	541ea3e941c4ea9f43c43926bb03b81d69800330	78a70c5e016cde1f7ae8ffb0d4354b9f612ceb13	100644	a5de9f055e5ee15a94413485bd488e4176bdcb2e	e7b0cf9d1db636ca296ceedc2308ed1dc4d1a4d9	\N	\N
1	59b7c1d28100	notes.txt	f	notes.txt	d86d6d0897984fa6ac50b1947280bcdbc725b156	541ea3e941c4ea9f43c43926bb03b81d69800330	100644	b839f48e6f2e7df05af02094869fcf8deb9c9930	0a7748179ff0637a6a084ba406d745ce9c9979e0	\N	\N
2	5404ff375d02	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	t	01-first.md	e4dea612b7f2308444c7b29f63241be2878c1740	fa5a175e98cb2227d57a6c7069bf9c0c92f0a64f	100644	3cde36d8ad2a3976ce512aa49e5a60df35b40f2c	6797fd1b9241a73df49bdb0c2bb649d855db3d9a	\N	\N
2	5404ff375d02	guide/é d.md	t	é d.md	7233dbd64318dbaa144bbb114d205d1fa435f333	e4dea612b7f2308444c7b29f63241be2878c1740	100644	a5de9f055e5ee15a94413485bd488e4176bdcb2e	e7b0cf9d1db636ca296ceedc2308ed1dc4d1a4d9	\N	\N
3	80be6c79040e	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	t	01-first.md	3a97c825c0deccd4e32d695f1ec5e9b395ed006b	fa5a175e98cb2227d57a6c7069bf9c0c92f0a64f	100644	3cde36d8ad2a3976ce512aa49e5a60df35b40f2c	6797fd1b9241a73df49bdb0c2bb649d855db3d9a	\N	\N
3	80be6c79040e	guide/é d.md	t	é d.md	ad2db23a3b20353b4649b95a040b86cc621062be	3a97c825c0deccd4e32d695f1ec5e9b395ed006b	100644	a5de9f055e5ee15a94413485bd488e4176bdcb2e	e7b0cf9d1db636ca296ceedc2308ed1dc4d1a4d9	\N	\N
4	b01269317173	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	t	01-first.md	25f787ef77683209141f2525d0438767e4a65bde	fa5a175e98cb2227d57a6c7069bf9c0c92f0a64f	100644	3cde36d8ad2a3976ce512aa49e5a60df35b40f2c	eb657435c399b6c178f79809eb2da911db6d9def	\N	\N
4	b01269317173	guide/é d.md	t	é d.md	25f787ef77683209141f2525d0438767e4a65bde	fa5a175e98cb2227d57a6c7069bf9c0c92f0a64f	100644	a5de9f055e5ee15a94413485bd488e4176bdcb2e	edcd1e3ec6c4cfcaa780d96f351e5a85f5d584a1	\N	\N
1	70bae8b8bffd	guide/c.md	t	Limits	0fbb0686f6e6dd22b2115351a6fe5776783d1fbf	d86d6d0897984fa6ac50b1947280bcdbc725b156	100644	754b7e835fb661c2f823c07b0f1b421a46277ae3	463d3e50e3fb35265fb8ff7cef002ac9471e3cbe	\N	\N
2	c9a3d2524405	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	t	02-second.md	8a659ac0d7dea9ad25cb11163ad563655e846093	7233dbd64318dbaa144bbb114d205d1fa435f333	100644	4c04ab3959b3289b321a7886d461209e7d574838	8b625c535014b603b74bc26df556baaae5a3101e	\N	\N
4	f72641c3e6b8	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	t	02-second.md	fb0e76701f65a190c564b9abe1c35e48ef783cc9	25f787ef77683209141f2525d0438767e4a65bde	100644	4c04ab3959b3289b321a7886d461209e7d574838	e0927fde9ebb20b5db315966c8f21a57057c2631	\N	\N
4	f72641c3e6b8	a.md	t	Retry	7e658971024504448748ea9951e7976c58796868	fb0e76701f65a190c564b9abe1c35e48ef783cc9	100644	9a8e481692b82c80b1c2e0926d70293e20252dcc	8bd8c44e37814d55d7ace4b339ae98e023b3ec5c	\N	\N
4	f72641c3e6b8	guide/c.md	t	Limits	11e7f11065de4e85fb88fdf5a56e0633da380316	7e658971024504448748ea9951e7976c58796868	100644	754b7e835fb661c2f823c07b0f1b421a46277ae3	dc976beb83ed4575bb78d97691ae6c6513ced018	\N	\N
3	b105966acfe6	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	t	02-second.md	ee2203a1d6b09337b5685815b3d63521b7da4304	ad2db23a3b20353b4649b95a040b86cc621062be	100644	4c04ab3959b3289b321a7886d461209e7d574838	e0927fde9ebb20b5db315966c8f21a57057c2631	\N	\N
3	b105966acfe6	a.md	t	Retry	34779d0d9f005843dedc0e71d6c71c1cbc8785ad	ee2203a1d6b09337b5685815b3d63521b7da4304	100644	9a8e481692b82c80b1c2e0926d70293e20252dcc	8bd8c44e37814d55d7ace4b339ae98e023b3ec5c	\N	\N
3	b105966acfe6	guide/c.md	t	Limits	e407909fd3962d8ba3ef1d424d339721b608d719	34779d0d9f005843dedc0e71d6c71c1cbc8785ad	100644	754b7e835fb661c2f823c07b0f1b421a46277ae3	dc976beb83ed4575bb78d97691ae6c6513ced018	\N	\N
4	72c3544fbdde	guide/c.md	t	Bounds	ac48f510c278f843223aa3a568d4c3bf4fcaae0d	11e7f11065de4e85fb88fdf5a56e0633da380316	100644	dc976beb83ed4575bb78d97691ae6c6513ced018	a12089393298db907fd43dd5704612cf1f37ad35	\N	\N
5	6c7a9929359b	done.md	t	done.md						\\x41206c656761637920706c616e2e0a	\\x41206d6f6465726e20706c616e2e0a
5	6c7a9929359b	todo.md	t	todo.md						\\x43616c6c20746865206c6567616379206465736b2e0d0a	\\x43616c6c20746865206d6f6465726e206465736b2e0d0a
\.


--
-- Data for Name: campaigns; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.campaigns (vault, id, kind, name, user_name, author, created_at, state, rules, request, plan_id, undoes, host, repository, work_tree, prefix, ref, old_head, new_head, documents, reply, left_alone, proposed_to, checked_head, remote_said, head_switched, writer) FROM stdin;
3	80be6c79040e	replace	Replace leg(acy) → modern	\N	root	2026-12-30 05:46:52.608297+00	applied	[{"pattern": "leg(acy)", "replace": "modern", "regex": true}]	f21df508c531587a	9a8543d44677a08c	\N	@HOST@	@ROOT@/home/clones/a60532ac-5b58-4016-8cea-c54ff7d207b3.git	\N		refs/heads/main	fa5a175e98cb2227d57a6c7069bf9c0c92f0a64f	ad2db23a3b20353b4649b95a040b86cc621062be	2	{"pattern": "leg(acy)", "regex": true, "warnings": ["Not searched in remote: picture.md (binary).", "Matches are left in 1 text file(s): add --all (include_text_files) to change those too."], "returned_docs": 2, "returned_matches": 2, "total_docs": 2, "total_matches": 2, "truncated": false, "results": [{"uri": "akb://remote/coll/.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/doc/01-first.md", "vault": "remote", "path": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md", "title": "01-first.md", "bead": {"guid": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11", "slug": "retries", "kind": "notes", "path": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md", "label": "notes/01"}, "collection": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "3cde36d8ad2a3976ce512aa49e5a60df35b40f2c", "content_hash": "7555935b774f0cf1f98abc1e4180185ac3a0fcb6d1a1ffa3df84ae813f08c8ce", "total_matches": 1, "matches": [{"line": 1, "col": 24, "section": "", "text": "The first retry of the legacy widget.", "spans": [[23, 29]]}]}, {"uri": "akb://remote/coll/guide/doc/\\u00e9 d.md", "vault": "remote", "path": "guide/\\u00e9 d.md", "title": "\\u00e9 d.md", "collection": "guide", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "a5de9f055e5ee15a94413485bd488e4176bdcb2e", "content_hash": "2a52891d41198eb1a147b22ad9ad68c3fc6ed6acfddaa337b2978c44f9884b43", "total_matches": 1, "matches": [{"line": 2, "col": 17, "section": "", "text": "The colour of a legacy gadget.", "spans": [[16, 22]]}]}], "replace": "modern", "max_replacements": 50, "unchanged_docs": 0, "replaced_docs": 0, "replacement_complete": false, "campaign_id": null, "replacements": []}	[]	\N	\N	\N	f	756
1	59b7c1d28100	replace	Replace legacy → modern	\N	root	2026-12-30 05:46:52.118893+00	applied	[{"pattern": "legacy", "replace": "modern"}]	9aa8ea74ee01a777	2a2babc15c2644ce	\N	@HOST@	@ROOT@/folder/.git	@ROOT@/folder		refs/heads/main	fa5a175e98cb2227d57a6c7069bf9c0c92f0a64f	d86d6d0897984fa6ac50b1947280bcdbc725b156	3	{"pattern": "legacy", "regex": false, "warnings": ["Not searched in folder: picture.md (binary)."], "returned_docs": 3, "returned_matches": 3, "total_docs": 3, "total_matches": 3, "truncated": false, "results": [{"uri": "akb://folder/coll/.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/doc/01-first.md", "vault": "folder", "path": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md", "title": "01-first.md", "bead": {"guid": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11", "slug": "retries", "kind": "notes", "path": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md", "label": "notes/01"}, "collection": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "3cde36d8ad2a3976ce512aa49e5a60df35b40f2c", "content_hash": "7555935b774f0cf1f98abc1e4180185ac3a0fcb6d1a1ffa3df84ae813f08c8ce", "total_matches": 1, "matches": [{"line": 1, "col": 24, "section": "", "text": "The first retry of the legacy widget.", "spans": [[23, 29]]}]}, {"uri": "akb://folder/coll/guide/doc/\\u00e9 d.md", "vault": "folder", "path": "guide/\\u00e9 d.md", "title": "\\u00e9 d.md", "collection": "guide", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "a5de9f055e5ee15a94413485bd488e4176bdcb2e", "content_hash": "2a52891d41198eb1a147b22ad9ad68c3fc6ed6acfddaa337b2978c44f9884b43", "total_matches": 1, "matches": [{"line": 2, "col": 17, "section": "", "text": "The colour of a legacy gadget.", "spans": [[16, 22]]}]}, {"uri": "akb://folder/file/notes.txt", "vault": "folder", "path": "notes.txt", "title": "notes.txt", "collection": "", "payload_placement": "pg-lines-v1", "resource_type": "file", "revision": "b839f48e6f2e7df05af02094869fcf8deb9c9930", "content_hash": "e2435f2b08379322cef6f7c60097138f61fc0927bd14c40ed931f215f90e7801", "total_matches": 1, "matches": [{"line": 2, "col": 1, "section": "", "text": "legacy", "spans": [[0, 6]]}]}], "replace": "modern", "max_replacements": 50, "unchanged_docs": 0, "replaced_docs": 0, "replacement_complete": false, "campaign_id": null, "replacements": []}	[]	\N	\N	\N	f	746
3	b105966acfe6	campaign	Tidy	\N	root	2026-12-30 05:46:55.470958+00	applied	[{"table": "rows.csv", "rows": [["Limits", "Bounds"], ["second", "2nd"]], "word": true}, {"pattern": "a flag", "replace": "an option", "skip": ["urls"]}]	c160ab6a89c973bc	8460d66ac0a8d617	\N	@HOST@	@ROOT@/home/clones/a60532ac-5b58-4016-8cea-c54ff7d207b3.git	\N		refs/heads/main	ad2db23a3b20353b4649b95a040b86cc621062be	e407909fd3962d8ba3ef1d424d339721b608d719	3	{"vault": "remote", "plan_id": "8460d66ac0a8d617", "rules": [{"label": "rows.csv (2 rows)", "documents": 2, "lines": 2, "matches": 2, "skipped_matches": 0, "unmatched_rows": []}, {"label": "a flag \\u2192 an option", "documents": 1, "lines": 1, "matches": 1, "skipped_matches": 0, "unmatched_rows": []}], "warnings": ["Not searched in remote: picture.md (binary)."], "replaced_docs": 0, "replacement_complete": true, "campaign_id": null, "replacements": [], "changed_docs": 3}	[]	\N	\N	\N	f	784
2	c9a3d2524405	replace	Replace Monday → Tuesday	\N	root	2026-12-30 05:46:54.298371+00	applied	[{"pattern": "Monday", "replace": "Tuesday", "regex": true, "smart_case": true}]	b9136fb6c3379f85	7ee2ae7563e34ef9	\N	@HOST@	@ROOT@/bare.git	\N		refs/heads/main	7233dbd64318dbaa144bbb114d205d1fa435f333	8a659ac0d7dea9ad25cb11163ad563655e846093	1	{"pattern": "Monday", "regex": true, "warnings": ["Not searched in bare: picture.md (binary)."], "returned_docs": 1, "returned_matches": 1, "total_docs": 1, "total_matches": 1, "truncated": false, "results": [{"uri": "akb://bare/coll/.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/doc/02-second.md", "vault": "bare", "path": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md", "title": "02-second.md", "bead": {"guid": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11", "slug": "retries", "kind": "notes", "path": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md", "label": "notes/02"}, "collection": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "4c04ab3959b3289b321a7886d461209e7d574838", "content_hash": "38c97516d3b800952e014f5b852f003ce2ed26cc934ca48a07e578adc62f1e91", "total_matches": 1, "matches": [{"line": 1, "col": 22, "section": "", "text": "The second retry, on Monday.", "spans": [[21, 27]]}]}], "replace": "Tuesday", "max_replacements": 50, "unchanged_docs": 0, "replaced_docs": 0, "replacement_complete": false, "campaign_id": null, "replacements": []}	[]	\N	\N	\N	f	772
4	72c3544fbdde	replace	Replace 8080 → 9090	\N	root	2026-12-30 05:46:55.752537+00	proposed	[{"pattern": "8080", "replace": "9090"}]	89c1226b137d8af0	48a37301da0f8787	\N	@HOST@	@ROOT@/large/.git	\N		refs/heads/ports	11e7f11065de4e85fb88fdf5a56e0633da380316	ac48f510c278f843223aa3a568d4c3bf4fcaae0d	1	{"pattern": "8080", "regex": false, "warnings": ["Not searched in large: picture.md (binary)."], "returned_docs": 1, "returned_matches": 1, "total_docs": 1, "total_matches": 1, "truncated": false, "results": [{"uri": "akb://large/coll/guide/doc/c.md", "vault": "large", "path": "guide/c.md", "title": "Bounds", "collection": "guide", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "dc976beb83ed4575bb78d97691ae6c6513ced018", "content_hash": "114261bb06d204c92c37f126f38041e1c919cfb1d5256464a59d25c57e539ab1", "total_matches": 1, "matches": [{"line": 4, "col": 17, "section": "# Bounds", "text": "The old port is 8080.", "spans": [[16, 20]]}]}], "replace": "9090", "max_replacements": 50, "unchanged_docs": 0, "replaced_docs": 0, "replacement_complete": false, "campaign_id": null, "replacements": []}	[]	refs/heads/main	\N	\N	f	792
2	5404ff375d02	replace	Replace legacy → modern	\N	root	2026-12-30 05:46:52.406155+00	applied	[{"pattern": "legacy", "replace": "modern", "word": true}]	a3425e36d46a51f0	3abed52451c2918c	\N	@HOST@	@ROOT@/bare.git	\N		refs/heads/main	fa5a175e98cb2227d57a6c7069bf9c0c92f0a64f	7233dbd64318dbaa144bbb114d205d1fa435f333	2	{"pattern": "legacy", "regex": false, "warnings": ["Not searched in bare: picture.md (binary)."], "returned_docs": 2, "returned_matches": 2, "total_docs": 2, "total_matches": 2, "truncated": false, "results": [{"uri": "akb://bare/coll/.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/doc/01-first.md", "vault": "bare", "path": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md", "title": "01-first.md", "bead": {"guid": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11", "slug": "retries", "kind": "notes", "path": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md", "label": "notes/01"}, "collection": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "3cde36d8ad2a3976ce512aa49e5a60df35b40f2c", "content_hash": "7555935b774f0cf1f98abc1e4180185ac3a0fcb6d1a1ffa3df84ae813f08c8ce", "total_matches": 1, "matches": [{"line": 1, "col": 24, "section": "", "text": "The first retry of the legacy widget.", "spans": [[23, 29]]}]}, {"uri": "akb://bare/coll/guide/doc/\\u00e9 d.md", "vault": "bare", "path": "guide/\\u00e9 d.md", "title": "\\u00e9 d.md", "collection": "guide", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "a5de9f055e5ee15a94413485bd488e4176bdcb2e", "content_hash": "2a52891d41198eb1a147b22ad9ad68c3fc6ed6acfddaa337b2978c44f9884b43", "total_matches": 1, "matches": [{"line": 2, "col": 17, "section": "", "text": "The colour of a legacy gadget.", "spans": [[16, 22]]}]}], "replace": "modern", "max_replacements": 50, "unchanged_docs": 0, "replaced_docs": 0, "replacement_complete": false, "campaign_id": null, "replacements": []}	[]	\N	\N	\N	f	751
4	b01269317173	replace	Replace Legacy → Modern	\N	root	2026-12-30 05:46:52.903529+00	applied	[{"pattern": "Legacy", "replace": "Modern", "skip": ["code", "urls"], "preserve_case": true}]	39113922dc118c4e	7abdc92226adf2cd	\N	@HOST@	@ROOT@/large/.git	@ROOT@/large		refs/heads/main	fa5a175e98cb2227d57a6c7069bf9c0c92f0a64f	25f787ef77683209141f2525d0438767e4a65bde	2	{"pattern": "Legacy", "regex": false, "skipped_matches": 0, "warnings": ["Not searched in large: picture.md (binary).", "Matches are left in 1 text file(s): add --all (include_text_files) to change those too."], "returned_docs": 2, "returned_matches": 2, "total_docs": 2, "total_matches": 2, "truncated": false, "results": [{"uri": "akb://large/coll/.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/doc/01-first.md", "vault": "large", "path": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md", "title": "01-first.md", "bead": {"guid": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11", "slug": "retries", "kind": "notes", "path": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md", "label": "notes/01"}, "collection": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "3cde36d8ad2a3976ce512aa49e5a60df35b40f2c", "content_hash": "7555935b774f0cf1f98abc1e4180185ac3a0fcb6d1a1ffa3df84ae813f08c8ce", "total_matches": 1, "matches": [{"line": 1, "col": 24, "section": "", "text": "The first retry of the legacy widget.", "spans": [[23, 29]]}]}, {"uri": "akb://large/coll/guide/doc/\\u00e9 d.md", "vault": "large", "path": "guide/\\u00e9 d.md", "title": "\\u00e9 d.md", "collection": "guide", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "a5de9f055e5ee15a94413485bd488e4176bdcb2e", "content_hash": "2a52891d41198eb1a147b22ad9ad68c3fc6ed6acfddaa337b2978c44f9884b43", "total_matches": 1, "matches": [{"line": 2, "col": 17, "section": "", "text": "The colour of a legacy gadget.", "spans": [[16, 22]]}]}], "replace": "Modern", "max_replacements": 50, "unchanged_docs": 0, "replaced_docs": 0, "replacement_complete": false, "campaign_id": null, "replacements": []}	[]	\N	\N	\N	f	762
1	70bae8b8bffd	replace	Replace old port → new port	writer	writer	2026-12-30 05:46:53.37037+00	applied	[{"pattern": "old port", "replace": "new port"}]	eacd7a3b1c1bb501	a8e9669da9664b5a	\N	@HOST@	@ROOT@/folder/.git	@ROOT@/folder		refs/heads/main	d86d6d0897984fa6ac50b1947280bcdbc725b156	0fbb0686f6e6dd22b2115351a6fe5776783d1fbf	1	{"pattern": "old port", "regex": false, "returned_docs": 1, "returned_matches": 1, "total_docs": 1, "total_matches": 1, "truncated": false, "results": [{"uri": "akb://folder/coll/guide/doc/c.md", "vault": "folder", "path": "guide/c.md", "title": "Limits", "collection": "guide", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "754b7e835fb661c2f823c07b0f1b421a46277ae3", "content_hash": "2159e1c537790699142580c4d265247361bc145f421ccfcbd404cdcbaf8746f7", "total_matches": 1, "matches": [{"line": 4, "col": 5, "section": "# Limits", "text": "The old port is 8080.", "spans": [[4, 12]]}]}], "replace": "new port", "max_replacements": 50, "unchanged_docs": 0, "replaced_docs": 0, "replacement_complete": false, "campaign_id": null, "replacements": []}	[]	\N	\N	\N	f	768
4	f72641c3e6b8	campaign	Tidy	\N	root	2026-12-30 05:46:55.044942+00	applied	[{"table": "rows.csv", "rows": [["Limits", "Bounds"], ["second", "2nd"]], "word": true}, {"pattern": "a flag", "replace": "an option", "skip": ["urls"]}]	9b2fdda7b40b7c95	140d22214a630738	\N	@HOST@	@ROOT@/large/.git	@ROOT@/large		refs/heads/main	25f787ef77683209141f2525d0438767e4a65bde	11e7f11065de4e85fb88fdf5a56e0633da380316	3	{"vault": "large", "plan_id": "140d22214a630738", "rules": [{"label": "rows.csv (2 rows)", "documents": 2, "lines": 2, "matches": 2, "skipped_matches": 0, "unmatched_rows": []}, {"label": "a flag \\u2192 an option", "documents": 1, "lines": 1, "matches": 1, "skipped_matches": 0, "unmatched_rows": []}], "warnings": ["Not searched in large: picture.md (binary)."], "replaced_docs": 0, "replacement_complete": true, "campaign_id": null, "replacements": [], "changed_docs": 3}	[]	\N	\N	\N	f	780
5	6c7a9929359b	replace	Replace legacy → modern	\N	root	2026-12-30 05:46:55.862245+00	applied	[{"pattern": "legacy", "replace": "modern"}]	a1f54d8a396461dc	46f74add63bd532a	\N	@HOST@	@ROOT@/notes	@ROOT@/notes					2	{"pattern": "legacy", "regex": false, "returned_docs": 2, "returned_matches": 2, "total_docs": 2, "total_matches": 2, "truncated": false, "results": [{"uri": "akb://notes-e407fc5b11/doc/done.md", "vault": "notes-e407fc5b11", "path": "done.md", "title": "done.md", "collection": "", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "1dc2d05e845e6c5d80edf6d56264e4e63d56780e", "content_hash": "7b52050659a6cfd35f5bbaf0c7cf27ab1d1313ecd16d42586533e6490b646e2a", "total_matches": 1, "matches": [{"line": 1, "col": 3, "section": "", "text": "A legacy plan.", "spans": [[2, 8]]}]}, {"uri": "akb://notes-e407fc5b11/doc/todo.md", "vault": "notes-e407fc5b11", "path": "todo.md", "title": "todo.md", "collection": "", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "4dcfafe612fcd5331a97cf7eeb664d154c5ea6f7", "content_hash": "351a56b410dd1a885177a820c54d79cc678a8489852739c0af760e09fe76008e", "total_matches": 1, "matches": [{"line": 1, "col": 10, "section": "", "text": "Call the legacy desk.", "spans": [[9, 15]]}]}], "replace": "modern", "max_replacements": 50, "unchanged_docs": 0, "replaced_docs": 0, "replacement_complete": false, "campaign_id": null, "replacements": []}	[]	\N	\N	\N	f	798
\.


--
-- Data for Name: case_folds; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.case_folds (letter, folded) FROM stdin;
65	97
97	97
98	98
66	98
67	99
99	99
100	100
68	100
69	101
101	101
70	102
102	102
103	103
71	103
104	104
72	104
73	105
105	105
74	106
106	106
107	107
75	107
8490	107
76	108
108	108
77	109
109	109
78	110
110	110
111	111
79	111
112	112
80	112
113	113
81	113
114	114
82	114
115	115
83	115
383	115
116	116
84	116
117	117
85	117
86	118
118	118
87	119
119	119
120	120
88	120
121	121
89	121
90	122
122	122
181	956
956	956
924	956
192	224
224	224
193	225
225	225
226	226
194	226
227	227
195	227
196	228
228	228
197	229
229	229
8491	229
230	230
198	230
199	231
231	231
200	232
232	232
201	233
233	233
202	234
234	234
235	235
203	235
236	236
204	236
205	237
237	237
206	238
238	238
207	239
239	239
208	240
240	240
209	241
241	241
210	242
242	242
211	243
243	243
244	244
212	244
213	245
245	245
214	246
246	246
216	248
248	248
217	249
249	249
218	250
250	250
251	251
219	251
220	252
252	252
253	253
221	253
222	254
254	254
7838	223
223	223
256	257
257	257
258	259
259	259
261	261
260	261
262	263
263	263
264	265
265	265
266	267
267	267
269	269
268	269
270	271
271	271
272	273
273	273
275	275
274	275
277	277
276	277
279	279
278	279
280	281
281	281
283	283
282	283
284	285
285	285
287	287
286	287
288	289
289	289
291	291
290	291
293	293
292	293
295	295
294	295
297	297
296	297
298	299
299	299
300	301
301	301
303	303
302	303
306	307
307	307
309	309
308	309
311	311
310	311
314	314
313	314
316	316
315	316
318	318
317	318
320	320
319	320
322	322
321	322
323	324
324	324
325	326
326	326
328	328
327	328
331	331
330	331
333	333
332	333
335	335
334	335
337	337
336	337
339	339
338	339
340	341
341	341
342	343
343	343
344	345
345	345
346	347
347	347
349	349
348	349
350	351
351	351
352	353
353	353
354	355
355	355
357	357
356	357
359	359
358	359
360	361
361	361
363	363
362	363
364	365
365	365
367	367
366	367
369	369
368	369
370	371
371	371
373	373
372	373
375	375
374	375
255	255
376	255
378	378
377	378
379	380
380	380
381	382
382	382
595	595
385	595
386	387
387	387
389	389
388	389
596	596
390	596
392	392
391	392
393	598
598	598
599	599
394	599
396	396
395	396
398	477
477	477
399	601
601	601
400	603
603	603
401	402
402	402
403	608
608	608
611	611
404	611
617	617
406	617
616	616
407	616
408	409
409	409
412	623
623	623
626	626
413	626
629	629
415	629
417	417
416	417
419	419
418	419
420	421
421	421
422	640
640	640
424	424
423	424
425	643
643	643
428	429
429	429
430	648
648	648
432	432
431	432
433	650
650	650
434	651
651	651
436	436
435	436
437	438
438	438
439	658
658	658
440	441
441	441
445	445
444	445
453	454
452	454
454	454
456	457
455	457
457	457
458	460
460	460
459	460
462	462
461	462
464	464
463	464
466	466
465	466
468	468
467	468
470	470
469	470
472	472
471	472
473	474
474	474
475	476
476	476
479	479
478	479
481	481
480	481
483	483
482	483
485	485
484	485
487	487
486	487
489	489
488	489
490	491
491	491
492	493
493	493
495	495
494	495
497	499
499	499
498	499
500	501
501	501
502	405
405	405
447	447
503	447
505	505
504	505
506	507
507	507
509	509
508	509
511	511
510	511
512	513
513	513
514	515
515	515
517	517
516	517
518	519
519	519
520	521
521	521
523	523
522	523
524	525
525	525
527	527
526	527
529	529
528	529
530	531
531	531
532	533
533	533
534	535
535	535
536	537
537	537
539	539
538	539
540	541
541	541
543	543
542	543
544	414
414	414
547	547
546	547
548	549
549	549
551	551
550	551
552	553
553	553
554	555
555	555
556	557
557	557
558	559
559	559
561	561
560	561
562	563
563	563
570	11365
11365	11365
571	572
572	572
573	410
410	410
11366	11366
574	11366
578	578
577	578
384	384
579	384
649	649
580	649
652	652
581	652
582	583
583	583
585	585
584	585
586	587
587	587
588	589
589	589
590	591
591	591
837	953
8126	953
921	953
953	953
880	881
881	881
883	883
882	883
887	887
886	887
1011	1011
895	1011
940	940
902	940
904	941
941	941
905	942
942	942
906	943
943	943
908	972
972	972
910	973
973	973
911	974
974	974
945	945
913	945
946	946
976	946
914	946
915	947
947	947
948	948
916	948
917	949
1013	949
949	949
918	950
950	950
951	951
919	951
920	952
952	952
977	952
1012	952
954	954
1008	954
922	954
923	955
955	955
957	957
925	957
958	958
926	958
959	959
927	959
982	960
960	960
928	960
929	961
961	961
1009	961
931	963
963	963
962	963
932	964
964	964
933	965
965	965
934	966
981	966
966	966
967	967
935	967
936	968
968	968
969	969
937	969
8486	969
970	970
938	970
971	971
939	971
983	983
975	983
984	985
985	985
986	987
987	987
989	989
988	989
990	991
991	991
992	993
993	993
995	995
994	995
996	997
997	997
998	999
999	999
1001	1001
1000	1001
1002	1003
1003	1003
1004	1005
1005	1005
1006	1007
1007	1007
1016	1016
1015	1016
1010	1010
1017	1010
1018	1019
1019	1019
891	891
1021	891
1022	892
892	892
893	893
1023	893
1104	1104
1024	1104
1105	1105
1025	1105
1106	1106
1026	1106
1107	1107
1027	1107
1028	1108
1108	1108
1029	1109
1109	1109
1110	1110
1030	1110
1031	1111
1111	1111
1112	1112
1032	1112
1113	1113
1033	1113
1114	1114
1034	1114
1115	1115
1035	1115
1116	1116
1036	1116
1117	1117
1037	1117
1038	1118
1118	1118
1119	1119
1039	1119
1040	1072
1072	1072
1041	1073
1073	1073
7296	1074
1042	1074
1074	1074
1043	1075
1075	1075
1076	1076
7297	1076
1044	1076
1077	1077
1045	1077
1078	1078
1046	1078
1047	1079
1079	1079
1080	1080
1048	1080
1049	1081
1081	1081
1050	1082
1082	1082
1051	1083
1083	1083
1052	1084
1084	1084
1053	1085
1085	1085
1054	1086
1086	1086
7298	1086
1087	1087
1055	1087
1088	1088
1056	1088
1057	1089
7299	1089
1089	1089
7300	1090
1058	1090
1090	1090
7301	1090
1059	1091
1091	1091
1060	1092
1092	1092
1061	1093
1093	1093
1062	1094
1094	1094
1095	1095
1063	1095
1064	1096
1096	1096
1097	1097
1065	1097
1098	1098
1066	1098
7302	1098
1067	1099
1099	1099
1100	1100
1068	1100
1069	1101
1101	1101
1102	1102
1070	1102
1071	1103
1103	1103
1121	1121
1120	1121
1122	1123
7303	1123
1123	1123
1125	1125
1124	1125
1126	1127
1127	1127
1129	1129
1128	1129
1131	1131
1130	1131
1132	1133
1133	1133
1134	1135
1135	1135
1137	1137
1136	1137
1139	1139
1138	1139
1140	1141
1141	1141
1142	1143
1143	1143
1145	1145
1144	1145
1147	1147
1146	1147
1148	1149
1149	1149
1150	1151
1151	1151
1152	1153
1153	1153
1163	1163
1162	1163
1164	1165
1165	1165
1167	1167
1166	1167
1169	1169
1168	1169
1170	1171
1171	1171
1173	1173
1172	1173
1175	1175
1174	1175
1176	1177
1177	1177
1178	1179
1179	1179
1181	1181
1180	1181
1182	1183
1183	1183
1184	1185
1185	1185
1186	1187
1187	1187
1188	1189
1189	1189
1190	1191
1191	1191
1193	1193
1192	1193
1195	1195
1194	1195
1197	1197
1196	1197
1199	1199
1198	1199
1201	1201
1200	1201
1203	1203
1202	1203
1204	1205
1205	1205
1207	1207
1206	1207
1208	1209
1209	1209
1210	1211
1211	1211
1213	1213
1212	1213
1214	1215
1215	1215
1216	1231
1231	1231
1218	1218
1217	1218
1220	1220
1219	1220
1222	1222
1221	1222
1224	1224
1223	1224
1226	1226
1225	1226
1227	1228
1228	1228
1229	1230
1230	1230
1232	1233
1233	1233
1234	1235
1235	1235
1236	1237
1237	1237
1239	1239
1238	1239
1240	1241
1241	1241
1242	1243
1243	1243
1245	1245
1244	1245
1247	1247
1246	1247
1249	1249
1248	1249
1250	1251
1251	1251
1253	1253
1252	1253
1255	1255
1254	1255
1257	1257
1256	1257
1259	1259
1258	1259
1260	1261
1261	1261
1262	1263
1263	1263
1265	1265
1264	1265
1266	1267
1267	1267
1269	1269
1268	1269
1270	1271
1271	1271
1273	1273
1272	1273
1274	1275
1275	1275
1277	1277
1276	1277
1278	1279
1279	1279
1281	1281
1280	1281
1283	1283
1282	1283
1284	1285
1285	1285
1287	1287
1286	1287
1288	1289
1289	1289
1290	1291
1291	1291
1292	1293
1293	1293
1294	1295
1295	1295
1297	1297
1296	1297
1298	1299
1299	1299
1301	1301
1300	1301
1302	1303
1303	1303
1305	1305
1304	1305
1306	1307
1307	1307
1309	1309
1308	1309
1311	1311
1310	1311
1313	1313
1312	1313
1314	1315
1315	1315
1317	1317
1316	1317
1319	1319
1318	1319
1321	1321
1320	1321
1322	1323
1323	1323
1325	1325
1324	1325
1326	1327
1327	1327
1329	1377
1377	1377
1378	1378
1330	1378
1379	1379
1331	1379
1332	1380
1380	1380
1333	1381
1381	1381
1334	1382
1382	1382
1383	1383
1335	1383
1384	1384
1336	1384
1385	1385
1337	1385
1386	1386
1338	1386
1339	1387
1387	1387
1388	1388
1340	1388
1389	1389
1341	1389
1342	1390
1390	1390
1391	1391
1343	1391
1344	1392
1392	1392
1393	1393
1345	1393
1346	1394
1394	1394
1395	1395
1347	1395
1348	1396
1396	1396
1397	1397
1349	1397
1350	1398
1398	1398
1399	1399
1351	1399
1352	1400
1400	1400
1401	1401
1353	1401
1354	1402
1402	1402
1403	1403
1355	1403
1404	1404
1356	1404
1357	1405
1405	1405
1358	1406
1406	1406
1359	1407
1407	1407
1360	1408
1408	1408
1409	1409
1361	1409
1410	1410
1362	1410
1411	1411
1363	1411
1364	1412
1412	1412
1413	1413
1365	1413
1414	1414
1366	1414
11520	11520
4256	11520
4257	11521
11521	11521
4258	11522
11522	11522
4259	11523
11523	11523
11524	11524
4260	11524
4261	11525
11525	11525
4262	11526
11526	11526
4263	11527
11527	11527
4264	11528
11528	11528
11529	11529
4265	11529
11530	11530
4266	11530
11531	11531
4267	11531
11532	11532
4268	11532
11533	11533
4269	11533
11534	11534
4270	11534
4271	11535
11535	11535
11536	11536
4272	11536
4273	11537
11537	11537
11538	11538
4274	11538
4275	11539
11539	11539
11540	11540
4276	11540
4277	11541
11541	11541
4278	11542
11542	11542
11543	11543
4279	11543
4280	11544
11544	11544
11545	11545
4281	11545
4282	11546
11546	11546
11547	11547
4283	11547
11548	11548
4284	11548
4285	11549
11549	11549
11550	11550
4286	11550
11551	11551
4287	11551
4288	11552
11552	11552
11553	11553
4289	11553
11554	11554
4290	11554
11555	11555
4291	11555
11556	11556
4292	11556
11557	11557
4293	11557
4295	11559
11559	11559
11565	11565
4301	11565
5024	5024
43888	5024
5025	5025
43889	5025
43890	5026
5026	5026
5027	5027
43891	5027
5028	5028
43892	5028
43893	5029
5029	5029
43894	5030
5030	5030
43895	5031
5031	5031
5032	5032
43896	5032
43897	5033
5033	5033
43898	5034
5034	5034
5035	5035
43899	5035
43900	5036
5036	5036
5037	5037
43901	5037
5038	5038
43902	5038
43903	5039
5039	5039
43904	5040
5040	5040
5041	5041
43905	5041
43906	5042
5042	5042
5043	5043
43907	5043
5044	5044
43908	5044
43909	5045
5045	5045
5046	5046
43910	5046
5047	5047
43911	5047
43912	5048
5048	5048
5049	5049
43913	5049
5050	5050
43914	5050
5051	5051
43915	5051
5052	5052
43916	5052
43917	5053
5053	5053
43918	5054
5054	5054
43919	5055
5055	5055
43920	5056
5056	5056
43921	5057
5057	5057
43922	5058
5058	5058
5059	5059
43923	5059
43924	5060
5060	5060
43925	5061
5061	5061
5062	5062
43926	5062
5063	5063
43927	5063
5064	5064
43928	5064
5065	5065
43929	5065
5066	5066
43930	5066
5067	5067
43931	5067
5068	5068
43932	5068
5069	5069
43933	5069
43934	5070
5070	5070
5071	5071
43935	5071
5072	5072
43936	5072
5073	5073
43937	5073
5074	5074
43938	5074
5075	5075
43939	5075
5076	5076
43940	5076
5077	5077
43941	5077
5078	5078
43942	5078
5079	5079
43943	5079
43944	5080
5080	5080
5081	5081
43945	5081
43946	5082
5082	5082
5083	5083
43947	5083
5084	5084
43948	5084
43949	5085
5085	5085
5086	5086
43950	5086
5087	5087
43951	5087
43952	5088
5088	5088
5089	5089
43953	5089
43954	5090
5090	5090
43955	5091
5091	5091
5092	5092
43956	5092
43957	5093
5093	5093
43958	5094
5094	5094
43959	5095
5095	5095
5096	5096
43960	5096
5097	5097
43961	5097
43962	5098
5098	5098
43963	5099
5099	5099
5100	5100
43964	5100
5101	5101
43965	5101
5102	5102
43966	5102
5103	5103
43967	5103
5104	5104
5112	5104
5113	5105
5105	5105
5106	5106
5114	5106
5107	5107
5115	5107
5116	5108
5108	5108
5109	5109
5117	5109
42570	42571
42571	42571
7304	42571
4304	4304
7312	4304
4305	4305
7313	4305
4306	4306
7314	4306
4307	4307
7315	4307
4308	4308
7316	4308
7317	4309
4309	4309
4310	4310
7318	4310
4311	4311
7319	4311
7320	4312
4312	4312
4313	4313
7321	4313
7322	4314
4314	4314
7323	4315
4315	4315
7324	4316
4316	4316
4317	4317
7325	4317
4318	4318
7326	4318
7327	4319
4319	4319
7328	4320
4320	4320
4321	4321
7329	4321
4322	4322
7330	4322
4323	4323
7331	4323
4324	4324
7332	4324
7333	4325
4325	4325
7334	4326
4326	4326
4327	4327
7335	4327
4328	4328
7336	4328
4329	4329
7337	4329
4330	4330
7338	4330
7339	4331
4331	4331
4332	4332
7340	4332
4333	4333
7341	4333
4334	4334
7342	4334
4335	4335
7343	4335
7344	4336
4336	4336
7345	4337
4337	4337
4338	4338
7346	4338
4339	4339
7347	4339
4340	4340
7348	4340
7349	4341
4341	4341
4342	4342
7350	4342
7351	4343
4343	4343
7352	4344
4344	4344
4345	4345
7353	4345
4346	4346
7354	4346
7357	4349
4349	4349
7358	4350
4350	4350
4351	4351
7359	4351
7681	7681
7680	7681
7683	7683
7682	7683
7685	7685
7684	7685
7687	7687
7686	7687
7689	7689
7688	7689
7690	7691
7691	7691
7692	7693
7693	7693
7694	7695
7695	7695
7697	7697
7696	7697
7698	7699
7699	7699
7700	7701
7701	7701
7702	7703
7703	7703
7705	7705
7704	7705
7706	7707
7707	7707
7708	7709
7709	7709
7710	7711
7711	7711
7713	7713
7712	7713
7715	7715
7714	7715
7716	7717
7717	7717
7718	7719
7719	7719
7720	7721
7721	7721
7723	7723
7722	7723
7724	7725
7725	7725
7726	7727
7727	7727
7728	7729
7729	7729
7730	7731
7731	7731
7732	7733
7733	7733
7735	7735
7734	7735
7736	7737
7737	7737
7739	7739
7738	7739
7741	7741
7740	7741
7743	7743
7742	7743
7745	7745
7744	7745
7747	7747
7746	7747
7748	7749
7749	7749
7750	7751
7751	7751
7752	7753
7753	7753
7755	7755
7754	7755
7757	7757
7756	7757
7758	7759
7759	7759
7761	7761
7760	7761
7762	7763
7763	7763
7765	7765
7764	7765
7766	7767
7767	7767
7769	7769
7768	7769
7771	7771
7770	7771
7773	7773
7772	7773
7775	7775
7774	7775
7776	7777
7835	7777
7777	7777
7778	7779
7779	7779
7780	7781
7781	7781
7782	7783
7783	7783
7784	7785
7785	7785
7787	7787
7786	7787
7788	7789
7789	7789
7791	7791
7790	7791
7792	7793
7793	7793
7795	7795
7794	7795
7797	7797
7796	7797
7799	7799
7798	7799
7800	7801
7801	7801
7802	7803
7803	7803
7805	7805
7804	7805
7806	7807
7807	7807
7808	7809
7809	7809
7811	7811
7810	7811
7812	7813
7813	7813
7814	7815
7815	7815
7816	7817
7817	7817
7819	7819
7818	7819
7820	7821
7821	7821
7823	7823
7822	7823
7824	7825
7825	7825
7827	7827
7826	7827
7829	7829
7828	7829
7840	7841
7841	7841
7842	7843
7843	7843
7845	7845
7844	7845
7847	7847
7846	7847
7849	7849
7848	7849
7850	7851
7851	7851
7853	7853
7852	7853
7854	7855
7855	7855
7856	7857
7857	7857
7858	7859
7859	7859
7861	7861
7860	7861
7862	7863
7863	7863
7864	7865
7865	7865
7867	7867
7866	7867
7868	7869
7869	7869
7870	7871
7871	7871
7873	7873
7872	7873
7875	7875
7874	7875
7877	7877
7876	7877
7878	7879
7879	7879
7880	7881
7881	7881
7882	7883
7883	7883
7885	7885
7884	7885
7887	7887
7886	7887
7889	7889
7888	7889
7891	7891
7890	7891
7893	7893
7892	7893
7894	7895
7895	7895
7896	7897
7897	7897
7898	7899
7899	7899
7900	7901
7901	7901
7903	7903
7902	7903
7904	7905
7905	7905
7906	7907
7907	7907
7908	7909
7909	7909
7911	7911
7910	7911
7913	7913
7912	7913
7915	7915
7914	7915
7917	7917
7916	7917
7919	7919
7918	7919
7920	7921
7921	7921
7922	7923
7923	7923
7925	7925
7924	7925
7926	7927
7927	7927
7929	7929
7928	7929
7930	7931
7931	7931
7932	7933
7933	7933
7934	7935
7935	7935
7936	7936
7944	7936
7937	7937
7945	7937
7938	7938
7946	7938
7939	7939
7947	7939
7940	7940
7948	7940
7949	7941
7941	7941
7942	7942
7950	7942
7943	7943
7951	7943
7960	7952
7952	7952
7953	7953
7961	7953
7954	7954
7962	7954
7955	7955
7963	7955
7964	7956
7956	7956
7957	7957
7965	7957
7976	7968
7968	7968
7977	7969
7969	7969
7978	7970
7970	7970
7979	7971
7971	7971
7972	7972
7980	7972
7981	7973
7973	7973
7974	7974
7982	7974
7975	7975
7983	7975
7984	7984
7992	7984
7993	7985
7985	7985
7986	7986
7994	7986
7995	7987
7987	7987
7988	7988
7996	7988
7997	7989
7989	7989
7998	7990
7990	7990
7991	7991
7999	7991
8000	8000
8008	8000
8009	8001
8001	8001
8010	8002
8002	8002
8003	8003
8011	8003
8004	8004
8012	8004
8005	8005
8013	8005
8025	8017
8017	8017
8027	8019
8019	8019
8021	8021
8029	8021
8031	8023
8023	8023
8032	8032
8040	8032
8033	8033
8041	8033
8034	8034
8042	8034
8043	8035
8035	8035
8044	8036
8036	8036
8037	8037
8045	8037
8046	8038
8038	8038
8039	8039
8047	8039
8072	8064
8064	8064
8065	8065
8073	8065
8074	8066
8066	8066
8067	8067
8075	8067
8076	8068
8068	8068
8077	8069
8069	8069
8070	8070
8078	8070
8071	8071
8079	8071
8080	8080
8088	8080
8089	8081
8081	8081
8090	8082
8082	8082
8091	8083
8083	8083
8092	8084
8084	8084
8093	8085
8085	8085
8094	8086
8086	8086
8095	8087
8087	8087
8096	8096
8104	8096
8105	8097
8097	8097
8098	8098
8106	8098
8107	8099
8099	8099
8100	8100
8108	8100
8101	8101
8109	8101
8102	8102
8110	8102
8111	8103
8103	8103
8115	8115
8124	8115
8120	8112
8112	8112
8121	8113
8113	8113
8122	8048
8048	8048
8123	8049
8049	8049
8131	8131
8140	8131
8050	8050
8136	8050
8137	8051
8051	8051
8052	8052
8138	8052
8053	8053
8139	8053
8144	8144
8152	8144
8153	8145
8145	8145
8054	8054
8154	8054
8155	8055
8055	8055
8168	8160
8160	8160
8161	8161
8169	8161
8058	8058
8170	8058
8059	8059
8171	8059
8165	8165
8172	8165
8188	8179
8179	8179
8056	8056
8184	8056
8185	8057
8057	8057
8060	8060
8186	8060
8187	8061
8061	8061
8526	8526
8498	8526
8560	8560
8544	8560
8561	8561
8545	8561
8546	8562
8562	8562
8547	8563
8563	8563
8564	8564
8548	8564
8565	8565
8549	8565
8550	8566
8566	8566
8551	8567
8567	8567
8568	8568
8552	8568
8553	8569
8569	8569
8554	8570
8570	8570
8555	8571
8571	8571
8572	8572
8556	8572
8573	8573
8557	8573
8558	8574
8574	8574
8559	8575
8575	8575
8579	8580
8580	8580
9424	9424
9398	9424
9399	9425
9425	9425
9426	9426
9400	9426
9401	9427
9427	9427
9428	9428
9402	9428
9429	9429
9403	9429
9404	9430
9430	9430
9431	9431
9405	9431
9432	9432
9406	9432
9433	9433
9407	9433
9408	9434
9434	9434
9435	9435
9409	9435
9410	9436
9436	9436
9437	9437
9411	9437
9438	9438
9412	9438
9413	9439
9439	9439
9440	9440
9414	9440
9415	9441
9441	9441
9416	9442
9442	9442
9443	9443
9417	9443
9418	9444
9444	9444
9419	9445
9445	9445
9446	9446
9420	9446
9447	9447
9421	9447
9448	9448
9422	9448
9449	9449
9423	9449
11264	11312
11312	11312
11313	11313
11265	11313
11266	11314
11314	11314
11315	11315
11267	11315
11268	11316
11316	11316
11269	11317
11317	11317
11318	11318
11270	11318
11271	11319
11319	11319
11272	11320
11320	11320
11321	11321
11273	11321
11322	11322
11274	11322
11275	11323
11323	11323
11324	11324
11276	11324
11325	11325
11277	11325
11278	11326
11326	11326
11279	11327
11327	11327
11280	11328
11328	11328
11281	11329
11329	11329
11282	11330
11330	11330
11283	11331
11331	11331
11332	11332
11284	11332
11285	11333
11333	11333
11334	11334
11286	11334
11335	11335
11287	11335
11336	11336
11288	11336
11337	11337
11289	11337
11290	11338
11338	11338
11291	11339
11339	11339
11292	11340
11340	11340
11293	11341
11341	11341
11342	11342
11294	11342
11343	11343
11295	11343
11296	11344
11344	11344
11297	11345
11345	11345
11346	11346
11298	11346
11299	11347
11347	11347
11300	11348
11348	11348
11349	11349
11301	11349
11302	11350
11350	11350
11351	11351
11303	11351
11304	11352
11352	11352
11305	11353
11353	11353
11354	11354
11306	11354
11307	11355
11355	11355
11356	11356
11308	11356
11357	11357
11309	11357
11358	11358
11310	11358
11359	11359
11311	11359
11361	11361
11360	11361
11362	619
619	619
11363	7549
7549	7549
11364	637
637	637
11368	11368
11367	11368
11369	11370
11370	11370
11372	11372
11371	11372
593	593
11373	593
625	625
11374	625
11375	592
592	592
594	594
11376	594
11378	11379
11379	11379
11382	11382
11381	11382
575	575
11390	575
11391	576
576	576
11392	11393
11393	11393
11395	11395
11394	11395
11397	11397
11396	11397
11399	11399
11398	11399
11401	11401
11400	11401
11402	11403
11403	11403
11405	11405
11404	11405
11407	11407
11406	11407
11408	11409
11409	11409
11410	11411
11411	11411
11412	11413
11413	11413
11414	11415
11415	11415
11417	11417
11416	11417
11419	11419
11418	11419
11420	11421
11421	11421
11422	11423
11423	11423
11425	11425
11424	11425
11426	11427
11427	11427
11429	11429
11428	11429
11431	11431
11430	11431
11433	11433
11432	11433
11434	11435
11435	11435
11436	11437
11437	11437
11439	11439
11438	11439
11441	11441
11440	11441
11443	11443
11442	11443
11444	11445
11445	11445
11446	11447
11447	11447
11449	11449
11448	11449
11451	11451
11450	11451
11453	11453
11452	11453
11455	11455
11454	11455
11457	11457
11456	11457
11459	11459
11458	11459
11461	11461
11460	11461
11463	11463
11462	11463
11465	11465
11464	11465
11467	11467
11466	11467
11468	11469
11469	11469
11470	11471
11471	11471
11472	11473
11473	11473
11474	11475
11475	11475
11476	11477
11477	11477
11478	11479
11479	11479
11481	11481
11480	11481
11482	11483
11483	11483
11484	11485
11485	11485
11487	11487
11486	11487
11489	11489
11488	11489
11491	11491
11490	11491
11499	11500
11500	11500
11502	11502
11501	11502
11506	11507
11507	11507
42561	42561
42560	42561
42562	42563
42563	42563
42564	42565
42565	42565
42566	42567
42567	42567
42568	42569
42569	42569
42573	42573
42572	42573
42574	42575
42575	42575
42576	42577
42577	42577
42579	42579
42578	42579
42580	42581
42581	42581
42582	42583
42583	42583
42585	42585
42584	42585
42586	42587
42587	42587
42589	42589
42588	42589
42590	42591
42591	42591
42592	42593
42593	42593
42594	42595
42595	42595
42597	42597
42596	42597
42599	42599
42598	42599
42600	42601
42601	42601
42602	42603
42603	42603
42605	42605
42604	42605
42624	42625
42625	42625
42627	42627
42626	42627
42628	42629
42629	42629
42631	42631
42630	42631
42632	42633
42633	42633
42634	42635
42635	42635
42637	42637
42636	42637
42638	42639
42639	42639
42640	42641
42641	42641
42643	42643
42642	42643
42645	42645
42644	42645
42646	42647
42647	42647
42648	42649
42649	42649
42650	42651
42651	42651
42786	42787
42787	42787
42789	42789
42788	42789
42791	42791
42790	42791
42792	42793
42793	42793
42795	42795
42794	42795
42796	42797
42797	42797
42799	42799
42798	42799
42803	42803
42802	42803
42805	42805
42804	42805
42807	42807
42806	42807
42808	42809
42809	42809
42811	42811
42810	42811
42813	42813
42812	42813
42815	42815
42814	42815
42817	42817
42816	42817
42819	42819
42818	42819
42820	42821
42821	42821
42823	42823
42822	42823
42825	42825
42824	42825
42827	42827
42826	42827
42828	42829
42829	42829
42831	42831
42830	42831
42832	42833
42833	42833
42834	42835
42835	42835
42836	42837
42837	42837
42839	42839
42838	42839
42840	42841
42841	42841
42843	42843
42842	42843
42844	42845
42845	42845
42847	42847
42846	42847
42848	42849
42849	42849
42851	42851
42850	42851
42852	42853
42853	42853
42854	42855
42855	42855
42857	42857
42856	42857
42859	42859
42858	42859
42861	42861
42860	42861
42863	42863
42862	42863
42873	42874
42874	42874
42875	42876
42876	42876
42877	7545
7545	7545
42879	42879
42878	42879
42880	42881
42881	42881
42883	42883
42882	42883
42885	42885
42884	42885
42887	42887
42886	42887
42892	42892
42891	42892
613	613
42893	613
42897	42897
42896	42897
42898	42899
42899	42899
42903	42903
42902	42903
42905	42905
42904	42905
42906	42907
42907	42907
42909	42909
42908	42909
42911	42911
42910	42911
42912	42913
42913	42913
42915	42915
42914	42915
42916	42917
42917	42917
42919	42919
42918	42919
42921	42921
42920	42921
614	614
42922	614
604	604
42923	604
42924	609
609	609
620	620
42925	620
618	618
42926	618
42928	670
670	670
42929	647
647	647
669	669
42930	669
42931	43859
43859	43859
42932	42933
42933	42933
42935	42935
42934	42935
42936	42937
42937	42937
42938	42939
42939	42939
42940	42941
42941	42941
42942	42943
42943	42943
42944	42945
42945	42945
42947	42947
42946	42947
42900	42900
42948	42900
642	642
42949	642
7566	7566
42950	7566
42952	42952
42951	42952
42953	42954
42954	42954
42960	42961
42961	42961
42967	42967
42966	42967
42969	42969
42968	42969
42998	42998
42997	42998
65313	65345
65345	65345
65314	65346
65346	65346
65347	65347
65315	65347
65348	65348
65316	65348
65349	65349
65317	65349
65318	65350
65350	65350
65319	65351
65351	65351
65352	65352
65320	65352
65321	65353
65353	65353
65354	65354
65322	65354
65355	65355
65323	65355
65356	65356
65324	65356
65357	65357
65325	65357
65326	65358
65358	65358
65327	65359
65359	65359
65360	65360
65328	65360
65329	65361
65361	65361
65362	65362
65330	65362
65331	65363
65363	65363
65332	65364
65364	65364
65333	65365
65365	65365
65334	65366
65366	65366
65335	65367
65367	65367
65336	65368
65368	65368
65369	65369
65337	65369
65338	65370
65370	65370
66560	66600
66600	66600
66601	66601
66561	66601
66602	66602
66562	66602
66603	66603
66563	66603
66604	66604
66564	66604
66605	66605
66565	66605
66606	66606
66566	66606
66567	66607
66607	66607
66608	66608
66568	66608
66569	66609
66609	66609
66570	66610
66610	66610
66571	66611
66611	66611
66612	66612
66572	66612
66573	66613
66613	66613
66574	66614
66614	66614
66575	66615
66615	66615
66576	66616
66616	66616
66577	66617
66617	66617
66618	66618
66578	66618
66619	66619
66579	66619
66620	66620
66580	66620
66621	66621
66581	66621
66582	66622
66622	66622
66583	66623
66623	66623
66624	66624
66584	66624
66585	66625
66625	66625
66586	66626
66626	66626
66587	66627
66627	66627
66628	66628
66588	66628
66589	66629
66629	66629
66630	66630
66590	66630
66591	66631
66631	66631
66592	66632
66632	66632
66633	66633
66593	66633
66594	66634
66634	66634
66595	66635
66635	66635
66596	66636
66636	66636
66597	66637
66637	66637
66598	66638
66638	66638
66599	66639
66639	66639
66736	66776
66776	66776
66737	66777
66777	66777
66738	66778
66778	66778
66739	66779
66779	66779
66780	66780
66740	66780
66741	66781
66781	66781
66782	66782
66742	66782
66743	66783
66783	66783
66744	66784
66784	66784
66745	66785
66785	66785
66746	66786
66786	66786
66787	66787
66747	66787
66788	66788
66748	66788
66749	66789
66789	66789
66750	66790
66790	66790
66751	66791
66791	66791
66792	66792
66752	66792
66793	66793
66753	66793
66754	66794
66794	66794
66795	66795
66755	66795
66796	66796
66756	66796
66797	66797
66757	66797
66798	66798
66758	66798
66799	66799
66759	66799
66800	66800
66760	66800
66801	66801
66761	66801
66762	66802
66802	66802
66803	66803
66763	66803
66764	66804
66804	66804
66805	66805
66765	66805
66806	66806
66766	66806
66767	66807
66807	66807
66768	66808
66808	66808
66809	66809
66769	66809
66770	66810
66810	66810
66811	66811
66771	66811
66967	66967
66928	66967
66968	66968
66929	66968
66969	66969
66930	66969
66970	66970
66931	66970
66932	66971
66971	66971
66972	66972
66933	66972
66934	66973
66973	66973
66974	66974
66935	66974
66975	66975
66936	66975
66937	66976
66976	66976
66977	66977
66938	66977
66979	66979
66940	66979
66941	66980
66980	66980
66981	66981
66942	66981
66943	66982
66982	66982
66983	66983
66944	66983
66945	66984
66984	66984
66946	66985
66985	66985
66947	66986
66986	66986
66987	66987
66948	66987
66988	66988
66949	66988
66950	66989
66989	66989
66951	66990
66990	66990
66991	66991
66952	66991
66992	66992
66953	66992
66993	66993
66954	66993
66956	66995
66995	66995
66957	66996
66996	66996
66997	66997
66958	66997
66959	66998
66998	66998
66960	66999
66999	66999
66961	67000
67000	67000
66962	67001
67001	67001
66964	67003
67003	67003
67004	67004
66965	67004
68800	68800
68736	68800
68737	68801
68801	68801
68738	68802
68802	68802
68739	68803
68803	68803
68804	68804
68740	68804
68805	68805
68741	68805
68806	68806
68742	68806
68807	68807
68743	68807
68744	68808
68808	68808
68745	68809
68809	68809
68810	68810
68746	68810
68811	68811
68747	68811
68748	68812
68812	68812
68749	68813
68813	68813
68814	68814
68750	68814
68815	68815
68751	68815
68752	68816
68816	68816
68817	68817
68753	68817
68754	68818
68818	68818
68819	68819
68755	68819
68820	68820
68756	68820
68757	68821
68821	68821
68758	68822
68822	68822
68759	68823
68823	68823
68760	68824
68824	68824
68761	68825
68825	68825
68762	68826
68826	68826
68763	68827
68827	68827
68828	68828
68764	68828
68829	68829
68765	68829
68830	68830
68766	68830
68831	68831
68767	68831
68768	68832
68832	68832
68833	68833
68769	68833
68834	68834
68770	68834
68771	68835
68835	68835
68836	68836
68772	68836
68773	68837
68837	68837
68838	68838
68774	68838
68839	68839
68775	68839
68776	68840
68840	68840
68777	68841
68841	68841
68842	68842
68778	68842
68779	68843
68843	68843
68844	68844
68780	68844
68781	68845
68845	68845
68846	68846
68782	68846
68847	68847
68783	68847
68848	68848
68784	68848
68849	68849
68785	68849
68850	68850
68786	68850
71872	71872
71840	71872
71841	71873
71873	71873
71842	71874
71874	71874
71843	71875
71875	71875
71844	71876
71876	71876
71877	71877
71845	71877
71846	71878
71878	71878
71879	71879
71847	71879
71880	71880
71848	71880
71849	71881
71881	71881
71882	71882
71850	71882
71883	71883
71851	71883
71852	71884
71884	71884
71853	71885
71885	71885
71854	71886
71886	71886
71855	71887
71887	71887
71856	71888
71888	71888
71889	71889
71857	71889
71890	71890
71858	71890
71891	71891
71859	71891
71892	71892
71860	71892
71893	71893
71861	71893
71862	71894
71894	71894
71895	71895
71863	71895
71896	71896
71864	71896
71865	71897
71897	71897
71898	71898
71866	71898
71899	71899
71867	71899
71900	71900
71868	71900
71901	71901
71869	71901
71870	71902
71902	71902
71871	71903
71903	71903
93760	93792
93792	93792
93793	93793
93761	93793
93794	93794
93762	93794
93763	93795
93795	93795
93796	93796
93764	93796
93765	93797
93797	93797
93798	93798
93766	93798
93799	93799
93767	93799
93800	93800
93768	93800
93769	93801
93801	93801
93802	93802
93770	93802
93771	93803
93803	93803
93772	93804
93804	93804
93773	93805
93805	93805
93774	93806
93806	93806
93807	93807
93775	93807
93808	93808
93776	93808
93809	93809
93777	93809
93778	93810
93810	93810
93779	93811
93811	93811
93812	93812
93780	93812
93781	93813
93813	93813
93814	93814
93782	93814
93783	93815
93815	93815
93784	93816
93816	93816
93785	93817
93817	93817
93818	93818
93786	93818
93787	93819
93819	93819
93820	93820
93788	93820
93821	93821
93789	93821
93790	93822
93822	93822
93791	93823
93823	93823
125184	125218
125218	125218
125219	125219
125185	125219
125220	125220
125186	125220
125187	125221
125221	125221
125188	125222
125222	125222
125223	125223
125189	125223
125190	125224
125224	125224
125191	125225
125225	125225
125226	125226
125192	125226
125227	125227
125193	125227
125228	125228
125194	125228
125229	125229
125195	125229
125230	125230
125196	125230
125231	125231
125197	125231
125198	125232
125232	125232
125199	125233
125233	125233
125200	125234
125234	125234
125235	125235
125201	125235
125202	125236
125236	125236
125237	125237
125203	125237
125204	125238
125238	125238
125239	125239
125205	125239
125240	125240
125206	125240
125241	125241
125207	125241
125242	125242
125208	125242
125243	125243
125209	125243
125210	125244
125244	125244
125245	125245
125211	125245
125212	125246
125246	125246
125213	125247
125247	125247
125248	125248
125214	125248
125215	125249
125249	125249
125216	125250
125250	125250
125217	125251
125251	125251
\.


--
-- Data for Name: files; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.files (vault, path, blob, is_document, problem, stamp) FROM stdin;
2	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/about.md	1	t	\N	37d8879c16014a3f3c1539c7a7718c8e1087dfa0
2	a.md	4	t	\N	9a8e481692b82c80b1c2e0926d70293e20252dcc
2	guide/b.md	5	t	\N	f3a8fa7a64a14f59ba3169bf8212f41fb490615b
2	guide/c.md	6	t	\N	754b7e835fb661c2f823c07b0f1b421a46277ae3
2	index.md	8	t	\N	6deb36c967ddb8fc0c11a7ef611706f06e3feeb9
2	notes.txt	9	f	\N	b839f48e6f2e7df05af02094869fcf8deb9c9930
2	picture.md	\N	t	binary	d33e3942cbbab79d0b3271f8f97e531afd6fff61
3	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/about.md	1	t	\N	37d8879c16014a3f3c1539c7a7718c8e1087dfa0
3	guide/b.md	5	t	\N	f3a8fa7a64a14f59ba3169bf8212f41fb490615b
3	index.md	8	t	\N	6deb36c967ddb8fc0c11a7ef611706f06e3feeb9
3	notes.txt	9	f	\N	b839f48e6f2e7df05af02094869fcf8deb9c9930
3	picture.md	\N	t	binary	d33e3942cbbab79d0b3271f8f97e531afd6fff61
1	a.md	2	t	\N	18f5f1e942101d53.18f5f1e942101d53.62.26676b
1	picture.md	\N	t	binary	18f5f1e942188b95.18f5f1e942188b95.7.266772
1	index.md	3	t	\N	18f5f1e94214c73d.18f5f1e94214c73d.4b.26676f
1	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/about.md	4	t	\N	18f5f1e9421b124d.18f5f1e9421b124d.1d.266775
1	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	6	t	\N	18f5f1e9421e02f6.18f5f1e9421e02f6.1d.266778
1	guide/b.md	7	t	\N	18f5f1e94212142e.18f5f1e94212142e.5a.26676d
2	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	10	t	\N	6797fd1b9241a73df49bdb0c2bb649d855db3d9a
2	guide/é d.md	11	t	\N	e7b0cf9d1db636ca296ceedc2308ed1dc4d1a4d9
3	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	10	t	\N	6797fd1b9241a73df49bdb0c2bb649d855db3d9a
3	guide/é d.md	11	t	\N	e7b0cf9d1db636ca296ceedc2308ed1dc4d1a4d9
4	notes.txt	1	f	\N	18f5f1e965b8a548.18f5f1e965b8a548.1d.268049
4	picture.md	\N	t	binary	18f5f1e965b9cca4.18f5f1e965b9cca4.7.26804a
4	index.md	3	t	\N	18f5f1e965b626c8.18f5f1e965b626c8.4b.268047
4	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/about.md	4	t	\N	18f5f1e965bc266e.18f5f1e965bc266e.1d.26804d
4	guide/b.md	7	t	\N	18f5f1e965b32519.18f5f1e965b32519.5a.268045
1	notes.txt	12	f	\N	18f5f1e9b12cc393.18f5f1e9b12cc393.1d.266770
1	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	10	t	\N	18f5f1e9b12420e9.18f5f1e9b12420e9.26.26679c
1	guide/é d.md	11	t	\N	18f5f1e9b1285b4a.18f5f1e9b1285b4a.4e.266777
2	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	12	t	\N	8b625c535014b603b74bc26df556baaae5a3101e
4	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	10	t	\N	18f5f1e9e23110ed.18f5f1e9e23110ed.26.268074
4	guide/é d.md	11	t	\N	18f5f1e9e24737fa.18f5f1e9e24737fa.4e.26804f
3	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	12	t	\N	e0927fde9ebb20b5db315966c8f21a57057c2631
3	a.md	13	t	\N	8bd8c44e37814d55d7ace4b339ae98e023b3ec5c
3	guide/c.md	14	t	\N	dc976beb83ed4575bb78d97691ae6c6513ced018
1	guide/c.md	13	t	\N	18f5f1e9ff00f08b.18f5f1e9ff00f08b.34.2668c6
4	a.md	13	t	\N	18f5f1ea6737e038.18f5f1ea6737e038.65.268050
4	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	12	t	\N	18f5f1ea6732c457.18f5f1ea6732c457.1a.2680ec
4	guide/c.md	14	t	\N	18f5f1ea673b9c12.18f5f1ea673b9c12.34.268043
5	done.md	3	t	\N	\N
5	todo.md	4	t	\N	\N
\.


--
-- Data for Name: grants; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.grants (vault, user_name, role) FROM stdin;
1	writer	writer
2	writer	reader
4	reader	reader
\.


--
-- Data for Name: guide_reads; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.guide_reads (vault, token, content_hash) FROM stdin;
\.


--
-- Data for Name: histories; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.histories (vault, basis, state) FROM stdin;
2	["", null, null]	8a659ac0d7dea9ad25cb11163ad563655e846093 e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
\.


--
-- Data for Name: history_commits; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.history_commits (vault, number, commit, authored, committed, author, subject) FROM stdin;
2	1	fa5a175e98cb2227d57a6c7069bf9c0c92f0a64f	1798609610	1798609610	Test	Change
2	2	e4dea612b7f2308444c7b29f63241be2878c1740	1798609612	1798609612	root	Replace legacy → modern in .agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md
2	3	7233dbd64318dbaa144bbb114d205d1fa435f333	1798609612	1798609612	root	Replace legacy → modern in guide/é d.md
2	4	8a659ac0d7dea9ad25cb11163ad563655e846093	1798609614	1798609614	root	Replace Monday → Tuesday in .agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md
\.


--
-- Data for Name: history_lines; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.history_lines (vault, number, place, line, is_added, is_document, path, text, problem) FROM stdin;
2	1	1	1	t	t	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/about.md	Slug: retries	\N
2	1	2	2	t	t	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/about.md	About a retry.	\N
2	1	3	1	t	t	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	The first retry of the legacy widget.	\N
2	1	4	1	t	t	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	The second retry, on Monday.	\N
2	1	5	1	t	t	a.md	---	\N
2	1	6	2	t	t	a.md	title: Retry	\N
2	1	7	3	t	t	a.md	---	\N
2	1	8	4	t	t	a.md	# Retry	\N
2	1	9	5	t	t	a.md		\N
2	1	10	6	t	t	a.md	We retry at https://wiki.example.org/proxy once.	\N
2	1	11	7	t	t	a.md	`retry` is a flag.	\N
2	1	12	1	t	t	guide/b.md	# Café	\N
2	1	13	2	t	t	guide/b.md		\N
2	1	14	3	t	t	guide/b.md	Retry, then RETRY.	\N
2	1	15	4	t	t	guide/b.md	See https://wiki.example.org/proxy/timeouts for retrying.	\N
2	1	16	1	t	t	guide/c.md	# Limits	\N
2	1	17	2	t	t	guide/c.md		\N
2	1	18	3	t	t	guide/c.md	A retry waits 30 s.	\N
2	1	19	4	t	t	guide/c.md	The old port is 8080.	\N
2	1	20	1	t	t	guide/é d.md	No retry here -> https://wiki.example.org/proxy	\N
2	1	21	2	t	t	guide/é d.md	The colour of a legacy gadget.	\N
2	1	22	1	t	t	index.md	---	\N
2	1	23	2	t	t	index.md	status: final	\N
2	1	24	3	t	t	index.md	---	\N
2	1	25	4	t	t	index.md	See [the start](a.md#retry), and a wrapped	\N
2	1	26	5	t	t	index.md	sentence.	\N
2	1	27	1	t	f	notes.txt	retry, in a text file	\N
2	1	28	2	t	f	notes.txt	legacy	\N
2	2	1	1	f	t	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	The first retry of the legacy widget.	\N
2	2	2	1	t	t	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	The first retry of the modern widget.	\N
2	3	1	2	f	t	guide/é d.md	The colour of a legacy gadget.	\N
2	3	2	2	t	t	guide/é d.md	The colour of a modern gadget.	\N
2	4	1	1	f	t	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	The second retry, on Monday.	\N
2	4	2	1	t	t	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	The second retry, on Tuesday.	\N
2	1	0	0	t	t	picture.md	\N	binary
\.


--
-- Data for Name: index_marks; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.index_marks (vault, generation) FROM stdin;
\.


--
-- Data for Name: index_sizes; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.index_sizes (vault, lines, blocks, fills_shard) FROM stdin;
\.


--
-- Data for Name: installation; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.installation (fingerprint, routines_version) FROM stdin;
c3ae9d2540be181eee538228350f0bdc27c162980e328f113a553cbb5ad6c44e	22
\.


--
-- Data for Name: line_blocks; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.line_blocks (vault, blob, block, pairs, signs) FROM stdin;
1	1	0	{44,12793,13031,13281,14713,15476,15532}	\\x
1	2	0	{35,45,46,47,58,96,5805,5989,5999,6063,6128,6135,7471,12402,12974,12986,13164,13230,13231,13486,13547,13801,14328,14713,14778,15333,15457,15481,15584,16850,19567}	\\x2d2d812f2f803a2f80
1	3	0	{35,40,41,44,45,46,58,91,93,4594,5217,5292,5805,5997,11764,11944,12462,12835,12974,14052,14448,14713,14778,14941,15346,15529,19567}	\\x292c802d2d815d2880
1	4	0	{46,58,12655,13242,14713,14828,15079,15534}	\\x
1	5	0	{46,12793,12903,13031,13281,14713,14894}	\\x
1	6	0	{44,46,12537,14713,15532,15534}	\\x
1	7	0	{35,44,46,47,58,5989,5999,6063,6128,6132,6135,7471,12518,12974,13039,13230,13231,13486,13547,13801,14328,14713,14778,15457,15481,15532,15534,15535,15593,16850,-32535,-26697}	\\x2f2f803a2f80
1	8	0	{45,46,47,58,62,5822,5989,5999,6063,6128,6135,7471,12793,12903,12974,13031,13231,13281,13486,13547,13801,14328,14713,14778,14894,15457,15481,16850}	\\x2d3e802f2f803a2f80
1	9	0	{35,46,48,6190,14713,14766,15329}	\\x
2	1	0	{46,58,12655,13242,14713,14828,15079,15534}	\\x
2	2	0	{46,12793,12903,13031,13281,14713,14894}	\\x
2	3	0	{44,46,12537,14713,15532,15534}	\\x
2	4	0	{35,45,46,47,58,96,5805,5989,5999,6063,6128,6135,7471,12402,12974,12986,13164,13230,13231,13486,13547,13801,14328,14713,14778,15333,15457,15481,15584,16850,19567}	\\x2d2d812f2f803a2f80
2	5	0	{35,44,46,47,58,5989,5999,6063,6128,6132,6135,7471,12518,12974,13039,13230,13231,13486,13547,13801,14328,14713,14778,15457,15481,15532,15534,15535,15593,16850,-32535,-26697}	\\x2f2f803a2f80
2	6	0	{35,46,48,6190,14713,14766,15329}	\\x
2	7	0	{45,46,47,58,62,5822,5989,5999,6063,6128,6135,7471,12793,12903,12974,13031,13231,13281,13486,13547,13801,14328,14713,14778,14894,15457,15481,16850}	\\x2d3e802f2f803a2f80
2	8	0	{35,40,41,44,45,46,58,91,93,4594,5217,5292,5805,5997,11764,11944,12462,12835,12974,14052,14448,14713,14778,14941,15346,15529,19567}	\\x292c802d2d815d2880
2	9	0	{44,12793,13031,13281,14713,15476,15532}	\\x
3	1	0	{46,58,12655,13242,14713,14828,15079,15534}	\\x
3	2	0	{46,12793,12903,13031,13281,14713,14894}	\\x
3	3	0	{44,46,12537,14713,15532,15534}	\\x
3	4	0	{35,45,46,47,58,96,5805,5989,5999,6063,6128,6135,7471,12402,12974,12986,13164,13230,13231,13486,13547,13801,14328,14713,14778,15333,15457,15481,15584,16850,19567}	\\x2d2d812f2f803a2f80
3	5	0	{35,44,46,47,58,5989,5999,6063,6128,6132,6135,7471,12518,12974,13039,13230,13231,13486,13547,13801,14328,14713,14778,15457,15481,15532,15534,15535,15593,16850,-32535,-26697}	\\x2f2f803a2f80
3	6	0	{35,46,48,6190,14713,14766,15329}	\\x
3	7	0	{45,46,47,58,62,5822,5989,5999,6063,6128,6135,7471,12793,12903,12974,13031,13231,13281,13486,13547,13801,14328,14713,14778,14894,15457,15481,16850}	\\x2d3e802f2f803a2f80
3	8	0	{35,40,41,44,45,46,58,91,93,4594,5217,5292,5805,5997,11764,11944,12462,12835,12974,14052,14448,14713,14778,14941,15346,15529,19567}	\\x292c802d2d815d2880
3	9	0	{44,12793,13031,13281,14713,15476,15532}	\\x
1	10	0	{46,12903,14713,14894}	\\x
1	11	0	{45,46,47,58,62,5822,5989,5999,6063,6128,6135,7471,12903,12974,13231,13281,13486,13547,13801,14328,14713,14778,14894,15457,15481,16850}	\\x2d3e802f2f803a2f80
1	12	0	{44,14713,15476,15532}	\\x
2	10	0	{46,12903,14713,14894}	\\x
2	11	0	{45,46,47,58,62,5822,5989,5999,6063,6128,6135,7471,12903,12974,13231,13281,13486,13547,13801,14328,14713,14778,14894,15457,15481,16850}	\\x2d3e802f2f803a2f80
3	10	0	{46,12903,14713,14894}	\\x
3	11	0	{45,46,47,58,62,5822,5989,5999,6063,6128,6135,7471,12903,12974,13231,13281,13486,13547,13801,14328,14713,14778,14894,15457,15481,16850}	\\x2d3e802f2f803a2f80
1	13	0	{35,46,48,6190,13047,14713,14766,15329}	\\x
2	12	0	{44,46,12537,14713,14820,15532,15534}	\\x
3	12	0	{44,46,48,6254,12537,14713,15532,15534}	\\x
3	13	0	{35,45,46,47,58,96,5805,5989,5999,6063,6128,6135,7471,12402,12974,12986,13231,13486,13547,13801,14126,14328,14713,14778,15333,15457,15481,15584,16850,19567}	\\x2d2d812f2f803a2f80
3	14	0	{35,46,48,6190,12655,12915,14713,14766,15329}	\\x
5	1	0	{46,12793,13031,13281,13742,14827}	\\x
5	2	0	{46,12793,13031,13281,14126}	\\x
5	3	0	{46,14126}	\\x
5	4	0	{46,13742,14827}	\\x
\.


--
-- Data for Name: line_blocks_4_0c87fa; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.line_blocks_4_0c87fa (vault, blob, block, pairs, signs) FROM stdin;
4	1	0	{44,12793,13031,13281,14713,15476,15532}	\\x
4	2	0	{35,45,46,47,58,96,5805,5989,5999,6063,6128,6135,7471,12402,12974,12986,13164,13230,13231,13486,13547,13801,14328,14713,14778,15333,15457,15481,15584,16850,19567}	\\x2d2d812f2f803a2f80
4	3	0	{35,40,41,44,45,46,58,91,93,4594,5217,5292,5805,5997,11764,11944,12462,12835,12974,14052,14448,14713,14778,14941,15346,15529,19567}	\\x292c802d2d815d2880
4	4	0	{46,58,12655,13242,14713,14828,15079,15534}	\\x
4	5	0	{46,12793,12903,13031,13281,14713,14894}	\\x
4	6	0	{44,46,12537,14713,15532,15534}	\\x
4	7	0	{35,44,46,47,58,5989,5999,6063,6128,6132,6135,7471,12518,12974,13039,13230,13231,13486,13547,13801,14328,14713,14778,15457,15481,15532,15534,15535,15593,16850,-32535,-26697}	\\x2f2f803a2f80
4	8	0	{45,46,47,58,62,5822,5989,5999,6063,6128,6135,7471,12793,12903,12974,13031,13231,13281,13486,13547,13801,14328,14713,14778,14894,15457,15481,16850}	\\x2d3e802f2f803a2f80
4	9	0	{35,46,48,6190,14713,14766,15329}	\\x
4	10	0	{46,12903,14713,14894}	\\x
4	11	0	{45,46,47,58,62,5822,5989,5999,6063,6128,6135,7471,12903,12974,13231,13281,13486,13547,13801,14328,14713,14778,14894,15457,15481,16850}	\\x2d3e802f2f803a2f80
4	12	0	{44,46,48,6254,12537,14713,15532,15534}	\\x
4	13	0	{35,45,46,47,58,96,5805,5989,5999,6063,6128,6135,7471,12402,12974,12986,13231,13486,13547,13801,14126,14328,14713,14778,15333,15457,15481,15584,16850,19567}	\\x2d2d812f2f803a2f80
4	14	0	{35,46,48,6190,12655,12915,14713,14766,15329}	\\x
\.


--
-- Data for Name: passages; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.passages (vault, blob, stems) FROM stdin;
1	2	'exampl':10 'flag':17 'https':8 'org':11 'proxi':12 'retri':1A,3,4,6,14 'titl':2 'wiki':9
1	3	'final':2 'md':7 'retri':8 'see':3 'sentenc':12 'start':5 'status':1 'wrap':11
1	4	'retri':2,5 'slug':1
1	5	'first':2 'legaci':6 'retri':3 'widget':7
1	6	'monday':5 'retri':3 'second':2
1	7	'café':1A,2 'exampl':9 'https':7 'org':10 'proxi':11 'retri':3,5,14 'see':6 'timeout':12 'wiki':8
1	8	'colour':10 'exampl':6 'gadget':14 'https':4 'legaci':13 'org':7 'proxi':8 'retri':2 'wiki':5
1	9	'30':6 '8080':12 'limit':1A,2 'old':9 'port':10 'retri':4 'wait':5
2	1	'retri':2,5 'slug':1
2	2	'first':2 'legaci':6 'retri':3 'widget':7
2	3	'monday':5 'retri':3 'second':2
2	4	'exampl':10 'flag':17 'https':8 'org':11 'proxi':12 'retri':1A,3,4,6,14 'titl':2 'wiki':9
2	5	'café':1A,2 'exampl':9 'https':7 'org':10 'proxi':11 'retri':3,5,14 'see':6 'timeout':12 'wiki':8
2	6	'30':6 '8080':12 'limit':1A,2 'old':9 'port':10 'retri':4 'wait':5
2	7	'colour':10 'exampl':6 'gadget':14 'https':4 'legaci':13 'org':7 'proxi':8 'retri':2 'wiki':5
2	8	'final':2 'md':7 'retri':8 'see':3 'sentenc':12 'start':5 'status':1 'wrap':11
3	1	'retri':2,5 'slug':1
3	2	'first':2 'legaci':6 'retri':3 'widget':7
3	3	'monday':5 'retri':3 'second':2
3	4	'exampl':10 'flag':17 'https':8 'org':11 'proxi':12 'retri':1A,3,4,6,14 'titl':2 'wiki':9
3	5	'café':1A,2 'exampl':9 'https':7 'org':10 'proxi':11 'retri':3,5,14 'see':6 'timeout':12 'wiki':8
3	6	'30':6 '8080':12 'limit':1A,2 'old':9 'port':10 'retri':4 'wait':5
3	7	'colour':10 'exampl':6 'gadget':14 'https':4 'legaci':13 'org':7 'proxi':8 'retri':2 'wiki':5
3	8	'final':2 'md':7 'retri':8 'see':3 'sentenc':12 'start':5 'status':1 'wrap':11
4	2	'exampl':10 'flag':17 'https':8 'org':11 'proxi':12 'retri':1A,3,4,6,14 'titl':2 'wiki':9
4	3	'final':2 'md':7 'retri':8 'see':3 'sentenc':12 'start':5 'status':1 'wrap':11
4	4	'retri':2,5 'slug':1
4	5	'first':2 'legaci':6 'retri':3 'widget':7
4	6	'monday':5 'retri':3 'second':2
4	7	'café':1A,2 'exampl':9 'https':7 'org':10 'proxi':11 'retri':3,5,14 'see':6 'timeout':12 'wiki':8
4	8	'colour':10 'exampl':6 'gadget':14 'https':4 'legaci':13 'org':7 'proxi':8 'retri':2 'wiki':5
4	9	'30':6 '8080':12 'limit':1A,2 'old':9 'port':10 'retri':4 'wait':5
1	10	'first':2 'modern':6 'retri':3 'widget':7
1	11	'colour':10 'exampl':6 'gadget':14 'https':4 'modern':13 'org':7 'proxi':8 'retri':2 'wiki':5
2	10	'first':2 'modern':6 'retri':3 'widget':7
2	11	'colour':10 'exampl':6 'gadget':14 'https':4 'modern':13 'org':7 'proxi':8 'retri':2 'wiki':5
3	10	'first':2 'modern':6 'retri':3 'widget':7
3	11	'colour':10 'exampl':6 'gadget':14 'https':4 'modern':13 'org':7 'proxi':8 'retri':2 'wiki':5
4	10	'first':2 'modern':6 'retri':3 'widget':7
4	11	'colour':10 'exampl':6 'gadget':14 'https':4 'modern':13 'org':7 'proxi':8 'retri':2 'wiki':5
1	13	'30':6 '8080':12 'limit':1A,2 'new':9 'port':10 'retri':4 'wait':5
2	12	'retri':3 'second':2 'tuesday':5
4	12	'2nd':2 'monday':5 'retri':3
4	13	'exampl':10 'https':8 'option':17 'org':11 'proxi':12 'retri':1A,3,4,6,14 'titl':2 'wiki':9
4	14	'30':6 '8080':12 'bound':1A,2 'old':9 'port':10 'retri':4 'wait':5
3	12	'2nd':2 'monday':5 'retri':3
3	13	'exampl':10 'https':8 'option':17 'org':11 'proxi':12 'retri':1A,3,4,6,14 'titl':2 'wiki':9
3	14	'30':6 '8080':12 'bound':1A,2 'old':9 'port':10 'retri':4 'wait':5
5	1	'call':1 'desk':4 'legaci':3
5	2	'legaci':2 'plan':3
5	3	'modern':2 'plan':3
5	4	'call':1 'desk':4 'modern':3
\.


--
-- Data for Name: revision_files; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.revision_files (vault, commit, path, blob, is_document, problem) FROM stdin;
2	7233dbd64318dbaa144bbb114d205d1fa435f333	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/about.md	1	t	\N
2	7233dbd64318dbaa144bbb114d205d1fa435f333	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	10	t	\N
2	7233dbd64318dbaa144bbb114d205d1fa435f333	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	3	t	\N
2	7233dbd64318dbaa144bbb114d205d1fa435f333	a.md	4	t	\N
2	7233dbd64318dbaa144bbb114d205d1fa435f333	guide/b.md	5	t	\N
2	7233dbd64318dbaa144bbb114d205d1fa435f333	guide/c.md	6	t	\N
2	7233dbd64318dbaa144bbb114d205d1fa435f333	guide/é d.md	11	t	\N
2	7233dbd64318dbaa144bbb114d205d1fa435f333	index.md	8	t	\N
2	7233dbd64318dbaa144bbb114d205d1fa435f333	notes.txt	9	f	\N
2	7233dbd64318dbaa144bbb114d205d1fa435f333	picture.md	\N	t	binary
\.


--
-- Data for Name: revisions; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.revisions (vault, commit, loaded_at) FROM stdin;
2	7233dbd64318dbaa144bbb114d205d1fa435f333	2026-12-30 05:47:00.57613+00
\.


--
-- Data for Name: schedules; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.schedules (vault, hook_secret, asked_at, claimed_at, answering, failures, quiet) FROM stdin;
3	whsec_HL3b+7YCCCq8gnJJp/4ZTxA3EHZYzidYujG9DvFJ1Rc=	\N	\N	f	0	0
\.


--
-- Data for Name: tokens; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.tokens (id, hash, user_name, only_vault, collection, bead, read_only, invitation, created_at, expires_at, by_link, admin) FROM stdin;
91901840	670bc36bba45d6e5d39a819d24c78143df5b78765f6a0f11024691013b48bfb2	writer	1	guide	\N	f	f	2026-12-30 05:46:51.123728+00	\N	f	f
8eb227d4	46bc5262b21c0e8c9cfc807b77d3a3b4bdbc464a88b20aa8409dc0116eb1bc24	writer	\N		\N	f	f	2026-12-30 05:46:51.126882+00	\N	f	f
b5bff772	940d1cc719f2fb72caa560b13dba02fe79859716b005bca59f74b0208c0907eb	reader	\N		\N	f	f	2026-12-30 05:46:51.13111+00	\N	f	t
\.


--
-- Data for Name: trigram_shares; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.trigram_shares (vault, trigram, share) FROM stdin;
4	sta	0.071428575
4	out	0.071428575
4	oxy	0.10714286
4	  l	0.14285715
4	see	0.071428575
4	wik	0.10714286
4	tps	0.10714286
4	xam	0.10714286
4	pro	0.10714286
4	ttp	0.10714286
4	 is	0.071428575
4	of 	0.071428575
4	leg	0.10714286
4	nd 	0.071428575
4	ee 	0.071428575
4	  h	0.10714286
4	ce 	0.071428575
4	dge	0.071428575
4	  f	0.17857143
4	  t	0.32142857
4	 re	0.5
4	try	0.4642857
4	  m	0.071428575
4	  s	0.25
4	  p	0.14285715
4	 fi	0.10714286
4	 st	0.071428575
4	 ht	0.10714286
4	  i	0.10714286
4	 le	0.10714286
4	rg 	0.10714286
4	its	0.071428575
4	exa	0.10714286
4	et 	0.071428575
4	mpl	0.10714286
4	 or	0.10714286
4	the	0.21428572
4	  w	0.21428572
4	 pr	0.10714286
4	 ti	0.071428575
4	ts 	0.10714286
4	  o	0.25
4	 on	0.071428575
4	ki 	0.10714286
4	htt	0.10714286
4	 se	0.14285715
4	amp	0.10714286
4	ega	0.10714286
4	ret	0.5
4	get	0.071428575
4	cy 	0.10714286
4	org	0.10714286
4	ple	0.10714286
4	ps 	0.10714286
4	ry 	0.42857143
4	 th	0.21428572
4	etr	0.5
4	le 	0.17857143
4	gac	0.10714286
4	  c	0.071428575
4	  e	0.10714286
4	rt 	0.071428575
4	  a	0.25
4	he 	0.17857143
4	acy	0.10714286
4	 of	0.071428575
4	nce	0.071428575
4	iki	0.10714286
4	 wi	0.14285715
4	 ex	0.10714286
4	rox	0.10714286
4	  r	0.5
4	 a 	0.21428572
4	is 	0.071428575
4	xy 	0.10714286
\.


--
-- Data for Name: users; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.users (name, database_role) FROM stdin;
writer	\N
reader	a_tenants_role
\.


--
-- Data for Name: vaults; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.vaults (id, key, name, kind, source, branch, host, automatic, documents, poll_seconds, commit, state, synced_at, last_error, last_error_at, own_tables, next_blob, generation, guarded, max_bytes) FROM stdin;
3	a60532ac-5b58-4016-8cea-c54ff7d207b3	remote	url	file://@ROOT@/remote.git	main	@HOST@	f	\N	3600	e407909fd3962d8ba3ef1d424d339721b608d719	e407909fd3962d8ba3ef1d424d339721b608d719	2026-12-30 05:46:55.512914+00	\N	\N	\N	15	3	f	1000000
5	dad19bc7-a621-4627-bdb0-83d3216f10bf	notes-e407fc5b11	folder	@ROOT@/notes	\N	@HOST@	t	\N	\N	\N	\N	2026-12-30 05:46:55.876079+00	\N	\N	\N	5	3	f	\N
1	64bc864c-7904-4451-925f-ef6b41c8d39f	folder	folder	@ROOT@/folder	\N	@HOST@	f	\N	\N	0fbb0686f6e6dd22b2115351a6fe5776783d1fbf	88132afb5b712076734015ad69fdcc3b60fdedea22c84e42bb79f9761e0e1c95 0fbb0686f6e6dd22b2115351a6fe5776783d1fbf	2026-12-30 05:46:58.773955+00	\N	\N	\N	14	6	f	\N
2	299e0636-79c8-4c7d-b432-f6262e155106	bare	branch	@ROOT@/bare.git	main	@HOST@	f	\N	\N	8a659ac0d7dea9ad25cb11163ad563655e846093	8a659ac0d7dea9ad25cb11163ad563655e846093	2026-12-30 05:46:54.534106+00	\N	\N	\N	13	4	f	\N
4	84686520-0012-4b4c-840d-a9676ed799d5	large	folder	@ROOT@/large	\N	@HOST@	f	\N	\N	11e7f11065de4e85fb88fdf5a56e0633da380316	a97b25b452d1a4a119227f3cdf5256662074fa071ec2264a83e02d84b9c0ddef 11e7f11065de4e85fb88fdf5a56e0633da380316	2026-12-30 05:47:00.649662+00	\N	\N	_4_0c87fa	15	6	f	\N
\.


--
-- Data for Name: words; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.words (vault, word) FROM stdin;
1	about
1	and
1	café
1	colour
1	example
1	final
1	first
1	flag
1	for
1	gadget
1	here
1	https
1	index
1	legacy
1	limits
1	monday
1	old
1	once
1	org
1	picture
1	port
1	proxy
1	retries
1	retry
1	retrying
1	second
1	see
1	sentence
1	slug
1	start
1	status
1	the
1	then
1	timeouts
1	title
1	waits
1	widget
1	wiki
1	wrapped
2	about
2	and
2	café
2	colour
2	example
2	final
2	first
2	flag
2	for
2	gadget
2	here
2	https
2	index
2	legacy
2	limits
2	monday
2	old
2	once
2	org
2	picture
2	port
2	proxy
2	retries
2	retry
2	retrying
2	second
2	see
2	sentence
2	slug
2	start
2	status
2	the
2	then
2	timeouts
2	title
2	waits
2	widget
2	wiki
2	wrapped
3	about
3	and
3	café
3	colour
3	example
3	final
3	first
3	flag
3	for
3	gadget
3	here
3	https
3	index
3	legacy
3	limits
3	monday
3	old
3	once
3	org
3	picture
3	port
3	proxy
3	retries
3	retry
3	retrying
3	second
3	see
3	sentence
3	slug
3	start
3	status
3	the
3	then
3	timeouts
3	title
3	waits
3	widget
3	wiki
3	wrapped
4	about
4	and
4	café
4	colour
4	example
4	final
4	first
4	flag
4	for
4	gadget
4	here
4	https
4	index
4	legacy
4	limits
4	monday
4	old
4	once
4	org
4	picture
4	port
4	proxy
4	retries
4	retry
4	retrying
4	second
4	see
4	sentence
4	slug
4	start
4	status
4	the
4	then
4	timeouts
4	title
4	waits
4	widget
4	wiki
4	wrapped
1	modern
2	modern
3	modern
4	modern
1	new
2	tuesday
4	bounds
4	option
3	bounds
3	option
5	call
5	desk
5	done
5	legacy
5	plan
5	the
5	todo
5	modern
\.


--
-- Name: audit_log_id_seq; Type: SEQUENCE SET; Schema: beadgrep_store; Owner: -
--

SELECT pg_catalog.setval('beadgrep_store.audit_log_id_seq', 1, true);


--
-- Name: vaults_id_seq; Type: SEQUENCE SET; Schema: beadgrep_store; Owner: -
--

SELECT pg_catalog.setval('beadgrep_store.vaults_id_seq', 5, true);


--
-- Name: alembic_version alembic_version_pkc; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);


--
-- Name: audit_log audit_log_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.audit_log
    ADD CONSTRAINT audit_log_pkey PRIMARY KEY (id);


--
-- Name: blobs blobs_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.blobs
    ADD CONSTRAINT blobs_pkey PRIMARY KEY (vault, id);


--
-- Name: campaign_files campaign_files_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.campaign_files
    ADD CONSTRAINT campaign_files_pkey PRIMARY KEY (vault, campaign, path);


--
-- Name: campaigns campaigns_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.campaigns
    ADD CONSTRAINT campaigns_pkey PRIMARY KEY (vault, id);


--
-- Name: case_folds case_folds_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.case_folds
    ADD CONSTRAINT case_folds_pkey PRIMARY KEY (letter);


--
-- Name: files files_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (vault, path);


--
-- Name: grants grants_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.grants
    ADD CONSTRAINT grants_pkey PRIMARY KEY (vault, user_name);


--
-- Name: guide_reads guide_reads_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.guide_reads
    ADD CONSTRAINT guide_reads_pkey PRIMARY KEY (vault, token);


--
-- Name: histories histories_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.histories
    ADD CONSTRAINT histories_pkey PRIMARY KEY (vault);


--
-- Name: history_commits history_commits_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.history_commits
    ADD CONSTRAINT history_commits_pkey PRIMARY KEY (vault, number);


--
-- Name: index_marks index_marks_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.index_marks
    ADD CONSTRAINT index_marks_pkey PRIMARY KEY (vault);


--
-- Name: index_sizes index_sizes_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.index_sizes
    ADD CONSTRAINT index_sizes_pkey PRIMARY KEY (vault);


--
-- Name: installation installation_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (fingerprint);


--
-- Name: revision_files revision_files_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.revision_files
    ADD CONSTRAINT revision_files_pkey PRIMARY KEY (vault, commit, path);


--
-- Name: revisions revisions_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.revisions
    ADD CONSTRAINT revisions_pkey PRIMARY KEY (vault, commit);


--
-- Name: schedules schedules_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (vault);


--
-- Name: tokens tokens_hash_key; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.tokens
    ADD CONSTRAINT tokens_hash_key UNIQUE (hash);


--
-- Name: tokens tokens_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);


--
-- Name: trigram_shares trigram_shares_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.trigram_shares
    ADD CONSTRAINT trigram_shares_pkey PRIMARY KEY (vault, trigram);


--
-- Name: users users_database_role_key; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.users
    ADD CONSTRAINT users_database_role_key UNIQUE (database_role);


--
-- Name: users users_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (name);


--
-- Name: vaults vaults_name_key; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.vaults
    ADD CONSTRAINT vaults_name_key UNIQUE (name);


--
-- Name: vaults vaults_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.vaults
    ADD CONSTRAINT vaults_pkey PRIMARY KEY (id);


--
-- Name: words words_pkey; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.words
    ADD CONSTRAINT words_pkey PRIMARY KEY (vault, word);


--
-- Name: audit_log_at; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX audit_log_at ON beadgrep_store.audit_log USING btree (at);


--
-- Name: audit_log_user; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX audit_log_user ON beadgrep_store.audit_log USING btree (user_name, id);


--
-- Name: blob_lines_4_0c87fa_blob_expr_idx; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX blob_lines_4_0c87fa_blob_expr_idx ON beadgrep_store.blob_lines_4_0c87fa USING btree (blob, ((line >> 7))) WITH (fillfactor='100');


--
-- Name: blob_lines_4_0c87fa_blob_idx; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX blob_lines_4_0c87fa_blob_idx ON beadgrep_store.blob_lines_4_0c87fa USING btree (blob) WHERE (text ~~ '%ſ%'::text);


--
-- Name: blob_lines_4_0c87fa_trigrams; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX blob_lines_4_0c87fa_trigrams ON beadgrep_store.blob_lines_4_0c87fa USING gin (text public.gin_trgm_ops);


--
-- Name: blob_lines_block; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX blob_lines_block ON beadgrep_store.blob_lines USING btree (vault, blob, ((line >> 7)));


--
-- Name: blob_lines_long_s; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX blob_lines_long_s ON beadgrep_store.blob_lines USING btree (vault) WHERE (text ~~ '%ſ%'::text);


--
-- Name: blob_lines_trigrams; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX blob_lines_trigrams ON beadgrep_store.blob_lines USING gin (vault, text public.gin_trgm_ops);


--
-- Name: blob_properties_blob; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX blob_properties_blob ON beadgrep_store.blob_properties USING btree (vault, blob);


--
-- Name: blob_properties_key; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX blob_properties_key ON beadgrep_store.blob_properties USING btree (vault, folded_key);


--
-- Name: blobs_cr_only; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX blobs_cr_only ON beadgrep_store.blobs USING btree (vault) WHERE cr_only;


--
-- Name: blobs_not_utf8; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX blobs_not_utf8 ON beadgrep_store.blobs USING btree (vault) WHERE (encoding IS NOT NULL);


--
-- Name: blobs_oid; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE UNIQUE INDEX blobs_oid ON beadgrep_store.blobs USING btree (vault, oid, flavour);


--
-- Name: blobs_released; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX blobs_released ON beadgrep_store.blobs USING btree (vault, released_at) WHERE (released_at IS NOT NULL);


--
-- Name: campaigns_id; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX campaigns_id ON beadgrep_store.campaigns USING btree (id);


--
-- Name: campaigns_prepared; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX campaigns_prepared ON beadgrep_store.campaigns USING btree (vault) WHERE (state = 'prepared'::text);


--
-- Name: campaigns_proposed; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX campaigns_proposed ON beadgrep_store.campaigns USING btree (vault) WHERE (state = 'proposed'::text);


--
-- Name: campaigns_request; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX campaigns_request ON beadgrep_store.campaigns USING btree (vault, request);


--
-- Name: campaigns_undoes; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX campaigns_undoes ON beadgrep_store.campaigns USING btree (vault, undoes);


--
-- Name: case_folds_folded; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX case_folds_folded ON beadgrep_store.case_folds USING btree (folded);


--
-- Name: files_blob; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX files_blob ON beadgrep_store.files USING btree (vault, blob);


--
-- Name: files_skipped; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX files_skipped ON beadgrep_store.files USING btree (vault) WHERE (problem IS NOT NULL);


--
-- Name: grants_user; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX grants_user ON beadgrep_store.grants USING btree (user_name);


--
-- Name: history_lines_commit; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX history_lines_commit ON beadgrep_store.history_lines USING btree (vault, number);


--
-- Name: history_lines_long_s; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX history_lines_long_s ON beadgrep_store.history_lines USING btree (vault) WHERE (text ~~ '%ſ%'::text);


--
-- Name: history_lines_skipped; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX history_lines_skipped ON beadgrep_store.history_lines USING btree (vault) WHERE (problem IS NOT NULL);


--
-- Name: history_lines_trigrams; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX history_lines_trigrams ON beadgrep_store.history_lines USING gin (vault, text public.gin_trgm_ops);


--
-- Name: line_blocks_4_0c87fa_blob_idx; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX line_blocks_4_0c87fa_blob_idx ON beadgrep_store.line_blocks_4_0c87fa USING btree (blob) WITH (fillfactor='100');


--
-- Name: line_blocks_4_0c87fa_pairs_idx; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX line_blocks_4_0c87fa_pairs_idx ON beadgrep_store.line_blocks_4_0c87fa USING gin (pairs);


--
-- Name: line_blocks_blob; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX line_blocks_blob ON beadgrep_store.line_blocks USING btree (vault, blob);


--
-- Name: line_blocks_pairs; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX line_blocks_pairs ON beadgrep_store.line_blocks USING gin (vault, pairs);


--
-- Name: passages_blob; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX passages_blob ON beadgrep_store.passages USING btree (vault, blob);


--
-- Name: passages_stems; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX passages_stems ON beadgrep_store.passages USING gin (vault, stems);


--
-- Name: revision_files_blob; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX revision_files_blob ON beadgrep_store.revision_files USING btree (vault, blob);


--
-- Name: vaults_source; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX vaults_source ON beadgrep_store.vaults USING btree (source);


--
-- Name: campaign_files campaign_files_vault_campaign_fkey; Type: FK CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.campaign_files
    ADD CONSTRAINT campaign_files_vault_campaign_fkey FOREIGN KEY (vault, campaign) REFERENCES beadgrep_store.campaigns(vault, id) ON DELETE CASCADE;


--
-- Name: campaigns campaigns_vault_fkey; Type: FK CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.campaigns
    ADD CONSTRAINT campaigns_vault_fkey FOREIGN KEY (vault) REFERENCES beadgrep_store.vaults(id) ON DELETE CASCADE;


--
-- Name: grants grants_user_name_fkey; Type: FK CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.grants
    ADD CONSTRAINT grants_user_name_fkey FOREIGN KEY (user_name) REFERENCES beadgrep_store.users(name) ON DELETE CASCADE;


--
-- Name: grants grants_vault_fkey; Type: FK CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.grants
    ADD CONSTRAINT grants_vault_fkey FOREIGN KEY (vault) REFERENCES beadgrep_store.vaults(id) ON DELETE CASCADE;


--
-- Name: guide_reads guide_reads_vault_fkey; Type: FK CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.guide_reads
    ADD CONSTRAINT guide_reads_vault_fkey FOREIGN KEY (vault) REFERENCES beadgrep_store.vaults(id) ON DELETE CASCADE;


--
-- Name: revision_files revision_files_vault_commit_fkey; Type: FK CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.revision_files
    ADD CONSTRAINT revision_files_vault_commit_fkey FOREIGN KEY (vault, commit) REFERENCES beadgrep_store.revisions(vault, commit) ON DELETE CASCADE;


--
-- Name: schedules schedules_vault_fkey; Type: FK CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.schedules
    ADD CONSTRAINT schedules_vault_fkey FOREIGN KEY (vault) REFERENCES beadgrep_store.vaults(id) ON DELETE CASCADE;


--
-- Name: tokens tokens_only_vault_fkey; Type: FK CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.tokens
    ADD CONSTRAINT tokens_only_vault_fkey FOREIGN KEY (only_vault) REFERENCES beadgrep_store.vaults(id) ON DELETE CASCADE;


--
-- Name: tokens tokens_user_name_fkey; Type: FK CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.tokens
    ADD CONSTRAINT tokens_user_name_fkey FOREIGN KEY (user_name) REFERENCES beadgrep_store.users(name) ON DELETE CASCADE;


--
-- Name: blob_lines; Type: ROW SECURITY; Schema: beadgrep_store; Owner: -
--

ALTER TABLE beadgrep_store.blob_lines ENABLE ROW LEVEL SECURITY;

--
-- Name: blob_properties; Type: ROW SECURITY; Schema: beadgrep_store; Owner: -
--

ALTER TABLE beadgrep_store.blob_properties ENABLE ROW LEVEL SECURITY;

--
-- Name: blobs; Type: ROW SECURITY; Schema: beadgrep_store; Owner: -
--

ALTER TABLE beadgrep_store.blobs ENABLE ROW LEVEL SECURITY;

--
-- Name: campaigns; Type: ROW SECURITY; Schema: beadgrep_store; Owner: -
--

ALTER TABLE beadgrep_store.campaigns ENABLE ROW LEVEL SECURITY;

--
-- Name: files; Type: ROW SECURITY; Schema: beadgrep_store; Owner: -
--

ALTER TABLE beadgrep_store.files ENABLE ROW LEVEL SECURITY;

--
-- Name: histories; Type: ROW SECURITY; Schema: beadgrep_store; Owner: -
--

ALTER TABLE beadgrep_store.histories ENABLE ROW LEVEL SECURITY;

--
-- Name: history_commits; Type: ROW SECURITY; Schema: beadgrep_store; Owner: -
--

ALTER TABLE beadgrep_store.history_commits ENABLE ROW LEVEL SECURITY;

--
-- Name: history_lines; Type: ROW SECURITY; Schema: beadgrep_store; Owner: -
--

ALTER TABLE beadgrep_store.history_lines ENABLE ROW LEVEL SECURITY;

--
-- Name: blob_lines tenant; Type: POLICY; Schema: beadgrep_store; Owner: -
--

CREATE POLICY tenant ON beadgrep_store.blob_lines FOR SELECT USING ((vault = ANY (( SELECT beadgrep_store.session_vaults() AS session_vaults)::integer[])));


--
-- Name: blob_properties tenant; Type: POLICY; Schema: beadgrep_store; Owner: -
--

CREATE POLICY tenant ON beadgrep_store.blob_properties FOR SELECT USING ((vault = ANY (( SELECT beadgrep_store.session_vaults() AS session_vaults)::integer[])));


--
-- Name: blobs tenant; Type: POLICY; Schema: beadgrep_store; Owner: -
--

CREATE POLICY tenant ON beadgrep_store.blobs FOR SELECT USING ((vault = ANY (( SELECT beadgrep_store.session_vaults() AS session_vaults)::integer[])));


--
-- Name: campaigns tenant; Type: POLICY; Schema: beadgrep_store; Owner: -
--

CREATE POLICY tenant ON beadgrep_store.campaigns FOR SELECT USING ((vault = ANY (( SELECT beadgrep_store.session_vaults('{writer,admin,owner}'::text[]) AS session_vaults)::integer[])));


--
-- Name: files tenant; Type: POLICY; Schema: beadgrep_store; Owner: -
--

CREATE POLICY tenant ON beadgrep_store.files FOR SELECT USING ((vault = ANY (( SELECT beadgrep_store.session_vaults() AS session_vaults)::integer[])));


--
-- Name: histories tenant; Type: POLICY; Schema: beadgrep_store; Owner: -
--

CREATE POLICY tenant ON beadgrep_store.histories FOR SELECT USING ((vault = ANY (( SELECT beadgrep_store.session_vaults() AS session_vaults)::integer[])));


--
-- Name: history_commits tenant; Type: POLICY; Schema: beadgrep_store; Owner: -
--

CREATE POLICY tenant ON beadgrep_store.history_commits FOR SELECT USING ((vault = ANY (( SELECT beadgrep_store.session_vaults() AS session_vaults)::integer[])));


--
-- Name: history_lines tenant; Type: POLICY; Schema: beadgrep_store; Owner: -
--

CREATE POLICY tenant ON beadgrep_store.history_lines FOR SELECT USING ((vault = ANY (( SELECT beadgrep_store.session_vaults() AS session_vaults)::integer[])));


--
-- Name: vaults tenant; Type: POLICY; Schema: beadgrep_store; Owner: -
--

CREATE POLICY tenant ON beadgrep_store.vaults FOR SELECT USING ((id = ANY (( SELECT beadgrep_store.session_vaults() AS session_vaults)::integer[])));


--
-- Name: vaults; Type: ROW SECURITY; Schema: beadgrep_store; Owner: -
--

ALTER TABLE beadgrep_store.vaults ENABLE ROW LEVEL SECURITY;

--
-- Name: SCHEMA beadgrep; Type: ACL; Schema: -; Owner: -
--

GRANT USAGE ON SCHEMA beadgrep TO a_tenants_role;


--
-- Name: TABLE blob_lines; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.blob_lines TO a_tenants_role;


--
-- Name: TABLE files; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.files TO a_tenants_role;


--
-- Name: TABLE stored_lines; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.stored_lines TO a_tenants_role;


--
-- Name: COLUMN vaults.id; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT(id) ON TABLE beadgrep_store.vaults TO a_tenants_role;


--
-- Name: COLUMN vaults.name; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT(name) ON TABLE beadgrep_store.vaults TO a_tenants_role;


--
-- Name: COLUMN vaults.kind; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT(kind) ON TABLE beadgrep_store.vaults TO a_tenants_role;


--
-- Name: COLUMN vaults.branch; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT(branch) ON TABLE beadgrep_store.vaults TO a_tenants_role;


--
-- Name: COLUMN vaults.automatic; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT(automatic) ON TABLE beadgrep_store.vaults TO a_tenants_role;


--
-- Name: COLUMN vaults.commit; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT(commit) ON TABLE beadgrep_store.vaults TO a_tenants_role;


--
-- Name: COLUMN vaults.synced_at; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT(synced_at) ON TABLE beadgrep_store.vaults TO a_tenants_role;


--
-- Name: COLUMN vaults.last_error_at; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT(last_error_at) ON TABLE beadgrep_store.vaults TO a_tenants_role;


--
-- Name: TABLE named_lines; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.named_lines TO a_tenants_role;


--
-- Name: TABLE lines; Type: ACL; Schema: beadgrep; Owner: -
--

GRANT SELECT ON TABLE beadgrep.lines TO a_tenants_role;


--
-- Name: FUNCTION grep(pattern text, regex boolean, case_sensitive boolean, vault text, collection text); Type: ACL; Schema: beadgrep; Owner: -
--

REVOKE ALL ON FUNCTION beadgrep.grep(pattern text, regex boolean, case_sensitive boolean, vault text, collection text) FROM PUBLIC;
GRANT ALL ON FUNCTION beadgrep.grep(pattern text, regex boolean, case_sensitive boolean, vault text, collection text) TO a_tenants_role;


--
-- Name: FUNCTION grep_phrase(phrase text, case_sensitive boolean, vault text, collection text); Type: ACL; Schema: beadgrep; Owner: -
--

REVOKE ALL ON FUNCTION beadgrep.grep_phrase(phrase text, case_sensitive boolean, vault text, collection text) FROM PUBLIC;
GRANT ALL ON FUNCTION beadgrep.grep_phrase(phrase text, case_sensitive boolean, vault text, collection text) TO a_tenants_role;


--
-- Name: FUNCTION resolved_links(vault_id integer, drafts jsonb, changed text[]); Type: ACL; Schema: beadgrep_store; Owner: -
--

REVOKE ALL ON FUNCTION beadgrep_store.resolved_links(vault_id integer, drafts jsonb, changed text[]) FROM PUBLIC;
GRANT ALL ON FUNCTION beadgrep_store.resolved_links(vault_id integer, drafts jsonb, changed text[]) TO a_tenants_role;


--
-- Name: FUNCTION rows_of(shape anyelement, vault_id integer); Type: ACL; Schema: beadgrep_store; Owner: -
--

REVOKE ALL ON FUNCTION beadgrep_store.rows_of(shape anyelement, vault_id integer) FROM PUBLIC;
GRANT ALL ON FUNCTION beadgrep_store.rows_of(shape anyelement, vault_id integer) TO a_tenants_role;


--
-- Name: FUNCTION session_vaults(roles text[]); Type: ACL; Schema: beadgrep_store; Owner: -
--

REVOKE ALL ON FUNCTION beadgrep_store.session_vaults(roles text[]) FROM PUBLIC;
GRANT ALL ON FUNCTION beadgrep_store.session_vaults(roles text[]) TO a_tenants_role;


--
-- Name: FUNCTION shown_error(vault_id integer); Type: ACL; Schema: beadgrep_store; Owner: -
--

REVOKE ALL ON FUNCTION beadgrep_store.shown_error(vault_id integer) FROM PUBLIC;
GRANT ALL ON FUNCTION beadgrep_store.shown_error(vault_id integer) TO a_tenants_role;


--
-- Name: FUNCTION vault_totals(vault_id integer, OUT documents bigint, OUT text_files bigint, OUT skipped_files bigint, OUT lines bigint, OUT bytes bigint); Type: ACL; Schema: beadgrep_store; Owner: -
--

REVOKE ALL ON FUNCTION beadgrep_store.vault_totals(vault_id integer, OUT documents bigint, OUT text_files bigint, OUT skipped_files bigint, OUT lines bigint, OUT bytes bigint) FROM PUBLIC;
GRANT ALL ON FUNCTION beadgrep_store.vault_totals(vault_id integer, OUT documents bigint, OUT text_files bigint, OUT skipped_files bigint, OUT lines bigint, OUT bytes bigint) TO a_tenants_role;


--
-- Name: TABLE audit; Type: ACL; Schema: beadgrep; Owner: -
--

GRANT SELECT ON TABLE beadgrep.audit TO a_tenants_role;


--
-- Name: TABLE campaigns; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.campaigns TO a_tenants_role;


--
-- Name: TABLE campaigns; Type: ACL; Schema: beadgrep; Owner: -
--

GRANT SELECT ON TABLE beadgrep.campaigns TO a_tenants_role;


--
-- Name: COLUMN histories.vault; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT(vault) ON TABLE beadgrep_store.histories TO a_tenants_role;


--
-- Name: COLUMN histories.state; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT(state) ON TABLE beadgrep_store.histories TO a_tenants_role;


--
-- Name: TABLE history_commits; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.history_commits TO a_tenants_role;


--
-- Name: TABLE history_lines; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.history_lines TO a_tenants_role;


--
-- Name: TABLE stored_changes; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.stored_changes TO a_tenants_role;


--
-- Name: TABLE named_changes; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.named_changes TO a_tenants_role;


--
-- Name: TABLE changes; Type: ACL; Schema: beadgrep; Owner: -
--

GRANT SELECT ON TABLE beadgrep.changes TO a_tenants_role;


--
-- Name: TABLE blobs; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.blobs TO a_tenants_role;


--
-- Name: TABLE stored_files; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.stored_files TO a_tenants_role;


--
-- Name: TABLE named_files; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.named_files TO a_tenants_role;


--
-- Name: TABLE documents; Type: ACL; Schema: beadgrep; Owner: -
--

GRANT SELECT ON TABLE beadgrep.documents TO a_tenants_role;


--
-- Name: TABLE links; Type: ACL; Schema: beadgrep; Owner: -
--

GRANT SELECT ON TABLE beadgrep.links TO a_tenants_role;


--
-- Name: TABLE blob_properties; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.blob_properties TO a_tenants_role;


--
-- Name: TABLE stored_properties; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.stored_properties TO a_tenants_role;


--
-- Name: TABLE named_properties; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.named_properties TO a_tenants_role;


--
-- Name: TABLE properties; Type: ACL; Schema: beadgrep; Owner: -
--

GRANT SELECT ON TABLE beadgrep.properties TO a_tenants_role;


--
-- Name: TABLE skipped_files; Type: ACL; Schema: beadgrep; Owner: -
--

GRANT SELECT ON TABLE beadgrep.skipped_files TO a_tenants_role;


--
-- Name: TABLE vaults; Type: ACL; Schema: beadgrep; Owner: -
--

GRANT SELECT ON TABLE beadgrep.vaults TO a_tenants_role;


--
-- PostgreSQL database dump complete
--


