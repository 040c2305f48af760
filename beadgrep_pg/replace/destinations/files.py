"""Replacing files' bytes, each in a single step, and holding a folder that is not in git."""

import fcntl
import math
import os
import stat as modes
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from beadgrep_pg.progress import Progress
from beadgrep_pg.replace.destinations import attributes
from beadgrep_pg.replace.destinations.renames import rename_all
from beadgrep_pg.replace.journal import CampaignRecord
from beadgrep_pg.replace.planning.merging import has_change

WRITER_THREADS = 4
"""How many files are written at once."""
_MIN_FILES_FOR_THREADS = 32
_BATCH_BYTES = 4 * 2**20


def scratch_name(campaign: CampaignRecord) -> str:
    """Under this name a file's new bytes are written beside it, before the rename."""
    return f".bead-grep-{campaign.id}"


class Swap(NamedTuple):
    """Give the file at `path` the bytes `new`, if it still has `old`."""

    path: str
    old: bytes
    new: bytes


def swap_all(
    top: Path,
    scratch_name: str,
    swaps: Iterable[Swap],
    progress: Progress,
    moves: Mapping[str, str],
) -> set[str]:
    """Make the `moves`, from old path to new, and then the swaps. Returns the paths that someone
    else has changed first, which are left alone."""
    left_alone = rename_all(top, moves)
    swaps = (each for each in swaps if each.old != each.new and each.path not in left_alone)

    @cache
    def is_behind_symlink(folder: str) -> bool:
        return (top / folder).resolve() != top.resolve() / folder

    def work(thread: int, share: Sequence[Swap]) -> None:
        scratch = _scratch_for_thread(scratch_name, thread)
        for path, old, new in share:
            file = f"{top}/{path}"
            if is_behind_symlink(os.path.dirname(path)) or not _swap(file, scratch, old, new):
                left_alone.add(path)

    with ThreadPoolExecutor(WRITER_THREADS) as pool:
        for batch in _batches(swaps):
            if len(batch) < _MIN_FILES_FOR_THREADS:
                for each in batch:
                    work(0, [each])
                    progress.advance()
                continue
            # A rename over a file waits for the disk, and those waits can overlap.
            size = math.ceil(len(batch) / WRITER_THREADS)
            shares = (batch[start : start + size] for start in range(0, len(batch), size))
            list(pool.map(work, range(WRITER_THREADS), shares))
            progress.advance(len(batch))
    return left_alone


def _batches(swaps: Iterable[Swap]) -> Iterator[list[Swap]]:
    batch, size = [], 0
    for each in swaps:
        batch.append(each)
        size += len(each.old) + len(each.new)
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _scratch_for_thread(scratch_name: str, thread: int) -> str:
    return f"{scratch_name}-{thread}" if thread else scratch_name


def _swap(file: str, scratch_name: str, old: bytes, new: bytes) -> bool:
    """Put `new` in place of `old`. Returns whether the file now has that change."""
    scratch = f"{file.rpartition('/')[0]}/{scratch_name}"
    is_in_place = False
    try:
        if not modes.S_ISREG((status := os.lstat(file)).st_mode):
            return False
        # An earlier try may have written it, and the disk may have no room to write it again.
        if (current := _read(file)) != old:
            return has_change(old, new, current)
        if status.st_nlink > 1:  # It was linked after the change was checked.
            return False
        with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as out:
            out.write(new)
            out.flush()
            attributes.give(out.fileno(), attributes.read(file, status))
        # Read again, to leave an editor the least time in which to be overwritten.
        if (current := _read(file)) != old:
            return has_change(old, new, current)
        os.replace(scratch, file)
        is_in_place = True
        return True
    except (FileNotFoundError, NotADirectoryError):
        return False
    finally:
        if not is_in_place:
            with suppress(OSError):
                os.unlink(scratch)


def _read(file: str) -> bytes:
    with open(file, "rb", buffering=0) as opened:
        return opened.readall()


def sweep(top: Path, scratch_name: str, paths: Iterable[str]) -> None:
    """Remove the half-written file that a dead writer may have left beside these."""
    for folder, thread in product(set(map(os.path.dirname, paths)), range(WRITER_THREADS)):
        with suppress(FileNotFoundError, NotADirectoryError):
            (top / folder / _scratch_for_thread(scratch_name, thread)).unlink()


@contextmanager
def holding(folder: str | Path) -> Iterator[None]:
    """Hold a folder against our other processes, as `Repository.lock` holds a repository."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
