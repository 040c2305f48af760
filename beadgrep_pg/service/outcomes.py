"""What a reply says of a write that the journal holds."""

from collections.abc import Callable

from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice
from beadgrep_pg.replace import journal
from beadgrep_pg.replies import Replacement, Written
from beadgrep_pg.search.results.budget import cut, within_bytes
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.uri import make_uri


def unwritten(*, is_complete: bool) -> Written:
    """What a reply says when nothing was written."""
    return {
        "replaced_docs": 0,
        "replacement_complete": is_complete,
        "campaign_id": None,
        "replacements": [],
    }


def outcome(
    conn: Connection,
    vault: VaultRow,
    campaign: journal.CampaignRecord,
    shown: Callable[[str], str] = str,
    start: int = 0,
) -> Written:
    """What a reply says of an applied campaign."""
    listed = [_replacement(vault, entry, shown) for entry in journal.entries(conn, campaign)]
    page = list(within_bytes(listed[start:], lambda row: len(str(row).encode())))
    written: Written = {
        "replaced_docs": len(listed),
        "replacement_complete": not campaign.left_alone,
        "campaign_id": campaign.id,
        "replacements": page,
    }
    if campaign.left_alone:
        written["left_alone"] = list(map(shown, campaign.left_alone))
        written["left_alone_because"] = campaign.left_alone_because
    if campaign.branch:
        written["branch"] = campaign.branch
    if campaign.remote_said:
        written["remote_said"] = campaign.remote_said
    if (end := start + len(page)) >= len(listed):
        return written
    hint = Notice(
        NoticeCode.REPLACEMENTS_CUT,
        "The list of replacements is cut. For the rest, see the campaign's page, or "
        "GET /api/v1/campaigns/{campaign_id}?start={start}.",
        campaign_id=campaign.id,
        start=end,
    )
    return {**written, **cut(["resource_limit"], len(page), hint)}


def _replacement(
    vault: VaultRow, entry: journal.FileRecord, shown: Callable[[str], str]
) -> Replacement:
    row: Replacement = {
        "uri": make_uri(vault.name, entry.path, entry.is_document),
        "path": shown(entry.path),
        "title": entry.title,
        "commit": entry.commit,
        "previous_commit": entry.previous_commit,
    }
    return {**row, "moved_from": shown(entry.moved_from)} if entry.moved_from else row
