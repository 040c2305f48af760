"""Which files match, and how often."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple, cast

from psycopg import capabilities

from beadgrep_pg.search.engine import confinement
from beadgrep_pg.search.engine.matcher import Matcher
from beadgrep_pg.search.scope.parts import IS_UNENTERED, Group, Scope, Size
from beadgrep_pg.sources.problems import Problem
from beadgrep_pg.store.connection import Connection, set_everywhere
from beadgrep_pg.store.queries import array_text, integers, literal, queries

# A scope of this many lines is read whole in about the time of an index lookup, or of a heavy one.
_FEW_LINES = 30_000, 200_000
_FEW_FILES = 2000


class Found(NamedTuple):
    rank: int
    """The index of its part in the scope."""
    path: str
    blob: int
    is_document: bool
    matches: int = 0
    blocks: int = 0
    offsets: int = 0
    last: int = 0

    def hit_blocks(self) -> list[int]:
        """Blocks of 128 lines, among which are all that hold a hit."""
        return [block for block in range((self.last >> 7) + 1) if self.blocks >> (block & 63) & 1]


class Findings(NamedTuple):
    total_docs: int
    total_matches: int
    text_files: int
    """How many text files match, but were not asked for."""
    files: list[Found]
    methods: list[str]


def run(conn: Connection, statement: str) -> list[Any]:
    # Never prepared: a generic plan cannot see the pattern.
    return conn.execute(statement, prepare=False, binary=True).fetchall()


def find(
    conn: Connection,
    scope: Scope,
    matcher: Matcher,
    position: str = "true",
    limit: int | None = None,
    max_count: int | None = None,
) -> Findings:
    """Exact totals, and the first `limit` files that meet the SQL condition `position`."""
    if not scope.parts:
        return Findings(0, 0, 0, [], [])
    with _matching(conn, scope, matcher, "found", most=max_count or "NULL") as (found, methods):
        page = queries("search")["page"]
        rows = run(
            conn,
            page.format(found=found, wanted=scope.wanted, position=position, limit=limit or "ALL"),
        )
    files = [Found._make(row[3:]) for row in rows if row[3] is not None]
    return Findings(rows[0][0], rows[0][1], rows[0][2], files, methods)


@contextmanager
def joined(
    conn: Connection, scope: Scope, matcher: Matcher, separator: str | None, max_count: int | None
) -> Iterator[tuple[Generator[Any], list[str]]]:
    """Rows of `Found` with each file's hits as one text, which is None for an unwanted text file.

    Each hit begins with its number and `separator`, unless that is None.
    """
    hit = "text" if separator is None else f"line::text || {literal(separator)} || text"
    text = f"string_agg({hit}, E'\\n')"
    if max_count:
        text = f"array_to_string((array_agg({hit}))[:{max_count}], E'\\n')"
    more = {"most": max_count or "NULL", "text": text}
    with _matching(conn, scope, matcher, "joined", **more) as (found, methods):
        statement = queries("search")["all_joined"].format(found=found, wanted=scope.wanted)
        size = 100 if capabilities.has_stream_chunked() else 1
        with closing(
            cast(Generator[Any], conn.cursor().stream(statement, binary=True, size=size))
        ) as rows:
            yield rows, methods


def rows_by_file(
    conn: Connection, scope: Scope, matcher: Matcher, name: str, **more: object
) -> tuple[list[Any], list[str]]:
    """The rows of a named query that is written like `found`, and the methods that it used."""
    with _matching(conn, scope, matcher, name, **more) as (statement, methods):
        return run(conn, statement), methods


def every_file(conn: Connection, scope: Scope, *, unread_too: bool) -> list[Found]:
    test = "problem IS NULL"
    if unread_too:
        test = f"({test} OR NOT (problem = '{Problem.SYMLINK}' OR {IS_UNENTERED}))"
    files = scope.files("f.path, f.blob, f.is_document, f.problem")
    statement = queries("search")["every_file"].format(files=files, wanted=scope.wanted, test=test)
    return [Found(*row) for row in run(conn, statement)] if scope.parts else []


@contextmanager
def _matching(
    conn: Connection, scope: Scope, matcher: Matcher, name: str, **more: object
) -> Iterator[tuple[str, list[str]]]:
    """A named query over the matching lines of the whole scope, and the methods that it uses."""
    sql = queries("search")
    if name == "found" and matcher.signs and matcher.by_pairs and not scope.reads_disk:
        yield " UNION ALL ".join(_by_signs(g, matcher, **more) for g in scope.groups), ["pairs"]
        return
    ways = [_way(conn, scope, group, matcher) for group in scope.groups]
    each = (
        sql[name].format(rank=g.rank, lines=way.lines, holders=g.holders, **_grouping(g) | more)
        for g, way in zip(scope.groups, ways, strict=True)
    )
    if is_heavy := any(way.is_heavy for way in ways):
        set_everywhere(conn, sql["prefer_parallel"])
    yield " UNION ALL ".join(each), sorted({way.method for way in ways})
    if is_heavy:
        set_everywhere(conn, sql["plan_as_usual"])


def _grouping(group: Group) -> dict[str, object]:
    """PostgreSQL 15 hashes even a constant key, which is a tenth of the time of a common word."""
    layout = group.first.vault.layout
    if layout.is_large and not group.first.disk:
        return {"vault": group.first.vault.id, "keys": "blob"}
    return {"vault": "vault", "keys": "vault, blob"}


def _by_signs(group: Group, matcher: Matcher, **more: object) -> str:
    layout = group.first.vault.layout
    # The blocks of a few small vaults are read in less time than their neighbours' index entries.
    is_few = not layout.is_large and len(group.vault_ids) <= 8
    return queries("search")["found_signs"].format(
        rank=group.rank,
        holders=group.holders,
        vaults=integers(group.vault_ids),
        lines_table=layout.lines,
        blocks_table=layout.blocks,
        pair=f"decode('{str(matcher.signs).encode().hex()}', 'hex')",
        by_pairs=f"{matcher.by_pairs}{' IS TRUE' * is_few}",
        test=matcher.by_scan,
        route=group.route("l.vault"),
        **more,
    )


class _Way(NamedTuple):
    """The result of `matching_lines`, which describes each field."""

    lines: str
    method: str
    is_heavy: bool | None


def _way(conn: Connection, scope: Scope, group: Group, matcher: Matcher) -> _Way:
    if not (disk := group.first.disk):
        return _stored_way(conn, scope, group, matcher)
    name = "lines" if len(scope.disks) == 1 else "lines_of_one"
    loose = queries("loose")[name].format(test=matcher.by_scan, disk=disk.number)
    if disk.is_all:
        return _Way(loose, "scan", False)
    way = _stored_way(conn, scope, group, matcher)
    return way._replace(lines=f"({way.lines} OFFSET 0) UNION ALL {loose}")


def _stored_way(conn: Connection, scope: Scope, group: Group, matcher: Matcher) -> _Way:
    vault = group.first.vault
    statement = "SELECT * FROM matching_lines(%s::int[], %s, %s, %s, %s, %s, %s::text[], %s)"
    is_confined = confinement.is_needed(scope, matcher, is_shared=not vault.layout.own)
    tests = confinement.filters_only(conn, matcher) if is_confined else matcher
    values = [array_text(group.vault_ids), vault.layout.suffix, *tests[3:9]]
    way = _Way._make(conn.execute(statement, values).fetchall()[0])
    if is_confined:
        lines = confinement.matching_among(conn, scope, group.vault_ids, way.lines, matcher)
        way = way._replace(lines=lines)
    few_pass = scope.passing and scope.passing.is_few and (way.is_heavy or way.method == "scan")
    may_be_small = vault.layout.is_large and (few_pass or scope.is_narrow(group.first))
    size = size_if_small(conn, scope, group) if may_be_small and not group.first.disk else None
    if not size:
        return way
    sql, blobs = queries("search"), integers(size.blobs)
    if way.method != "scan" and size.lines >= _FEW_LINES[bool(way.is_heavy)]:
        return way._replace(lines=sql["lines_among"].format(lines=way.lines, blobs=blobs))
    test = matcher.by_scan
    if is_confined:
        test = confinement.guarded(f"vault = {vault.id} AND blob = w.blob", matcher)
    asked = {"table": vault.layout.lines, "vault": vault.id, "test": test}
    return _Way(sql["lines_of_blobs"].format(blobs=blobs, **asked), "scan", False)


def size_if_small(
    conn: Connection, scope: Scope, group: Group, *, afresh: bool = True
) -> Size | None:
    """None if it has so many files that looking each one up would take as long as a search.

    Only an estimate may do without `afresh`: on Citus, a search that starts again sees other files.
    """
    if afresh or group.rank not in scope.sizes:
        scope.sizes[group.rank] = _measured(conn, group)
    return scope.sizes[group.rank]


def _measured(conn: Connection, group: Group) -> Size | None:
    sql = queries("search")
    asked = {"source": group.source, "where": group.where, "limit": _FEW_FILES}
    if run(conn, sql["scope_files"].format(**asked)) == [(_FEW_FILES,)]:
        return None
    return Size._make(run(conn, sql["scope_size"].format(route=group.route(), **asked))[0])
