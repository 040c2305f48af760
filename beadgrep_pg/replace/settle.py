"""Ending a campaign whose writer has died."""

from beadgrep_pg.progress import Progress
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.branches import branch_of
from beadgrep_pg.sources.git import Repository
from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.vaults import Vault


def settle(
    conn: Connection, vault: Vault, git: Repository, campaign: journal.Campaign, progress: Progress
) -> journal.Campaign:
    """The caller holds the repository's lock alone. `vault` may be another on that repository."""
    destination = branch_of(vault, git, bool(campaign.work_tree), progress)
    return journal.close(conn, campaign, *destination.recover(conn, campaign))
