"""Telling from file stats alone that a folder has not changed."""

import hashlib
import os
import time
from collections.abc import Iterable
from pathlib import Path

from beadgrep_pg.sources.excludes import ignore_config

# A file system's clock ticks coarsely, so a second write can leave the same stats as the first.
_FINE_TICK_NS = 50_000_000
_COARSE_TICK_NS = 2_100_000_000
# Raise this when other files come to decide a snapshot. Every saved list is then made again.
_VERSION = 4


def stamp(stat: os.stat_result) -> str:
    # The change time is what catches an edit that keeps the size and restores the mtime.
    return f"{stat.st_ctime_ns:x}.{stat.st_mtime_ns:x}.{stat.st_size:x}.{stat.st_ino:x}"


def is_settled(stat: os.stat_result, now_ns: int) -> bool:
    """Whether any write after `now_ns` is sure to change these stats."""
    changed = stat.st_ctime_ns
    # A round time suggests a file system that counts in hundredths or in seconds, as FAT does.
    tick = _FINE_TICK_NS if changed % 10_000_000 else _COARSE_TICK_NS
    return now_ns - changed > tick


def stamp_of(path: str, read_ns: int | None = None) -> str | None:
    """None if there is no such file; empty if it may have changed unseen since `read_ns`."""
    stat = _stat(path)
    return stat and (stamp(stat) if read_ns is None or is_settled(stat, read_ns) else "")


def fold(stat: os.stat_result) -> int:
    """A hash of the stats. Those of a whole folder are summed, so their order does not matter."""
    return hash((stat.st_ctime_ns, stat.st_mtime_ns, stat.st_size, stat.st_ino))


def write_whole(path: Path, data: bytes) -> bool:
    """Write a file by a rename, so that no reader sees half of it. Returns whether it could."""
    scratch = path.with_suffix(f".{os.getpid()}.{time.monotonic_ns()}")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        scratch.write_bytes(data)
        scratch.replace(path)
    except OSError:
        return False
    return True


class StatList:
    """The paths that decided a folder's last snapshot, kept on disk between commands.

    While none of their stats change, no folder need be listed and no ignore rule matched.
    """

    def __init__(self, home: Path, root: Path) -> None:
        self._root = root
        self.path = home / "stats" / hashlib.sha256(os.fsencode(root)).hexdigest()[:32]

    def save(
        self, seen: Iterable[str], total: int, optional: list[str], began_ns: int
    ) -> str | None:
        """Keep the list, and return the state that `check` gives while nothing changes.

        `seen` are relative paths whose `fold`s add up to `total`. `optional` need not exist.
        """
        listed = os.fsencode("\0".join(optional) + "\0\0" + "\0".join(seen))
        stats = list(map(_stat, optional))
        if not all(is_settled(stat, began_ns) for stat in stats if stat):
            return None
        # The list only saves time: without it, each search walks the folder.
        return _state(listed, total, stats) if write_whole(self.path, listed) else None

    def is_short(self) -> bool:
        """Whether it has up to a thousand paths or so."""
        stat = _stat(str(self.path))
        return bool(stat and stat.st_size < 2**15)

    def check(self) -> str | None:
        try:
            listed = self.path.read_bytes()
            root = os.open(self._root, os.O_RDONLY | os.O_DIRECTORY)
        except OSError:
            return None
        optional, _, seen = listed.partition(b"\0\0")
        try:
            total = sum([fold(os.lstat(path, dir_fd=root)) for path in seen.split(b"\0")])
        except OSError:
            return None
        finally:
            os.close(root)
        return _state(listed, total, [_stat(path) for path in optional.split(b"\0") if path])


def _stat(path: str | bytes) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except OSError:
        return None


def _state(listed: bytes, total: int, optional: list[os.stat_result | None]) -> str:
    summary = f"{_VERSION} {ignore_config()} {total} {[stat and stamp(stat) for stat in optional]}"
    return hashlib.sha256(listed + summary.encode()).hexdigest()
