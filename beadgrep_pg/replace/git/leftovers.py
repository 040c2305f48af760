"""The scratch files and ref locks that a killed campaign leaves in a repository."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from beadgrep_pg.replace.journal import CampaignRecord
from beadgrep_pg.sources.git import Repository
from beadgrep_pg.sources.owner import hand_back
from beadgrep_pg.sources.runner import GitError

# Git holds a ref's lock for milliseconds, and takes it soon after it starts.
_ABANDONED_SECONDS = 1.0
_TAKEN_WITHIN_SECONDS = 120.0


def scratch_pack(git: Repository, campaign: CampaignRecord) -> Path:
    """Named so that `git gc` would remove it, if we never came back."""
    return git.common_dir / "objects" / "pack" / f"tmp_pack_bead-grep-{campaign.id}"


@contextmanager
def moving(git: Repository, campaign: CampaignRecord) -> Iterator[None]:
    """Keep a marker file while git moves the branch.

    Git's lock files do not say whose they are. If the marker outlives git, `clear` takes the locks
    that date from that time for ours.
    """
    _marker(git, campaign).touch()
    try:
        yield
    except GitError as error:
        # Keep the marker if git was killed. If the receiving end was, a push says it "hung up".
        if not error.was_killed and not re.search("hung up|disconnect", error.stderr):
            _marker(git, campaign).unlink()
        raise
    _marker(git, campaign).unlink()


def clear(git: Repository, campaign: CampaignRecord, holder: Repository | None) -> None:
    """Remove the campaign's leftovers, once its git processes have ended.

    `holder` is the repository in which they may have locked the branch, if it is on this machine.
    """
    marker, pack = _marker(git, campaign), scratch_pack(git, campaign)
    if holder and marker.exists():
        _break_locks(holder, campaign, marker.stat().st_mtime)
    for file in (marker, pack, Path(f"{pack}.index")):
        if file.exists():
            file.unlink()
    hand_back(git.common_dir, min(campaign.created_at.timestamp(), time.time()))


def _marker(git: Repository, campaign: CampaignRecord) -> Path:
    return git.common_dir / f".bead-grep-{campaign.id}.moving"


def _break_locks(git: Repository, campaign: CampaignRecord, began: float) -> None:
    """Remove the ref locks that date from our attempt, name no other commit, and lie unchanged."""
    on_branch = git.common_dir / f"{campaign.ref}.lock"
    locks = {on_branch, git.git_dir / "HEAD.lock"}
    for folder in (git.common_dir, git.git_dir):
        locks.update(folder.glob("reftable/*.lock"))
    found = {lock: identity for lock in locks if (identity := _identity(lock))}
    ours = [lock for lock, (_, at) in found.items() if 0 <= at - began <= _TAKEN_WITHIN_SECONDS]
    with suppress(FileNotFoundError, NotADirectoryError):
        if not f"{campaign.new_head}\n".encode().startswith(on_branch.read_bytes()):
            return
    if ours:
        # A live git would be done with its lock within this wait.
        age = time.time() - max(found[lock].modified for lock in ours)
        time.sleep(min(max(_ABANDONED_SECONDS - age, 0), _ABANDONED_SECONDS))
    for lock in ours:
        if _identity(lock) == found[lock]:
            lock.unlink(missing_ok=True)


class _Identity(NamedTuple):
    inode: int
    modified: float


def _identity(file: Path) -> _Identity | None:
    with suppress(FileNotFoundError, NotADirectoryError):
        stat = file.stat()
        return _Identity(stat.st_ino, stat.st_mtime)
    return None
