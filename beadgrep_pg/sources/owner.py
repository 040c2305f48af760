"""Leaving a repository its owner's, after root has written to it."""

import os
import re
import stat as modes
from contextlib import suppress
from pathlib import Path

_WRITTEN = re.compile(r"objects|refs|logs|reftable|worktrees|sharedindex\..*")
_CLOCK_SLACK_SECONDS = 300


def hand_back(common_dir: Path, since: float) -> None:
    """Give the owner the objects, refs and logs that root has made since that time."""
    owner = common_dir.stat()
    if os.geteuid() or not owner.st_uid:
        return
    # By descriptor, and through no link, since the owner decides what the names lead to.
    for folder, folders, files, descriptor in os.fwalk(common_dir):
        if folder == str(common_dir):
            folders[:], files = (
                filter(_WRITTEN.fullmatch, folders),
                list(filter(_WRITTEN.fullmatch, files)),
            )
        for name in folders + files:
            with suppress(FileNotFoundError, PermissionError):
                stat = os.lstat(name, dir_fd=descriptor)
                is_only_here = modes.S_ISDIR(stat.st_mode) or stat.st_nlink == 1
                if (
                    not stat.st_uid
                    and is_only_here
                    and stat.st_ctime > since - _CLOCK_SLACK_SECONDS
                ):
                    os.chown(
                        name, owner.st_uid, owner.st_gid, dir_fd=descriptor, follow_symlinks=False
                    )
