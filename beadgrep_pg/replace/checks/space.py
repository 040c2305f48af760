"""Refusing a change that the disk, or the vault's `max_bytes`, has no room for."""

import errno
import os
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.replace.destinations.files import WRITER_THREADS
from beadgrep_pg.replace.planning.changes import Changes, FileChange
from beadgrep_pg.sources.runner import GitError
from beadgrep_pg.sources.snapshot import Source
from beadgrep_pg.store.vaults import VaultRow

_FULL = (errno.ENOSPC, errno.EDQUOT)
# For git's ref, its log, and the entries of new files in their folders.
_SPARE_BLOCKS = _SPARE_INODES = 8


class DiskFull(BeadGrepError):
    """Raised only before the commit point."""

    def __init__(self, cause: str = "The disk is full") -> None:
        remedy = "Free some space, and try again."
        super().__init__("unavailable", f"{cause}. Nothing was written.", remedy)


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, GitError):
        # Git has no exit status for it. It prints the errno's text, or words of its own.
        phrases = (*map(os.strerror, _FULL), "Out of diskspace")
        return any(phrase in error.stderr for phrase in phrases)
    return isinstance(error, OSError) and error.errno in _FULL


def require_disk_space(top: Path, changes: Mapping[str, FileChange]) -> None:
    """`changes` is by path below `top`. A quota, or another program's writes, cannot be known."""
    by_folder = defaultdict(list)
    for path, change in changes.items():
        by_folder[os.path.dirname(path)].append(change)
    # A folder may be a mount point, so there is one sum for each file system.
    disks: dict[int, tuple[os.statvfs_result, list[FileChange]]] = {}
    for folder, inside in by_folder.items():
        if (place := top / folder).is_dir():
            disks.setdefault(place.stat().st_dev, (os.statvfs(place), []))[1].extend(inside)
    for disk, listed in disks.values():
        # A file system that has no limit, or does not know it, gives its total as 0.
        free = disk.f_bfree if os.geteuid() == 0 else disk.f_bavail
        if disk.f_blocks and free < (needed := _blocks_needed(listed, disk.f_frsize)):
            raise DiskFull(
                f"The disk is too full: the new files need {needed * disk.f_frsize:,} bytes, "
                f"and it has {free * disk.f_frsize:,} free"
            )
        if disk.f_files and disk.f_favail < _SPARE_INODES:
            raise DiskFull("The disk is too full: it has no inodes left")


def _blocks_needed(changes: list[FileChange], block_size: int) -> int:
    def blocks(size: int) -> int:
        return -(-size // block_size)

    # A file that shrinks is not counted as freeing space, since it may be written last.
    growth = sum(max(blocks(c.new_size) - blocks(c.old_size), 0) for c in changes)
    # An old file stays until its new version is whole, and several are written at once.
    overlap = sorted(blocks(min(c.old_size, c.new_size)) for c in changes)[-WRITER_THREADS:]
    return growth + sum(overlap) + _SPARE_BLOCKS


def require_within_cap(vault: VaultRow, source: Source, changes: Changes) -> None:
    """Refuse growth past `max_bytes`. Every later sync would fail, and so would an undo."""
    growth = sum(change.new_size - change.old_size for change in changes.listed)
    if not vault.max_bytes or growth <= 0:
        return
    size = sum(entry.size for entry in source.snapshot().entries.values() if not entry.problem)
    if size + growth > vault.max_bytes:
        # The vault's size is left out, since a narrowed token may not know it.
        raise BeadGrepError(
            "too_large",
            f"The change adds {growth:,} bytes, which would take the vault past its max_bytes of "
            f"{vault.max_bytes:,}. Nothing was written.",
            "Use a shorter text, remove some files, or have its max_bytes raised.",
        )
