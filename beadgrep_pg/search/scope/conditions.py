"""Conditions on a whole document: `having`, `lacking` and `where`.

Each is one statement that gives a set of blobs. The scope is then narrowed to those that pass, so
whatever searches it needs no knowledge of them, and totals stay exact.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from beadgrep_pg.errors import located
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, Wording, option, some_of
from beadgrep_pg.options.declare import words
from beadgrep_pg.options.front_matter_tests import KeyTest, is_number, read_test
from beadgrep_pg.options.match import Matching
from beadgrep_pg.replies import Property
from beadgrep_pg.search.engine import confinement
from beadgrep_pg.search.engine.find import rows_by_file, run
from beadgrep_pg.search.engine.findings import Found
from beadgrep_pg.search.engine.matcher import compile_match
from beadgrep_pg.search.engine.spanning import compile_spanning
from beadgrep_pg.search.engine.windows import SpanningFinder
from beadgrep_pg.search.scope.blob_filter import BlobFilter, Blobs
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.failures import translated
from beadgrep_pg.store.queries import integers, literal, queries

_MONTH = re.compile(r"[0-9]{4}-(?:0[1-9]|1[0-2])")
_NAMED = 10
_LOOKED_UP = 2000
_OFFERED_KEYS, _OFFERED_VALUES = 50, 20


def narrowed(
    conn: Connection,
    scope: Scope,
    match: Matching,
    use_index: bool = True,
) -> Scope:
    if not (match.has_conditions and scope.parts):
        return scope

    def matching(name: str, pattern: str) -> Blobs:
        with located(_naming(name, pattern)), translated():
            so_far = replace(scope, blob_filter=passing)
            return _matching(conn, so_far, match.condition(pattern), use_index)

    # Conditions that keep blobs run first, so that those that drop blobs have fewer to look at.
    passing = BlobFilter({})
    for pattern in words(match.having):
        passing = passing.keeping(matching("having", pattern))
    for test in sorted(map(read_test, words(match.where)), key=lambda test: test.is_negated):
        found = _with_key(conn, scope, test, passing)
        passing = passing.dropping(found) if test.is_negated else passing.keeping(found)
    for pattern in words(match.lacking):
        passing = passing.dropping(matching("lacking", pattern))
    return replace(scope, blob_filter=passing)


def _naming(name: str, value: str) -> Wording:
    """How an error names the condition that caused it."""
    return Wording("{name} {value}", name=option(name), value=repr(value[:40]))


def _matching(conn: Connection, scope: Scope, match: Matching, use_index: bool) -> Blobs:
    """The blobs in scope that match. It may add matching blobs from outside the scope."""
    if match.spans_lines:
        scope = scope.with_text_files
        spanning = compile_spanning(conn, match, scope, use_index=use_index)
        files = SpanningFinder(conn, scope, spanning, match).find().files
        return _by_vault((scope.parts[file.part_index].vault.id, [file.blob]) for file in files)
    matcher = compile_match(conn, match, use_index=use_index)  # Compile first, to report a bad one.
    if scope.blob_filter and scope.blob_filter.keeps_at_most(0):
        return {}
    if matcher.punctuation_pair:  # `found` answers these from the blocks' counts.
        rows, _ = rows_by_file(conn, scope, matcher, "found", max_count="NULL")
        files = list(map(Found._make, rows))
        return _by_vault((scope.parts[file.part_index].vault.id, [file.blob]) for file in files)
    return _by_vault(rows_by_file(conn, scope, matcher, "matching_blobs")[0])


def _with_key(conn: Connection, scope: Scope, test: KeyTest, so_far: BlobFilter) -> Blobs:
    """The blobs whose front matter passes `test`, taken without its negation."""
    if test.operator == "~":
        with located(_naming("where", test.key)), translated():
            condition = compile_match(conn, Matching(test.value, regex=True)).by_scan
    else:
        condition = _comparison(test) if test.operator else "true"
    vaults, among = sorted({part.vault.id for part in scope.parts}), "true"
    if test.operator == "~" and scope.caller.is_narrowed:
        among = confinement.blobs_in(conn, scope).sql(vaults)
    elif so_far.keeps_at_most(_LOOKED_UP):
        among = so_far.sql(vaults)
    statement = queries("conditions")["with_key"].format(
        **_tables(scope), key=literal(test.key), among=among, test=condition
    )
    return _by_vault(run(conn, statement))


def _comparison(test: KeyTest) -> str:
    """SQL for whether a row of `blob_properties` passes."""
    operator, value = test.operator, literal(test.value)
    if test.date:
        by_day = _for_each_day("{day}", operator, f"'{test.date.day}'")
        if test.date.moment is None:
            return by_day
        return f"coalesce(moment {operator} {test.date.moment}, {by_day})"
    by_text = f"folded_value {operator} {value}"
    if operator == "=":
        return by_text
    if _MONTH.fullmatch(test.value):
        by_month = _for_each_day("to_char({day}, 'YYYY-MM') COLLATE \"C\"", operator, value)
        return f"coalesce({by_month}, folded_value ~ '^{_MONTH.pattern}$' AND {by_text})"
    if is_number(test.value):
        by_year = _for_each_day("extract(year FROM {day})", operator, f"{value}::numeric")
        by_number = f"folded_value::numeric {operator} {value}::numeric"
        return f"CASE WHEN is_number THEN {by_number} ELSE coalesce({by_year}, {by_text}) END"
    return by_text


def _for_each_day(expression: str, operator: str, value: str) -> str:
    """A value that could be two dates passes if both do. It is null for one that is no date."""
    days = ("day", "coalesce(other_day, day)")
    return " AND ".join(f"{expression.format(day=day)} {operator} {value}" for day in days)


def _by_vault(rows: Iterable[tuple[int, list[int]]]) -> Blobs:
    blobs = defaultdict[int, set[int]](set)
    for vault, some in rows:
        blobs[vault].update(some)
    return blobs


def _tables(scope: Scope) -> dict[str, str]:
    vaults = {part.vault.id for part in scope.parts}
    return {"properties": scope.properties, "vaults": integers(vaults)}


def warnings(conn: Connection, scope: Scope, match: Matching) -> list[str]:
    """Warnings about the front matter that `where` could not judge."""
    if not (match.where and scope.parts):
        return []
    tests = list(map(read_test, words(match.where)))
    return [
        *_unreadable(conn, scope),
        *_ambiguous_dates(conn, scope, {test.key for test in tests if test.date}),
        # To ask for the documents that lack a key is no mistake, even if all of them do.
        *_unknown_keys(conn, scope, {t.key for t in tests if t.operator or not t.is_negated}),
    ]


def _in_scope(conn: Connection, scope: Scope, name: str, **values: object) -> list[Any]:
    in_scope = {"files": scope.files(), "wanted": scope.wanted, **_tables(scope)}
    return run(conn, queries("conditions")[name].format(**in_scope, **values))


def _described(conn: Connection, scope: Scope, test: str) -> tuple[str, int]:
    """The first of the values that pass `test`, each with its file, and how many there are."""
    rows = _in_scope(conn, scope, "values", test=test, limit=_NAMED)
    names = [f"{scope.parts[part].described(path)} ({value})" for part, path, value, _ in rows]
    count = rows[0][-1] if rows else 0
    return some_of(names, count), count


def _unreadable(conn: Connection, scope: Scope) -> Iterator[Notice]:
    paths, count = _described(conn, scope, "p.folded_key = ''")
    if count:
        template = "Front matter that cannot be read counts as having no keys: {paths}."
        yield Notice(NoticeCode.UNREADABLE_FRONT_MATTER, template, paths=paths, count=count)


def _ambiguous_dates(conn: Connection, scope: Scope, keys: set[str]) -> Iterator[Notice]:
    if not keys:
        return
    test = f"p.folded_key IN ({', '.join(map(literal, sorted(keys)))}) AND other_day IS NOT NULL"
    paths, count = _described(conn, scope, test)
    if count:
        template = (
            "A value that could be two dates passes only if both would: {paths}. Write it with the "
            "year first."
        )
        yield Notice(NoticeCode.AMBIGUOUS_DATE, template, paths=paths, count=count)


def _unknown_keys(conn: Connection, scope: Scope, keys: set[str]) -> Iterator[Notice]:
    for key in sorted(keys):
        if not _in_scope(conn, scope, "has_key", key=literal(key)):
            known = [name for (name,) in _in_scope(conn, scope, "keys", limit=_LOOKED_UP)]
            name, colon, value = key.partition(":")
            meant = (
                [f"{name}={value}"] if colon and name in known else get_close_matches(key, known)
            )
            yield Notice(
                NoticeCode.UNKNOWN_KEY,
                "No document in scope has the key {key} in its front matter.{guess}",
                key=repr(key[:100]),
                guess=f" Did you mean {meant[0]!r}?" if meant else "",
            )


def offered(conn: Connection, scope: Scope) -> list[Property]:
    """The commonest keys of front matter in scope, each with its commonest values."""
    if not scope.parts:
        return []
    statement = queries("conditions")["offered"].format(
        **_tables(scope),
        files=scope.files(),
        keys=_OFFERED_KEYS,
        values=_OFFERED_VALUES,
    )
    rows = run(conn, statement)
    return [{"key": key, "documents": count, "values": values} for key, count, values in rows]
