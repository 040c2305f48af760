"""Replacing one file's bytes in a single step, and the locks of a folder that git does not hold."""

import fcntl
import os
import stat as modes
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from beadgrep_pg.replace.journal import Campaign


def scratch_name(campaign: Campaign) -> str:
    return f".bead-grep-{campaign.id}"


def swap(file: str, scratch_name: str, old: bytes, new: bytes) -> bool:
    """Put `new` in place of `old`. False if the file holds neither."""
    scratch = f"{file.rpartition('/')[0]}/{scratch_name}"
    is_in_place = False
    try:
        if not modes.S_ISREG((was := os.lstat(file)).st_mode):
            return False
        with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as out:
            out.write(new)
            with suppress(PermissionError):
                os.fchown(out.fileno(), was.st_uid if os.geteuid() == 0 else -1, was.st_gid)
            os.fchmod(out.fileno(), was.st_mode)
        # Read last, to leave an editor the least time in which to be overwritten.
        with open(file, "rb", buffering=0) as current:
            there = current.readall()
        if there == old:
            os.replace(scratch, file)
            is_in_place = True
        return there in (old, new)
    except (FileNotFoundError, NotADirectoryError):
        return False
    finally:
        if not is_in_place:
            with suppress(OSError):
                os.unlink(scratch)


def sweep(top: Path, scratch_name: str, paths: Iterable[str]) -> None:
    """Remove the half-written file that a dead writer may have left beside these."""
    for folder in set(map(os.path.dirname, paths)):
        with suppress(FileNotFoundError, NotADirectoryError):
            (top / folder / scratch_name).unlink()


@contextmanager
def holding(folder: str | Path) -> Iterator[None]:
    """Hold a folder against our other processes, as `Repository.lock` holds a repository."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
