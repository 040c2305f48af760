"""What a campaign puts in a repository for a moment, and a kill would leave there."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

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
    """Leave word that git is taking locks for us, since its lock files name no holder."""
    _notice(git, campaign).touch()
    try:
        yield
    except GitError as error:
        # Of a killed receiving end, a push only says that it went away.
        if not error.was_killed and not re.search("hung up|disconnect", error.stderr):
            _notice(git, campaign).unlink()
        raise
    _notice(git, campaign).unlink()


def clear(git: Repository, campaign: CampaignRecord, holder: Repository | None) -> None:
    """The campaign's git processes have ended. `holder` is where they may have locked the ref."""
    notice, pack = _notice(git, campaign), scratch_pack(git, campaign)
    if holder and notice.exists():
        _break_locks(holder, campaign, notice.stat().st_mtime)
    for file in (notice, pack, Path(f"{pack}.index")):
        if file.exists():
            file.unlink()
    hand_back(git.common_dir, min(campaign.created_at.timestamp(), time.time()))


def _notice(git: Repository, campaign: CampaignRecord) -> Path:
    return git.common_dir / f".bead-grep-{campaign.id}.moving"


def _break_locks(git: Repository, campaign: CampaignRecord, began: float) -> None:
    """Remove those that date from our attempt, hold no other commit, and have stopped changing."""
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
        age = time.time() - max(found[lock][1] for lock in ours)
        time.sleep(min(max(_ABANDONED_SECONDS - age, 0), _ABANDONED_SECONDS))
    for lock in ours:
        if _identity(lock) == found[lock]:
            lock.unlink(missing_ok=True)


def _identity(file: Path) -> tuple[int, float] | None:
    with suppress(FileNotFoundError, NotADirectoryError):
        stat = file.stat()
        return stat.st_ino, stat.st_mtime
    return None
