"""Never stale: bringing a vault up to its source before anything reads it."""

import socket
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from psycopg.errors import LockNotAvailable

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.service.base import Base
from beadgrep_pg.sources.branch import Branch
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.git import Repository, read_ref
from beadgrep_pg.store import vaults
from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import Vault
from beadgrep_pg.sync.run import Synced, mark_synced, sync
from beadgrep_pg.sync.source import open_source
from beadgrep_pg.sync.tables import tidy

_MANY_FILES = 500


class SourceError(BeadGrepError):
    """One vault's source cannot be read. Other vaults may be fine."""


class Freshness(Base):
    def _fresh(self, vault: Vault) -> Vault:
        """The vault, once its index has every write that has finished."""
        if vault.synced_at is None or (vault.unsettled and self._is_orphaned(vault)):
            return self._sync(vault).vault
        if vault.kind == "url":
            return vault
        if vault.kind == "branch":
            tip = read_ref(vault.source, f"refs/heads/{vault.branch}")
            return (
                vault
                if tip and tip == vault.state and not vault.last_error
                else self._sync(vault).vault
            )
        with self._reporting(vault):
            folder = open_source(vault, self.settings.home)
        if self._watcher and isinstance(folder, Folder) and not folder.only_file:
            with self._watcher.watching(vault) as watch:
                if not watch.blind:
                    if watch.generation > vault.generation:  # Another thread has just synced it.
                        with self.database.connection() as conn:
                            vault = vaults.get(conn, vault)
                    if vault.last_error or not self._watcher.is_clean(watch, vault, folder):
                        with self._watcher.taking(watch, folder) as paths:
                            vault = self._sync(vault, folder=folder, within=paths).vault
                    watch.generation = vault.generation
                    return vault
        if vault.state and not vault.last_error and folder.state() == vault.state:
            return vault
        return self._sync(vault).vault

    def _sync(
        self,
        vault: Vault,
        *,
        rebuild: bool = False,
        folder: Folder | None = None,
        within: Collection[str] | None = None,
    ) -> Synced:
        try:
            with self._reporting(vault), self._holding(vault) as (conn, vault, source):
                # Whoever held the vault before us may have done the work.
                if not (folder or rebuild) and vault.state and source.state() == vault.state:
                    return Synced(mark_synced(conn, vault, vault.commit, vault.state, False), 0, 0)
                synced = sync(
                    conn,
                    vault,
                    folder or source,
                    self.database,
                    self.progress,
                    rebuild=rebuild,
                    within=within,
                )
        finally:
            self.progress.finish()
        if synced.written:
            with self.database.connection() as conn:
                tidy(conn, synced.vault)
                if synced.written >= _MANY_FILES:  # Or the planner takes a new vault for empty.
                    conn.execute("ANALYZE (SKIP_LOCKED) files, blobs")
        return synced

    @contextmanager
    def _holding(
        self, vault: Vault, *, alone: bool = False, changes: Mapping[str, Any] | None = None
    ) -> Iterator[tuple[Connection, Vault, Folder | Branch]]:
        """A transaction that holds the vault's row, then its repository, with campaigns settled.

        The repository's lock is shared with other readers unless `alone`, and outlasts the commit.
        """
        with self.database.connection() as conn, ExitStack() as lock, conn.transaction():
            if not self.caller.is_operator:
                conn.execute(f"SET LOCAL lock_timeout = {self.settings.timeout_ms}")
            vault = vaults.get(conn, vault, lock=True)
            if changes:
                vault = vaults.update(conn, vault, **changes)
            source = open_source(vault, self.settings.home, fetch=True)
            if git := source.repository:
                lock.enter_context(git.lock(shared=not alone))
                if self._unsettled(conn, vault, git):
                    lock.close()
                    lock.enter_context(git.lock())
                    self._settle(vault, git)
            yield conn, vault, source

    def _unsettled(self, conn: Connection, vault: Vault, git: Repository) -> list[tuple[int, str]]:
        asked = {
            "vault": vault.id,
            "host": socket.gethostname(),
            "repository": str(git.common_dir),
            "pushed": vault.kind == "url",
        }
        return conn.execute(queries("sync")["unsettled"], asked).fetchall()

    def _settle(self, vault: Vault, git: Repository) -> None:
        from beadgrep_pg.replace import journal
        from beadgrep_pg.replace.settle import settle

        with self.database.apart() as log:
            for key in self._unsettled(log, vault, git):
                for campaign in journal.select(log, "vault = %s AND id = %s", *key):
                    state = settle(log, vault, git, campaign, self.progress).state
                    if state != campaign.state:
                        self.progress.note(
                            f"Campaign {campaign.id} was interrupted, and is now {state}."
                        )

    def _is_orphaned(self, vault: Vault) -> bool:
        """Whether an unsettled campaign has lost its writer. While that lives, the last sync
        holds."""
        with self.database.connection() as conn, suppress(LockNotAvailable), conn.transaction():
            # PostgreSQL takes a moment to notice that a client has died.
            conn.execute("SET LOCAL lock_timeout = '300ms'")
            vaults.get(conn, vault, lock=True)
            return vaults.get(conn, vault).unsettled
        return False

    @contextmanager
    def _reporting(self, vault: Vault) -> Iterator[None]:
        """Keep a source's failure for `list`, and keep its place on disk from tenants."""
        try:
            yield
        except BeadGrepError as error:
            if error.__cause__:  # The database's own.
                raise
            with suppress(BeadGrepError), self.database.connection() as conn:
                conn.execute(queries("sync")["failed"], [error.message, vault.id])
            raise self._source_error(vault, error) from None

    def _source_error(self, vault: Vault, error: BeadGrepError) -> SourceError:
        if self.caller.is_operator:
            return SourceError(error.code, error.message, error.hint)
        return SourceError(
            "unavailable",
            f"The source of {vault.name} cannot be read.",
            "The operator can see why with `bead-vault list`.",
        )
