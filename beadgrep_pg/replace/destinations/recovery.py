"""Choosing a campaign's destination, and ending a campaign whose writer has died."""

from beadgrep_pg.progress import Progress
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.destinations.branches import BareBranch, CheckedOutBranch, RemoteBranch
from beadgrep_pg.replace.destinations.destination import Destination
from beadgrep_pg.replace.destinations.proposals import Proposal, RemoteProposal
from beadgrep_pg.replace.destinations.uncommitted import Uncommitted
from beadgrep_pg.replace.git.target import repository_of, require_in_place
from beadgrep_pg.sources.branch import Branch
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.vaults import VaultRow


def destination_for(
    vault: VaultRow,
    source: Folder | Branch,
    progress: Progress,
    *,
    commits: bool,
    proposes: bool,
    has_tree: bool,
) -> Destination:
    if not commits:
        return Uncommitted(vault, source, progress)
    kind = Proposal if proposes else CheckedOutBranch if has_tree else BareBranch
    if vault.kind == "url":
        kind = RemoteProposal if proposes else RemoteBranch
    return kind(vault, repository_of(source), progress)


def settle(
    conn: Connection,
    vault: VaultRow,
    source: Folder | Branch,
    campaign: journal.CampaignRecord,
    progress: Progress,
) -> journal.CampaignRecord:
    """The caller holds the repository's lock alone. `vault` may be another on that repository.

    Raises `Pending` if the campaign has taken effect, and its files still cannot be written.
    """
    if campaign.work_tree:
        require_in_place(vault.source)
    destination = destination_for(
        vault,
        source,
        progress,
        commits=campaign.commits,
        proposes=bool(campaign.proposed_to),
        has_tree=bool(campaign.work_tree),
    )
    return journal.close(conn, campaign, destination.recover(conn, campaign))
