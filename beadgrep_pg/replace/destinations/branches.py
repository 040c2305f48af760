"""The destinations that commit to a vault's own branch. Moving it is the commit point."""

import re
import socket
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.notices import Wording
from beadgrep_pg.progress import Progress
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.checks.space import DiskFull, is_disk_full, require_disk_space
from beadgrep_pg.replace.destinations.destination import BranchMoved, Ending, Job, reindex
from beadgrep_pg.replace.destinations.pending import Pending
from beadgrep_pg.replace.git import leftovers
from beadgrep_pg.replace.git.commits import Versions, author_for, versions, write_commits
from beadgrep_pg.replace.git.target import Target, refusal, tree_entries
from beadgrep_pg.replace.git.worktree import WorkTree
from beadgrep_pg.replace.journal import CampaignRecord, FileRecord
from beadgrep_pg.sources import remote
from beadgrep_pg.sources.git import Repository, repository_at
from beadgrep_pg.sources.runner import GitError, Stalled
from beadgrep_pg.store import vaults
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync.load import contents
from beadgrep_pg.sync.run import point
from beadgrep_pg.uri import join, redact


class BareBranch:
    """A branch that nobody has checked out."""

    _knows_files_by_blob = True
    """Whether the source's stamp for a file is its blob's id, and its state the commit's id."""

    _success = "applied"
    """The campaign's state once the branch has moved."""
    _expected: str | None = None
    """Where the branch must be for us to move it. None: it must not exist."""
    _remote_said: str | None = None

    def __init__(self, vault: VaultRow, git: Repository, progress: Progress) -> None:
        self._vault, self._git, self._progress = vault, git, progress

    def journal_columns(self, job: Job) -> Mapping[str, str | None]:
        target, git = Target(job.source), self._git
        self._author = author_for(job.intent.caller, git)
        self._expected = target.head
        return {
            "author": self._author.name,
            "repository": str(git.common_dir),
            "work_tree": str(git.work_tree) if git.work_tree else None,
            "prefix": target.prefix,
            "ref": target.ref,
            "old_head": target.head,
        }

    def prepare(self, job: Job, campaign: CampaignRecord) -> CampaignRecord:
        progress = self._progress
        progress.start("Checking")
        target = Target(job.source)
        vault_ref = campaign.proposed_to or campaign.ref
        has_moved = (target.ref, target.head) != (vault_ref, campaign.old_head)
        if has_moved or (self._knows_files_by_blob and target.head != self._vault.commit):
            raise BranchMoved
        head, entries = write_commits(target, job, self._author, campaign, progress)
        self._clear(campaign)
        campaign = journal.record(job.log, campaign, head, entries)
        self._reindex(job, campaign)
        self._prepare_files(job, campaign)
        progress.start("Moving the branch")
        return campaign

    def publish(self, campaign: CampaignRecord) -> BeadGrepError | None:
        try:
            with leftovers.moving(self._git, campaign):
                self._move(campaign)
        except (GitError, OSError) as error:
            # Git may have failed after it moved the branch, so the branch decides.
            self._clear(campaign)
            tip = self._tip(campaign)
            if self._has_commits(tip, campaign):
                return None
            if tip != self._expected:
                return self._moved(campaign)
            if isinstance(error, OSError):
                if is_disk_full(error):
                    return DiskFull()
                raise
            if isinstance(error, Stalled):
                cause = f"The remote was silent for {error.seconds:g} s, so the push was ended."
                remedy = "Try again. If it should still arrive, the next sync will record that."
                return BeadGrepError("timeout", f"{cause} Nothing changed.", remedy)
            if error.was_killed:
                return refusal("Git was killed before the branch moved.", "Try again.")
            return self._refusal(error)
        self._clear(campaign)
        return None

    def finish(self, job: Job, campaign: CampaignRecord) -> Ending:
        return Ending(self._success, remote_said=self._remote_said)

    def recover(self, conn: Connection, campaign: CampaignRecord) -> Ending:
        self._clear(campaign)
        return Ending(
            self._success if self._has_commits(self._tip(campaign), campaign) else "abandoned"
        )

    def release(self, campaign: CampaignRecord) -> None:
        self._clear(campaign)

    def _reindex(self, job: Job, campaign: CampaignRecord) -> None:
        listed = journal.entries(job.conn, campaign) if self._knows_files_by_blob else []
        blobs = {entry.path: entry.new_blob for entry in listed}
        reindex(job, self._vault, campaign.new_head, blobs, self._progress)

    def _prepare_files(self, job: Job, campaign: CampaignRecord) -> None:
        """Get ready to write a work tree's files. A bare branch has none."""

    def _moved(self, campaign: CampaignRecord) -> BeadGrepError:
        """The error for when someone else has moved the branch first."""
        return BranchMoved()

    def _clear(self, campaign: CampaignRecord) -> None:
        leftovers.clear(self._git, campaign, self._git)

    def _move(self, campaign: CampaignRecord) -> None:
        command = ("update-ref", "-m", f"bead-grep: campaign {campaign.id}", campaign.ref)
        self._git.run(*command, str(campaign.new_head), self._expected or "")

    def _tip(self, campaign: CampaignRecord) -> str | None:
        """Raises rather than guess, since a wrong answer would abandon a campaign that landed."""
        tip = self._git.tip(campaign.ref)
        if not tip and (self._git.common_dir / campaign.ref).is_file():
            cause = f"Git cannot read {campaign.ref}, so campaign {campaign.id} is not settled."
            raise BeadGrepError("unavailable", cause, "Check the repository with `git fsck`.")
        return tip

    def _has_commits(self, tip: str | None, campaign: CampaignRecord) -> bool:
        head = campaign.new_head
        return bool(tip and head and (tip == head or self._git.is_ancestor(head, tip)))

    def _refusal(self, error: GitError) -> BeadGrepError:
        # If git cannot write a ref's lock file, it says only "couldn't write", with no errno.
        if is_disk_full(error) or "couldn't write" in error.stderr:
            return DiskFull()
        is_locked = re.search(r"\.lock|cannot lock references", error.stderr)
        cause = "a lock file on the branch is in the way" if is_locked else "git refused"
        remedy = "If no git process is running, remove the .lock file that it left."
        return refusal(f"The branch could not be moved: {cause}.", remedy)


class RemoteBranch(BareBranch):
    """The branch at a git URL. The vault's clone follows it."""

    def _clear(self, campaign: CampaignRecord) -> None:
        # The receiving end of a push to a `file://` URL is a child of ours too.
        leftovers.clear(self._git, campaign, remote.local_repository(self._vault.source))

    def _move(self, campaign: CampaignRecord) -> None:
        head, expected = str(campaign.new_head), self._expected or ""
        self._remote_said = remote.push(self._git, self._vault.source, campaign.ref, head, expected)
        self._follow(campaign)

    def _follow(self, campaign: CampaignRecord) -> None:
        remote.follow(self._git, campaign.ref, str(campaign.new_head))

    def _tip(self, campaign: CampaignRecord) -> str | None:
        # A push may have arrived, though its answer did not.
        remote.update(self._git, self._vault.source, str(self._vault.branch))
        return super()._tip(campaign)

    def _refusal(self, error: GitError) -> BeadGrepError:
        said = " ".join(remote.without_progress(error.stderr).split())[:500]
        said = said.replace(redact(self._vault.source), "the remote")
        remedy = "Check that the branch takes pushes."
        if self._success == "applied":
            remedy = Wording(
                "Check that the branch takes pushes. If it is protected, propose the change with "
                "{option:branch}."
            )
        return refusal(f"The push was rejected, and nothing changed: {said}", remedy)


class CheckedOutBranch(BareBranch):
    """The branch of a work tree, whose files and index follow it."""

    _knows_files_by_blob = False  # A folder knows a file by its stats, which only writing it gives.

    def prepare(self, job: Job, campaign: CampaignRecord) -> CampaignRecord:
        WorkTree(self._git, campaign).lock()
        return super().prepare(job, campaign)

    def _prepare_files(self, job: Job, campaign: CampaignRecord) -> None:
        WorkTree(self._git, campaign).prepare_index(journal.entries(job.conn, campaign))
        changes = {join(campaign.prefix, change.path): change for change in job.changes.listed}
        require_disk_space(Path(str(campaign.work_tree)), changes)

    def publish(self, campaign: CampaignRecord) -> BeadGrepError | None:
        return super().publish(campaign) if self._git.head_ref() == campaign.ref else BranchMoved()

    def finish(self, job: Job, campaign: CampaignRecord) -> Ending:
        by_path = {change.path: change for change in job.changes.listed}

        def read(listed: Sequence[FileRecord]) -> Iterable[Versions]:
            return (job.changes.read(by_path[entry.path]) for entry in listed)

        tree = WorkTree(self._git, campaign)
        tree.install_index()
        listed = journal.entries(job.conn, campaign)
        left_alone, behind = tree.follow_head(listed, read, self._progress)
        self.release(campaign)
        if behind:
            self._progress.note(f"HEAD has left the commits, which are on {campaign.ref}.")
        if behind and job.indexes:  # The search index has the new text, and these files do not.
            files = contents(job.source, job.source.snapshot(behind).entries)
            vault = vaults.get(job.conn, self._vault)
            point(job.conn, vault, job.source, files, behind, self._progress)
        return Ending("applied", left_alone, bool(behind))

    def recover(self, conn: Connection, campaign: CampaignRecord) -> Ending:
        if not (written_to := self._work_tree_of(campaign)):
            return super().recover(conn, campaign)
        if written_to.git_dir != self._git.git_dir:
            self._git = written_to
        ending = super().recover(conn, campaign)
        listed = journal.entries(conn, campaign)
        WorkTree(self._git, campaign).sweep(listed)
        if ending.state == "applied":
            try:
                ending = self._catch_up(conn, campaign, listed)
            except (OSError, GitError) as error:
                if not (isinstance(error, OSError) or is_disk_full(error)):
                    raise
                self.release(campaign)
                raise Pending(campaign, error) from error
        self.release(campaign)
        return ending

    def _work_tree_of(self, campaign: CampaignRecord) -> Repository | None:
        """The work tree that the campaign was writing to, which may be another vault's."""
        recorded = repository_at(Path(str(campaign.work_tree)))
        is_same_repository = campaign.repository == str(self._git.common_dir)
        if recorded and (is_same_repository or campaign.host == socket.gethostname()):
            return recorded
        # It may have been moved since. If it was moved here, it has the campaign's lock in it.
        if self._git.work_tree and WorkTree(self._git, campaign).is_locked():
            return self._git
        return None

    def _catch_up(
        self, conn: Connection, campaign: CampaignRecord, listed: list[FileRecord]
    ) -> Ending:
        """Write the files and the index of a campaign whose commits are on the branch."""
        git, tree = self._git, WorkTree(self._git, campaign)
        reverted: list[str] = []
        tree.install_index()
        if not tree.is_locked():
            # Without our lock, someone may have committed since. Touch only the files that the
            # branch still has as the campaign left them.
            paths = {join(campaign.prefix, entry.path): entry for entry in listed}
            is_on_branch = git.head_ref() == campaign.ref
            old_paths = {join(campaign.prefix, entry.old_path): entry for entry in listed}
            now = tree_entries(git, campaign.ref, paths | old_paths) if is_on_branch else {}
            listed = [e for path, e in paths.items() if now.get(path) == (e.mode, e.new_blob)]
            reverted = [
                e.path for path, e in old_paths.items() if now.get(path) == (e.mode, e.old_blob)
            ]
        if not listed:
            return Ending("applied", reverted)
        tree.lock()
        read = partial(versions, conn, git, campaign)
        left_alone, behind = tree.follow_head(listed, read, self._progress)
        return Ending("applied", sorted(left_alone + reverted), bool(behind))

    def release(self, campaign: CampaignRecord) -> None:
        super().release(campaign)
        WorkTree(self._git, campaign).unlock()
