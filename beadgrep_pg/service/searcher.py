"""Grep, ranked search, and reading a document."""

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import TypeVar

from beadgrep_pg import deadline
from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import BeadGrepError, invalid, require_text
from beadgrep_pg.notices import Wording
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.where import Where
from beadgrep_pg.replies import (
    Counts,
    Cut,
    Document,
    Drilled,
    Files,
    Hits,
    Links,
    Listing,
    Property,
    Ranked,
)
from beadgrep_pg.search.documents import browse, drill, links, reading
from beadgrep_pg.search.engine import first_page
from beadgrep_pg.search.engine.run import Search
from beadgrep_pg.search.ranked import ranking
from beadgrep_pg.search.results import reply
from beadgrep_pg.search.scope import conditions
from beadgrep_pg.search.scope.bead_places import with_bead
from beadgrep_pg.search.scope.parts import Part, Scope
from beadgrep_pg.service.linked_vaults import linked_vault
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.service.scoping import Scoping, stale_parts
from beadgrep_pg.store import vaults
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.failures import TableGone
from beadgrep_pg.store.vaults import read_consistently
from beadgrep_pg.uri import Resource, clean_path, first_found

_Item = TypeVar("_Item")
_Reply = TypeVar("_Reply", bound=Cut)
_RETRY_PAUSES = (0, 0.01, 0.05, 0.25, 1)


class _VaultChanged(Exception):
    """A vault was synced between a search's first statement and its second."""


class Searcher:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller
        self._scoping = Scoping(runtime, caller)
        self._scope = self._scoping.scope

    def grep(self, query: Query) -> Hits | Counts | Files:
        with suppress(_VaultChanged, TableGone):
            if answer := self._in_one_round_trip(query):
                return answer
        return self._once(self._searched(query), lambda c, s: _reply_to(Search(c, s, query)))

    def _in_one_round_trip(self, query: Query) -> Hits | Counts | Files | None:
        """The reply, if `first_page` can give it."""
        runtime = self._runtime
        if runtime.settings.standby_urls or not first_page.can_serve(query):
            return None
        scope = self._scoping.scope_as_last_seen(query)
        if not scope or not (vault := scope.parts[0].vault).tables.joins_any_table:
            return None

        def begin_snapshot() -> None:
            conn.begin_snapshot(runtime.settings.timeout_ms)
            if not vaults.is_unchanged(conn, vault):
                raise _VaultChanged

        # Most replies need no second statement, and so no transaction. But a pooler may lose the
        # request to cancel one, and then only the transaction's time limit would end it.
        with runtime.connection() as conn:
            scope.caller.trail.vaults.add(vault.name)
            if not conn.is_direct:
                begin_snapshot()
            if page := first_page.read(conn, scope, query, reply.file_limit(query)):
                with conn.before_next_statement(begin_snapshot if conn.is_direct else None):
                    return _reply_to(Search(conn, scope, query, first_page=page))
        return None

    def stream(
        self, query: Query, read: Callable[[Search], Iterable[_Item]], offsets: bool
    ) -> Generator[_Item]:
        def work(conn: Connection, scope: Scope) -> Iterable[_Item]:
            return read(Search(conn, scope, query, is_plain_stream=not offsets))

        yield from self._in_snapshot(self._searched(query), work)

    def _searched(self, query: Query) -> Scope:
        needs_index = query.then_ranked or query.blame or query.has_many_patterns
        scope = self._scope(query, query.sync, waits=needs_index)
        return self._scoping.with_sources(scope) if query.blame else scope

    def rank(self, text: str, query: Query) -> Ranked:
        return self._on_filtered(
            query, lambda conn, scope: ranking.rank(conn, scope, text, query.limit)
        )

    def browse(self, query: Query, depth: int, text: str, offset: int) -> Listing:
        if not 0 <= offset < 2**31:
            raise invalid(f"The offset is {offset}.", "Use 0 or more.")
        asked = clean_path(query.collection or ""), depth, require_text("filter", text)
        return self._on_filtered(
            query, lambda c, s: browse.browse(c, s, *asked, query.limit, offset)
        )

    def properties(self, options: Where) -> list[Property]:
        return self._once(self._scope(options), lambda c, s: conditions.offered(c, with_bead(c, s)))

    def _on_filtered(self, query: Query, work: Callable[[Connection, Scope], _Reply]) -> _Reply:
        """Run `work` on the documents that pass the query's conditions."""

        def narrowed(conn: Connection, scope: Scope) -> _Reply:
            scope = with_bead(conn, scope)
            found = work(conn, conditions.narrowed(conn, scope, query))
            if warnings := [*scope.warnings, *conditions.warnings(conn, scope, query)]:
                found["warnings"] = warnings
            return found

        return self._once(self._scope(query, query.sync), narrowed)

    def read(
        self,
        uri: str,
        version: str | None,
        first: int,
        last: int | None,
        section: str | None = None,
    ) -> Document:
        if first < 1 or (last is not None and last < first):
            remedy = Wording("Lines count from 1, and {option:end_line} is included.")
            raise invalid("The line range is empty.", remedy)
        return self._on_file(uri, version, lambda c, s: reading.read(c, s, first, last, section))

    def drill_down(self, uri: str, mode: str, section: str | None, pattern: str | None) -> Drilled:
        if mode not in ("sections", "outline"):
            raise invalid(f"Unknown mode {mode[:40]!r}.", "Use sections or outline.")
        asked = mode == "outline", section, pattern
        return self._on_file(uri, None, lambda c, s: drill.drill_down(c, s, *asked))

    def links(self, name: str | None, path: str | Path | None, asked: links.LinkQuery) -> Links:
        vault, inner = linked_vault(self._runtime, self._caller, name, path)
        scope = self._scoping.scope(Where(paths=vault.source) if path else Where(vault=name))
        return self._once(scope, lambda conn, seen: links.listed(conn, seen, asked, inner))

    def _on_file(
        self, uri: str, version: str | None, work: Callable[[Connection, Scope], _Item]
    ) -> _Item:
        """`version` takes the place of the URI's own."""

        def on(resource: Resource) -> _Item:
            scope = self._scope(Where(vault=resource.vault, at=version or resource.version))
            parts = [part._replace(file=resource.path) for part in scope.parts]
            return self._once(replace(scope, parts=parts), work)

        return first_found(uri, on)

    def bead_named(self, options: Where) -> str | None:
        return self._once(self._scope(options), with_bead).bead

    def _once(self, scope: Scope, work: Callable[[Connection, Scope], _Item]) -> _Item:
        with closing(self._in_snapshot(scope, lambda conn, seen: [work(conn, seen)])) as results:
            return next(results)

    def _in_snapshot(
        self, scope: Scope, work: Callable[[Connection, Scope], Iterable[_Item]]
    ) -> Generator[_Item]:
        """Run `work` on a standby that has caught up, else on the primary."""
        runtime, primary, started = self._runtime, self._runtime.database, False
        timeout = runtime.settings.timeout_ms
        # The primary is tried repeatedly, since a rebuild may drop a table during a try.
        standbys = () if scope.reads_disk else runtime.standbys.in_turn()
        pauses = iter(_RETRY_PAUSES)
        stale: list[Part] = []
        for database in chain(standbys, repeat(primary)):
            if stale:
                # A caller with another global ignore file synced between our sync and our
                # snapshot. The call's deadline bounds how often that can happen.
                deadline.check()
                scope, stale = self._scoping.resynced(scope, stale), []
            try:
                with database.snapshot(timeout, scratch=scope.reads_disk) as conn:
                    seen = _as_seen(conn, scope, exactly=database is not primary)
                    if seen is None or (stale := stale_parts(seen)):
                        continue
                    read = partial(work, conn, replace(scope, parts=seen))
                    for item in read_consistently(conn, (p.vault for p in scope.parts), read):
                        started = True
                        yield item
                    return
            except BeadGrepError as error:
                if started or error.code != "unavailable":
                    raise
                if database is not primary:
                    runtime.standbys.failed(database)
                elif isinstance(error, TableGone) and (pause := next(pauses, None)) is not None:
                    time.sleep(pause)
                else:
                    raise


def _reply_to(search: Search) -> Hits | Counts | Files:
    return reply.listing(search) if search.query.is_list else reply.hits(search)


def _as_seen(conn: Connection, scope: Scope, *, exactly: bool) -> list[Part] | None:
    """The parts as this snapshot has them. With `exactly`, None unless it has their last sync."""
    now = vaults.generations(conn, [part.vault.id for part in scope.parts])
    seen = []
    for part in scope.parts:
        last_sync = part.vault.key, part.vault.generation
        if part.vault.is_stored and now.get(part.vault.id) != last_sync:
            if exactly:
                return None
            part = part._replace(vault=vaults.get(conn, part.vault))
        if part.commit and not vaults.has_revision(conn, part.vault, part.commit):
            cause = f"{part.vault.name} was rebuilt during the search."
            raise BeadGrepError("unavailable", cause, "Try again.")
        seen.append(part)
    return seen
