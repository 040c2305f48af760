"""Locking and syncing a vault for a write. A replace, an edit and an undo all go through here."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple, TypeVar

from beadgrep_pg import deadline
from beadgrep_pg.access.caller import Caller, Role
from beadgrep_pg.access.guide import GUIDE, require_read
from beadgrep_pg.errors import BeadGrepError, DatabaseError
from beadgrep_pg.notice_codes import NoticeCode, Reason
from beadgrep_pg.notices import Notice
from beadgrep_pg.replace.checks.space import DiskFull, is_disk_full, require_within_cap
from beadgrep_pg.replace.destinations.apply import apply
from beadgrep_pg.replace.destinations.destination import BranchMoved, Intent, Job
from beadgrep_pg.replace.destinations.pending import Blocked, Pending
from beadgrep_pg.replace.git.target import require_in_place
from beadgrep_pg.replace.journal import CampaignRecord
from beadgrep_pg.replace.planning.changes import Changes
from beadgrep_pg.service.freshness import Freshness
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.sources.branch import Branch
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.store import vaults
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.upkeep import tidy
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync import history
from beadgrep_pg.sync.run import sync
from beadgrep_pg.sync.sites import may_change_sites
from beadgrep_pg.sync.source import tip_of

_MAX_ATTEMPTS = 5
# From this many files on, the command returns first and the index catches up in the background.
_MIN_FILES_TO_DEFER = 500
_Result = TypeVar("_Result")


class WriteSession(NamedTuple):
    """A vault that is locked and synced. A plan fills `changes`, and `commit` writes them."""

    runtime: Runtime
    caller: Caller
    conn: Connection
    vault: VaultRow
    source: Folder | Branch
    changes: Changes

    def guard_guide(self, paths: Iterable[str]) -> None:
        if GUIDE in paths and not self.caller.may(self.vault.id, "owner"):
            cause = f"Only an owner may change the vault's guide, {GUIDE}."
            remedy = f"Leave it out with the glob !{GUIDE}."
            details = {"glob": f"!{GUIDE}"}
            raise BeadGrepError("permission_denied", cause, remedy, details, Reason.GUIDE_PROTECTED)

    def require_writable(self) -> None:
        """Refuses the changes if this vault cannot take them, whatever their destination."""
        if self.vault.kind != "url":
            require_in_place(self.vault.source)
        require_within_cap(self.vault, self.source, self.changes)

    def commit(self, intent: Intent) -> CampaignRecord:
        if intent.no_commit:
            self.caller.must("names_paths")
        paths = {path for change in self.changes.listed for path in (change.old_path, change.path)}
        self.guard_guide(paths)
        self.require_writable()
        # From here on, stopping would cost more than finishing, so no time limit applies.
        deadline.lift()
        self.conn.execute("SET LOCAL lock_timeout = 0")
        # Indexing can wait only if the next search would notice the change. It checks a folder or
        # a local branch, but never a git URL. A proposal has nothing to index.
        can_defer = self.vault.kind != "url" and not intent.branch
        defer = (
            self.caller.defer
            if can_defer and len(self.changes.listed) >= _MIN_FILES_TO_DEFER
            else None
        )
        # A move, or a change to a site's settings, concerns more files than the plan has read.
        indexes = not (defer or self.changes.has_moves or may_change_sites(paths))
        with self.runtime.database.apart() as log:
            job = Job(self.conn, log, self.source, self.changes, intent, indexes=indexes)
            campaign = apply(job, self.vault, self.runtime.progress)
        if not (indexes or defer or intent.branch):
            sync(self.conn, self.vault, self.source, self.runtime.database, self.runtime.progress)
        if defer:
            defer(self.vault.name)
        return campaign

    def off_branch(self, campaign: CampaignRecord) -> list[str]:
        """A warning if the campaign's commits have left the branch.

        It is no refusal, because after a rebase its changes are still there under other ids.
        """
        if campaign.proposed_to or not campaign.commits:
            return []
        git, head = self.source.repository, self.vault.commit
        if git and head and git.is_ancestor(str(campaign.new_head), head):
            return []
        return [
            Notice(
                NoticeCode.OFF_BRANCH,
                "The commits of {campaign_id} are no longer on the branch, "
                "so its changes may not be.",
                campaign_id=campaign.id,
            )
        ]


def in_write_session(
    runtime: Runtime,
    caller: Caller,
    vault: VaultRow,
    work: Callable[[WriteSession], _Result],
    *,
    dry_run: bool,
    need: Role = "writer",
) -> _Result:
    """Run `work` in a session, and again if someone moves the branch with plain git meanwhile."""
    caller.require(vault, need)
    # Try first without the freshness check: it stats every file, and the session repeats it under
    # the lock. If the folder has changed after all, the session raises `BranchMoved`.
    is_synced = vault.kind == "folder" and vault.state and not (vault.unsettled or vault.last_error)
    if is_synced and not (vault.needs_rebuild or runtime.watcher or caller.guided):
        with (
            suppress(BranchMoved),
            _session(runtime, caller, vault, dry_run, syncs=False) as session,
        ):
            return work(session)
    # Sync in a transaction of its own, so that a refused write does not roll the sync back.
    vault = Freshness(runtime, caller).fresh(vault)
    if not dry_run:
        with runtime.connection() as conn:
            require_read(conn, vault, caller)
    for _ in range(_MAX_ATTEMPTS - 1):
        with suppress(BranchMoved), _session(runtime, caller, vault, dry_run) as session:
            return work(session)
    with _session(runtime, caller, vault, dry_run) as session:
        return work(session)


@contextmanager
def _session(
    runtime: Runtime, caller: Caller, vault: VaultRow, dry_run: bool, *, syncs: bool = True
) -> Iterator[WriteSession]:
    session, freshness = None, Freshness(runtime, caller)
    try:
        with (
            closing(Changes()) as changes,
            freshness.holding(vault, alone=not dry_run) as (conn, vault, source),
        ):
            if not vault.state or source.state() != vault.state:
                if not syncs:
                    raise BranchMoved
                with deadline.exempt():
                    vault = sync(conn, vault, source, runtime.database, runtime.progress).vault
            session = WriteSession(runtime, caller, conn, vault, source, changes)
            yield session
    except (Blocked, DiskFull, Pending):
        raise
    except OSError as error:
        if dry_run or not is_disk_full(error):
            raise
        raise DiskFull from error  # The plan is spooled to a temporary file.
    except BeadGrepError as error:
        if not session and not isinstance(error, DatabaseError):  # The source cannot be read.
            if not syncs:
                raise BranchMoved from None  # The attempt that syncs will record the failure.
            raise freshness.source_error(vault, error) from None
        if session and not dry_run and error.code == "unavailable":
            error.reason = Reason.OUTCOME_UNKNOWN
            error.hint = (
                "The next command will finish the change or drop it whole; the list of "
                "campaigns says which."
            )
        raise
    finally:
        runtime.progress.finish()
    if not dry_run:
        # Housekeeping. The write has succeeded, so a failure here is left to the next sync.
        with suppress(BeadGrepError), deadline.exempt(), runtime.connection() as conn:
            tidy(conn, vault)
            if history.is_whole(conn, vault) and (tip := tip_of(vault, source)):
                indexer = history.Indexer(conn, vaults.get(conn, vault), tip)
                indexer.complete(runtime.progress)
