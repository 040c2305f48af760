"""The destination that changes a folder's files, and commits nothing.

The journal holds each file's old and new bytes, and storing them there is the commit point.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from beadgrep_pg.errors import BeadGrepError, invalid
from beadgrep_pg.notices import Wording
from beadgrep_pg.progress import Progress
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.checks.space import require_disk_space
from beadgrep_pg.replace.destinations import files
from beadgrep_pg.replace.destinations.destination import Ending, Job, reindex
from beadgrep_pg.replace.destinations.pending import Pending
from beadgrep_pg.replace.git.commits import author_for
from beadgrep_pg.replace.git.target import require_writable
from beadgrep_pg.replace.journal import CampaignRecord, FileRecord
from beadgrep_pg.replace.planning.changes import Changes, FileChange
from beadgrep_pg.sources.branch import Branch
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.git import Repository
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.vaults import VaultRow


def writable_folder(source: Folder | Branch, changes: Changes) -> Folder:
    if not isinstance(source, Folder):
        cause = Wording("{option:no_commit} changes a folder's files, and this vault is a branch.")
        raise invalid(cause, Wording("To have the change reviewed first, use {option:branch}."))
    require_writable(source.root, "", changes)
    return source


class Uncommitted:
    def __init__(self, vault: VaultRow, source: Folder | Branch, progress: Progress) -> None:
        self._vault, self._source, self._progress = vault, source, progress

    def journal_columns(self, job: Job) -> Mapping[str, str | None]:
        folder = writable_folder(job.source, job.changes)
        git = folder.repository
        return {
            "author": author_for(job.intent.caller, git or Repository(Path(os.devnull))).name,
            "repository": str(git.common_dir if git else folder.root),
            "work_tree": str(folder.root),
            "prefix": "",
            "ref": "",
            "old_head": "",
        }

    def prepare(self, job: Job, campaign: CampaignRecord) -> CampaignRecord:
        self._job = job
        reindex(job, self._vault, self._vault.commit, None, self._progress)
        changes = {change.path: change for change in job.changes.listed}
        require_disk_space(self._root(campaign), changes)
        return campaign

    def publish(self, campaign: CampaignRecord) -> BeadGrepError | None:
        changes = self._job.changes

        def entries() -> Iterable[FileRecord]:
            for change in changes.listed:
                old, new = changes.read(change)
                entry = FileRecord(change.path, change.is_document, change.title)
                yield entry._replace(moved_from=change.moved_from, old_bytes=old, new_bytes=new)
                self._progress.advance()

        self._progress.start("Keeping the old text", len(changes.listed))
        journal.record(self._job.log, campaign, "", entries())
        return None

    def finish(self, job: Job, campaign: CampaignRecord) -> Ending:
        listed = job.changes.listed
        return self._write(campaign, listed, map(job.changes.read, listed))

    def recover(self, conn: Connection, campaign: CampaignRecord) -> Ending:
        if campaign.new_head is None:
            return Ending("abandoned")
        listed = journal.entries(conn, campaign)
        paths = [entry.path for entry in listed]
        try:
            files.sweep(self._root(campaign), files.scratch_name(campaign), paths)
            return self._write(campaign, listed, journal.stored_bytes(conn, campaign, listed))
        except OSError as error:
            raise Pending(campaign, error) from error

    def release(self, campaign: CampaignRecord) -> None:
        """There is nothing to release: this destination takes no lock of its own."""

    def _root(self, campaign: CampaignRecord) -> Path:
        """The folder to write in. A vault's own may have moved since the campaign began."""
        if campaign.vault == self._vault.id and isinstance(self._source, Folder):
            return self._source.root
        return Path(str(campaign.work_tree))

    def _write(
        self,
        campaign: CampaignRecord,
        listed: Sequence[FileChange] | Sequence[FileRecord],
        contents: Iterable[tuple[bytes, bytes] | None],
    ) -> Ending:
        paths = [each.path for each in listed]
        moves = {each.moved_from: each.path for each in listed if each.moved_from}
        self._progress.start("Writing files", len(paths))
        pairs = zip(paths, contents, strict=True)
        swaps = (files.Swap(path, *versions) for path, versions in pairs if versions)
        root, scratch = self._root(campaign), files.scratch_name(campaign)
        return Ending(
            "applied", sorted(files.swap_all(root, scratch, swaps, self._progress, moves))
        )
