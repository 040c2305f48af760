"""Finding out that a proposed campaign has reached the vault's branch."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress

from beadgrep_pg.replace import journal
from beadgrep_pg.replace.git.commits import TRAILER, trailer
from beadgrep_pg.replace.git.target import tree_entries
from beadgrep_pg.replace.journal import CampaignRecord, FileRecord
from beadgrep_pg.replace.planning.diff import take_back
from beadgrep_pg.sources import log
from beadgrep_pg.sources.git import Repository, read_ref
from beadgrep_pg.sources.runner import GitError
from beadgrep_pg.sources.text import decode
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.uri import join


def note_merges(conn: Connection, vault: int, git: Repository) -> None:
    """Record which proposals have been merged. The caller has locked the vault's row."""
    for campaign in journal.proposed(conn, vault):
        tip = read_ref(git.common_dir, str(campaign.proposed_to))
        if tip and tip != (campaign.checked_head or campaign.old_head):
            # Even if git has lost a proposal's commits, the vault must still sync.
            with suppress(GitError):
                journal.record_merge_check(conn, campaign, *_verdict(conn, git, campaign, tip))


def merged_files(
    git: Repository, campaign: CampaignRecord, listed: list[FileRecord]
) -> list[FileRecord]:
    """The files that a proposal's merge really changed. An undo must not touch the others, which
    hold someone else's work. For any other campaign, all of `listed`."""
    merge, head = campaign.checked_head, str(campaign.new_head)
    if not merge or merge == head or not git.is_ancestor(head, merge):
        return listed
    changed = _changed(git, merge, [join(campaign.prefix, entry.path) for entry in listed])
    return [entry for entry in listed if join(campaign.prefix, entry.path) in changed]


def _verdict(
    conn: Connection, git: Repository, campaign: CampaignRecord, tip: str
) -> tuple[str, str]:
    """The campaign's state, and the commit that decided it."""
    paths = {join(campaign.prefix, entry.path): entry for entry in journal.entries(conn, campaign)}
    tests = _arrival_tests(git, campaign, paths)
    if not (has_arrived := next((test for test in tests if test(tip)), None)):
        return "proposed", tip
    since = [each.commit for each in log.first_parents(git, tip, f"^{campaign.old_head}")] or [tip]
    # Bisect for the first commit that has the campaign.
    arrival = since[bisect_left(since, True, hi=len(since) - 1, key=has_arrived)]
    messages = _messages(git, arrival, "--not", f"{arrival}^1")
    # The same changes may have come with another campaign's commits.
    is_anothers = TRAILER in messages and trailer(campaign) not in messages
    # `merge -s ours` brings its commits and none of its changes.
    return "superseded" if is_anothers or not _changed(git, arrival, paths) else "applied", arrival


def _arrival_tests(
    git: Repository, campaign: CampaignRecord, paths: Mapping[str, FileRecord]
) -> list[Callable[[str], bool]]:
    """Ways to tell that a commit has the campaign, the surest first."""

    def has_commits(commit: str) -> bool:
        head = str(campaign.new_head)
        return bool(git.resolve(head)) and git.is_ancestor(head, commit)

    # A rebase or a squash makes other commits, with the same changes and often the same trailers.
    def has_trailers(commit: str) -> bool:
        found = _messages(git, f"{campaign.old_head}..{commit}").count(trailer(campaign))
        return found >= len({entry.commit for entry in paths.values()})

    def has_changes(commit: str) -> bool:
        now = _blobs(git, commit, paths)
        return all(_has_change(git, entry, now.get(path)) for path, entry in paths.items())

    return [has_commits, has_trailers, has_changes]


def _messages(git: Repository, *revisions: str) -> str:
    return git.text("log", "--no-show-signature", "--ignore-missing", "--format=%B", *revisions)


def _blobs(git: Repository, commit: str | None, paths: Collection[str]) -> dict[str, str]:
    found = tree_entries(git, commit, paths) if commit else {}
    return {path: tracked.oid for path, tracked in found.items()}


def _changed(git: Repository, commit: str, paths: Collection[str]) -> set[str]:
    """Those of `paths` in which the commit differs from its first parent."""
    before, after = (_blobs(git, each, paths) for each in (git.resolve(f"{commit}^1"), commit))
    return {path for path in paths if before.get(path) != after.get(path)}


def _has_change(git: Repository, entry: FileRecord, blob: str | None) -> bool:
    if blob in (None, entry.old_blob, entry.new_blob):
        return blob == entry.new_blob
    found = (decode(data) for data in git.blobs([entry.old_blob, entry.new_blob, blob]) if data)
    texts = [each.text for each in found if each]
    return len(texts) == 3 and take_back(*texts) is not None
