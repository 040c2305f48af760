"""Syncing a vault, if its source has changed, before anything reads it."""

import socket
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from psycopg.errors import LockNotAvailable

from beadgrep_pg import deadline
from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import BeadGrepError, DatabaseError
from beadgrep_pg.progress import Progress
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.destinations import files
from beadgrep_pg.replace.destinations.merged_proposals import note_merges
from beadgrep_pg.replace.destinations.pending import Blocked, Pending
from beadgrep_pg.replace.destinations.recovery import settle
from beadgrep_pg.service import retention
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.sources.branch import Branch
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.git import Repository, read_head, read_ref
from beadgrep_pg.sources.runner import GitError
from beadgrep_pg.store import vaults
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.upkeep import tidy
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync import history, marker
from beadgrep_pg.sync.run import SyncResult, mark_synced, sync
from beadgrep_pg.sync.source import on_wanted_branch, open_source, prefetch, tip_of
from beadgrep_pg.sync.tables import build_trigram_index, has_lines, in_step
from beadgrep_pg.sync.watch import Watch, Watcher


class SourceError(BeadGrepError):
    """One vault's source cannot be read. Other vaults may be fine."""


class Freshness:
    def __init__(self, runtime: Runtime, caller: Caller, *, must_be_quick: bool = False) -> None:
        """With `must_be_quick`, a sync that would be long raises `LongSync` instead."""
        self._must_be_quick = must_be_quick
        self._runtime = runtime
        self._caller = caller

    @deadline.exempt()
    def fresh(self, vault: VaultRow) -> VaultRow:
        """The vault, once its index has every write that has finished."""
        if vault.synced_at is None or (vault.unsettled and self._is_orphaned(vault)):
            return self.sync(vault).vault
        if vault.needs_rebuild:
            # From the clone as it is, so that an upgrade does not depend on a remote's answer.
            return self.sync(vault, fetched=vault).vault
        if vault.key not in (runtime := self._runtime).database.whole:
            with runtime.database.snapshot(runtime.settings.timeout_ms) as conn:
                is_whole = self._is_whole(conn, vault)
            if not is_whole:
                vault = self.sync(vault).vault
        if vault.kind == "url":
            return vault
        if vault.kind == "branch":
            return vault if _is_at_tip(vault) and not vault.last_error else self.sync(vault).vault
        with self.reporting(vault):
            folder = open_source(vault, self._runtime.settings.home)
        watcher = self._runtime.watcher
        if watcher and isinstance(folder, Folder) and self._is_worth_watching(folder):
            with watcher.watching(vault) as watch:
                if not watch.blind:
                    return self._fresh_by_watch(vault, folder, watcher, watch)
        if vault.state and not vault.last_error and folder.state() == vault.state:
            return vault
        return self.sync(vault).vault

    def is_fresh(self, vault: VaultRow) -> bool:
        """Whether `fresh` would have nothing to do. It syncs nothing, so the row may be old."""
        runtime = self._runtime
        is_in_order = vault.synced_at and not (vault.unsettled or vault.last_error)
        if not is_in_order or vault.needs_rebuild or vault.key not in runtime.database.whole:
            return False
        if vault.kind == "url":
            return True
        try:
            if vault.kind == "branch":
                return _is_at_tip(vault)
            folder = Folder(Path(vault.source), runtime.settings.home)
            if runtime.watcher and self._is_worth_watching(folder):
                with runtime.watcher.watching(vault) as watch:
                    if not watch.blind:
                        is_same = watch.generation == vault.generation
                        return is_same and runtime.watcher.is_clean(watch, vault, folder)
            return bool(vault.state and folder.state() == vault.state)
        except BeadGrepError:
            return False  # `fresh` reports it.

    def _fresh_by_watch(
        self, vault: VaultRow, folder: Folder, watcher: Watcher, watch: Watch
    ) -> VaultRow:
        """Sync only the paths that the kernel has reported."""
        if watch.generation > vault.generation:  # Another thread has just synced it.
            with self._runtime.connection() as conn:
                vault = vaults.get(conn, vault)
        if vault.last_error or not watcher.is_clean(watch, vault, folder):
            with watcher.taking(watch, folder) as paths:
                vault = self.sync(vault, folder=folder, within=paths).vault
            if paths is not None and watch.dirty is None:
                # That sync found something that calls for a whole one, such as a new hard link.
                with watcher.taking(watch, folder):
                    vault = self.sync(vault, folder=folder).vault
        watch.generation = vault.generation
        return vault

    def _is_whole(self, conn: Connection, vault: VaultRow) -> bool:
        """False after a dump was restored without its lines."""
        whole = self._runtime.database.whole
        if is_whole := vault.key in whole or has_lines(conn, vault):
            whole.add(vault.key)
        return is_whole

    def _is_worth_watching(self, folder: Folder) -> bool:
        """Stats notice some changes that inotify misses, so prefer them where they are cheap. They
        are not cheap for a tenant, whose one search may cover a thousand small vaults."""
        return not (folder.only_file or (self._caller.names_paths and folder.is_quick_to_check()))

    @deadline.exempt()
    def sync(
        self,
        vault: VaultRow,
        *,
        rebuild: bool = False,
        folder: Folder | None = None,
        within: Collection[str] | None = None,
        fetched: VaultRow | None = None,
        insist: bool = False,
    ) -> SyncResult:
        """`folder` is the source, if the caller has opened it, and `within` has the only paths that
        may have changed. For `fetched` see `holding`.

        `insist` marks a sync that was asked for by name, and that no search is waiting for. It also
        builds a missing trigram index, and does what `follow_history` says.
        """
        if insist:  # Before the vault's row is locked, since another process may be building it.
            self._finish_index(vault)
        try:
            with self.reporting(vault):
                fetched = fetched or prefetch(vault, self._runtime.settings.home)
            holding = self.holding(vault, fetched=fetched)
            with self.reporting(vault), holding as (conn, vault, source):
                is_rebuilt = rebuild or vault.needs_rebuild or not self._is_whole(conn, vault)
                # Whoever held the vault before us may have done the work.
                if not (folder or is_rebuilt) and vault.state and source.state() == vault.state:
                    synced = SyncResult(
                        mark_synced(conn, vault, vault.commit, vault.state, False), 0, 0
                    )
                else:
                    with self._progress(vault, insist) as progress:
                        synced = sync(
                            conn,
                            vault,
                            folder or source,
                            self._runtime.database,
                            progress,
                            rebuild=is_rebuilt,
                            within=within,
                            must_be_quick=self._must_be_quick,
                            indexes_later=insist and vault.automatic,
                        )
        finally:
            self._runtime.progress.finish()
        if synced.written:
            with self._runtime.connection() as conn:
                tidy(conn, synced.vault)
        if vault.kind == "folder" and not (vault.synced_at or vault.is_removed):
            retention.take_over(self._runtime, synced.vault)
        if insist:
            self._finish_index(synced.vault)
        if rebuild:
            with self._runtime.connection() as conn:
                history.outdate(conn, vault)
        if insist or synced.vault.commit != vault.commit:
            self.follow_history(synced.vault, source, insist=insist)
        return synced

    @deadline.exempt()
    def follow_history(self, vault: VaultRow, source: Folder | Branch, *, insist: bool) -> None:
        """Bring the vault's history up to its commit, if that has ever been searched.

        With `insist` it waits for another indexer, finishes an interrupted one's work, and reports
        a failure. A sync that a search is waiting for does none of these, and leaves them to the
        next search of the history.
        """
        runtime = self._runtime
        with runtime.connection() as conn:
            if not (history.is_kept if insist else history.is_whole)(conn, vault):
                return
            try:
                if not (tip := tip_of(vault, source)):
                    with conn.transaction():
                        history.forget(conn, vault)
                elif insist:
                    history.Indexer(conn, vault, tip).complete(runtime.progress)
                else:
                    history.Indexer(conn, vault, tip).in_passing(runtime.progress)
            except GitError as error:
                if insist:
                    raise self.source_error(vault, error) from None

    def _finish_index(self, vault: VaultRow) -> None:
        if not vault.lacks_trigram_index:
            return
        with self._progress(vault, True) as progress, self._runtime.database.apart() as conn:
            progress.start(f"Indexing {vault.name}")
            self._runtime.database.lower_priority(conn)
            build_trigram_index(conn, vault)
            progress.finish()

    def _progress(self, vault: VaultRow, insist: bool) -> AbstractContextManager[Progress]:
        """Other processes are shown the progress of a sync that may be long."""
        home, progress = self._runtime.settings.home, self._runtime.progress
        if vault.synced_at is None or (insist and vault.kind == "folder"):
            return marker.published(home, vault, progress)
        return nullcontext(progress)

    @contextmanager
    def holding(
        self,
        vault: VaultRow,
        *,
        alone: bool = False,
        changes: Mapping[str, Any] | None = None,
        fetched: VaultRow | None = None,
    ) -> Iterator[tuple[Connection, VaultRow, Folder | Branch]]:
        """A transaction that holds the vault's row, then its repository, with campaigns settled.

        The repository's lock is shared with other readers unless `alone`, and outlasts the commit.
        A URL is fetched, unless the vault is still as it was when it was just `fetched`.
        """
        with self._runtime.connection() as conn, ExitStack() as lock, conn.transaction():
            with deadline.exempt():
                if not self._caller.owns_all:
                    conn.execute(f"SET LOCAL lock_timeout = {self._runtime.settings.timeout_ms}")
                vault = in_step(conn, vaults.get(conn, vault, lock=True))
                if changes:
                    vault = vaults.update(conn, vault, **changes)
                if fetched and (fetched.source, fetched.commit) != (vault.source, vault.commit):
                    fetched = None
                vault = _follow_default_branch(conn, vault, fetched)
                is_fetched = fetched and fetched.branch == vault.branch
                source = open_source(vault, self._runtime.settings.home, fetch=not is_fetched)
                if git := source.repository:
                    lock.enter_context(git.lock(shared=not alone))
                    if self._unsettled(conn, vault, git):
                        lock.close()
                        lock.enter_context(git.lock())
                        self._settle(conn, vault, source, git, alone)
                    note_merges(conn, vault.id, git)
                elif isinstance(source, Folder):
                    self._settle_outside_git(conn, vault, source, alone)
                    if alone:
                        lock.enter_context(files.holding(source.root))
            yield conn, vault, source

    def _unsettled(
        self, conn: Connection, vault: VaultRow, git: Repository
    ) -> list[tuple[int, str]]:
        asked = {
            "vault": vault.id,
            "host": socket.gethostname(),
            "repository": str(git.common_dir),
            "pushed": vault.kind == "url",
        }
        return conn.execute(queries("sync")["unsettled"], asked).fetchall()

    def _settle(
        self,
        conn: Connection,
        vault: VaultRow,
        source: Folder | Branch,
        git: Repository,
        writes: bool,
    ) -> None:
        with self._runtime.database.apart() as log:
            for key in self._unsettled(log, vault, git):
                # No search checks a URL, so its campaign must stay open until the sync commits.
                through = conn if vault.kind == "url" else log
                self._end(through, vault, source, journal.get(log, *key), writes)

    def _settle_outside_git(
        self, conn: Connection, vault: VaultRow, folder: Folder, writes: bool
    ) -> None:
        asked = {"vault": vault.id, "host": socket.gethostname(), "folder": str(folder.root)}
        for key in conn.execute(queries("journal")["unsettled_outside_git"], asked).fetchall():
            with self._runtime.database.apart() as log, suppress(FileNotFoundError, IndexError):
                own = folder.root if key[0] == vault.id else str(journal.get(log, *key).work_tree)
                # A live writer holds this lock until it has closed or dropped its campaign.
                with files.holding(own):
                    if (campaign := journal.get(log, *key)).state == "prepared":
                        self._end(log, vault, folder, campaign, writes)

    def _end(
        self,
        log: Connection,
        vault: VaultRow,
        source: Folder | Branch,
        campaign: journal.CampaignRecord,
        writes: bool,
    ) -> None:
        """Settle a campaign. One that cannot be finished blocks writes, but not reads."""
        progress = self._runtime.progress
        try:
            settled = settle(log, vault, source, campaign, progress)
        except Pending as pending:
            if writes:
                raise self._blocked_by(pending, vault, campaign) from None
            progress.note(str(pending))
            return
        if settled.left_alone:
            why = "HEAD has left its commits" if settled.head_switched else "they were edited first"
            progress.fail(
                f"Campaign {campaign.id} was interrupted, and is now applied but for these files, "
                f"which are left alone because {why}: {', '.join(settled.left_alone)}"
            )
        elif settled.state != campaign.state:
            progress.note(f"Campaign {campaign.id} was interrupted, and is now {settled.state}.")

    def _blocked_by(
        self, pending: Pending, vault: VaultRow, campaign: journal.CampaignRecord
    ) -> BeadGrepError:
        if self._caller.is_narrowed or (campaign.vault != vault.id and not self._caller.sees_host):
            return Blocked("An earlier change is still pending.", "The operator can see why.")
        return Blocked(pending.message, pending.hint, pending.details)

    def _is_orphaned(self, vault: VaultRow) -> bool:
        """Whether an unsettled campaign's writer has died. As long as it lives, the campaign has
        not finished, so the last sync is still the right one to search."""
        with self._runtime.connection() as conn:
            with suppress(LockNotAvailable), conn.transaction():
                # PostgreSQL takes a moment to notice that a client has died.
                conn.execute("SET LOCAL lock_timeout = '300ms'")
                vaults.get(conn, vault, lock=True)
            # The row's holder need not be the writer: it may be settling the campaign. So ask.
            return bool(conn.execute(queries("journal")["orphaned"], [vault.id]).rowcount)

    @contextmanager
    def reporting(self, vault: VaultRow) -> Iterator[None]:
        """Record a source's failure in the vault's row, and hide its location from tenants."""
        try:
            yield
        except DatabaseError:
            raise
        except BeadGrepError as error:
            with suppress(BeadGrepError), self._runtime.connection() as conn:
                conn.execute(queries("sync")["failed"], [error.message, vault.id])
            raise self.source_error(vault, error) from None

    def source_error(self, vault: VaultRow, error: BeadGrepError) -> SourceError:
        # The size of the whole vault is no business of a narrowed token's.
        if self._caller.sees_host or (error.code == "too_large" and not self._caller.is_narrowed):
            return SourceError(error.code, error.message, error.hint)
        cause = "Its folder, repository or branch is gone. " * (error.code == "not_found")
        return SourceError(
            "unavailable",
            f"The source of {vault.name} cannot be read.",
            f"{cause}The operator can see why.",
        )


def _follow_default_branch(conn: Connection, vault: VaultRow, fetched: VaultRow | None) -> VaultRow:
    """Record the branch that the vault is to have now. A fetch has just asked the remote."""
    if vault.branch and vault.follows_default is False:
        return vault
    has_asked = fetched and fetched.follows_default is not False
    wanted = fetched if fetched and has_asked else on_wanted_branch(vault)
    if (wanted.branch, wanted.follows_default) == (vault.branch, vault.follows_default):
        return vault
    return vaults.update(conn, vault, branch=wanted.branch, follows_default=wanted.follows_default)


def _is_at_tip(vault: VaultRow) -> bool:
    ref = f"refs/heads/{vault.branch}"
    if not vault.state or read_ref(vault.source, ref) != vault.state:
        return False
    # `on_wanted_branch` would tell this too, but would read the ref a second time.
    is_still_default = vault.follows_default and read_head(vault.source) == ref
    return bool(is_still_default) or on_wanted_branch(vault) == vault
