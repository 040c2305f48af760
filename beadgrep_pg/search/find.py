"""Which files match, and how often."""

from typing import Any, NamedTuple

from beadgrep_pg.search.matcher import Matcher
from beadgrep_pg.search.scope import Group, Scope
from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.queries import array_text, integers, queries

# A scope of this many lines is read whole in about the time of an index lookup.
_FEW_LINES = 30_000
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
) -> Findings:
    """Exact totals, and the first `limit` files that meet the SQL condition `position`."""
    if not scope.parts:
        return Findings(0, 0, 0, [], [])
    sql = queries("search")
    ways = [_way(conn, scope, group, matcher) for group in scope.groups]
    found = " UNION ALL ".join(
        sql["found"].format(
            rank=group.rank, lines=way.lines, source=group.source, where=group.where
        )
        for group, way in zip(scope.groups, ways, strict=True)
    )
    if is_heavy := any(way.is_heavy for way in ways):
        conn.execute(sql["prefer_parallel"])
    rows = run(
        conn,
        sql["page"].format(
            found=found, wanted=scope.wanted, position=position, limit=limit or "ALL"
        ),
    )
    if is_heavy:
        conn.execute(sql["plan_as_usual"])
    files = [Found._make(row[3:]) for row in rows if row[3] is not None]
    return Findings(rows[0][0], rows[0][1], rows[0][2], files, sorted({way.method for way in ways}))


class _Way(NamedTuple):
    """The result of `matching_lines`, which describes each field."""

    lines: str
    method: str
    is_heavy: bool | None


def _way(conn: Connection, scope: Scope, group: Group, matcher: Matcher) -> _Way:
    vault = group.first.vault
    statement = "SELECT * FROM matching_lines(%s::int[], %s, %s, %s, %s, %s, %s::text[], %s)"
    values = [array_text(group.vault_ids), vault.layout.suffix, *matcher[3:]]
    way = _Way._make(conn.execute(statement, values).fetchall()[0])
    if vault.layout.own and scope.is_narrow(group.first):
        sql = queries("search")
        size = sql["scope_size"].format(source=group.source, where=group.where, limit=_FEW_FILES)
        files, line_count, blobs = run(conn, size)[0]
        if files < _FEW_FILES and (line_count < _FEW_LINES or way.method == "scan"):
            lines = sql["lines_of_blobs"].format(
                blobs=integers(blobs),
                table=vault.layout.lines,
                vault=vault.id,
                test=matcher.by_scan,
            )
            return _Way(lines, "scan", False)
    return way
