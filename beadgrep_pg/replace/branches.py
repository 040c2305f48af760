"""The destinations that commit to a vault's own branch. Moving it is the commit point."""

import socket
from collections.abc import Mapping
from pathlib import Path

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.progress import Progress
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.commits import author_for, versions, write_commits
from beadgrep_pg.replace.destination import BranchMoved, Destination, Ending, Job
from beadgrep_pg.replace.journal import Campaign
from beadgrep_pg.replace.target import Target, refusal, tree_entries
from beadgrep_pg.replace.worktree import WorkTree
from beadgrep_pg.sources import remote
from beadgrep_pg.sources.git import GitError, Repository, read_ref, redact, repository_at
from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.vaults import Vault
from beadgrep_pg.sync.run import mark_synced, point
from beadgrep_pg.uri import join


class BareBranch:
    """A branch that nobody has checked out."""

    _has_stamps = True
    """Whether the vault's source knows a file by its blob, and its own state by the commit."""

    def __init__(self, vault: Vault, git: Repository, progress: Progress) -> None:
        self._vault, self._git, self._progress = vault, git, progress

    def place(self, job: Job) -> Mapping[str, str | None]:
        target, git = Target(job.source), self._git
        self._author = author_for(job.intent.user, git)
        return {
            "author": self._author.name,
            "repository": str(git.common_dir),
            "work_tree": str(git.work_tree) if git.work_tree else None,
            "prefix": target.prefix,
            "ref": target.ref,
            "old_head": target.head,
        }

    def prepare(self, job: Job, campaign: Campaign) -> Campaign:
        progress, changes, stamped = self._progress, job.changes, self._has_stamps
        progress.start("Checking")
        target = Target(job.source)
        if target.head != campaign.old_head or (stamped and target.head != self._vault.commit):
            raise BranchMoved
        head, entries = write_commits(target, job, self._author, campaign.id, progress)
        campaign = journal.record(job.log, campaign, head, entries)
        progress.start("Reindexing", len(changes.listed))
        blobs = {e.path: e.new_blob for e in journal.entries(job.conn, campaign) if stamped}
        files = ((c.path, changes.read(c)[1], blobs.get(c.path)) for c in changes.listed)
        point(job.conn, self._vault, job.source, files, [c.path for c in changes.listed], progress)
        mark_synced(job.conn, self._vault, head, head if stamped else None, True)
        progress.start("Moving the branch")
        return campaign

    def publish(self, campaign: Campaign) -> BeadGrepError | None:
        try:
            self._move(campaign)
        except GitError as error:
            tip = self._tip(campaign)
            if not self._holds(tip, campaign):
                return self._refusal(error) if tip == campaign.old_head else BranchMoved()
        return None

    def finish(self, job: Job, campaign: Campaign) -> Ending:
        return "applied", []

    def recover(self, conn: Connection, campaign: Campaign) -> Ending:
        return "applied" if self._holds(self._tip(campaign), campaign) else "abandoned", []

    def release(self, campaign: Campaign) -> None:
        """The repository's lock, which the caller holds, is all that this takes."""

    def _move(self, campaign: Campaign) -> None:
        command = ("-c", "core.fsync=all", "update-ref", "-m", f"bead-grep: campaign {campaign.id}")
        self._git.run(*command, campaign.ref, str(campaign.new_head), campaign.old_head)

    def _tip(self, campaign: Campaign) -> str | None:
        return read_ref(self._git.common_dir, campaign.ref)

    def _holds(self, tip: str | None, campaign: Campaign) -> bool:
        return bool(tip and campaign.new_head and self._git.is_ancestor(campaign.new_head, tip))

    def _refusal(self, error: GitError) -> BeadGrepError:
        is_locked = ".lock" in error.stderr
        cause = "a lock file on the branch is in the way" if is_locked else "git refused"
        remedy = "If no git process is running, remove the .lock file that it left."
        return refusal(f"The branch could not be moved: {cause}.", remedy)


class RemoteBranch(BareBranch):
    """The branch at a git URL. The vault's clone follows it."""

    def _move(self, campaign: Campaign) -> None:
        lease = f"--force-with-lease={campaign.ref}:{campaign.old_head}"
        push = ("push", "-q", "--no-verify", lease, "origin", f"{campaign.new_head}:{campaign.ref}")
        self._git.run(*push, env=remote.origin(self._vault.source))
        super()._move(campaign)

    def _tip(self, campaign: Campaign) -> str | None:
        # A push may have arrived, though its answer did not.
        remote.update(self._git, self._vault.source, str(self._vault.branch))
        return super()._tip(campaign)

    def _refusal(self, error: GitError) -> BeadGrepError:
        said = error.message.replace(redact(self._vault.source), "the remote")
        remedy = "Check that the branch takes pushes."
        return refusal(f"The push was rejected, and nothing changed: {said}", remedy)


class CheckedOutBranch(BareBranch):
    """The branch of a work tree, whose files and index follow it."""

    _has_stamps = False  # A file's stats are not known before it is written.

    def prepare(self, job: Job, campaign: Campaign) -> Campaign:
        WorkTree(self._git, campaign).lock()
        return super().prepare(job, campaign)

    def finish(self, job: Job, campaign: Campaign) -> Ending:
        listed, tree = journal.entries(job.conn, campaign), WorkTree(self._git, campaign)
        by_path = {change.path: change for change in job.changes.listed}
        contents = (job.changes.read(by_path[entry.path]) for entry in listed)
        return "applied", tree.check_out(listed, contents, self._progress)

    def recover(self, conn: Connection, campaign: Campaign) -> Ending:
        state, _ = super().recover(conn, campaign)
        is_here = campaign.repository == str(self._git.common_dir)
        own = repository_at(Path(str(campaign.work_tree)))
        if not own or not (is_here or campaign.host == socket.gethostname()):
            return state, []
        git = self._git if self._git.git_dir == own.git_dir else own
        tree = WorkTree(git, campaign)
        if state != "applied" or git.head_ref() != campaign.ref:
            tree.unlock()
            return state, []
        tree.lock()
        paths = {join(campaign.prefix, e.path): e for e in journal.entries(conn, campaign)}
        # Someone may have removed our lock and gone on; what they committed stands.
        now = tree_entries(git, str(self._tip(campaign)), paths)
        listed = [e for path, e in paths.items() if now.get(path) == (e.mode, e.new_blob)]
        return state, tree.check_out(listed, versions(conn, git, campaign, listed), self._progress)

    def release(self, campaign: Campaign) -> None:
        WorkTree(self._git, campaign).unlock()


def branch_of(vault: Vault, git: Repository, has_tree: bool, progress: Progress) -> Destination:
    kind = RemoteBranch if vault.kind == "url" else CheckedOutBranch if has_tree else BareBranch
    return kind(vault, git, progress)
