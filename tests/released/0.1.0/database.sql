--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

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
    generation bigint DEFAULT '0'::bigint NOT NULL
);


--
-- Name: placed_files; Type: VIEW; Schema: beadgrep_store; Owner: -
--

CREATE VIEW beadgrep_store.placed_files WITH (security_invoker='true') AS
 SELECT f.vault AS vault_id,
    v.name AS vault,
    f.path,
    f.blob,
    f.is_document,
    f.problem,
    COALESCE("substring"(f.path, '^(.*)/'::text), ''::text) AS collection,
    ((((('akb://'::text || v.name) || '/'::text) || COALESCE(('coll/'::text || "substring"(f.path, '^.*/'::text)), ''::text)) ||
        CASE
            WHEN f.is_document THEN 'doc/'::text
            ELSE 'file/'::text
        END) || split_part(f.path, '/'::text, '-1'::integer)) AS uri
   FROM (beadgrep_store.files f
     JOIN beadgrep_store.vaults v ON ((v.id = f.vault)))
  WHERE (NOT v.automatic);


--
-- Name: lines; Type: VIEW; Schema: beadgrep; Owner: -
--

CREATE VIEW beadgrep.lines WITH (security_invoker='true') AS
 SELECT f.vault,
    f.collection,
    f.path,
    f.uri,
    l.line,
    l.text
   FROM (beadgrep_store.placed_files f
     JOIN beadgrep_store.blob_lines l ON (((l.vault = f.vault_id) AND (l.blob = f.blob))));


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
    folder text := btrim(regexp_replace('/' || collection || '/', '(/\.?)+/', '/', 'g'), '/');
    allowed int[] := session_vaults();
    found_lines text;
BEGIN
    SELECT string_agg((matching_lines(ids, own_tables, compiled.by_scan, compiled.by_trigrams,
                                      compiled.weak, compiled.by_pairs, compiled.ascii_skeletons,
                                      compiled.folds)).query, ' UNION ALL ')
    INTO found_lines
    FROM (SELECT v.own_tables, array_agg(v.id) AS ids FROM vaults v
          WHERE v.id = ANY(allowed) AND v.name = coalesce(grep.vault, v.name) GROUP BY 1) alike;
    IF found_lines IS NOT NULL THEN
        RETURN QUERY EXECUTE format(
            'SELECT f.vault, f.collection, f.path, f.uri, l.line, l.text '
            'FROM (%s) l JOIN placed_files f ON f.vault_id = l.vault AND f.blob = l.blob '
            'WHERE f.is_document AND starts_with(f.path, %L) ORDER BY f.vault, f.path, l.line',
            found_lines, coalesce(nullif(folder, '') || '/', ''));
    ELSIF grep.vault IS NOT NULL THEN
        RAISE undefined_object USING MESSAGE = format('there is no vault %L', grep.vault),
                                     HINT = 'See beadgrep.vaults for the names.';
    END IF;
END $$;


--
-- Name: admit_tenant(text); Type: PROCEDURE; Schema: beadgrep_store; Owner: -
--

CREATE PROCEDURE beadgrep_store.admit_tenant(IN role_name text)
    LANGUAGE plpgsql
    AS $_$
BEGIN
    EXECUTE format($grants$
        GRANT CONNECT ON DATABASE %2$I TO %1$I;
        GRANT USAGE ON SCHEMA beadgrep TO %1$I;
        GRANT SELECT ON ALL TABLES IN SCHEMA beadgrep TO %1$I;
        GRANT EXECUTE ON FUNCTION beadgrep.grep, session_vaults, shown_error TO %1$I;
        GRANT SELECT ON placed_files, files, blobs, blob_lines, campaigns TO %1$I;
        GRANT SELECT (id, name, kind, branch, automatic, commit, synced_at, last_error_at) ON vaults TO %1$I;
        ALTER ROLE %1$I SET search_path = beadgrep, public
    $grants$, role_name, current_database());
END $_$;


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
           'to tp tr ts tt tu uc ue ul um un up ur us ut ve vi wi'
$$;


--
-- Name: compile_pattern(text[], boolean, boolean, boolean, boolean, boolean); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.compile_pattern(patterns text[], is_regex boolean, case_sensitive boolean, smart_case boolean DEFAULT false, word boolean DEFAULT false, whole_url boolean DEFAULT false, OUT regex text, OUT groups integer, OUT lazy_mixed boolean, OUT by_scan text, OUT by_trigrams text, OUT weak boolean, OUT by_pairs text, OUT ascii_skeletons text[], OUT folds boolean) RETURNS record
    LANGUAGE plpgsql STABLE
    AS $_$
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
END $_$;


--
-- Name: count_trigrams(integer, regclass); Type: PROCEDURE; Schema: beadgrep_store; Owner: -
--

CREATE PROCEDURE beadgrep_store.count_trigrams(IN vault_id integer, IN lines regclass)
    LANGUAGE plpgsql
    AS $_$
BEGIN
    -- Two syncs may both find the shared table grown.
    PERFORM FROM installation WHERE vault_id = 0 FOR UPDATE;
    DELETE FROM trigram_shares WHERE vault = vault_id;
    EXECUTE format($sample$
        WITH sample AS (SELECT left(text, 300) AS text FROM ONLY %s TABLESAMPLE SYSTEM (%s) REPEATABLE (1))
        INSERT INTO trigram_shares
        SELECT %s, trigram, count(*) / (SELECT count(*) FROM sample)::real
        FROM sample, unnest(show_trgm(text)) trigram WHERE length(trigram) = 3 GROUP BY trigram HAVING count(*) > 1
    $sample$, lines, least(100, 40000.0 / greatest(pg_relation_size(lines) / 8192, 1)), vault_id);
END $_$;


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
-- Name: matching_lines(integer[], text, text, text, boolean, text, text[], boolean); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.matching_lines(vault_ids integer[], own_tables text, by_scan text, by_trigrams text, weak boolean, by_pairs text, ascii_skeletons text[], folds boolean, OUT query text, OUT method text, OUT is_heavy boolean) RETURNS record
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    lines text := quote_ident('blob_lines' || coalesce(own_tables, ''));
    blocks text := quote_ident('line_blocks' || coalesce(own_tables, ''));
    counted int := CASE WHEN own_tables IS NULL THEN 0 ELSE vault_ids[1] END;
    -- The index is searched once for each vault that it is given, so it is given only a few.
    scope text := CASE WHEN own_tables IS NOT NULL THEN 'true'
                       WHEN cardinality(vault_ids) = 1 THEN 'vault = ' || vault_ids[1]
                       WHEN cardinality(vault_ids) <= 8 OR by_trigrams IS NULL AND by_pairs IS NULL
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
            SELECT greatest(reltuples, 0) INTO total FROM pg_class WHERE oid = blocks::regclass;
            EXECUTE format('SELECT count(*) FROM (SELECT FROM ONLY %s WHERE %s AND %s OFFSET 0) b', blocks, scope, by_pairs)
            INTO found;
        END IF;
        -- Past this share of all blocks, visiting each costs more than the alternative.
        IF found < 100 + total * (CASE WHEN by_trigrams IS NULL THEN 0.3 ELSE 0.02 END) THEN
            method := 'pairs';
            is_heavy := found > 1000;
            query := format(
                'SELECT %s FROM ONLY %s b, LATERAL (SELECT * FROM ONLY %s l WHERE l.vault = b.vault AND l.blob = b.blob '
                'AND l.line >> 7 = b.block AND %s OFFSET 0) l WHERE %s AND %s',
                columns, blocks, lines, by_scan, replace(scope, 'vault', 'b.vault'), by_pairs);
            RETURN;
        END IF;
    END IF;
    IF by_trigrams IS NOT NULL AND ascii_skeletons IS NOT NULL
       AND EXISTS (SELECT FROM trigram_shares WHERE vault = counted) THEN
        SELECT array_agg(r.pieces), sum(r.candidates) INTO pieces, candidates
        FROM unnest(ascii_skeletons) s, rarest_pieces(s, counted) r;
        SELECT own_tables IS NOT NULL AND candidates * reltuples > 20000 INTO is_heavy FROM pg_class WHERE oid = lines::regclass;
        IF pieces <> ascii_skeletons THEN
            SELECT format('(%s%s) AND %s',
                          string_agg(format('text %s %L', CASE WHEN folds THEN 'ILIKE' ELSE 'LIKE' END, like_pattern(p)), ' OR '),
                          CASE WHEN folds AND bool_or(p ~ '[sS]') THEN ' OR text LIKE ''%ſ%''' END, by_scan)
            INTO by_trigrams FROM unnest(pieces) p;
        END IF;
    END IF;
    method := CASE WHEN by_trigrams IS NULL THEN 'scan' ELSE 'trigrams' END;
    query := format('SELECT %s FROM ONLY %s l WHERE %s AND %s', columns, lines, scope, coalesce(by_trigrams, by_scan));
END $$;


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
-- Name: pattern_tokens(text, boolean); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.pattern_tokens(pattern text, is_regex boolean) RETURNS TABLE(kind text, source text, low integer, high integer, ranges integer[])
    LANGUAGE plpgsql IMMUTABLE
    AS $_$
DECLARE
    chars text[];
    flags text := '';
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
    IF is_regex AND left(pattern, 2) = '(?' AND pattern ~ '^..[cimnpqstwx]+\)' THEN
        flags := substring(pattern FROM '^..([a-z]+)');
        pattern := substr(pattern, length(flags) + 4);
        is_regex := strpos(flags, 'q') = 0;
        kind := 'case';
        source := substring(flags FROM '([ci])[^ci]*$');
        RETURN NEXT;
    END IF;
    chars := string_to_array(pattern, NULL);
    WHILE i <= cardinality(chars) LOOP
        source := chars[i];
        kind := 'char';
        step := 1;
        IF is_regex AND strpos(flags, 'x') > 0 AND source IN (' ', E'\t', '#') THEN
            EXIT WHEN source = '#';
            kind := NULL;
        ELSIF is_regex AND strpos('\.^$*+?()[{|', source) > 0 THEN
            rest := substr(pattern, i);
            CASE source
            WHEN '.' THEN kind := 'any';
            WHEN '^', '$' THEN kind := 'edge';
            WHEN '|' THEN kind := 'or';
            WHEN ')' THEN kind := 'close';
            WHEN '(' THEN
                kind := 'open';
                IF chars[i + 1] = '?' THEN
                    source := substring(rest FROM '^\(\?(?:[:=!]|<[=!]|#[^)]*\))');
                    IF source IS NULL THEN
                        PERFORM refuse_regex(
                            format('%s is not in PostgreSQL''s dialect', left(rest, 4)),
                            'Groups are (...), (?:...) and lookarounds, numbered and never named; flags such as (?i) go first.');
                    END IF;
                    step := length(source);
                    kind := CASE WHEN chars[i + 2] <> '#' THEN 'open' END;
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
                ELSIF chars[i + 1] IN ('b', 'B', '<', '>', 'A', 'Z', 'm', 'M', 'y', 'Y') THEN
                    kind := 'edge';
                    source := CASE source WHEN '\A' THEN '^' WHEN '\Z' THEN '$'
                                          ELSE translate(source, 'bB<>', 'yYmM') END;
                ELSE
                    SELECT * INTO step, low FROM read_escape(left(rest, 12));
                    IF low IN (0, 10) THEN
                        PERFORM refuse_regex('no line holds a line break or a NUL', 'Search for one line at a time.');
                    ELSIF low IS NOT NULL THEN
                        source := chr(low);
                    ELSIF source = '\d' THEN
                        SELECT 'class', '', 0, ARRAY[48, 57] INTO kind, source, low, ranges;
                    ELSIF source ~ '[1-9]' THEN
                        kind := 'backref';
                        low := chars[i + 1]::int;
                    ELSE
                        kind := 'any';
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
-- Name: rarest_pieces(text, integer); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.rarest_pieces(skeleton text, counted integer, OUT pieces text, OUT candidates double precision) RETURNS record
    LANGUAGE plpgsql STABLE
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
        EXIT WHEN cardinality(chosen) >= 2 AND piece.share > 150 * candidates;
        candidates := coalesce(candidates / 3, piece.share);
        chosen := chosen || piece.at;
        taken := taken || ARRAY[piece.at - 2, piece.at - 1, piece.at + 1, piece.at + 2];
    END LOOP;
    pieces := CASE WHEN cardinality(chosen) < 2 OR length(skeleton) < 9 THEN skeleton
                   ELSE (SELECT string_agg(substr(skeleton, at, 3), E'\x01' ORDER BY at) FROM unnest(chosen) at) END;
END $_$;


--
-- Name: read_bracket(text); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.read_bracket(rest text, OUT size integer, OUT negated boolean, OUT ranges integer[], OUT named text) RETURNS record
    LANGUAGE plpgsql IMMUTABLE
    AS $$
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
            named := named || member;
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
-- Name: translate_pattern(text, boolean, boolean, integer); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.translate_pattern(pattern text, is_regex boolean, INOUT exact_case boolean, groups_before integer, OUT regex text, OUT skeletons text[], OUT groups integer, OUT traits text[], OUT literal text) RETURNS record
    LANGUAGE plpgsql STABLE
    AS $_$
DECLARE
    t record;
    branches text[] := '{}';      -- Skeletons of the finished branches of the open group.
    branch text[] := ARRAY[''];   -- Of the branch so far, less its last atom.
    atom text[] := ARRAY[''];
    outer_groups text[] := '{}';  -- For each open group: its opener, `branches` and `branch`.
    members text;
    n int;
BEGIN
    regex := '';
    groups := 0;
    traits := '{}';
    literal := '';
    FOR t IN SELECT * FROM pattern_tokens(pattern, is_regex) LOOP
        literal := CASE t.kind WHEN 'char' THEN literal || t.source WHEN 'case' THEN literal END;
        IF t.kind <> 'repeat' THEN
            branch := followed_by(branch, atom);
            atom := ARRAY[''];
        END IF;
        CASE t.kind
        WHEN 'char' THEN
            regex := regex || letter_regex(t.source, exact_case);
            atom := ARRAY[CASE WHEN ascii(t.source) < 7 THEN E'\x02' ELSE t.source END];
        WHEN 'case' THEN
            exact_case := coalesce(t.source = 'c', exact_case);
        WHEN 'any' THEN
            regex := regex || t.source;
            atom := ARRAY[E'\x02'];
        WHEN 'class' THEN
            members := '';
            atom := '{}';
            FOR i IN 1 .. cardinality(t.ranges) BY 2 LOOP
                members := members || regex_char(t.ranges[i]) || '-' || regex_char(t.ranges[i + 1])
                    || CASE WHEN exact_case THEN '' ELSE other_cases(t.ranges[i], t.ranges[i + 1]) END;
                atom := atom || CASE WHEN t.ranges[i] = t.ranges[i + 1] AND t.ranges[i] > 31 THEN chr(t.ranges[i])
                                     WHEN t.ranges[i] >= 48 AND t.ranges[i + 1] <= 57 THEN E'\x03'
                                     ELSE E'\x02' END;
            END LOOP;
            IF t.low = 1 OR t.source <> '' OR E'\x02' = ANY(atom) OR cardinality(atom) > 4 THEN
                atom := ARRAY[E'\x02'];
            END IF;
            regex := regex || '[' || repeat('^', t.low) || members || CASE WHEN exact_case THEN t.source
                ELSE replace(replace(t.source, '[:upper:]', '[:alpha:]'), '[:lower:]', '[:alpha:]') END || ']';
        WHEN 'edge' THEN
            regex := regex || t.source;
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
-- Name: wants_exact_case(text[], boolean); Type: FUNCTION; Schema: beadgrep_store; Owner: -
--

CREATE FUNCTION beadgrep_store.wants_exact_case(patterns text[], is_regex boolean) RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
    SELECT coalesce(bool_or(chr(code) <> lower(chr(code))), true)
    FROM unnest(patterns) pattern, pattern_tokens(pattern, is_regex) t,
         unnest(CASE t.kind WHEN 'char' THEN ARRAY[ascii(t.source)] WHEN 'class' THEN t.ranges END) code
    WHERE code > 0
$$;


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
    left_alone json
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
    ( SELECT min(u.id) AS min
           FROM beadgrep_store.campaigns u
          WHERE ((u.vault = c.vault) AND (u.undoes = c.id) AND (u.state = 'applied'::text))) AS undone_by
   FROM (beadgrep_store.campaigns c
     JOIN beadgrep_store.vaults v ON ((v.id = c.vault)))
  WHERE (NOT v.automatic);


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
    released_at timestamp with time zone
);


--
-- Name: documents; Type: VIEW; Schema: beadgrep; Owner: -
--

CREATE VIEW beadgrep.documents WITH (security_invoker='true') AS
 SELECT f.vault,
    f.collection,
    f.path,
    f.uri,
    COALESCE(NULLIF(b.title, ''::text), (split_part(f.path, '/'::text, '-1'::integer) COLLATE "default")) AS title,
        CASE
            WHEN f.is_document THEN 'document'::text
            ELSE 'file'::text
        END AS resource_type,
    b.content_hash
   FROM (beadgrep_store.placed_files f
     JOIN beadgrep_store.blobs b ON (((b.vault = f.vault_id) AND (b.id = f.blob))));


--
-- Name: skipped_files; Type: VIEW; Schema: beadgrep; Owner: -
--

CREATE VIEW beadgrep.skipped_files WITH (security_invoker='true') AS
 SELECT placed_files.vault,
    placed_files.path,
    placed_files.problem AS reason
   FROM beadgrep_store.placed_files
  WHERE (placed_files.problem IS NOT NULL);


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
    LATERAL ( SELECT count(b.id) FILTER (WHERE f.is_document) AS documents,
            count(b.id) FILTER (WHERE (NOT f.is_document)) AS text_files,
            count(f.problem) AS skipped_files,
            COALESCE(sum(b.lines), (0)::bigint) AS lines,
            COALESCE(sum(b.size), (0)::bigint) AS bytes
           FROM (beadgrep_store.files f
             LEFT JOIN beadgrep_store.blobs b ON (((b.vault = f.vault) AND (b.id = f.blob))))
          WHERE (f.vault = v.id)) s
  WHERE (NOT v.automatic);


--
-- Name: alembic_version; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.alembic_version (
    version_num character varying(32) NOT NULL
);


--
-- Name: blob_lines_4_616ad4; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.blob_lines_4_616ad4 (
    blob integer,
    line integer,
    text text,
    vault integer DEFAULT 4,
    CONSTRAINT blob_lines_4_616ad4_vault_check CHECK ((vault = 4))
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
-- Name: installation; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.installation (
    fingerprint text NOT NULL
);


--
-- Name: line_blocks; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.line_blocks (
    vault integer NOT NULL,
    blob integer NOT NULL,
    block integer NOT NULL,
    pairs smallint[] NOT NULL
);
ALTER TABLE ONLY beadgrep_store.line_blocks ALTER COLUMN pairs SET STATISTICS 0;


--
-- Name: line_blocks_4_616ad4; Type: TABLE; Schema: beadgrep_store; Owner: -
--

CREATE TABLE beadgrep_store.line_blocks_4_616ad4 (
    vault integer,
    blob integer,
    block integer,
    pairs smallint[],
    CONSTRAINT line_blocks_4_616ad4_vault_check CHECK ((vault = 4))
)
INHERITS (beadgrep_store.line_blocks);
ALTER TABLE ONLY beadgrep_store.line_blocks_4_616ad4 ALTER COLUMN pairs SET STATISTICS 0;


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
    expires_at timestamp with time zone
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
0004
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
1	3	1	Slug: retries
1	3	2	About a retry.
1	4	1	The first retry of the legacy widget.
1	5	1	The second retry, on Monday.
1	6	1	# Café
1	6	2	
1	6	3	Retry, then RETRY.
1	6	4	See https://wiki.example.org/proxy/timeouts for retrying.
1	7	1	No retry here -> https://wiki.example.org/proxy
1	7	2	The colour of a legacy gadget.
1	8	1	# Limits
1	8	2	
1	8	3	A retry waits 30 s.
1	8	4	The old port is 8080.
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
2	8	1	retry, in a text file
2	8	2	legacy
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
3	8	1	retry, in a text file
3	8	2	legacy
1	9	1	The first retry of the modern widget.
1	10	1	No retry here -> https://wiki.example.org/proxy
1	10	2	The colour of a modern gadget.
1	11	1	retry, in a text file
1	11	2	modern
2	9	1	The first retry of the modern widget.
2	10	1	No retry here -> https://wiki.example.org/proxy
2	10	2	The colour of a modern gadget.
3	9	1	The first retry of the modern widget.
3	10	1	No retry here -> https://wiki.example.org/proxy
3	10	2	The colour of a modern gadget.
1	12	1	# Limits
1	12	2	
1	12	3	A retry waits 30 s.
1	12	4	The new port is 8080.
2	11	1	The second retry, on Tuesday.
3	11	1	The 2nd retry, on Monday.
3	12	1	---
3	12	2	title: Retry
3	12	3	---
3	12	4	# Retry
3	12	5	
3	12	6	We retry at https://wiki.example.org/proxy once.
3	12	7	`retry` is an option.
3	13	1	# Bounds
3	13	2	
3	13	3	A retry waits 30 s.
3	13	4	The old port is 8080.
\.


--
-- Data for Name: blob_lines_4_616ad4; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.blob_lines_4_616ad4 (blob, line, text, vault) FROM stdin;
1	1	retry, in a text file	4
1	2	legacy	4
2	1	---	4
2	2	title: Retry	4
2	3	---	4
2	4	# Retry	4
2	5		4
2	6	We retry at https://wiki.example.org/proxy once.	4
2	7	`retry` is a flag.	4
3	1	Slug: retries	4
3	2	About a retry.	4
4	1	The first retry of the legacy widget.	4
5	1	The second retry, on Monday.	4
6	1	# Café	4
6	2		4
6	3	Retry, then RETRY.	4
6	4	See https://wiki.example.org/proxy/timeouts for retrying.	4
7	1	No retry here -> https://wiki.example.org/proxy	4
7	2	The colour of a legacy gadget.	4
8	1	# Limits	4
8	2		4
8	3	A retry waits 30 s.	4
8	4	The old port is 8080.	4
9	1	The first retry of the Modern widget.	4
10	1	No retry here -> https://wiki.example.org/proxy	4
10	2	The colour of a Modern gadget.	4
11	1	The 2nd retry, on Monday.	4
12	1	---	4
12	2	title: Retry	4
12	3	---	4
12	4	# Retry	4
12	5		4
12	6	We retry at https://wiki.example.org/proxy once.	4
12	7	`retry` is an option.	4
13	1	# Bounds	4
13	2		4
13	3	A retry waits 30 s.	4
13	4	The old port is 8080.	4
\.


--
-- Data for Name: blobs; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.blobs (vault, id, oid, flavour, content_hash, size, lines, crlf, final_newline, title, outline, released_at) FROM stdin;
1	2	9a8e481692b82c80b1c2e0926d70293e20252dcc	markdown	c1531934058a34c90b4fab0af5416321edbe0aaddace697d118c500d9f16bf49	98	7	\N	t	Retry	[[4, 1, "Retry"]]	\N
1	3	37d8879c16014a3f3c1539c7a7718c8e1087dfa0	markdown	d496b37bb3c23e959429069e1f7676f5c22f49c14933bc12deb42d92661a65f8	29	2	\N	t	\N	\N	\N
1	5	4c04ab3959b3289b321a7886d461209e7d574838	markdown	38c97516d3b800952e014f5b852f003ce2ed26cc934ca48a07e578adc62f1e91	29	1	\N	t	\N	\N	\N
1	6	f3a8fa7a64a14f59ba3169bf8212f41fb490615b	markdown	861204d443ecc16ab0886341052175b661cbfbdfde2b12d9743f7e72fe636fe3	90	4	\\xf0	t	Café	[[1, 1, "Café"]]	\N
2	1	37d8879c16014a3f3c1539c7a7718c8e1087dfa0	markdown	d496b37bb3c23e959429069e1f7676f5c22f49c14933bc12deb42d92661a65f8	29	2	\N	t	\N	\N	\N
2	4	9a8e481692b82c80b1c2e0926d70293e20252dcc	markdown	c1531934058a34c90b4fab0af5416321edbe0aaddace697d118c500d9f16bf49	98	7	\N	t	Retry	[[4, 1, "Retry"]]	\N
2	5	f3a8fa7a64a14f59ba3169bf8212f41fb490615b	markdown	861204d443ecc16ab0886341052175b661cbfbdfde2b12d9743f7e72fe636fe3	90	4	\\xf0	t	Café	[[1, 1, "Café"]]	\N
2	6	754b7e835fb661c2f823c07b0f1b421a46277ae3	markdown	2159e1c537790699142580c4d265247361bc145f421ccfcbd404cdcbaf8746f7	52	4	\N	t	Limits	[[1, 1, "Limits"]]	\N
2	8	b839f48e6f2e7df05af02094869fcf8deb9c9930	text	e2435f2b08379322cef6f7c60097138f61fc0927bd14c40ed931f215f90e7801	29	2	\N	t	\N	\N	\N
3	1	37d8879c16014a3f3c1539c7a7718c8e1087dfa0	markdown	d496b37bb3c23e959429069e1f7676f5c22f49c14933bc12deb42d92661a65f8	29	2	\N	t	\N	\N	\N
3	5	f3a8fa7a64a14f59ba3169bf8212f41fb490615b	markdown	861204d443ecc16ab0886341052175b661cbfbdfde2b12d9743f7e72fe636fe3	90	4	\\xf0	t	Café	[[1, 1, "Café"]]	\N
3	8	b839f48e6f2e7df05af02094869fcf8deb9c9930	text	e2435f2b08379322cef6f7c60097138f61fc0927bd14c40ed931f215f90e7801	29	2	\N	t	\N	\N	\N
4	1	b839f48e6f2e7df05af02094869fcf8deb9c9930	text	e2435f2b08379322cef6f7c60097138f61fc0927bd14c40ed931f215f90e7801	29	2	\N	t	\N	\N	\N
4	3	37d8879c16014a3f3c1539c7a7718c8e1087dfa0	markdown	d496b37bb3c23e959429069e1f7676f5c22f49c14933bc12deb42d92661a65f8	29	2	\N	t	\N	\N	\N
4	6	f3a8fa7a64a14f59ba3169bf8212f41fb490615b	markdown	861204d443ecc16ab0886341052175b661cbfbdfde2b12d9743f7e72fe636fe3	90	4	\\xf0	t	Café	[[1, 1, "Café"]]	\N
1	9	6797fd1b9241a73df49bdb0c2bb649d855db3d9a	markdown	def7ba2851fe45ca37e69dcaafa9abdf760060d855cee776e5bd61ed995599fd	38	1	\N	t	\N	\N	\N
1	10	e7b0cf9d1db636ca296ceedc2308ed1dc4d1a4d9	markdown	0251557569b855c1368f2abc981a02394bc865b13e1c84967a2d91b10dea644a	78	2	\N	f	\N	\N	\N
1	11	0a7748179ff0637a6a084ba406d745ce9c9979e0	text	49bfdedf5bd4073b218fbcc92f9752803841bb11905ed5cb4885580945058c7e	29	2	\N	t	\N	\N	\N
1	1	b839f48e6f2e7df05af02094869fcf8deb9c9930	text	e2435f2b08379322cef6f7c60097138f61fc0927bd14c40ed931f215f90e7801	29	2	\N	t	\N	\N	2026-12-26 06:51:58.485842+00
1	4	3cde36d8ad2a3976ce512aa49e5a60df35b40f2c	markdown	7555935b774f0cf1f98abc1e4180185ac3a0fcb6d1a1ffa3df84ae813f08c8ce	38	1	\N	t	\N	\N	2026-12-26 06:51:58.485842+00
1	7	a5de9f055e5ee15a94413485bd488e4176bdcb2e	markdown	2a52891d41198eb1a147b22ad9ad68c3fc6ed6acfddaa337b2978c44f9884b43	78	2	\N	f	\N	\N	2026-12-26 06:51:58.485842+00
2	9	6797fd1b9241a73df49bdb0c2bb649d855db3d9a	markdown	def7ba2851fe45ca37e69dcaafa9abdf760060d855cee776e5bd61ed995599fd	38	1	\N	t	\N	\N	\N
2	10	e7b0cf9d1db636ca296ceedc2308ed1dc4d1a4d9	markdown	0251557569b855c1368f2abc981a02394bc865b13e1c84967a2d91b10dea644a	78	2	\N	f	\N	\N	\N
2	2	3cde36d8ad2a3976ce512aa49e5a60df35b40f2c	markdown	7555935b774f0cf1f98abc1e4180185ac3a0fcb6d1a1ffa3df84ae813f08c8ce	38	1	\N	t	\N	\N	2026-12-26 06:51:58.691115+00
2	7	a5de9f055e5ee15a94413485bd488e4176bdcb2e	markdown	2a52891d41198eb1a147b22ad9ad68c3fc6ed6acfddaa337b2978c44f9884b43	78	2	\N	f	\N	\N	2026-12-26 06:51:58.691115+00
3	9	6797fd1b9241a73df49bdb0c2bb649d855db3d9a	markdown	def7ba2851fe45ca37e69dcaafa9abdf760060d855cee776e5bd61ed995599fd	38	1	\N	t	\N	\N	\N
3	10	e7b0cf9d1db636ca296ceedc2308ed1dc4d1a4d9	markdown	0251557569b855c1368f2abc981a02394bc865b13e1c84967a2d91b10dea644a	78	2	\N	f	\N	\N	\N
3	2	3cde36d8ad2a3976ce512aa49e5a60df35b40f2c	markdown	7555935b774f0cf1f98abc1e4180185ac3a0fcb6d1a1ffa3df84ae813f08c8ce	38	1	\N	t	\N	\N	2026-12-26 06:51:58.788229+00
3	7	a5de9f055e5ee15a94413485bd488e4176bdcb2e	markdown	2a52891d41198eb1a147b22ad9ad68c3fc6ed6acfddaa337b2978c44f9884b43	78	2	\N	f	\N	\N	2026-12-26 06:51:58.788229+00
4	9	eb657435c399b6c178f79809eb2da911db6d9def	markdown	e79576cda02816d79ad3485ebc3de02ed709195e0b52121b0fa78fc200b7fa57	38	1	\N	t	\N	\N	\N
4	10	edcd1e3ec6c4cfcaa780d96f351e5a85f5d584a1	markdown	b01f4243d2217e408a5cc0bb34086352bc23498b9e13ad20438dab53f3d701b7	78	2	\N	f	\N	\N	\N
4	4	3cde36d8ad2a3976ce512aa49e5a60df35b40f2c	markdown	7555935b774f0cf1f98abc1e4180185ac3a0fcb6d1a1ffa3df84ae813f08c8ce	38	1	\N	t	\N	\N	2026-12-26 06:51:58.957792+00
4	7	a5de9f055e5ee15a94413485bd488e4176bdcb2e	markdown	2a52891d41198eb1a147b22ad9ad68c3fc6ed6acfddaa337b2978c44f9884b43	78	2	\N	f	\N	\N	2026-12-26 06:51:58.957792+00
1	12	463d3e50e3fb35265fb8ff7cef002ac9471e3cbe	markdown	84ced67d0ab81c6352c56f34e40e723ad8f77a1827e3b74ad5717da986a54e27	52	4	\N	t	Limits	[[1, 1, "Limits"]]	\N
1	8	754b7e835fb661c2f823c07b0f1b421a46277ae3	markdown	2159e1c537790699142580c4d265247361bc145f421ccfcbd404cdcbaf8746f7	52	4	\N	t	Limits	[[1, 1, "Limits"]]	2026-12-26 06:51:59.187977+00
2	11	8b625c535014b603b74bc26df556baaae5a3101e	markdown	32196eebc60df97ef5387ac41743806a7b7fa5a500811012becb87a8f0cbb811	30	1	\N	t	\N	\N	\N
4	11	e0927fde9ebb20b5db315966c8f21a57057c2631	markdown	3c658aeef9c27d1f4e8053d5600a5076acc67900e9534b6c97bc0d3d30d30348	26	1	\N	t	\N	\N	\N
3	3	4c04ab3959b3289b321a7886d461209e7d574838	markdown	38c97516d3b800952e014f5b852f003ce2ed26cc934ca48a07e578adc62f1e91	29	1	\N	t	\N	\N	2026-12-26 06:52:00.29742+00
3	4	9a8e481692b82c80b1c2e0926d70293e20252dcc	markdown	c1531934058a34c90b4fab0af5416321edbe0aaddace697d118c500d9f16bf49	98	7	\N	t	Retry	[[4, 1, "Retry"]]	2026-12-26 06:52:00.29742+00
3	6	754b7e835fb661c2f823c07b0f1b421a46277ae3	markdown	2159e1c537790699142580c4d265247361bc145f421ccfcbd404cdcbaf8746f7	52	4	\N	t	Limits	[[1, 1, "Limits"]]	2026-12-26 06:52:00.29742+00
2	3	4c04ab3959b3289b321a7886d461209e7d574838	markdown	38c97516d3b800952e014f5b852f003ce2ed26cc934ca48a07e578adc62f1e91	29	1	\N	t	\N	\N	2026-12-26 06:52:01.259727+00
4	12	8bd8c44e37814d55d7ace4b339ae98e023b3ec5c	markdown	b3c12f71bac61d6758cb14f2b6ae0472c4004243ec3e52aa9103a625cd6b921e	101	7	\N	t	Retry	[[4, 1, "Retry"]]	\N
4	13	dc976beb83ed4575bb78d97691ae6c6513ced018	markdown	114261bb06d204c92c37f126f38041e1c919cfb1d5256464a59d25c57e539ab1	52	4	\N	t	Bounds	[[1, 1, "Bounds"]]	\N
4	2	9a8e481692b82c80b1c2e0926d70293e20252dcc	markdown	c1531934058a34c90b4fab0af5416321edbe0aaddace697d118c500d9f16bf49	98	7	\N	t	Retry	[[4, 1, "Retry"]]	2026-12-26 06:52:00.120573+00
4	5	4c04ab3959b3289b321a7886d461209e7d574838	markdown	38c97516d3b800952e014f5b852f003ce2ed26cc934ca48a07e578adc62f1e91	29	1	\N	t	\N	\N	2026-12-26 06:52:00.120573+00
4	8	754b7e835fb661c2f823c07b0f1b421a46277ae3	markdown	2159e1c537790699142580c4d265247361bc145f421ccfcbd404cdcbaf8746f7	52	4	\N	t	Limits	[[1, 1, "Limits"]]	2026-12-26 06:52:00.120573+00
3	11	e0927fde9ebb20b5db315966c8f21a57057c2631	markdown	3c658aeef9c27d1f4e8053d5600a5076acc67900e9534b6c97bc0d3d30d30348	26	1	\N	t	\N	\N	\N
3	12	8bd8c44e37814d55d7ace4b339ae98e023b3ec5c	markdown	b3c12f71bac61d6758cb14f2b6ae0472c4004243ec3e52aa9103a625cd6b921e	101	7	\N	t	Retry	[[4, 1, "Retry"]]	\N
3	13	dc976beb83ed4575bb78d97691ae6c6513ced018	markdown	114261bb06d204c92c37f126f38041e1c919cfb1d5256464a59d25c57e539ab1	52	4	\N	t	Bounds	[[1, 1, "Bounds"]]	\N
\.


--
-- Data for Name: campaign_files; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.campaign_files (vault, campaign, path, is_document, title, commit, previous_commit, mode, old_blob, new_blob, old_bytes, new_bytes) FROM stdin;
1	6fb37e461657	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	t	01-first.md	8a748fa304a259185e3400eaef294476523f37e3	e59b7d710b27ea12a17af7b41bf38a5c8fa81c1b	100644	3cde36d8ad2a3976ce512aa49e5a60df35b40f2c	6797fd1b9241a73df49bdb0c2bb649d855db3d9a	\N	\N
1	6fb37e461657	guide/é d.md	t	é d.md	bbf3a75cee09e6e1dbb05f3b0b8f8b6054f22ef3	8a748fa304a259185e3400eaef294476523f37e3	100644	a5de9f055e5ee15a94413485bd488e4176bdcb2e	e7b0cf9d1db636ca296ceedc2308ed1dc4d1a4d9	\N	\N
1	6fb37e461657	notes.txt	f	notes.txt	a436abee4a77d7f1152bc0c64fa1568e0f0f8b87	bbf3a75cee09e6e1dbb05f3b0b8f8b6054f22ef3	100644	b839f48e6f2e7df05af02094869fcf8deb9c9930	0a7748179ff0637a6a084ba406d745ce9c9979e0	\N	\N
2	bbaeef945a71	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	t	01-first.md	b569761b742204730a7d541d3ca22f2ebc341fb6	e59b7d710b27ea12a17af7b41bf38a5c8fa81c1b	100644	3cde36d8ad2a3976ce512aa49e5a60df35b40f2c	6797fd1b9241a73df49bdb0c2bb649d855db3d9a	\N	\N
2	bbaeef945a71	guide/é d.md	t	é d.md	d523fe5180f18c6706613c318f0cac48badea2cd	b569761b742204730a7d541d3ca22f2ebc341fb6	100644	a5de9f055e5ee15a94413485bd488e4176bdcb2e	e7b0cf9d1db636ca296ceedc2308ed1dc4d1a4d9	\N	\N
3	0d80b4288912	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	t	01-first.md	c98ed9134e7a874d2a6a188bc37ae03e5b49b43e	e59b7d710b27ea12a17af7b41bf38a5c8fa81c1b	100644	3cde36d8ad2a3976ce512aa49e5a60df35b40f2c	6797fd1b9241a73df49bdb0c2bb649d855db3d9a	\N	\N
3	0d80b4288912	guide/é d.md	t	é d.md	3df7481a3ac9531c5f62194b09f3ccf64badfb45	c98ed9134e7a874d2a6a188bc37ae03e5b49b43e	100644	a5de9f055e5ee15a94413485bd488e4176bdcb2e	e7b0cf9d1db636ca296ceedc2308ed1dc4d1a4d9	\N	\N
4	4af0477f35ac	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	t	01-first.md	3e3b4fd1e66041652ccd2695456a6171c5f0f98d	e59b7d710b27ea12a17af7b41bf38a5c8fa81c1b	100644	3cde36d8ad2a3976ce512aa49e5a60df35b40f2c	eb657435c399b6c178f79809eb2da911db6d9def	\N	\N
4	4af0477f35ac	guide/é d.md	t	é d.md	3e3b4fd1e66041652ccd2695456a6171c5f0f98d	e59b7d710b27ea12a17af7b41bf38a5c8fa81c1b	100644	a5de9f055e5ee15a94413485bd488e4176bdcb2e	edcd1e3ec6c4cfcaa780d96f351e5a85f5d584a1	\N	\N
1	2e2ef1b36f12	guide/c.md	t	Limits	55616bcdecf16489116bb31fff0109f613e628b2	a436abee4a77d7f1152bc0c64fa1568e0f0f8b87	100644	754b7e835fb661c2f823c07b0f1b421a46277ae3	463d3e50e3fb35265fb8ff7cef002ac9471e3cbe	\N	\N
2	0696c7094ad6	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	t	02-second.md	27f58767acec92089634f497aa377d17d7d2bda6	d523fe5180f18c6706613c318f0cac48badea2cd	100644	4c04ab3959b3289b321a7886d461209e7d574838	8b625c535014b603b74bc26df556baaae5a3101e	\N	\N
4	295dbdd432b6	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	t	02-second.md	f3a3055d9330f0c787c20d34f482b62ee6871a98	3e3b4fd1e66041652ccd2695456a6171c5f0f98d	100644	4c04ab3959b3289b321a7886d461209e7d574838	e0927fde9ebb20b5db315966c8f21a57057c2631	\N	\N
4	295dbdd432b6	a.md	t	Retry	b7353d3cb3c4926589588ee741478add2eddefc4	f3a3055d9330f0c787c20d34f482b62ee6871a98	100644	9a8e481692b82c80b1c2e0926d70293e20252dcc	8bd8c44e37814d55d7ace4b339ae98e023b3ec5c	\N	\N
4	295dbdd432b6	guide/c.md	t	Limits	1c12514c3a9681890bce08a3ee7883c2a5616a9f	b7353d3cb3c4926589588ee741478add2eddefc4	100644	754b7e835fb661c2f823c07b0f1b421a46277ae3	dc976beb83ed4575bb78d97691ae6c6513ced018	\N	\N
3	2769c47cb9ce	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	t	02-second.md	487fbd1827a9e0ac19e79b20a5699957ba865d1d	3df7481a3ac9531c5f62194b09f3ccf64badfb45	100644	4c04ab3959b3289b321a7886d461209e7d574838	e0927fde9ebb20b5db315966c8f21a57057c2631	\N	\N
3	2769c47cb9ce	a.md	t	Retry	16c8469e70ec494e9bb9aa1bf2539f913825134e	487fbd1827a9e0ac19e79b20a5699957ba865d1d	100644	9a8e481692b82c80b1c2e0926d70293e20252dcc	8bd8c44e37814d55d7ace4b339ae98e023b3ec5c	\N	\N
3	2769c47cb9ce	guide/c.md	t	Limits	577a5dbe18685b10c7c57a7486101dae0c692c29	16c8469e70ec494e9bb9aa1bf2539f913825134e	100644	754b7e835fb661c2f823c07b0f1b421a46277ae3	dc976beb83ed4575bb78d97691ae6c6513ced018	\N	\N
\.


--
-- Data for Name: campaigns; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.campaigns (vault, id, kind, name, user_name, author, created_at, state, rules, request, plan_id, undoes, host, repository, work_tree, prefix, ref, old_head, new_head, documents, reply, left_alone) FROM stdin;
2	bbaeef945a71	replace	Replace legacy → modern	\N	root	2026-12-26 06:51:58.725218+00	applied	[{"pattern": "legacy", "replace": "modern", "word": true}]	f5347b61d14860b0	0094016a4ae23f15	\N	@HOST@	@ROOT@/bare.git	\N		refs/heads/main	e59b7d710b27ea12a17af7b41bf38a5c8fa81c1b	d523fe5180f18c6706613c318f0cac48badea2cd	2	{"pattern": "legacy", "regex": false, "returned_docs": 2, "returned_matches": 2, "total_docs": 2, "total_matches": 2, "truncated": false, "results": [{"uri": "akb://bare/coll/.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/doc/01-first.md", "vault": "bare", "collection": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes", "path": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md", "title": "01-first.md", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "3cde36d8ad2a3976ce512aa49e5a60df35b40f2c", "content_hash": "7555935b774f0cf1f98abc1e4180185ac3a0fcb6d1a1ffa3df84ae813f08c8ce", "total_matches": 1, "bead": {"guid": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11", "slug": "retries", "kind": "notes", "path": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md", "label": "notes/01"}, "matches": [{"line": 1, "col": 24, "section": "", "text": "The first retry of the legacy widget.", "spans": [[23, 29]]}]}, {"uri": "akb://bare/coll/guide/doc/\\u00e9 d.md", "vault": "bare", "collection": "guide", "path": "guide/\\u00e9 d.md", "title": "\\u00e9 d.md", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "a5de9f055e5ee15a94413485bd488e4176bdcb2e", "content_hash": "2a52891d41198eb1a147b22ad9ad68c3fc6ed6acfddaa337b2978c44f9884b43", "total_matches": 1, "matches": [{"line": 2, "col": 17, "section": "", "text": "The colour of a legacy gadget.", "spans": [[16, 22]]}]}], "warnings": ["Not searched in bare: picture.md (binary)."], "replace": "modern", "max_replacements": 50, "unchanged_docs": 0}	[]
1	6fb37e461657	replace	Replace legacy → modern	\N	root	2026-12-26 06:51:58.507941+00	applied	[{"pattern": "legacy", "replace": "modern"}]	d47c3019b7ad7031	4ed235a5d574c9fd	\N	@HOST@	@ROOT@/folder/.git	@ROOT@/folder		refs/heads/main	e59b7d710b27ea12a17af7b41bf38a5c8fa81c1b	a436abee4a77d7f1152bc0c64fa1568e0f0f8b87	3	{"pattern": "legacy", "regex": false, "returned_docs": 3, "returned_matches": 3, "total_docs": 3, "total_matches": 3, "truncated": false, "results": [{"uri": "akb://folder/coll/.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/doc/01-first.md", "vault": "folder", "collection": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes", "path": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md", "title": "01-first.md", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "3cde36d8ad2a3976ce512aa49e5a60df35b40f2c", "content_hash": "7555935b774f0cf1f98abc1e4180185ac3a0fcb6d1a1ffa3df84ae813f08c8ce", "total_matches": 1, "bead": {"guid": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11", "slug": "retries", "kind": "notes", "path": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md", "label": "notes/01"}, "matches": [{"line": 1, "col": 24, "section": "", "text": "The first retry of the legacy widget.", "spans": [[23, 29]]}]}, {"uri": "akb://folder/coll/guide/doc/\\u00e9 d.md", "vault": "folder", "collection": "guide", "path": "guide/\\u00e9 d.md", "title": "\\u00e9 d.md", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "a5de9f055e5ee15a94413485bd488e4176bdcb2e", "content_hash": "2a52891d41198eb1a147b22ad9ad68c3fc6ed6acfddaa337b2978c44f9884b43", "total_matches": 1, "matches": [{"line": 2, "col": 17, "section": "", "text": "The colour of a legacy gadget.", "spans": [[16, 22]]}]}, {"uri": "akb://folder/file/notes.txt", "vault": "folder", "collection": "", "path": "notes.txt", "title": "notes.txt", "payload_placement": "pg-lines-v1", "resource_type": "file", "revision": "b839f48e6f2e7df05af02094869fcf8deb9c9930", "content_hash": "e2435f2b08379322cef6f7c60097138f61fc0927bd14c40ed931f215f90e7801", "total_matches": 1, "matches": [{"line": 2, "col": 1, "section": "", "text": "legacy", "spans": [[0, 6]]}]}], "warnings": ["Not searched in folder: picture.md (binary)."], "replace": "modern", "max_replacements": 50, "unchanged_docs": 0}	[]
4	4af0477f35ac	replace	Replace Legacy → Modern	\N	root	2026-12-26 06:51:58.984728+00	applied	[{"pattern": "Legacy", "replace": "Modern", "skip": ["code", "urls"], "preserve_case": true}]	b5bd41211ecd47b2	1daecea479526f6c	\N	@HOST@	@ROOT@/large/.git	@ROOT@/large		refs/heads/main	e59b7d710b27ea12a17af7b41bf38a5c8fa81c1b	3e3b4fd1e66041652ccd2695456a6171c5f0f98d	2	{"pattern": "Legacy", "regex": false, "returned_docs": 2, "returned_matches": 2, "total_docs": 2, "total_matches": 2, "truncated": false, "results": [{"uri": "akb://large/coll/.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/doc/01-first.md", "vault": "large", "collection": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes", "path": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md", "title": "01-first.md", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "3cde36d8ad2a3976ce512aa49e5a60df35b40f2c", "content_hash": "7555935b774f0cf1f98abc1e4180185ac3a0fcb6d1a1ffa3df84ae813f08c8ce", "total_matches": 1, "bead": {"guid": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11", "slug": "retries", "kind": "notes", "path": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md", "label": "notes/01"}, "matches": [{"line": 1, "col": 24, "section": "", "text": "The first retry of the legacy widget.", "spans": [[23, 29]]}]}, {"uri": "akb://large/coll/guide/doc/\\u00e9 d.md", "vault": "large", "collection": "guide", "path": "guide/\\u00e9 d.md", "title": "\\u00e9 d.md", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "a5de9f055e5ee15a94413485bd488e4176bdcb2e", "content_hash": "2a52891d41198eb1a147b22ad9ad68c3fc6ed6acfddaa337b2978c44f9884b43", "total_matches": 1, "matches": [{"line": 2, "col": 17, "section": "", "text": "The colour of a legacy gadget.", "spans": [[16, 22]]}]}], "skipped_matches": 0, "warnings": ["Not searched in large: picture.md (binary).", "Matches are left in 1 text file(s): add --all (include_text_files) to change those too."], "replace": "Modern", "max_replacements": 50, "unchanged_docs": 0}	[]
3	0d80b4288912	replace	Replace leg(acy) → modern	\N	root	2026-12-26 06:51:58.8238+00	applied	[{"pattern": "leg(acy)", "replace": "modern", "regex": true}]	a03ccac9aaf41155	9e1aeb48e187c168	\N	@HOST@	@ROOT@/home/clones/b80c6238-fd4c-4506-aacb-fa175a671ea4.git	\N		refs/heads/main	e59b7d710b27ea12a17af7b41bf38a5c8fa81c1b	3df7481a3ac9531c5f62194b09f3ccf64badfb45	2	{"pattern": "leg(acy)", "regex": true, "returned_docs": 2, "returned_matches": 2, "total_docs": 2, "total_matches": 2, "truncated": false, "results": [{"uri": "akb://remote/coll/.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/doc/01-first.md", "vault": "remote", "collection": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes", "path": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md", "title": "01-first.md", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "3cde36d8ad2a3976ce512aa49e5a60df35b40f2c", "content_hash": "7555935b774f0cf1f98abc1e4180185ac3a0fcb6d1a1ffa3df84ae813f08c8ce", "total_matches": 1, "bead": {"guid": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11", "slug": "retries", "kind": "notes", "path": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md", "label": "notes/01"}, "matches": [{"line": 1, "col": 24, "section": "", "text": "The first retry of the legacy widget.", "spans": [[23, 29]]}]}, {"uri": "akb://remote/coll/guide/doc/\\u00e9 d.md", "vault": "remote", "collection": "guide", "path": "guide/\\u00e9 d.md", "title": "\\u00e9 d.md", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "a5de9f055e5ee15a94413485bd488e4176bdcb2e", "content_hash": "2a52891d41198eb1a147b22ad9ad68c3fc6ed6acfddaa337b2978c44f9884b43", "total_matches": 1, "matches": [{"line": 2, "col": 17, "section": "", "text": "The colour of a legacy gadget.", "spans": [[16, 22]]}]}], "warnings": ["Not searched in remote: picture.md (binary).", "Matches are left in 1 text file(s): add --all (include_text_files) to change those too."], "replace": "modern", "max_replacements": 50, "unchanged_docs": 0}	[]
1	2e2ef1b36f12	replace	Replace old port → new port	writer	writer	2026-12-26 06:51:59.221634+00	applied	[{"pattern": "old port", "replace": "new port"}]	ddc6aa9b784fc285	59580b4268050c5b	\N	@HOST@	@ROOT@/folder/.git	@ROOT@/folder		refs/heads/main	a436abee4a77d7f1152bc0c64fa1568e0f0f8b87	55616bcdecf16489116bb31fff0109f613e628b2	1	{"pattern": "old port", "regex": false, "returned_docs": 1, "returned_matches": 1, "total_docs": 1, "total_matches": 1, "truncated": false, "results": [{"uri": "akb://folder/coll/guide/doc/c.md", "vault": "folder", "collection": "guide", "path": "guide/c.md", "title": "Limits", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "754b7e835fb661c2f823c07b0f1b421a46277ae3", "content_hash": "2159e1c537790699142580c4d265247361bc145f421ccfcbd404cdcbaf8746f7", "total_matches": 1, "matches": [{"line": 4, "col": 5, "section": "# Limits", "text": "The old port is 8080.", "spans": [[4, 12]]}]}], "replace": "new port", "max_replacements": 50, "unchanged_docs": 0}	[]
2	0696c7094ad6	replace	Replace Monday → Tuesday	\N	root	2026-12-26 06:51:59.833382+00	applied	[{"pattern": "Monday", "replace": "Tuesday", "regex": true, "smart_case": true}]	e10b00007804abe9	248d6be33b1381fb	\N	@HOST@	@ROOT@/bare.git	\N		refs/heads/main	d523fe5180f18c6706613c318f0cac48badea2cd	27f58767acec92089634f497aa377d17d7d2bda6	1	{"pattern": "Monday", "regex": true, "returned_docs": 1, "returned_matches": 1, "total_docs": 1, "total_matches": 1, "truncated": false, "results": [{"uri": "akb://bare/coll/.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/doc/02-second.md", "vault": "bare", "collection": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes", "path": ".agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md", "title": "02-second.md", "payload_placement": "pg-lines-v1", "resource_type": "document", "revision": "4c04ab3959b3289b321a7886d461209e7d574838", "content_hash": "38c97516d3b800952e014f5b852f003ce2ed26cc934ca48a07e578adc62f1e91", "total_matches": 1, "bead": {"guid": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11", "slug": "retries", "kind": "notes", "path": "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md", "label": "notes/02"}, "matches": [{"line": 1, "col": 22, "section": "", "text": "The second retry, on Monday.", "spans": [[21, 27]]}]}], "warnings": ["Not searched in bare: picture.md (binary)."], "replace": "Tuesday", "max_replacements": 50, "unchanged_docs": 0}	[]
4	295dbdd432b6	campaign	Tidy	\N	root	2026-12-26 06:52:00.141787+00	applied	[{"table": "rows.csv", "rows": [["Limits", "Bounds"], ["second", "2nd"]], "word": true}, {"pattern": "a flag", "replace": "an option", "skip": ["urls"]}]	0b3c2d7c72585419	59564539dbce342f	\N	@HOST@	@ROOT@/large/.git	@ROOT@/large		refs/heads/main	3e3b4fd1e66041652ccd2695456a6171c5f0f98d	1c12514c3a9681890bce08a3ee7883c2a5616a9f	3	{"vault": "large", "plan_id": "59564539dbce342f", "changed_docs": 3, "rules": [{"label": "rows.csv (2 rows)", "documents": 2, "lines": 2, "matches": 2, "skipped_matches": 0, "unmatched_rows": []}, {"label": "a flag \\u2192 an option", "documents": 1, "lines": 1, "matches": 1, "skipped_matches": 0, "unmatched_rows": []}], "warnings": ["Not searched in large: picture.md (binary)."], "campaign_id": null}	[]
3	2769c47cb9ce	campaign	Tidy	\N	root	2026-12-26 06:52:00.331641+00	applied	[{"table": "rows.csv", "rows": [["Limits", "Bounds"], ["second", "2nd"]], "word": true}, {"pattern": "a flag", "replace": "an option", "skip": ["urls"]}]	f14a27713e76d278	d5fd26b74484bd25	\N	@HOST@	@ROOT@/home/clones/b80c6238-fd4c-4506-aacb-fa175a671ea4.git	\N		refs/heads/main	3df7481a3ac9531c5f62194b09f3ccf64badfb45	577a5dbe18685b10c7c57a7486101dae0c692c29	3	{"vault": "remote", "plan_id": "d5fd26b74484bd25", "changed_docs": 3, "rules": [{"label": "rows.csv (2 rows)", "documents": 2, "lines": 2, "matches": 2, "skipped_matches": 0, "unmatched_rows": []}, {"label": "a flag \\u2192 an option", "documents": 1, "lines": 1, "matches": 1, "skipped_matches": 0, "unmatched_rows": []}], "warnings": ["Not searched in remote: picture.md (binary)."], "campaign_id": null}	[]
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
71	103
103	103
104	104
72	104
105	105
73	105
74	106
106	106
8490	107
75	107
107	107
76	108
108	108
77	109
109	109
110	110
78	110
111	111
79	111
112	112
80	112
113	113
81	113
114	114
82	114
383	115
83	115
115	115
84	116
116	116
85	117
117	117
86	118
118	118
87	119
119	119
88	120
120	120
89	121
121	121
122	122
90	122
956	956
181	956
924	956
192	224
224	224
225	225
193	225
226	226
194	226
195	227
227	227
228	228
196	228
197	229
229	229
8491	229
198	230
230	230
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
237	237
205	237
238	238
206	238
239	239
207	239
240	240
208	240
241	241
209	241
242	242
210	242
243	243
211	243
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
250	250
218	250
251	251
219	251
252	252
220	252
253	253
221	253
254	254
222	254
7838	223
223	223
257	257
256	257
258	259
259	259
261	261
260	261
262	263
263	263
264	265
265	265
267	267
266	267
268	269
269	269
270	271
271	271
273	273
272	273
274	275
275	275
276	277
277	277
279	279
278	279
280	281
281	281
283	283
282	283
285	285
284	285
287	287
286	287
289	289
288	289
291	291
290	291
293	293
292	293
294	295
295	295
297	297
296	297
298	299
299	299
300	301
301	301
303	303
302	303
307	307
306	307
308	309
309	309
310	311
311	311
314	314
313	314
315	316
316	316
317	318
318	318
319	320
320	320
322	322
321	322
323	324
324	324
326	326
325	326
327	328
328	328
331	331
330	331
333	333
332	333
334	335
335	335
337	337
336	337
338	339
339	339
341	341
340	341
342	343
343	343
345	345
344	345
346	347
347	347
348	349
349	349
350	351
351	351
352	353
353	353
354	355
355	355
356	357
357	357
359	359
358	359
360	361
361	361
362	363
363	363
364	365
365	365
367	367
366	367
369	369
368	369
371	371
370	371
373	373
372	373
374	375
375	375
255	255
376	255
378	378
377	378
380	380
379	380
382	382
381	382
385	595
595	595
387	387
386	387
389	389
388	389
596	596
390	596
392	392
391	392
598	598
393	598
599	599
394	599
396	396
395	396
477	477
398	477
601	601
399	601
603	603
400	603
402	402
401	402
608	608
403	608
611	611
404	611
406	617
617	617
616	616
407	616
409	409
408	409
623	623
412	623
626	626
413	626
415	629
629	629
417	417
416	417
419	419
418	419
420	421
421	421
640	640
422	640
424	424
423	424
643	643
425	643
429	429
428	429
430	648
648	648
432	432
431	432
433	650
650	650
434	651
651	651
435	436
436	436
437	438
438	438
439	658
658	658
440	441
441	441
445	445
444	445
454	454
453	454
452	454
456	457
457	457
455	457
458	460
460	460
459	460
462	462
461	462
463	464
464	464
465	466
466	466
467	468
468	468
470	470
469	470
471	472
472	472
473	474
474	474
476	476
475	476
479	479
478	479
480	481
481	481
482	483
483	483
485	485
484	485
486	487
487	487
488	489
489	489
491	491
490	491
492	493
493	493
494	495
495	495
498	499
497	499
499	499
500	501
501	501
502	405
405	405
503	447
447	447
505	505
504	505
507	507
506	507
509	509
508	509
511	511
510	511
513	513
512	513
514	515
515	515
517	517
516	517
518	519
519	519
520	521
521	521
522	523
523	523
524	525
525	525
527	527
526	527
528	529
529	529
530	531
531	531
532	533
533	533
535	535
534	535
536	537
537	537
539	539
538	539
541	541
540	541
543	543
542	543
414	414
544	414
547	547
546	547
548	549
549	549
550	551
551	551
553	553
552	553
555	555
554	555
557	557
556	557
558	559
559	559
561	561
560	561
563	563
562	563
570	11365
11365	11365
572	572
571	572
410	410
573	410
574	11366
11366	11366
577	578
578	578
579	384
384	384
580	649
649	649
652	652
581	652
582	583
583	583
584	585
585	585
586	587
587	587
589	589
588	589
591	591
590	591
921	953
8126	953
953	953
837	953
880	881
881	881
882	883
883	883
886	887
887	887
1011	1011
895	1011
902	940
940	940
941	941
904	941
905	942
942	942
906	943
943	943
972	972
908	972
910	973
973	973
911	974
974	974
945	945
913	945
914	946
946	946
976	946
947	947
915	947
948	948
916	948
1013	949
949	949
917	949
918	950
950	950
919	951
951	951
952	952
977	952
1012	952
920	952
954	954
1008	954
922	954
923	955
955	955
957	957
925	957
926	958
958	958
959	959
927	959
960	960
982	960
928	960
929	961
961	961
1009	961
962	963
931	963
963	963
964	964
932	964
965	965
933	965
934	966
966	966
981	966
935	967
967	967
936	968
968	968
8486	969
937	969
969	969
970	970
938	970
971	971
939	971
975	983
983	983
985	985
984	985
986	987
987	987
988	989
989	989
991	991
990	991
993	993
992	993
995	995
994	995
996	997
997	997
998	999
999	999
1001	1001
1000	1001
1003	1003
1002	1003
1004	1005
1005	1005
1007	1007
1006	1007
1015	1016
1016	1016
1010	1010
1017	1010
1019	1019
1018	1019
1021	891
891	891
1022	892
892	892
1023	893
893	893
1104	1104
1024	1104
1025	1105
1105	1105
1026	1106
1106	1106
1027	1107
1107	1107
1108	1108
1028	1108
1029	1109
1109	1109
1030	1110
1110	1110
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
1118	1118
1038	1118
1039	1119
1119	1119
1072	1072
1040	1072
1041	1073
1073	1073
1074	1074
1042	1074
7296	1074
1043	1075
1075	1075
1076	1076
1044	1076
7297	1076
1045	1077
1077	1077
1078	1078
1046	1078
1047	1079
1079	1079
1080	1080
1048	1080
1081	1081
1049	1081
1050	1082
1082	1082
1051	1083
1083	1083
1052	1084
1084	1084
1085	1085
1053	1085
7298	1086
1054	1086
1086	1086
1087	1087
1055	1087
1088	1088
1056	1088
1089	1089
1057	1089
7299	1089
1058	1090
7300	1090
1090	1090
7301	1090
1091	1091
1059	1091
1060	1092
1092	1092
1093	1093
1061	1093
1062	1094
1094	1094
1063	1095
1095	1095
1064	1096
1096	1096
1097	1097
1065	1097
7302	1098
1098	1098
1066	1098
1067	1099
1099	1099
1068	1100
1100	1100
1101	1101
1069	1101
1102	1102
1070	1102
1103	1103
1071	1103
1120	1121
1121	1121
1123	1123
1122	1123
7303	1123
1124	1125
1125	1125
1127	1127
1126	1127
1128	1129
1129	1129
1131	1131
1130	1131
1133	1133
1132	1133
1135	1135
1134	1135
1136	1137
1137	1137
1139	1139
1138	1139
1141	1141
1140	1141
1142	1143
1143	1143
1144	1145
1145	1145
1146	1147
1147	1147
1148	1149
1149	1149
1150	1151
1151	1151
1153	1153
1152	1153
1162	1163
1163	1163
1164	1165
1165	1165
1167	1167
1166	1167
1169	1169
1168	1169
1170	1171
1171	1171
1172	1173
1173	1173
1175	1175
1174	1175
1176	1177
1177	1177
1178	1179
1179	1179
1180	1181
1181	1181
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
1192	1193
1193	1193
1194	1195
1195	1195
1196	1197
1197	1197
1198	1199
1199	1199
1200	1201
1201	1201
1202	1203
1203	1203
1205	1205
1204	1205
1207	1207
1206	1207
1208	1209
1209	1209
1210	1211
1211	1211
1212	1213
1213	1213
1215	1215
1214	1215
1216	1231
1231	1231
1218	1218
1217	1218
1219	1220
1220	1220
1222	1222
1221	1222
1224	1224
1223	1224
1226	1226
1225	1226
1228	1228
1227	1228
1230	1230
1229	1230
1233	1233
1232	1233
1234	1235
1235	1235
1236	1237
1237	1237
1239	1239
1238	1239
1241	1241
1240	1241
1242	1243
1243	1243
1244	1245
1245	1245
1246	1247
1247	1247
1248	1249
1249	1249
1250	1251
1251	1251
1253	1253
1252	1253
1255	1255
1254	1255
1256	1257
1257	1257
1259	1259
1258	1259
1261	1261
1260	1261
1263	1263
1262	1263
1264	1265
1265	1265
1267	1267
1266	1267
1269	1269
1268	1269
1270	1271
1271	1271
1272	1273
1273	1273
1275	1275
1274	1275
1276	1277
1277	1277
1279	1279
1278	1279
1280	1281
1281	1281
1283	1283
1282	1283
1284	1285
1285	1285
1287	1287
1286	1287
1288	1289
1289	1289
1291	1291
1290	1291
1293	1293
1292	1293
1295	1295
1294	1295
1297	1297
1296	1297
1299	1299
1298	1299
1300	1301
1301	1301
1303	1303
1302	1303
1304	1305
1305	1305
1307	1307
1306	1307
1308	1309
1309	1309
1311	1311
1310	1311
1313	1313
1312	1313
1314	1315
1315	1315
1316	1317
1317	1317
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
1330	1378
1378	1378
1379	1379
1331	1379
1332	1380
1380	1380
1333	1381
1381	1381
1382	1382
1334	1382
1383	1383
1335	1383
1384	1384
1336	1384
1385	1385
1337	1385
1386	1386
1338	1386
1387	1387
1339	1387
1340	1388
1388	1388
1389	1389
1341	1389
1342	1390
1390	1390
1343	1391
1391	1391
1344	1392
1392	1392
1345	1393
1393	1393
1346	1394
1394	1394
1347	1395
1395	1395
1396	1396
1348	1396
1397	1397
1349	1397
1350	1398
1398	1398
1399	1399
1351	1399
1400	1400
1352	1400
1353	1401
1401	1401
1354	1402
1402	1402
1403	1403
1355	1403
1356	1404
1404	1404
1405	1405
1357	1405
1358	1406
1406	1406
1359	1407
1407	1407
1360	1408
1408	1408
1361	1409
1409	1409
1410	1410
1362	1410
1363	1411
1411	1411
1364	1412
1412	1412
1365	1413
1413	1413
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
4260	11524
11524	11524
4261	11525
11525	11525
11526	11526
4262	11526
11527	11527
4263	11527
4264	11528
11528	11528
11529	11529
4265	11529
11530	11530
4266	11530
4267	11531
11531	11531
11532	11532
4268	11532
4269	11533
11533	11533
4270	11534
11534	11534
11535	11535
4271	11535
11536	11536
4272	11536
11537	11537
4273	11537
4274	11538
11538	11538
11539	11539
4275	11539
4276	11540
11540	11540
11541	11541
4277	11541
4278	11542
11542	11542
4279	11543
11543	11543
11544	11544
4280	11544
4281	11545
11545	11545
4282	11546
11546	11546
4283	11547
11547	11547
11548	11548
4284	11548
4285	11549
11549	11549
4286	11550
11550	11550
11551	11551
4287	11551
4288	11552
11552	11552
4289	11553
11553	11553
11554	11554
4290	11554
4291	11555
11555	11555
4292	11556
11556	11556
11557	11557
4293	11557
4295	11559
11559	11559
4301	11565
11565	11565
43888	5024
5024	5024
43889	5025
5025	5025
5026	5026
43890	5026
43891	5027
5027	5027
43892	5028
5028	5028
5029	5029
43893	5029
5030	5030
43894	5030
43895	5031
5031	5031
5032	5032
43896	5032
5033	5033
43897	5033
43898	5034
5034	5034
5035	5035
43899	5035
43900	5036
5036	5036
43901	5037
5037	5037
43902	5038
5038	5038
43903	5039
5039	5039
43904	5040
5040	5040
5041	5041
43905	5041
43906	5042
5042	5042
43907	5043
5043	5043
43908	5044
5044	5044
5045	5045
43909	5045
5046	5046
43910	5046
5047	5047
43911	5047
43912	5048
5048	5048
43913	5049
5049	5049
43914	5050
5050	5050
5051	5051
43915	5051
43916	5052
5052	5052
5053	5053
43917	5053
5054	5054
43918	5054
43919	5055
5055	5055
43920	5056
5056	5056
5057	5057
43921	5057
5058	5058
43922	5058
43923	5059
5059	5059
5060	5060
43924	5060
43925	5061
5061	5061
43926	5062
5062	5062
43927	5063
5063	5063
43928	5064
5064	5064
5065	5065
43929	5065
43930	5066
5066	5066
43931	5067
5067	5067
5068	5068
43932	5068
5069	5069
43933	5069
43934	5070
5070	5070
5071	5071
43935	5071
43936	5072
5072	5072
5073	5073
43937	5073
5074	5074
43938	5074
5075	5075
43939	5075
5076	5076
43940	5076
43941	5077
5077	5077
43942	5078
5078	5078
43943	5079
5079	5079
5080	5080
43944	5080
5081	5081
43945	5081
5082	5082
43946	5082
5083	5083
43947	5083
5084	5084
43948	5084
5085	5085
43949	5085
43950	5086
5086	5086
43951	5087
5087	5087
43952	5088
5088	5088
5089	5089
43953	5089
5090	5090
43954	5090
5091	5091
43955	5091
5092	5092
43956	5092
43957	5093
5093	5093
5094	5094
43958	5094
5095	5095
43959	5095
5096	5096
43960	5096
43961	5097
5097	5097
5098	5098
43962	5098
43963	5099
5099	5099
43964	5100
5100	5100
43965	5101
5101	5101
43966	5102
5102	5102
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
5108	5108
5116	5108
5117	5109
5109	5109
42570	42571
7304	42571
42571	42571
4304	4304
7312	4304
4305	4305
7313	4305
7314	4306
4306	4306
4307	4307
7315	4307
4308	4308
7316	4308
4309	4309
7317	4309
7318	4310
4310	4310
7319	4311
4311	4311
7320	4312
4312	4312
4313	4313
7321	4313
7322	4314
4314	4314
4315	4315
7323	4315
7324	4316
4316	4316
7325	4317
4317	4317
7326	4318
4318	4318
4319	4319
7327	4319
7328	4320
4320	4320
7329	4321
4321	4321
4322	4322
7330	4322
4323	4323
7331	4323
4324	4324
7332	4324
7333	4325
4325	4325
4326	4326
7334	4326
7335	4327
4327	4327
7336	4328
4328	4328
4329	4329
7337	4329
7338	4330
4330	4330
7339	4331
4331	4331
7340	4332
4332	4332
4333	4333
7341	4333
4334	4334
7342	4334
7343	4335
4335	4335
7344	4336
4336	4336
4337	4337
7345	4337
4338	4338
7346	4338
7347	4339
4339	4339
4340	4340
7348	4340
7349	4341
4341	4341
4342	4342
7350	4342
4343	4343
7351	4343
4344	4344
7352	4344
4345	4345
7353	4345
4346	4346
7354	4346
7357	4349
4349	4349
4350	4350
7358	4350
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
7693	7693
7692	7693
7694	7695
7695	7695
7696	7697
7697	7697
7699	7699
7698	7699
7700	7701
7701	7701
7703	7703
7702	7703
7704	7705
7705	7705
7707	7707
7706	7707
7709	7709
7708	7709
7710	7711
7711	7711
7713	7713
7712	7713
7715	7715
7714	7715
7717	7717
7716	7717
7718	7719
7719	7719
7720	7721
7721	7721
7722	7723
7723	7723
7724	7725
7725	7725
7726	7727
7727	7727
7729	7729
7728	7729
7731	7731
7730	7731
7733	7733
7732	7733
7735	7735
7734	7735
7736	7737
7737	7737
7739	7739
7738	7739
7741	7741
7740	7741
7742	7743
7743	7743
7744	7745
7745	7745
7746	7747
7747	7747
7748	7749
7749	7749
7750	7751
7751	7751
7753	7753
7752	7753
7754	7755
7755	7755
7756	7757
7757	7757
7758	7759
7759	7759
7760	7761
7761	7761
7762	7763
7763	7763
7765	7765
7764	7765
7767	7767
7766	7767
7769	7769
7768	7769
7770	7771
7771	7771
7773	7773
7772	7773
7774	7775
7775	7775
7776	7777
7835	7777
7777	7777
7779	7779
7778	7779
7780	7781
7781	7781
7782	7783
7783	7783
7785	7785
7784	7785
7787	7787
7786	7787
7789	7789
7788	7789
7791	7791
7790	7791
7792	7793
7793	7793
7795	7795
7794	7795
7796	7797
7797	7797
7799	7799
7798	7799
7801	7801
7800	7801
7802	7803
7803	7803
7804	7805
7805	7805
7806	7807
7807	7807
7808	7809
7809	7809
7810	7811
7811	7811
7812	7813
7813	7813
7814	7815
7815	7815
7817	7817
7816	7817
7818	7819
7819	7819
7821	7821
7820	7821
7823	7823
7822	7823
7824	7825
7825	7825
7826	7827
7827	7827
7828	7829
7829	7829
7840	7841
7841	7841
7842	7843
7843	7843
7845	7845
7844	7845
7847	7847
7846	7847
7848	7849
7849	7849
7850	7851
7851	7851
7852	7853
7853	7853
7855	7855
7854	7855
7857	7857
7856	7857
7858	7859
7859	7859
7860	7861
7861	7861
7863	7863
7862	7863
7864	7865
7865	7865
7867	7867
7866	7867
7869	7869
7868	7869
7871	7871
7870	7871
7873	7873
7872	7873
7875	7875
7874	7875
7876	7877
7877	7877
7879	7879
7878	7879
7881	7881
7880	7881
7882	7883
7883	7883
7885	7885
7884	7885
7886	7887
7887	7887
7888	7889
7889	7889
7891	7891
7890	7891
7892	7893
7893	7893
7894	7895
7895	7895
7896	7897
7897	7897
7898	7899
7899	7899
7900	7901
7901	7901
7902	7903
7903	7903
7904	7905
7905	7905
7907	7907
7906	7907
7908	7909
7909	7909
7910	7911
7911	7911
7912	7913
7913	7913
7914	7915
7915	7915
7917	7917
7916	7917
7918	7919
7919	7919
7920	7921
7921	7921
7923	7923
7922	7923
7925	7925
7924	7925
7927	7927
7926	7927
7929	7929
7928	7929
7931	7931
7930	7931
7933	7933
7932	7933
7935	7935
7934	7935
7936	7936
7944	7936
7937	7937
7945	7937
7938	7938
7946	7938
7939	7939
7947	7939
7948	7940
7940	7940
7949	7941
7941	7941
7942	7942
7950	7942
7951	7943
7943	7943
7960	7952
7952	7952
7961	7953
7953	7953
7962	7954
7954	7954
7955	7955
7963	7955
7956	7956
7964	7956
7957	7957
7965	7957
7968	7968
7976	7968
7977	7969
7969	7969
7970	7970
7978	7970
7979	7971
7971	7971
7980	7972
7972	7972
7981	7973
7973	7973
7982	7974
7974	7974
7983	7975
7975	7975
7992	7984
7984	7984
7985	7985
7993	7985
7994	7986
7986	7986
7995	7987
7987	7987
7996	7988
7988	7988
7997	7989
7989	7989
7998	7990
7990	7990
7991	7991
7999	7991
8008	8000
8000	8000
8009	8001
8001	8001
8002	8002
8010	8002
8003	8003
8011	8003
8004	8004
8012	8004
8013	8005
8005	8005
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
8035	8035
8043	8035
8044	8036
8036	8036
8037	8037
8045	8037
8038	8038
8046	8038
8039	8039
8047	8039
8064	8064
8072	8064
8073	8065
8065	8065
8066	8066
8074	8066
8075	8067
8067	8067
8076	8068
8068	8068
8077	8069
8069	8069
8070	8070
8078	8070
8079	8071
8071	8071
8088	8080
8080	8080
8089	8081
8081	8081
8090	8082
8082	8082
8083	8083
8091	8083
8092	8084
8084	8084
8085	8085
8093	8085
8094	8086
8086	8086
8095	8087
8087	8087
8096	8096
8104	8096
8097	8097
8105	8097
8106	8098
8098	8098
8099	8099
8107	8099
8108	8100
8100	8100
8101	8101
8109	8101
8102	8102
8110	8102
8103	8103
8111	8103
8115	8115
8124	8115
8112	8112
8120	8112
8121	8113
8113	8113
8122	8048
8048	8048
8123	8049
8049	8049
8131	8131
8140	8131
8136	8050
8050	8050
8051	8051
8137	8051
8138	8052
8052	8052
8053	8053
8139	8053
8144	8144
8152	8144
8145	8145
8153	8145
8054	8054
8154	8054
8055	8055
8155	8055
8160	8160
8168	8160
8169	8161
8161	8161
8058	8058
8170	8058
8059	8059
8171	8059
8172	8165
8165	8165
8179	8179
8188	8179
8184	8056
8056	8056
8057	8057
8185	8057
8186	8060
8060	8060
8061	8061
8187	8061
8498	8526
8526	8526
8560	8560
8544	8560
8545	8561
8561	8561
8546	8562
8562	8562
8547	8563
8563	8563
8564	8564
8548	8564
8549	8565
8565	8565
8550	8566
8566	8566
8551	8567
8567	8567
8568	8568
8552	8568
8569	8569
8553	8569
8554	8570
8570	8570
8555	8571
8571	8571
8572	8572
8556	8572
8573	8573
8557	8573
8574	8574
8558	8574
8559	8575
8575	8575
8579	8580
8580	8580
9398	9424
9424	9424
9399	9425
9425	9425
9400	9426
9426	9426
9401	9427
9427	9427
9428	9428
9402	9428
9429	9429
9403	9429
9430	9430
9404	9430
9405	9431
9431	9431
9432	9432
9406	9432
9407	9433
9433	9433
9434	9434
9408	9434
9409	9435
9435	9435
9436	9436
9410	9436
9411	9437
9437	9437
9412	9438
9438	9438
9439	9439
9413	9439
9414	9440
9440	9440
9441	9441
9415	9441
9442	9442
9416	9442
9443	9443
9417	9443
9444	9444
9418	9444
9419	9445
9445	9445
9446	9446
9420	9446
9421	9447
9447	9447
9422	9448
9448	9448
9423	9449
9449	9449
11312	11312
11264	11312
11265	11313
11313	11313
11266	11314
11314	11314
11315	11315
11267	11315
11268	11316
11316	11316
11317	11317
11269	11317
11318	11318
11270	11318
11319	11319
11271	11319
11320	11320
11272	11320
11273	11321
11321	11321
11274	11322
11322	11322
11275	11323
11323	11323
11324	11324
11276	11324
11277	11325
11325	11325
11326	11326
11278	11326
11279	11327
11327	11327
11328	11328
11280	11328
11281	11329
11329	11329
11330	11330
11282	11330
11283	11331
11331	11331
11332	11332
11284	11332
11333	11333
11285	11333
11286	11334
11334	11334
11287	11335
11335	11335
11288	11336
11336	11336
11289	11337
11337	11337
11290	11338
11338	11338
11339	11339
11291	11339
11340	11340
11292	11340
11341	11341
11293	11341
11294	11342
11342	11342
11295	11343
11343	11343
11296	11344
11344	11344
11345	11345
11297	11345
11298	11346
11346	11346
11347	11347
11299	11347
11348	11348
11300	11348
11301	11349
11349	11349
11302	11350
11350	11350
11351	11351
11303	11351
11352	11352
11304	11352
11353	11353
11305	11353
11354	11354
11306	11354
11307	11355
11355	11355
11308	11356
11356	11356
11357	11357
11309	11357
11358	11358
11310	11358
11311	11359
11359	11359
11360	11361
11361	11361
11362	619
619	619
11363	7549
7549	7549
11364	637
637	637
11368	11368
11367	11368
11370	11370
11369	11370
11372	11372
11371	11372
593	593
11373	593
11374	625
625	625
11375	592
592	592
11376	594
594	594
11378	11379
11379	11379
11381	11382
11382	11382
11390	575
575	575
11391	576
576	576
11392	11393
11393	11393
11395	11395
11394	11395
11396	11397
11397	11397
11398	11399
11399	11399
11400	11401
11401	11401
11403	11403
11402	11403
11405	11405
11404	11405
11407	11407
11406	11407
11409	11409
11408	11409
11411	11411
11410	11411
11413	11413
11412	11413
11415	11415
11414	11415
11416	11417
11417	11417
11418	11419
11419	11419
11420	11421
11421	11421
11422	11423
11423	11423
11424	11425
11425	11425
11426	11427
11427	11427
11428	11429
11429	11429
11431	11431
11430	11431
11433	11433
11432	11433
11435	11435
11434	11435
11437	11437
11436	11437
11438	11439
11439	11439
11441	11441
11440	11441
11443	11443
11442	11443
11445	11445
11444	11445
11446	11447
11447	11447
11449	11449
11448	11449
11451	11451
11450	11451
11452	11453
11453	11453
11455	11455
11454	11455
11457	11457
11456	11457
11458	11459
11459	11459
11461	11461
11460	11461
11463	11463
11462	11463
11465	11465
11464	11465
11467	11467
11466	11467
11469	11469
11468	11469
11471	11471
11470	11471
11472	11473
11473	11473
11475	11475
11474	11475
11477	11477
11476	11477
11478	11479
11479	11479
11480	11481
11481	11481
11482	11483
11483	11483
11485	11485
11484	11485
11487	11487
11486	11487
11489	11489
11488	11489
11490	11491
11491	11491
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
42565	42565
42564	42565
42567	42567
42566	42567
42569	42569
42568	42569
42572	42573
42573	42573
42575	42575
42574	42575
42576	42577
42577	42577
42579	42579
42578	42579
42580	42581
42581	42581
42583	42583
42582	42583
42585	42585
42584	42585
42586	42587
42587	42587
42589	42589
42588	42589
42591	42591
42590	42591
42592	42593
42593	42593
42595	42595
42594	42595
42596	42597
42597	42597
42599	42599
42598	42599
42600	42601
42601	42601
42603	42603
42602	42603
42605	42605
42604	42605
42624	42625
42625	42625
42627	42627
42626	42627
42629	42629
42628	42629
42630	42631
42631	42631
42633	42633
42632	42633
42635	42635
42634	42635
42636	42637
42637	42637
42639	42639
42638	42639
42641	42641
42640	42641
42643	42643
42642	42643
42644	42645
42645	42645
42647	42647
42646	42647
42648	42649
42649	42649
42651	42651
42650	42651
42786	42787
42787	42787
42788	42789
42789	42789
42791	42791
42790	42791
42792	42793
42793	42793
42795	42795
42794	42795
42797	42797
42796	42797
42799	42799
42798	42799
42803	42803
42802	42803
42805	42805
42804	42805
42806	42807
42807	42807
42808	42809
42809	42809
42811	42811
42810	42811
42812	42813
42813	42813
42815	42815
42814	42815
42817	42817
42816	42817
42819	42819
42818	42819
42821	42821
42820	42821
42822	42823
42823	42823
42825	42825
42824	42825
42827	42827
42826	42827
42828	42829
42829	42829
42831	42831
42830	42831
42833	42833
42832	42833
42835	42835
42834	42835
42836	42837
42837	42837
42839	42839
42838	42839
42841	42841
42840	42841
42842	42843
42843	42843
42844	42845
42845	42845
42846	42847
42847	42847
42848	42849
42849	42849
42850	42851
42851	42851
42852	42853
42853	42853
42855	42855
42854	42855
42857	42857
42856	42857
42858	42859
42859	42859
42861	42861
42860	42861
42862	42863
42863	42863
42873	42874
42874	42874
42875	42876
42876	42876
7545	7545
42877	7545
42878	42879
42879	42879
42881	42881
42880	42881
42883	42883
42882	42883
42884	42885
42885	42885
42886	42887
42887	42887
42891	42892
42892	42892
42893	613
613	613
42896	42897
42897	42897
42899	42899
42898	42899
42903	42903
42902	42903
42904	42905
42905	42905
42906	42907
42907	42907
42909	42909
42908	42909
42910	42911
42911	42911
42912	42913
42913	42913
42915	42915
42914	42915
42917	42917
42916	42917
42918	42919
42919	42919
42920	42921
42921	42921
42922	614
614	614
42923	604
604	604
42924	609
609	609
42925	620
620	620
42926	618
618	618
670	670
42928	670
42929	647
647	647
669	669
42930	669
43859	43859
42931	43859
42932	42933
42933	42933
42934	42935
42935	42935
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
42948	42900
42900	42900
642	642
42949	642
7566	7566
42950	7566
42951	42952
42952	42952
42954	42954
42953	42954
42960	42961
42961	42961
42966	42967
42967	42967
42969	42969
42968	42969
42997	42998
42998	42998
65345	65345
65313	65345
65346	65346
65314	65346
65347	65347
65315	65347
65316	65348
65348	65348
65349	65349
65317	65349
65350	65350
65318	65350
65351	65351
65319	65351
65320	65352
65352	65352
65353	65353
65321	65353
65322	65354
65354	65354
65323	65355
65355	65355
65356	65356
65324	65356
65325	65357
65357	65357
65358	65358
65326	65358
65327	65359
65359	65359
65328	65360
65360	65360
65329	65361
65361	65361
65330	65362
65362	65362
65331	65363
65363	65363
65364	65364
65332	65364
65365	65365
65333	65365
65334	65366
65366	65366
65367	65367
65335	65367
65336	65368
65368	65368
65369	65369
65337	65369
65338	65370
65370	65370
66560	66600
66600	66600
66561	66601
66601	66601
66602	66602
66562	66602
66603	66603
66563	66603
66604	66604
66564	66604
66565	66605
66605	66605
66566	66606
66606	66606
66567	66607
66607	66607
66568	66608
66608	66608
66569	66609
66609	66609
66610	66610
66570	66610
66611	66611
66571	66611
66572	66612
66612	66612
66613	66613
66573	66613
66574	66614
66614	66614
66575	66615
66615	66615
66616	66616
66576	66616
66577	66617
66617	66617
66578	66618
66618	66618
66579	66619
66619	66619
66620	66620
66580	66620
66581	66621
66621	66621
66582	66622
66622	66622
66583	66623
66623	66623
66584	66624
66624	66624
66625	66625
66585	66625
66626	66626
66586	66626
66627	66627
66587	66627
66588	66628
66628	66628
66589	66629
66629	66629
66590	66630
66630	66630
66631	66631
66591	66631
66592	66632
66632	66632
66633	66633
66593	66633
66594	66634
66634	66634
66635	66635
66595	66635
66596	66636
66636	66636
66637	66637
66597	66637
66598	66638
66638	66638
66639	66639
66599	66639
66776	66776
66736	66776
66737	66777
66777	66777
66738	66778
66778	66778
66779	66779
66739	66779
66740	66780
66780	66780
66741	66781
66781	66781
66742	66782
66782	66782
66783	66783
66743	66783
66784	66784
66744	66784
66785	66785
66745	66785
66786	66786
66746	66786
66787	66787
66747	66787
66748	66788
66788	66788
66749	66789
66789	66789
66750	66790
66790	66790
66751	66791
66791	66791
66792	66792
66752	66792
66753	66793
66793	66793
66794	66794
66754	66794
66755	66795
66795	66795
66796	66796
66756	66796
66797	66797
66757	66797
66798	66798
66758	66798
66759	66799
66799	66799
66760	66800
66800	66800
66801	66801
66761	66801
66802	66802
66762	66802
66763	66803
66803	66803
66764	66804
66804	66804
66765	66805
66805	66805
66766	66806
66806	66806
66767	66807
66807	66807
66808	66808
66768	66808
66809	66809
66769	66809
66810	66810
66770	66810
66771	66811
66811	66811
66928	66967
66967	66967
66968	66968
66929	66968
66969	66969
66930	66969
66931	66970
66970	66970
66971	66971
66932	66971
66972	66972
66933	66972
66934	66973
66973	66973
66974	66974
66935	66974
66936	66975
66975	66975
66976	66976
66937	66976
66938	66977
66977	66977
66940	66979
66979	66979
66941	66980
66980	66980
66942	66981
66981	66981
66943	66982
66982	66982
66944	66983
66983	66983
66945	66984
66984	66984
66946	66985
66985	66985
66947	66986
66986	66986
66987	66987
66948	66987
66949	66988
66988	66988
66989	66989
66950	66989
66990	66990
66951	66990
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
67000	67000
66961	67000
67001	67001
66962	67001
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
68743	68807
68807	68807
68808	68808
68744	68808
68809	68809
68745	68809
68810	68810
68746	68810
68811	68811
68747	68811
68748	68812
68812	68812
68813	68813
68749	68813
68814	68814
68750	68814
68751	68815
68815	68815
68816	68816
68752	68816
68817	68817
68753	68817
68818	68818
68754	68818
68755	68819
68819	68819
68820	68820
68756	68820
68821	68821
68757	68821
68758	68822
68822	68822
68823	68823
68759	68823
68824	68824
68760	68824
68825	68825
68761	68825
68826	68826
68762	68826
68827	68827
68763	68827
68764	68828
68828	68828
68829	68829
68765	68829
68830	68830
68766	68830
68831	68831
68767	68831
68768	68832
68832	68832
68769	68833
68833	68833
68834	68834
68770	68834
68835	68835
68771	68835
68836	68836
68772	68836
68773	68837
68837	68837
68774	68838
68838	68838
68775	68839
68839	68839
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
68782	68846
68846	68846
68847	68847
68783	68847
68848	68848
68784	68848
68849	68849
68785	68849
68850	68850
68786	68850
71840	71872
71872	71872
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
71847	71879
71879	71879
71848	71880
71880	71880
71881	71881
71849	71881
71882	71882
71850	71882
71851	71883
71883	71883
71852	71884
71884	71884
71885	71885
71853	71885
71886	71886
71854	71886
71887	71887
71855	71887
71888	71888
71856	71888
71857	71889
71889	71889
71890	71890
71858	71890
71891	71891
71859	71891
71892	71892
71860	71892
71861	71893
71893	71893
71862	71894
71894	71894
71863	71895
71895	71895
71896	71896
71864	71896
71865	71897
71897	71897
71898	71898
71866	71898
71899	71899
71867	71899
71868	71900
71900	71900
71869	71901
71901	71901
71902	71902
71870	71902
71903	71903
71871	71903
93792	93792
93760	93792
93761	93793
93793	93793
93794	93794
93762	93794
93763	93795
93795	93795
93764	93796
93796	93796
93765	93797
93797	93797
93798	93798
93766	93798
93799	93799
93767	93799
93768	93800
93800	93800
93801	93801
93769	93801
93770	93802
93802	93802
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
93780	93812
93812	93812
93813	93813
93781	93813
93814	93814
93782	93814
93783	93815
93815	93815
93784	93816
93816	93816
93785	93817
93817	93817
93786	93818
93818	93818
93819	93819
93787	93819
93820	93820
93788	93820
93789	93821
93821	93821
93822	93822
93790	93822
93791	93823
93823	93823
125184	125218
125218	125218
125185	125219
125219	125219
125220	125220
125186	125220
125187	125221
125221	125221
125188	125222
125222	125222
125223	125223
125189	125223
125224	125224
125190	125224
125191	125225
125225	125225
125192	125226
125226	125226
125193	125227
125227	125227
125194	125228
125228	125228
125229	125229
125195	125229
125196	125230
125230	125230
125197	125231
125231	125231
125198	125232
125232	125232
125199	125233
125233	125233
125200	125234
125234	125234
125201	125235
125235	125235
125202	125236
125236	125236
125203	125237
125237	125237
125204	125238
125238	125238
125205	125239
125239	125239
125206	125240
125240	125240
125207	125241
125241	125241
125242	125242
125208	125242
125243	125243
125209	125243
125244	125244
125210	125244
125245	125245
125211	125245
125246	125246
125212	125246
125213	125247
125247	125247
125214	125248
125248	125248
125249	125249
125215	125249
125250	125250
125216	125250
125217	125251
125251	125251
\.


--
-- Data for Name: files; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.files (vault, path, blob, is_document, problem, stamp) FROM stdin;
1	a.md	2	t	\N	18f4bb249a3b40ce.18f4bb249a3b40ce.62.27e1a6
1	picture.md	\N	t	binary	18f4bb249a422e85.18f4bb249a422e85.7.27e1ac
1	guide/b.md	6	t	\N	18f4bb249a3d88de.18f4bb249a3d88de.5a.27e1a8
2	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/about.md	1	t	\N	37d8879c16014a3f3c1539c7a7718c8e1087dfa0
2	a.md	4	t	\N	9a8e481692b82c80b1c2e0926d70293e20252dcc
2	guide/b.md	5	t	\N	f3a8fa7a64a14f59ba3169bf8212f41fb490615b
2	guide/c.md	6	t	\N	754b7e835fb661c2f823c07b0f1b421a46277ae3
2	notes.txt	8	f	\N	b839f48e6f2e7df05af02094869fcf8deb9c9930
2	picture.md	\N	t	binary	d33e3942cbbab79d0b3271f8f97e531afd6fff61
3	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/about.md	1	t	\N	37d8879c16014a3f3c1539c7a7718c8e1087dfa0
3	guide/b.md	5	t	\N	f3a8fa7a64a14f59ba3169bf8212f41fb490615b
3	notes.txt	8	f	\N	b839f48e6f2e7df05af02094869fcf8deb9c9930
3	picture.md	\N	t	binary	d33e3942cbbab79d0b3271f8f97e531afd6fff61
1	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/about.md	3	t	\N	18f4bb249a448710.18f4bb249a448710.1d.27e1af
1	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	5	t	\N	18f4bb249a476387.18f4bb249a476387.1d.27e1b2
2	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	9	t	\N	6797fd1b9241a73df49bdb0c2bb649d855db3d9a
2	guide/é d.md	10	t	\N	e7b0cf9d1db636ca296ceedc2308ed1dc4d1a4d9
3	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	9	t	\N	6797fd1b9241a73df49bdb0c2bb649d855db3d9a
3	guide/é d.md	10	t	\N	e7b0cf9d1db636ca296ceedc2308ed1dc4d1a4d9
4	notes.txt	1	f	\N	18f4bb24bf746ca5.18f4bb24bf746ca5.1d.27e31b
4	picture.md	\N	t	binary	18f4bb24bf760fd4.18f4bb24bf760fd4.7.27e31c
4	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/about.md	3	t	\N	18f4bb24bf79c5d0.18f4bb24bf79c5d0.1d.27e31f
4	guide/b.md	6	t	\N	18f4bb24bf6ed8ee.18f4bb24bf6ed8ee.5a.27e318
1	notes.txt	11	f	\N	18f4bb24f02e0173.18f4bb24f02e0173.1d.27e1aa
1	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	9	t	\N	18f4bb24f0270de7.18f4bb24f0270de7.26.27e1d4
1	guide/é d.md	10	t	\N	18f4bb24f02ac48d.18f4bb24f02ac48d.4e.27e1b1
2	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	11	t	\N	8b625c535014b603b74bc26df556baaae5a3101e
4	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	9	t	\N	18f4bb250caa5553.18f4bb250caa5553.26.27e344
4	guide/é d.md	10	t	\N	18f4bb250cb0c80a.18f4bb250cb0c80a.4e.27e321
3	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	11	t	\N	e0927fde9ebb20b5db315966c8f21a57057c2631
3	a.md	12	t	\N	8bd8c44e37814d55d7ace4b339ae98e023b3ec5c
3	guide/c.md	13	t	\N	dc976beb83ed4575bb78d97691ae6c6513ced018
1	guide/c.md	12	t	\N	18f4bb251a3e905c.18f4bb251a3e905c.34.27e35d
4	a.md	12	t	\N	18f4bb2551621d3a.18f4bb2551621d3a.65.27e322
4	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	11	t	\N	18f4bb25515e3499.18f4bb25515e3499.1a.27e39b
4	guide/c.md	13	t	\N	18f4bb2551659f97.18f4bb2551659f97.34.27e316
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
-- Data for Name: installation; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.installation (fingerprint) FROM stdin;
cf5c00ed8b980e7b9faffcce7daeddf6a0c5e6afe2469fee3dfa8ab88f986028
\.


--
-- Data for Name: line_blocks; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.line_blocks (vault, blob, block, pairs) FROM stdin;
1	1	0	{44,12793,13031,13281,14713,15476,15532}
1	2	0	{35,45,46,47,58,96,5805,5989,5999,6063,6128,6135,7471,12402,12974,12986,13164,13230,13231,13428,13486,13547,13801,14328,14451,14695,14713,14778,14956,15333,15457,15481,15584,16850,19567}
1	3	0	{46,58,12655,13242,13541,14713,14828,15079,15534}
1	4	0	{46,12793,12903,13031,13281,14713,14894}
1	5	0	{44,46,12537,14713,15532,15534}
1	6	0	{35,44,46,47,58,5989,5999,6063,6128,6132,6135,7471,12518,12974,13039,13230,13231,13428,13486,13547,13801,14328,14451,14695,14713,14778,15457,15481,15532,15534,15535,15593,16850,-32535,-26697}
1	7	0	{45,46,47,58,62,5822,5989,5999,6063,6128,6135,7471,12793,12903,12974,13031,13231,13281,13428,13486,13547,13801,14328,14451,14695,14713,14778,14894,15457,15481,16850}
1	8	0	{35,46,48,6190,13924,14713,14766,15329}
2	1	0	{46,58,12655,13242,13541,14713,14828,15079,15534}
2	2	0	{46,12793,12903,13031,13281,14713,14894}
2	3	0	{44,46,12537,14713,15532,15534}
2	4	0	{35,45,46,47,58,96,5805,5989,5999,6063,6128,6135,7471,12402,12974,12986,13164,13230,13231,13428,13486,13547,13801,14328,14451,14695,14713,14778,14956,15333,15457,15481,15584,16850,19567}
2	5	0	{35,44,46,47,58,5989,5999,6063,6128,6132,6135,7471,12518,12974,13039,13230,13231,13428,13486,13547,13801,14328,14451,14695,14713,14778,15457,15481,15532,15534,15535,15593,16850,-32535,-26697}
2	6	0	{35,46,48,6190,13924,14713,14766,15329}
2	7	0	{45,46,47,58,62,5822,5989,5999,6063,6128,6135,7471,12793,12903,12974,13031,13231,13281,13428,13486,13547,13801,14328,14451,14695,14713,14778,14894,15457,15481,16850}
2	8	0	{44,12793,13031,13281,14713,15476,15532}
3	1	0	{46,58,12655,13242,13541,14713,14828,15079,15534}
3	2	0	{46,12793,12903,13031,13281,14713,14894}
3	3	0	{44,46,12537,14713,15532,15534}
3	4	0	{35,45,46,47,58,96,5805,5989,5999,6063,6128,6135,7471,12402,12974,12986,13164,13230,13231,13428,13486,13547,13801,14328,14451,14695,14713,14778,14956,15333,15457,15481,15584,16850,19567}
3	5	0	{35,44,46,47,58,5989,5999,6063,6128,6132,6135,7471,12518,12974,13039,13230,13231,13428,13486,13547,13801,14328,14451,14695,14713,14778,15457,15481,15532,15534,15535,15593,16850,-32535,-26697}
3	6	0	{35,46,48,6190,13924,14713,14766,15329}
3	7	0	{45,46,47,58,62,5822,5989,5999,6063,6128,6135,7471,12793,12903,12974,13031,13231,13281,13428,13486,13547,13801,14328,14451,14695,14713,14778,14894,15457,15481,16850}
3	8	0	{44,12793,13031,13281,14713,15476,15532}
1	9	0	{46,12903,14713,14894}
1	10	0	{45,46,47,58,62,5822,5989,5999,6063,6128,6135,7471,12903,12974,13231,13281,13428,13486,13547,13801,14328,14451,14695,14713,14778,14894,15457,15481,16850}
1	11	0	{44,14713,15476,15532}
2	9	0	{46,12903,14713,14894}
2	10	0	{45,46,47,58,62,5822,5989,5999,6063,6128,6135,7471,12903,12974,13231,13281,13428,13486,13547,13801,14328,14451,14695,14713,14778,14894,15457,15481,16850}
3	9	0	{46,12903,14713,14894}
3	10	0	{45,46,47,58,62,5822,5989,5999,6063,6128,6135,7471,12903,12974,13231,13281,13428,13486,13547,13801,14328,14451,14695,14713,14778,14894,15457,15481,16850}
1	12	0	{35,46,48,6190,13047,14713,14766,15329}
2	11	0	{44,46,12537,14713,14820,15532,15534}
3	11	0	{44,46,48,6254,12537,14713,15532,15534}
3	12	0	{35,45,46,47,58,96,5805,5989,5999,6063,6128,6135,7471,12402,12974,12986,13231,13428,13486,13547,13801,14126,14328,14451,14452,14695,14713,14778,14956,15333,15457,15481,15584,16850,19567}
3	13	0	{35,46,48,6190,12655,12915,13924,14713,14766,15329}
\.


--
-- Data for Name: line_blocks_4_616ad4; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.line_blocks_4_616ad4 (vault, blob, block, pairs) FROM stdin;
4	1	0	{44,12793,13031,13281,14713,15476,15532}
4	2	0	{35,45,46,47,58,96,5805,5989,5999,6063,6128,6135,7471,12402,12974,12986,13164,13230,13231,13428,13486,13547,13801,14328,14451,14695,14713,14778,14956,15333,15457,15481,15584,16850,19567}
4	3	0	{46,58,12655,13242,13541,14713,14828,15079,15534}
4	4	0	{46,12793,12903,13031,13281,14713,14894}
4	5	0	{44,46,12537,14713,15532,15534}
4	6	0	{35,44,46,47,58,5989,5999,6063,6128,6132,6135,7471,12518,12974,13039,13230,13231,13428,13486,13547,13801,14328,14451,14695,14713,14778,15457,15481,15532,15534,15535,15593,16850,-32535,-26697}
4	7	0	{45,46,47,58,62,5822,5989,5999,6063,6128,6135,7471,12793,12903,12974,13031,13231,13281,13428,13486,13547,13801,14328,14451,14695,14713,14778,14894,15457,15481,16850}
4	8	0	{35,46,48,6190,13924,14713,14766,15329}
4	9	0	{46,12903,14713,14894}
4	10	0	{45,46,47,58,62,5822,5989,5999,6063,6128,6135,7471,12903,12974,13231,13281,13428,13486,13547,13801,14328,14451,14695,14713,14778,14894,15457,15481,16850}
4	11	0	{44,46,48,6254,12537,14713,15532,15534}
4	12	0	{35,45,46,47,58,96,5805,5989,5999,6063,6128,6135,7471,12402,12974,12986,13231,13428,13486,13547,13801,14126,14328,14451,14452,14695,14713,14778,14956,15333,15457,15481,15584,16850,19567}
4	13	0	{35,46,48,6190,12655,12915,13924,14713,14766,15329}
\.


--
-- Data for Name: passages; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.passages (vault, blob, stems) FROM stdin;
1	2	'exampl':10 'flag':17 'https':8 'org':11 'proxi':12 'retri':1A,3,4,6,14 'titl':2 'wiki':9
1	3	'retri':2,5 'slug':1
1	4	'first':2 'legaci':6 'retri':3 'widget':7
1	5	'monday':5 'retri':3 'second':2
1	6	'café':1A,2 'exampl':9 'https':7 'org':10 'proxi':11 'retri':3,5,14 'see':6 'timeout':12 'wiki':8
1	7	'colour':10 'exampl':6 'gadget':14 'https':4 'legaci':13 'org':7 'proxi':8 'retri':2 'wiki':5
1	8	'30':6 '8080':12 'limit':1A,2 'old':9 'port':10 'retri':4 'wait':5
2	1	'retri':2,5 'slug':1
2	2	'first':2 'legaci':6 'retri':3 'widget':7
2	3	'monday':5 'retri':3 'second':2
2	4	'exampl':10 'flag':17 'https':8 'org':11 'proxi':12 'retri':1A,3,4,6,14 'titl':2 'wiki':9
2	5	'café':1A,2 'exampl':9 'https':7 'org':10 'proxi':11 'retri':3,5,14 'see':6 'timeout':12 'wiki':8
2	6	'30':6 '8080':12 'limit':1A,2 'old':9 'port':10 'retri':4 'wait':5
2	7	'colour':10 'exampl':6 'gadget':14 'https':4 'legaci':13 'org':7 'proxi':8 'retri':2 'wiki':5
3	1	'retri':2,5 'slug':1
3	2	'first':2 'legaci':6 'retri':3 'widget':7
3	3	'monday':5 'retri':3 'second':2
3	4	'exampl':10 'flag':17 'https':8 'org':11 'proxi':12 'retri':1A,3,4,6,14 'titl':2 'wiki':9
3	5	'café':1A,2 'exampl':9 'https':7 'org':10 'proxi':11 'retri':3,5,14 'see':6 'timeout':12 'wiki':8
3	6	'30':6 '8080':12 'limit':1A,2 'old':9 'port':10 'retri':4 'wait':5
3	7	'colour':10 'exampl':6 'gadget':14 'https':4 'legaci':13 'org':7 'proxi':8 'retri':2 'wiki':5
4	2	'exampl':10 'flag':17 'https':8 'org':11 'proxi':12 'retri':1A,3,4,6,14 'titl':2 'wiki':9
4	3	'retri':2,5 'slug':1
4	4	'first':2 'legaci':6 'retri':3 'widget':7
4	5	'monday':5 'retri':3 'second':2
4	6	'café':1A,2 'exampl':9 'https':7 'org':10 'proxi':11 'retri':3,5,14 'see':6 'timeout':12 'wiki':8
4	7	'colour':10 'exampl':6 'gadget':14 'https':4 'legaci':13 'org':7 'proxi':8 'retri':2 'wiki':5
4	8	'30':6 '8080':12 'limit':1A,2 'old':9 'port':10 'retri':4 'wait':5
1	9	'first':2 'modern':6 'retri':3 'widget':7
1	10	'colour':10 'exampl':6 'gadget':14 'https':4 'modern':13 'org':7 'proxi':8 'retri':2 'wiki':5
2	9	'first':2 'modern':6 'retri':3 'widget':7
2	10	'colour':10 'exampl':6 'gadget':14 'https':4 'modern':13 'org':7 'proxi':8 'retri':2 'wiki':5
3	9	'first':2 'modern':6 'retri':3 'widget':7
3	10	'colour':10 'exampl':6 'gadget':14 'https':4 'modern':13 'org':7 'proxi':8 'retri':2 'wiki':5
4	9	'first':2 'modern':6 'retri':3 'widget':7
4	10	'colour':10 'exampl':6 'gadget':14 'https':4 'modern':13 'org':7 'proxi':8 'retri':2 'wiki':5
1	12	'30':6 '8080':12 'limit':1A,2 'new':9 'port':10 'retri':4 'wait':5
2	11	'retri':3 'second':2 'tuesday':5
4	11	'2nd':2 'monday':5 'retri':3
4	12	'exampl':10 'https':8 'option':17 'org':11 'proxi':12 'retri':1A,3,4,6,14 'titl':2 'wiki':9
4	13	'30':6 '8080':12 'bound':1A,2 'old':9 'port':10 'retri':4 'wait':5
3	11	'2nd':2 'monday':5 'retri':3
3	12	'exampl':10 'https':8 'option':17 'org':11 'proxi':12 'retri':1A,3,4,6,14 'titl':2 'wiki':9
3	13	'30':6 '8080':12 'bound':1A,2 'old':9 'port':10 'retri':4 'wait':5
\.


--
-- Data for Name: revision_files; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.revision_files (vault, commit, path, blob, is_document, problem) FROM stdin;
2	d523fe5180f18c6706613c318f0cac48badea2cd	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/about.md	1	t	\N
2	d523fe5180f18c6706613c318f0cac48badea2cd	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/01-first.md	9	t	\N
2	d523fe5180f18c6706613c318f0cac48badea2cd	.agents/815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11/notes/02-second.md	3	t	\N
2	d523fe5180f18c6706613c318f0cac48badea2cd	a.md	4	t	\N
2	d523fe5180f18c6706613c318f0cac48badea2cd	guide/b.md	5	t	\N
2	d523fe5180f18c6706613c318f0cac48badea2cd	guide/c.md	6	t	\N
2	d523fe5180f18c6706613c318f0cac48badea2cd	guide/é d.md	10	t	\N
2	d523fe5180f18c6706613c318f0cac48badea2cd	notes.txt	8	f	\N
2	d523fe5180f18c6706613c318f0cac48badea2cd	picture.md	\N	t	binary
\.


--
-- Data for Name: revisions; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.revisions (vault, commit, loaded_at) FROM stdin;
2	d523fe5180f18c6706613c318f0cac48badea2cd	2026-12-26 06:52:01.284401+00
\.


--
-- Data for Name: tokens; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.tokens (id, hash, user_name, only_vault, collection, bead, read_only, invitation, created_at, expires_at) FROM stdin;
bb7ef873	89f6045ddd1870c8f22de023b3a0649cbc1a47265eef78cac3ecd4c135726d1f	writer	1	guide	\N	f	f	2026-12-26 06:51:57.858206+00	\N
303d6fc3	bdbb459b6e0dc16b5ca13e0030b4590f5942c475a2facb38d3962b1e80a415d0	writer	\N		\N	f	f	2026-12-26 06:51:57.859765+00	\N
\.


--
-- Data for Name: trigram_shares; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.trigram_shares (vault, trigram, share) FROM stdin;
4	oxy	0.13043478
4	  l	0.17391305
4	wik	0.13043478
4	tps	0.13043478
4	xam	0.13043478
4	pro	0.13043478
4	ttp	0.13043478
4	 is	0.08695652
4	of 	0.08695652
4	leg	0.13043478
4	  h	0.13043478
4	dge	0.08695652
4	  f	0.17391305
4	  t	0.3478261
4	 re	0.5652174
4	try	0.5217391
4	  s	0.17391305
4	  p	0.17391305
4	 fi	0.08695652
4	 ht	0.13043478
4	  i	0.13043478
4	 le	0.13043478
4	rg 	0.13043478
4	its	0.08695652
4	exa	0.13043478
4	et 	0.08695652
4	mpl	0.13043478
4	 or	0.13043478
4	the	0.2173913
4	  w	0.2173913
4	 pr	0.13043478
4	 ti	0.08695652
4	ts 	0.13043478
4	  o	0.3043478
4	 on	0.08695652
4	ki 	0.13043478
4	htt	0.13043478
4	 se	0.08695652
4	amp	0.13043478
4	ega	0.13043478
4	ret	0.5652174
4	get	0.08695652
4	cy 	0.13043478
4	org	0.13043478
4	ple	0.13043478
4	ps 	0.13043478
4	ry 	0.47826087
4	 th	0.2173913
4	etr	0.5652174
4	le 	0.2173913
4	gac	0.13043478
4	  c	0.08695652
4	  e	0.13043478
4	  a	0.26086956
4	he 	0.17391305
4	acy	0.13043478
4	 of	0.08695652
4	iki	0.13043478
4	 wi	0.17391305
4	 ex	0.13043478
4	rox	0.13043478
4	  r	0.5652174
4	 a 	0.2173913
4	is 	0.08695652
4	xy 	0.13043478
4	out	0.08695652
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

COPY beadgrep_store.vaults (id, key, name, kind, source, branch, host, automatic, documents, poll_seconds, commit, state, synced_at, last_error, last_error_at, own_tables, next_blob, generation) FROM stdin;
3	b80c6238-fd4c-4506-aacb-fa175a671ea4	remote	url	file://@ROOT@/remote.git	main	@HOST@	f	\N	\N	577a5dbe18685b10c7c57a7486101dae0c692c29	577a5dbe18685b10c7c57a7486101dae0c692c29	2026-12-26 06:52:00.362611+00	\N	\N	\N	14	3
1	208fb095-7f86-490c-8df9-b3520de493a6	folder	folder	@ROOT@/folder	\N	@HOST@	f	\N	\N	55616bcdecf16489116bb31fff0109f613e628b2	773a57c92a90f5f9cf081b1db79f5dc137f013af62725ef353c164cacf253446 55616bcdecf16489116bb31fff0109f613e628b2	2026-12-26 06:52:00.443799+00	\N	\N	\N	13	6
4	b8146f2c-971a-46ed-8db0-ebace970b681	large	folder	@ROOT@/large	\N	@HOST@	f	\N	\N	1c12514c3a9681890bce08a3ee7883c2a5616a9f	9d40268749087ce4fb6d9b22aa304142e239cc3f98d51846b9244b52483366fd 1c12514c3a9681890bce08a3ee7883c2a5616a9f	2026-12-26 06:52:00.965827+00	\N	\N	_4_616ad4	14	6
2	79c5ce97-2eee-471a-8646-61b77e380c12	bare	branch	@ROOT@/bare.git	main	@HOST@	f	\N	\N	27f58767acec92089634f497aa377d17d7d2bda6	27f58767acec92089634f497aa377d17d7d2bda6	2026-12-26 06:52:00.022443+00	\N	\N	\N	12	4
\.


--
-- Data for Name: words; Type: TABLE DATA; Schema: beadgrep_store; Owner: -
--

COPY beadgrep_store.words (vault, word) FROM stdin;
1	about
1	café
1	colour
1	example
1	first
1	flag
1	for
1	gadget
1	here
1	https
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
1	slug
1	the
1	then
1	timeouts
1	title
1	waits
1	widget
1	wiki
2	about
2	café
2	colour
2	example
2	first
2	flag
2	for
2	gadget
2	here
2	https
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
2	slug
2	the
2	then
2	timeouts
2	title
2	waits
2	widget
2	wiki
3	about
3	café
3	colour
3	example
3	first
3	flag
3	for
3	gadget
3	here
3	https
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
3	slug
3	the
3	then
3	timeouts
3	title
3	waits
3	widget
3	wiki
4	about
4	café
4	colour
4	example
4	first
4	flag
4	for
4	gadget
4	here
4	https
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
4	slug
4	the
4	then
4	timeouts
4	title
4	waits
4	widget
4	wiki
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
\.


--
-- Name: vaults_id_seq; Type: SEQUENCE SET; Schema: beadgrep_store; Owner: -
--

SELECT pg_catalog.setval('beadgrep_store.vaults_id_seq', 4, true);


--
-- Name: alembic_version alembic_version_pkc; Type: CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);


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
-- Name: blob_lines_4_616ad4_blob_expr_idx; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX blob_lines_4_616ad4_blob_expr_idx ON beadgrep_store.blob_lines_4_616ad4 USING btree (blob, ((line >> 7))) WITH (fillfactor='100');


--
-- Name: blob_lines_4_616ad4_blob_idx; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX blob_lines_4_616ad4_blob_idx ON beadgrep_store.blob_lines_4_616ad4 USING btree (blob) WHERE (text ~~ '%ſ%'::text);


--
-- Name: blob_lines_4_616ad4_trigrams; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX blob_lines_4_616ad4_trigrams ON beadgrep_store.blob_lines_4_616ad4 USING gin (text public.gin_trgm_ops);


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
-- Name: line_blocks_4_616ad4_blob_idx; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX line_blocks_4_616ad4_blob_idx ON beadgrep_store.line_blocks_4_616ad4 USING btree (blob);


--
-- Name: line_blocks_4_616ad4_pairs_idx; Type: INDEX; Schema: beadgrep_store; Owner: -
--

CREATE INDEX line_blocks_4_616ad4_pairs_idx ON beadgrep_store.line_blocks_4_616ad4 USING gin (pairs);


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
-- Name: revisions revisions_vault_fkey; Type: FK CONSTRAINT; Schema: beadgrep_store; Owner: -
--

ALTER TABLE ONLY beadgrep_store.revisions
    ADD CONSTRAINT revisions_vault_fkey FOREIGN KEY (vault) REFERENCES beadgrep_store.vaults(id) ON DELETE CASCADE;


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
-- Name: blob_lines tenant; Type: POLICY; Schema: beadgrep_store; Owner: -
--

CREATE POLICY tenant ON beadgrep_store.blob_lines FOR SELECT USING ((vault = ANY (( SELECT beadgrep_store.session_vaults() AS session_vaults)::integer[])));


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
-- Name: TABLE placed_files; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.placed_files TO a_tenants_role;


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
-- Name: TABLE campaigns; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.campaigns TO a_tenants_role;


--
-- Name: TABLE campaigns; Type: ACL; Schema: beadgrep; Owner: -
--

GRANT SELECT ON TABLE beadgrep.campaigns TO a_tenants_role;


--
-- Name: TABLE blobs; Type: ACL; Schema: beadgrep_store; Owner: -
--

GRANT SELECT ON TABLE beadgrep_store.blobs TO a_tenants_role;


--
-- Name: TABLE documents; Type: ACL; Schema: beadgrep; Owner: -
--

GRANT SELECT ON TABLE beadgrep.documents TO a_tenants_role;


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


