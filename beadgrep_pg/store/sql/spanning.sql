-- name: compile
SELECT (lines).*, entered, exited, tail, reach, stretches
FROM compile_spanning(%(pattern)s::text[], %(regex)s, %(case_sensitive)s, %(smart_case)s, %(word)s,
                      %(line_regexp)s, %(phrase)s, %(counted)s, %(odd_only)s);

-- name: verify
SELECT CASE WHEN {test} THEN {marked} END FROM unnest($1::text[]) WITH ORDINALITY t (body, n) ORDER BY n;

-- name: paragraphs
SELECT in_paragraphs(body, '') FROM unnest($1::text[]) WITH ORDINALITY t (body, n) ORDER BY n;
