"""Finding out that a proposed campaign has reached the vault's branch."""

from contextlib import suppress

from beadgrep_pg.replace import journal
from beadgrep_pg.replace.commits import trailer
from beadgrep_pg.replace.diff import take_back
from beadgrep_pg.replace.journal import Campaign, Entry
from beadgrep_pg.replace.target import tree_entries
from beadgrep_pg.sources.git import GitError, Repository, read_ref
from beadgrep_pg.sources.text import decode
from beadgrep_pg.store.database import Connection
from beadgrep_pg.uri import join


def note_merges(conn: Connection, vault: int, git: Repository) -> None:
    """The caller holds the vault's row."""
    for campaign in journal.proposed(conn, vault):
        tip = read_ref(git.common_dir, str(campaign.proposed_to))
        if tip and tip != (campaign.checked_head or campaign.old_head):
            # Where git has lost a proposal's commits, the vault must still sync.
            with suppress(GitError):
                journal.checked(conn, campaign, tip, _is_merged(conn, git, campaign, tip))


def _is_merged(conn: Connection, git: Repository, campaign: Campaign, tip: str) -> bool:
    if git.resolve(str(campaign.new_head)) and git.is_ancestor(str(campaign.new_head), tip):
        return True
    # A rebase or a squash makes other commits, with the same changes and often the same trailers.
    paths = {join(campaign.prefix, entry.path): entry for entry in journal.entries(conn, campaign)}
    now = {path: found.oid for path, found in tree_entries(git, tip, paths).items()}
    if all(_has_change(git, entry, now.get(path)) for path, entry in paths.items()):
        return True
    messages = git.text("log", "--no-show-signature", "--format=%B", f"{campaign.old_head}..{tip}")
    return messages.count(trailer(campaign)) >= len({entry.commit for entry in paths.values()})


def _has_change(git: Repository, entry: Entry, blob: str | None) -> bool:
    if blob in (None, entry.old_blob, entry.new_blob):
        return blob == entry.new_blob
    found = (decode(data) for data in git.blobs([entry.old_blob, entry.new_blob, blob]) if data)
    texts = [each.text for each in found if each]
    return len(texts) == 3 and take_back(*texts) is not None
