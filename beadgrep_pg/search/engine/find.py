"""The statements that find which files have matching lines, and how many.

Each has two layers. `_way` gives a query for one group's matching lines, by the index that suits
the pattern. A named query of `search.sql` then groups those lines by blob, and adds their files.
"""

from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, NamedTuple, cast

from psycopg import capabilities

from beadgrep_pg.options.match import Matching
from beadgrep_pg.search.engine import confinement
from beadgrep_pg.search.engine.findings import EVERY_FILE, Findings, Found, Selection
from beadgrep_pg.search.engine.matcher import Matcher
from beadgrep_pg.search.scope.parts import IS_UNENTERED, Group, Scope
from beadgrep_pg.sources.problems import Problem
from beadgrep_pg.store.connection import Connection, set_everywhere
from beadgrep_pg.store.queries import array_text, integers, literal, queries
from beadgrep_pg.store.tables import FEW_VAULTS, Tables

# A scope of this many lines is scanned in about the time of an index lookup, or of a heavy one.
_FEW_LINES, _FEW_LINES_IF_HEAVY = 30_000, 200_000
# With this many files, measuring a scope would take as long as searching it.
_FEW_FILES = 2000
# Each streamed row holds all of a file's hits, and this many are in memory at once.
_STREAMED_ROWS = 25
# Many patterns are dealt into this many calls, which parallel workers can share.
_PATTERN_SLICES = 4
_FILES_READ_FOR_A_LOOKUP = 15
_FOUND_COLUMNS = "matches, block_mask, line_mask, last_line"
_COLUMNS = {
    "found": _FOUND_COLUMNS,
    "found_with_text": f"{_FOUND_COLUMNS}, text",
    "anchors": "entered, exited, others",
}
"""The queries whose blobs are joined to their files, and what each gives of a blob."""


def run(conn: Connection, statement: str) -> list[Any]:
    # Never prepare a search: on every version of PostgreSQL, a generic plan cannot see the pattern.
    return conn.execute(statement, prepare=False, binary=True).fetchall()


def find(
    conn: Connection,
    scope: Scope,
    matcher: Matcher,
    selection: Selection = EVERY_FILE,
    max_count: int | None = None,
) -> Findings:
    """Exact totals and the selected files, in the order of their keys, from one statement."""
    if not scope.parts:
        return Findings()
    cap = max_count or "NULL"
    with _matching(conn, scope, matcher, "found", max_count=cap) as (found, methods):
        statement = queries("search")["page"].format(
            found=found,
            wanted=scope.wanted,
            position=selection.cursor.sql(),
            limit=selection.limit or "ALL",
        )
        rows = run(conn, statement)
    # Each row has the three totals and then a file. With no file, there is one row of nulls.
    total_docs, total_matches, text_files = rows[0][:3]
    files = tuple(Found._make(row[3:]) for row in rows if row[3] is not None)
    return Findings(total_docs, total_matches, text_files, files, methods)


@contextmanager
def files_with_text(
    conn: Connection, scope: Scope, matcher: Matcher, separator: str | None, max_count: int | None
) -> Iterator[tuple[Generator[Any], list[str]]]:
    """A stream of rows, and the methods used. A row has the fields of `Found`, and then the file's
    matching lines as one text, which is None for a text file that was not asked for.

    Each line begins with its number and `separator`, unless that is None.
    """
    hit = "text" if separator is None else f"line::text || {literal(separator)} || text"
    text = "string_agg(hit, E'\\n')"
    if max_count:
        text = f"array_to_string((array_agg(hit))[:{max_count}], E'\\n')"
    fields = {"max_count": max_count or "NULL", "hit": hit, "text": text}
    with _matching(conn, scope, matcher, "found_with_text", **fields) as (found, methods):
        if "scan" in methods:
            set_everywhere(conn, queries("search")["sort_after_scanning"])
        statement = queries("search")["all_with_text"].format(found=found, wanted=scope.wanted)
        size = _STREAMED_ROWS if capabilities.has_stream_chunked() else 1
        stream = conn.cursor().stream(statement, binary=True, size=size)
        with closing(cast(Generator[Any], stream)) as rows:
            yield rows, methods


def rows_by_file(
    conn: Connection, scope: Scope, matcher: Matcher, name: str, **fields: object
) -> tuple[list[Any], list[str]]:
    """The rows of a named query that is written like `found`, and the methods that it used."""
    with _matching(conn, scope, matcher, name, **fields) as (statement, methods):
        return run(conn, statement), methods


def every_file(conn: Connection, scope: Scope, *, skipped_too: bool) -> list[Found]:
    """`skipped_too` adds the regular files whose text is not in the index, such as binary ones."""
    if not scope.parts:
        return []
    test = "problem IS NULL"
    if skipped_too:
        test = f"({test} OR NOT (problem = '{Problem.SYMLINK}' OR {IS_UNENTERED}))"
    files = scope.files("f.path, f.blob, f.is_document, f.problem")
    statement = queries("search")["every_file"].format(files=files, wanted=scope.wanted, test=test)
    return [Found(*row) for row in run(conn, statement)]


@contextmanager
def _matching(
    conn: Connection, scope: Scope, matcher: Matcher, name: str, **fields: object
) -> Iterator[tuple[str, list[str]]]:
    """A named query over the matching lines of the whole scope, and the methods that it uses.

    Run it inside the `with` block, where the planner has the settings that it needs.
    """
    sql = queries("search")
    if name == "found" and matcher.punctuation_pair and matcher.by_pairs and not scope.reads_disk:
        selects = [
            _with_files(g, name, _by_block_counts(g, matcher, **fields)) for g in scope.groups
        ]
        yield " UNION ALL ".join(selects), ["pairs"]
        return
    ways = [_way(conn, scope, group, matcher) for group in scope.groups]
    selects = [
        _with_files(group, name, _by_blob(group, matcher, name, way.lines, fields))
        for group, way in zip(scope.groups, ways, strict=True)
    ]
    if is_heavy := any(way.is_heavy for way in ways):
        set_everywhere(conn, sql["prefer_parallel"])
    yield " UNION ALL ".join(selects), sorted({way.method for way in ways})
    if is_heavy:
        set_everywhere(conn, sql["plan_as_usual"])


def _by_blob(
    group: Group, matcher: Matcher, name: str, lines: str, fields: Mapping[str, object]
) -> str:
    sql, fields = queries("search"), {**fields, **_grouping(group)}
    if name == "anchors":
        # Few of the lines that begin like the rest of a phrase follow one that ends like its start.
        # A large vault has so many of them that it pays to tell here, and not by reading windows.
        neighbour = partial(sql["neighbour_passes"].format, table=group.tables.lines)
        is_large = group.tables.is_exclusive
        fields |= {
            "above_is_exited": neighbour(step=-1, test=fields["exited"]) if is_large else "true",
            "below_is_entered": neighbour(step=1, test=fields["entered"]) if is_large else "true",
            "whole": f"textregexeq(text, {literal(matcher.regex)})",
        }
    return sql[name].format(lines=lines, **fields)


def _with_files(group: Group, name: str, by_blob: str) -> str:
    if name not in _COLUMNS:
        return by_blob
    first = group.first
    may_merge = group.tables.is_exclusive and not first.commit
    return queries("search")["with_files_by_lookup_or_merge" if may_merge else "with_files"].format(
        by_blob=by_blob,
        columns=_COLUMNS[name],
        part_index=group.part_index,
        files_of_blobs=group.files_of_blobs,
        condition=group.condition,
        vault=first.vault.id,
        # The number of blobs that the vault has had stands in for that of its files.
        many=(first.vault.next_blob or 0) // _FILES_READ_FOR_A_LOOKUP,
    )


def _grouping(group: Group) -> dict[str, object]:
    """The fields `vault` and `keys` of `found`. A large vault is searched alone, so its lines are
    grouped by blob only."""
    # Planner: PostgreSQL 15 hashes even a constant key, which takes a tenth of the time of a
    # search for a common word.
    if group.tables.is_large:
        return {"vault": group.first.vault.id, "keys": "blob"}
    return {"vault": "vault", "keys": "vault, blob"}


def _by_block_counts(group: Group, matcher: Matcher, **fields: object) -> str:
    """`found` for a pair of punctuation marks, whose lines each block has counted."""
    tables, by_pairs = group.tables, matcher.by_pairs
    if not tables.is_large and len(group.vault_ids) <= FEW_VAULTS:
        # Planner: IS TRUE hides the test from the pairs index. A few small vaults' blocks are read
        # in less time than that index's entries for all the other vaults.
        by_pairs = f"{by_pairs} IS TRUE"
    return queries("search")["found_by_block_counts"].format(
        vaults=integers(group.vault_ids),
        lines_table=tables.lines,
        blocks_table=tables.blocks,
        pair=f"decode('{str(matcher.punctuation_pair).encode().hex()}', 'hex')",
        by_pairs=by_pairs,
        test=matcher.by_scan,
        route=group.route("l.vault"),
        **_grouping(group) | fields,
    )


class _Way(NamedTuple):
    """How to get one group's matching lines."""

    lines: str
    """A query with the columns `vault`, `blob`, `line` and `text`. It may also have lines of the
    group's vaults that are outside the scope."""
    method: str
    is_heavy: bool | None
    """Whether so many lines will be tested that starting parallel workers pays."""


def _way(conn: Connection, scope: Scope, group: Group, matcher: Matcher) -> _Way:
    tables = group.tables
    way = _Way("", "scan", False)
    if tables.indexed:
        way = _indexed_way(conn, scope, group, tables.indexed, matcher)
    lines = tables.all_lines(way.lines, matcher.by_scan, is_only_listing=len(scope.disks) == 1)
    return way._replace(lines=lines)


def _indexed_way(
    conn: Connection, scope: Scope, group: Group, indexed: Tables, matcher: Matcher
) -> _Way:
    sql = queries("search")
    is_confined = confinement.is_needed(scope, matcher, is_shared=not indexed.is_exclusive)
    if matcher.many and not (is_confined and scope.caller.is_narrowed):
        conn.execute(sql["allow_parallel_append"])
        lines = _lines_of_each_pattern(group, indexed, matcher.many, is_confined)
        is_part_of_large = group.tables.is_large and scope.is_narrow(group.first)
        if is_part_of_large and (size := _size_if_small(conn, group)):
            lines = sql["lines_among"].format(lines=lines, blobs=integers(size.blobs))
        return _Way(sql["distinct_lines"].format(lines=lines), "trigrams", False)
    tests = confinement.filters_only(conn, matcher) if is_confined else matcher
    values = tests._asdict() | {"vaults": array_text(group.vault_ids), "suffix": indexed.suffix}
    way = _Way._make(conn.execute(sql["matching_lines"], values).fetchall()[0])
    if is_confined:
        lines = confinement.matching_among(conn, scope, group.vault_ids, way.lines, matcher)
        way = way._replace(lines=lines)

    # The index finds lines all over a large vault. For a small piece of it, a scan may be quicker.
    is_slow = way.is_heavy or way.method == "scan"
    few_blobs_pass = scope.blob_filter and scope.blob_filter.keeps_few
    may_be_small = scope.is_narrow(group.first) or (few_blobs_pass and is_slow)
    size = _size_if_small(conn, group) if group.tables.is_large and may_be_small else None
    if not size:
        return way
    blobs, vault = integers(size.blobs), group.first.vault.id
    if way.method != "scan" and size.lines >= (_FEW_LINES_IF_HEAVY if way.is_heavy else _FEW_LINES):
        return way._replace(lines=sql["lines_among"].format(lines=way.lines, blobs=blobs))
    test = matcher.by_scan
    if is_confined:
        test = confinement.guarded(f"(vault, blob) = ({vault}, w.blob)", matcher)
    lines = sql["lines_of_blobs"].format(blobs=blobs, table=indexed.lines, vault=vault, test=test)
    return _Way(lines, "scan", False)


def _lines_of_each_pattern(group: Group, indexed: Tables, many: Matching, is_confined: bool) -> str:
    # A parallel worker can read only the tables of its own server.
    slices = _PATTERN_SLICES if indexed.joins_any_table else 1
    fields = vars(many) | {
        "vaults": integers(group.vault_ids),
        "suffix": literal(indexed.suffix) if indexed.suffix else "NULL",
        "is_confined": is_confined,
        "patterns": ", ".join(map(literal, many.patterns)),
        "slices": slices,
    }
    call = queries("search")["lines_of_each_pattern"]
    calls = " UNION ALL ".join(call.format(first=n + 1, **fields) for n in range(slices))
    return indexed.on_coordinator(calls)  # The function plans from statistics that are kept there.


class _Size(NamedTuple):
    lines: int
    blobs: list[int]


def _size_if_small(conn: Connection, group: Group) -> _Size | None:
    sql = queries("search")
    fields = {"source": group.source, "condition": group.condition, "limit": _FEW_FILES}
    if run(conn, sql["scope_files"].format(**fields)) == [(_FEW_FILES,)]:
        return None
    return _Size._make(run(conn, sql["scope_size"].format(route=group.route(), **fields))[0])
