"""What every place that takes a change must do, so that the change is all or nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.progress import Progress
from beadgrep_pg.replace.journal import CampaignRecord
from beadgrep_pg.replace.journal import Ending as Ending
from beadgrep_pg.replace.planning.changes import Changes
from beadgrep_pg.sources.branch import Branch
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync.run import mark_synced, point


class BranchMoved(BeadGrepError):
    """Nothing was changed, and the same request may well succeed."""

    def __init__(self) -> None:
        message = "The branch moved while the change was being made."
        super().__init__("conflict", message, "Try again.")


@dataclass(frozen=True)
class Intent:
    """What the journal and the commits say about a change."""

    kind: str
    name: str
    caller: Caller
    message: str | None = None
    single_commit: bool = False
    rules: Sequence[Mapping[str, object]] = ()
    reply: Mapping[str, object] = field(default_factory=dict)
    scope_digest: str | None = None
    plan_id: str | None = None
    undoes: str | None = None
    branch: str | None = None
    no_commit: bool = False
    id: str | None = None
    """The campaign's id, if the caller has named the write."""


class Job(NamedTuple):
    """A change that is ready to be written."""

    conn: Connection
    """In a transaction that holds the vault and its repository, and has synced it."""
    log: Connection
    """Writes the journal, which has to outlive that transaction's failure."""
    source: Folder | Branch
    changes: Changes
    intent: Intent
    indexes: bool = True
    """False leaves the index to the next sync, which every search starts with."""


def reindex(
    job: Job,
    vault: VaultRow,
    commit: str | None,
    blobs: Mapping[str, str] | None,
    progress: Progress,
) -> None:
    """Index the new text. `blobs` has each path's new blob, if the source knows files by those."""
    if not job.indexes:
        return
    changes, stamps = job.changes, blobs or {}
    progress.start("Reindexing", len(changes.listed))
    files = ((c.path, changes.read(c)[1], stamps.get(c.path)) for c in changes.listed)
    point(job.conn, vault, job.source, files, [c.path for c in changes.listed], progress)
    mark_synced(job.conn, vault, commit, commit if blobs else None, True)


class Destination(Protocol):
    """`apply` calls the first four in order. If it dies, a later process calls `recover`."""

    def journal_columns(self, job: Job) -> Mapping[str, str | None]:
        """The journal's columns that say where the change goes. Refuses if it cannot go there."""

    def prepare(self, job: Job, campaign: CampaignRecord) -> CampaignRecord:
        """Do all that nobody can see yet, and journal enough for another process to finish."""

    def publish(self, campaign: CampaignRecord) -> BeadGrepError | None:
        """The commit point. Returns why it is known to have failed; raises if that is not known."""

    def finish(self, job: Job, campaign: CampaignRecord) -> Ending:
        """Do what follows the commit point. If this fails, `recover` does the rest."""

    def recover(self, conn: Connection, campaign: CampaignRecord) -> Ending:
        """Finish a dead writer's campaign if it was published, else clear it away."""

    def release(self, campaign: CampaignRecord) -> None:
        """Remove the locks and scratch files that `prepare` made."""
