"""Grep, ranked search, and reading a document."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any, TypeVar, Unpack

from beadgrep_pg.errors import BeadGrepError, require_text
from beadgrep_pg.search.events import Event
from beadgrep_pg.search.query import Options, Query, Words
from beadgrep_pg.search.reply import files_to_fetch, reply
from beadgrep_pg.search.run import Search, with_bead
from beadgrep_pg.search.scope import Part, Scope
from beadgrep_pg.service.scoping import Scoping
from beadgrep_pg.store import vaults
from beadgrep_pg.store.database import Connection, TableGone
from beadgrep_pg.uri import parse_uri

_Item = TypeVar("_Item")
_Work = Callable[[Connection, Scope], Iterable[_Item]]


def as_query(pattern: Words | Query, options: Options) -> Query:
    return replace(pattern, **options) if isinstance(pattern, Query) else Query(pattern, **options)


class Searching(Scoping):
    def grep(self, pattern: Words | Query, **options: Unpack[Options]) -> dict[str, Any]:
        """The grep call: exact totals, and as many hits as a reply may hold."""
        query = as_query(pattern, options)
        parts, warnings, stats = self._prepared(query)

        def work(conn: Connection, scope: Scope) -> Iterator[dict[str, Any]]:
            yield reply(Search(conn, scope, files_to_fetch(query), self._cancel, warnings, stats))

        return self._once(query, parts, work)

    def stream(
        self,
        pattern: Words | Query,
        *,
        offsets: bool = False,
        max_files: int | None = None,
        **options: Unpack[Options],
    ) -> Generator[Event]:
        """Every hit, from one snapshot. It holds a connection until it ends or is closed."""
        query = as_query(pattern, options)
        parts, warnings, stats = self._prepared(query)

        def work(conn: Connection, scope: Scope) -> Iterator[Event]:
            return Search(conn, scope, max_files, self._cancel, warnings, stats).events(offsets)

        yield from self._in_snapshot(query, parts, work)

    def rank(self, text: str, **options: Unpack[Options]) -> dict[str, Any]:
        """Ranked keyword search over documents, which forgives endings and typing slips."""
        from beadgrep_pg.search.ranked import rank

        if not text.strip():
            raise BeadGrepError("invalid_argument", "The query is empty.", "Give some keywords.")
        query = Query(" ".join(text.split()), **options)
        parts, warnings = self._parts(query)
        ranked = self._once(
            query, parts, lambda conn, scope: [rank(conn, with_bead(conn, scope), text)]
        )
        return ranked | ({"warnings": warnings} if warnings else {})

    def read(
        self,
        uri: str,
        *,
        version: str | None = None,
        start_line: int | None = None,
        end_line: int | None = None,
    ) -> dict[str, Any]:
        """A document, or some of its lines."""
        from beadgrep_pg.search.documents import read

        first = 1 if start_line is None else start_line
        if first < 1 or (end_line is not None and end_line < first):
            raise BeadGrepError(
                "invalid_argument",
                "The line range is empty.",
                "Lines count from 1, and end_line is included.",
            )
        resource = parse_uri(uri)
        query = Query("-", vault=resource.vault, at=version and require_text("version", version))
        parts = [part._replace(file=resource.path) for part in self._parts(query)[0]]
        return self._once(query, parts, lambda conn, scope: [read(conn, scope, first, end_line)])

    def _prepared(self, query: Query) -> tuple[list[Part], list[str], dict[str, Any]]:
        began = time.perf_counter()
        parts, warnings = self._parts(query)
        return parts, warnings, {"freshness_ms": round((time.perf_counter() - began) * 1000, 1)}

    def _once(self, query: Query, parts: list[Part], work: _Work[_Item]) -> _Item:
        with closing(self._in_snapshot(query, parts, work)) as results:
            return next(results)

    def _in_snapshot(self, query: Query, parts: list[Part], work: _Work[_Item]) -> Generator[_Item]:
        """Run `work` on a standby that has caught up, else on the primary."""
        started = False
        # The primary comes twice, since a rebuild may drop a table under the first try.
        for database in (*self._standbys.in_turn(), self.database, self.database):
            try:
                with database.snapshot(self._cancel) as conn:
                    seen = _as_seen(conn, parts, exactly=database is not self.database)
                    if seen is None:
                        continue
                    for item in work(conn, Scope(seen, query, self.caller)):
                        started = True
                        yield item
                    return
            except BeadGrepError as error:
                failure = error
                if (
                    started
                    or error.code != "unavailable"
                    or (database is self.database and not isinstance(error, TableGone))
                ):
                    raise
                if database is not self.database:
                    self._standbys.failed(database)
        raise failure


def _as_seen(conn: Connection, parts: list[Part], *, exactly: bool) -> list[Part] | None:
    """`parts` as this snapshot has them. With `exactly`, None unless it has their last sync."""
    now = vaults.marks(conn, [part.vault.id for part in parts])
    seen = []
    for part in parts:
        if now.get(part.vault.id) != (part.vault.key, part.vault.generation):
            if exactly:
                return None
            part = part._replace(vault=vaults.get(conn, part.vault))
        if part.commit and not vaults.has_revision(conn, part.vault, part.commit):
            raise BeadGrepError(
                "unavailable", f"{part.vault.name} was rebuilt during the search.", "Try again."
            )
        seen.append(part)
    return seen
