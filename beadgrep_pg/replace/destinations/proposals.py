"""The destinations that commit to a new branch, for someone to review and merge."""

from collections.abc import Mapping

from beadgrep_pg.errors import BeadGrepError, invalid
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.destinations.branches import BareBranch, RemoteBranch
from beadgrep_pg.replace.destinations.destination import Ending, Job
from beadgrep_pg.replace.git.target import refusal, refuse_if_checked_out
from beadgrep_pg.replace.journal import CampaignRecord
from beadgrep_pg.sources import remote
from beadgrep_pg.sources.git import Repository
from beadgrep_pg.sources.runner import GitError
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.vaults import VaultRow


class Proposal(BareBranch):
    """A branch beside the vault's own. The vault's files and index stay as they are."""

    _success = "proposed"

    def journal_columns(self, job: Job) -> Mapping[str, str | None]:
        columns = dict(super().journal_columns(job))
        name = job.intent.branch
        ref = f"refs/heads/{name}"
        if ref == columns["ref"]:
            remedy = "Name a new branch, or leave the option out."
            raise invalid(f"{name} is the vault's own branch.", remedy)
        self._knows_files_by_blob = not self._git.work_tree
        self._expected = branch_tip(self._vault, self._git, ref)
        if self._expected:  # The branch exists. Only the same user's earlier proposal is replaced.
            earlier = journal.proposed_as(job.conn, self._vault.id, ref, self._expected)
            if not earlier or earlier.user_name != job.intent.caller.user:
                raise _taken(ref)
            if earlier.state == "proposed" and not _is_repeat(job, earlier):
                cause = f"Another change waits on the branch {name}, as campaign {earlier.id}."
                raise refusal(cause, "Choose another name, or delete that branch.")
            refuse_if_checked_out(self._git, ref, "Switch to another branch there first.")
        return columns | {"ref": ref, "proposed_to": columns["ref"], "work_tree": None}

    def _reindex(self, job: Job, campaign: CampaignRecord) -> None:
        """There is nothing to index until the branch is merged, and then a sync does it."""

    def recover(self, conn: Connection, campaign: CampaignRecord) -> Ending:
        ending = super().recover(conn, campaign)
        # It may have been merged since, and its branch deleted. `note_merges` judges that.
        is_merged = self._has_commits(self._git.tip(str(campaign.proposed_to)), campaign)
        return Ending("proposed") if is_merged else ending

    def _moved(self, campaign: CampaignRecord) -> BeadGrepError:
        return _taken(campaign.ref)

    def _refusal(self, error: GitError) -> BeadGrepError:
        if "exists; cannot create" in error.stderr:
            cause = "The branch's name is a folder of another's, or lies inside another's."
            return refusal(cause, "Choose another name.")
        return super()._refusal(error)


class RemoteProposal(Proposal, RemoteBranch):
    """A branch for review that is pushed to a git URL."""

    def _tip(self, campaign: CampaignRecord) -> str | None:
        tip = branch_tip(self._vault, self._git, campaign.ref)
        if tip and not self._git.resolve(tip):  # Someone may have added to our commits.
            remote.fetch_objects(self._git, self._vault.source, campaign.ref)
        return tip

    def _follow(self, campaign: CampaignRecord) -> None:
        # Keep the commits in our clone: an undo reads them, and after a squash no branch has them.
        remote.follow(self._git, f"refs/proposals/{campaign.id}", str(campaign.new_head))


def branch_tip(vault: VaultRow, git: Repository, ref: str) -> str | None:
    """Where a branch is now. A git URL's clone has only the vault's own."""
    return remote.tip(git, vault.source, ref) if vault.kind == "url" else git.tip(ref)


def _is_repeat(job: Job, earlier: CampaignRecord) -> bool:
    """Whether the job revises that proposal: it has the same name, or the same patterns."""
    then = [rule.get("pattern") for rule in journal.stored_rules(job.conn, earlier)]
    now = [rule.get("pattern") for rule in job.intent.rules]
    return earlier.name == job.intent.name or (then == now and None not in now)


def _taken(ref: str) -> BeadGrepError:
    return refusal(
        f"Someone else has made or moved the branch {ref.removeprefix('refs/heads/')}, and it "
        f"is left as it is.",
        "Choose another name, or delete that branch.",
    )
