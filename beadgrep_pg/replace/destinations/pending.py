"""A campaign that is past its commit point, and whose files cannot all be written yet."""

import os
from typing import Any

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.notice_codes import Reason
from beadgrep_pg.notices import joined
from beadgrep_pg.replace.checks.space import is_disk_full
from beadgrep_pg.replace.journal import CampaignRecord


class Pending(BeadGrepError):
    """It stays prepared in the journal, and each later use of the vault tries to finish it."""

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


class Blocked(BeadGrepError):
    """A write is refused, since it would be planned on files that are half changed."""

    def __init__(self, cause: str, remedy: str | None, details: dict[str, Any] | None = None):
        super().__init__("conflict", joined(["Nothing was written.", cause]), remedy, details)
