"""A campaign that is past its commit point, and whose files cannot all be written yet."""

import os
from typing import Any

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.notice_codes import NoticeCode, Reason
from beadgrep_pg.notices import Notice, joined
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.checks.space import is_disk_full
from beadgrep_pg.replace.journal import CampaignRecord
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.vaults import VaultRow


class Pending(BeadGrepError):
    """A campaign passed its commit point, but its files could not be written. It stays prepared in
    the journal, and each later use of the vault tries to finish it."""

    def __init__(self, campaign: CampaignRecord, error: OSError | BeadGrepError) -> None:
        if is_disk_full(error):
            cause, remedy = "the disk is full", "Free some space"
        elif isinstance(error, OSError):
            # By the file's name alone, since a tenant may not know where the vault lies.
            file = error.filename2 or error.filename
            name = f"{os.path.basename(file)}: " if isinstance(file, str) else ""
            cause, remedy = f"{name}{error.strerror}", "Mend that"
        else:
            cause, remedy = error.message.rstrip("."), "Mend that"
        hint = f"{remedy}, and the next command that uses the vault will finish it."
        if campaign.commits and campaign.work_tree:
            hint += " Until then git shows the other files as modified: do not commit them."
        super().__init__(
            "unavailable",
            f"Campaign {campaign.id} is pending, and only some files may have changed: {cause}.",
            hint,
            {"campaign_id": campaign.id, "pending": True},
            Reason.PENDING,
        )


def pending_warnings(conn: Connection, vault: VaultRow, caller: Caller) -> list[Notice]:
    """For a search: a warning of each pending campaign in the vault that the caller may see."""
    return [
        Notice(
            NoticeCode.CAMPAIGN_PENDING,
            "Campaign {campaign_id} is pending in {vault}: only some of its files may have the "
            "new text.",
            campaign_id=campaign.id,
            vault=vault.name,
        )
        for campaign in journal.prepared(conn, vault.id)
        if campaign.is_pending and journal.visible(conn, [vault], caller, 1, campaign.id)
    ]


class Blocked(BeadGrepError):
    """A write is refused, since it would be planned on files that are half changed."""

    def __init__(self, cause: str, remedy: str | None, details: dict[str, Any] | None = None):
        super().__init__("conflict", joined(["Nothing was written.", cause]), remedy, details)
