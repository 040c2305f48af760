"""Giving a repository's owner the files that root has written in it."""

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
    if os.geteuid() != 0 or owner.st_uid == 0:
        return
    # The owner decides what the names lead to. So go by descriptor, follow no symlink, and leave a
    # file with another hard link alone: it could be one of root's own.
    for folder, folders, files, descriptor in os.fwalk(common_dir):
        if folder == str(common_dir):
            folders[:] = filter(_WRITTEN.fullmatch, folders)
            files = list(filter(_WRITTEN.fullmatch, files))
        for name in folders + files:
            with suppress(FileNotFoundError, PermissionError):
                stat = os.lstat(name, dir_fd=descriptor)
                has_one_name = modes.S_ISDIR(stat.st_mode) or stat.st_nlink == 1
                is_recent = stat.st_ctime > since - _CLOCK_SLACK_SECONDS
                if stat.st_uid == 0 and has_one_name and is_recent:
                    os.chown(
                        name, owner.st_uid, owner.st_gid, dir_fd=descriptor, follow_symlinks=False
                    )
