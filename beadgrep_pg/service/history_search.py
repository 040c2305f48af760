"""Searching a vault's history, and a document's commits."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import TypeVar

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import BeadGrepError, invalid
from beadgrep_pg.events import Event
from beadgrep_pg.options.page import MAX_LIMIT
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.where import Where
from beadgrep_pg.replies import Cut, DocumentDiff, DocumentHistory, History
from beadgrep_pg.search.history.changed_lines import HistorySearch
from beadgrep_pg.search.history.document_history import DocumentLog
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.service import history_indexing
from beadgrep_pg.service.freshness import Freshness
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.service.scoping import NO_REVISIONS, Scoping
from beadgrep_pg.sources.git import Repository
from beadgrep_pg.sources.runner import GitError
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.vaults import VaultRow, read_consistently
from beadgrep_pg.sync import history
from beadgrep_pg.uri import first_found, parse_uri

_Item = TypeVar("_Item")
_Reply = TypeVar("_Reply", bound=Cut)


class Histories:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._scoping = Scoping(runtime, caller)
        self._freshness = Freshness(runtime, caller)

    def grep(self, query: Query) -> History:
        with closing(self._searching(query, lambda search: [search.reply()])) as replies:
            return next(replies)

    def stream(self, query: Query, max_commits: int | None) -> Generator[Event]:
        return self._searching(query, lambda search: search.events(max_commits))

    def commits(self, uri: str, limit: int) -> DocumentHistory:
        if not 1 <= limit <= MAX_LIMIT:
            raise invalid(f"The limit is {limit}.", f"Use 1 to {MAX_LIMIT}.")
        scope = self._scope(Where(vault=parse_uri(uri).vault))
        return self._about(
            scope, lambda log: first_found(uri, lambda f: log.commits(f.path, limit))
        )

    def diff(self, uri: str, revision: str) -> DocumentDiff:
        scope = self._scope(Where(vault=parse_uri(uri).vault))
        commit = str(self._scoping.commit_named(scope.parts[0].vault, revision).state())
        return self._about(scope, lambda log: first_found(uri, lambda f: log.diff(f.path, commit)))

    def _about(self, scope: Scope, work: Callable[[DocumentLog], _Reply]) -> _Reply:
        runtime, part = self._runtime, scope.parts[0]
        snapshot = runtime.database.snapshot(runtime.settings.timeout_ms)
        with self._running_git(part.vault), snapshot as conn:
            found = work(DocumentLog(conn, scope, part))
        if scope.warnings:
            found["warnings"] = list(scope.warnings)
        return found

    @contextmanager
    def _running_git(self, vault: VaultRow) -> Iterator[None]:
        """Git's failures may name the repository's place."""
        try:
            yield
        except GitError as error:
            raise self._freshness.source_error(vault, error) from None

    def _scope(self, options: Where, sync: bool = True) -> Scope:
        scope = self._scoping.with_sources(self._scoping.scope(options, sync))
        if (options.vault or options.paths) and any(
            p.vault.id not in scope.sources for p in scope.parts
        ):
            raise invalid(NO_REVISIONS, "Commit its files first.")
        return replace(scope, parts=[p for p in scope.parts if p.vault.id in scope.sources])

    def _searching(
        self, query: Query, work: Callable[[HistorySearch], Iterable[_Item]]
    ) -> Generator[_Item]:
        runtime, scope = self._runtime, self._scope(replace(query, at=None), query.sync)
        vaults = {part.vault.id: part.vault for part in scope.parts}
        later, submodules = {}, {}
        for vault in list(vaults.values()):
            source, tip = scope.sources[vault.id], None
            if query.at and not (tip := self._scoping.commit_at(vault, query, len(vaults))):
                scope = replace(scope, parts=[p for p in scope.parts if p.vault.id != vault.id])
                continue
            with self._running_git(vault):
                commit = str(tip.state()) if tip else None
                later[vault.id] = _later_commits(source.git, vault, commit) if commit else []
                submodules[vault.id] = source.submodules(commit)
        vaults = {part.vault.id: part.vault for part in scope.parts}

        def _search(conn: Connection) -> Iterable[_Item]:
            return work(HistorySearch(conn, scope, query, later, submodules))

        # After a force-push, another call may have begun to index the branch anew in between.
        for _ in range(3):
            for vault in vaults.values():
                with self._running_git(vault):
                    history_indexing.complete(runtime, scope.caller, vault, scope.sources[vault.id])
            with runtime.database.snapshot(runtime.settings.timeout_ms) as conn:
                if all(history.is_whole(conn, vault) for vault in vaults.values()):
                    yield from read_consistently(conn, vaults.values(), partial(_search, conn))
                    return
        raise BeadGrepError("busy", "The branch keeps being rewritten.", "Try again soon.")


def _later_commits(git: Repository, vault: VaultRow, commit: str) -> list[str]:
    """The commits of the vault's branch that do not lead to `commit`."""
    if not (vault.commit and git.is_ancestor(commit, vault.commit)):
        raise invalid(
            f"{commit[:12]} is not on {vault.name}'s branch.", "Name one that is, or a date."
        )
    return git.text("rev-list", vault.commit, f"^{commit}", "--").split()
