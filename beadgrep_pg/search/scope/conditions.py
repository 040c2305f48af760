"""Conditions on a whole document: `having`, `lacking` and `where`.

Each is one statement that gives a set of blobs. The scope is then narrowed to those that pass, so
whatever searches it needs no knowledge of them, and totals stay exact.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from beadgrep_pg.errors import located
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, Wording, option
from beadgrep_pg.options.declare import words
from beadgrep_pg.options.front_matter_tests import KeyTest, is_number, read_test
from beadgrep_pg.options.match import Match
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

_NAMED = 10
_LOOKED_UP = 2000
_OFFERED_KEYS, _OFFERED_VALUES = 50, 20


def narrowed(
    conn: Connection,
    scope: Scope,
    match: Match,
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


def _matching(conn: Connection, scope: Scope, match: Match, use_index: bool) -> Blobs:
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
    value = literal(test.value)
    condition = f"folded_value {test.operator} {value}" if test.operator else "true"
    if test.operator == "~":
        with located(_naming("where", test.key)), translated():
            condition = compile_match(conn, Match(test.value, regex=True)).by_scan
    elif test.operator not in ("", "=") and is_number(test.value):
        by_number = f"folded_value::numeric {test.operator} {value}::numeric"
        condition = f"CASE WHEN is_number THEN {by_number} ELSE {condition} END"
    vaults, among = sorted({part.vault.id for part in scope.parts}), "true"
    if test.operator == "~" and scope.caller.is_narrowed:
        among = confinement.blobs_in(conn, scope).sql(vaults)
    elif so_far.keeps_at_most(_LOOKED_UP):
        among = so_far.sql(vaults)
    statement = queries("conditions")["with_key"].format(
        **_tables(scope), key=literal(test.key), among=among, test=condition
    )
    return _by_vault(run(conn, statement))


def _by_vault(rows: Iterable[tuple[int, list[int]]]) -> Blobs:
    blobs = defaultdict[int, set[int]](set)
    for vault, some in rows:
        blobs[vault].update(some)
    return blobs


def _tables(scope: Scope) -> dict[str, str]:
    vaults = {part.vault.id for part in scope.parts}
    return {"properties": scope.properties, "vaults": integers(vaults)}


def unreadable(conn: Connection, scope: Scope, match: Match) -> list[str]:
    """Warnings that name the documents whose front matter `where` could not see."""
    if not (match.where and scope.parts):
        return []
    statement = queries("conditions")["unreadable"].format(
        **_tables(scope),
        files=scope.files(),
        wanted=scope.wanted,
        limit=_NAMED,
    )
    rows = run(conn, statement)
    code = NoticeCode.UNREADABLE_FRONT_MATTER
    warnings: list[str] = []
    for part_index, path, fault, _total in rows:
        part = scope.parts[part_index]
        name = part.shown(path) + (f" in {part.vault.name}" if part.named is None else "")
        template = "The front matter of {name} counts as having no keys: {fault}."
        warnings.append(Notice(code, template, name=name, fault=fault))
    if rows and (more := rows[0][3] - len(rows)):
        template = "The front matter of {count} more documents could not be read."
        warnings.append(Notice(code, template, count=more))
    return warnings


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
