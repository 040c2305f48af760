"""Knowing from the kernel which paths of a folder have changed, so that no search walks it."""

import os
import re
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from beadgrep_pg.sources.excludes import ignore_config
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.stats import stamp_of
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.uri import join

if sys.platform == "linux":
    from inotify_simple import INotify, flags

    _EVENTS = flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.CREATE | flags.DELETE
    _EVENTS |= flags.MOVED_FROM | flags.MOVED_TO
    _MASK = _EVENTS | flags.ONLYDIR | flags.DONT_FOLLOW | flags.EXCL_UNLINK

# On these file systems, a write by another machine raises no event here.
_BLIND = re.compile(
    "nfs|cifs|smb|fuse|9p|virtiofs|ceph|gfs|ocfs|lustre|afs|vboxsf|drvfs|fakeowner|gpfs|beegfs"
)
_MAX_PATHS = 5000


class Watch:
    """What is known of one vault's folder since its last sync."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.dirty: set[str] | None = None
        """The paths that have changed, or None if any may have."""
        self.blind = False
        """Events are missed: the file system is remote, or the kernel is out of watches."""
        self.generation = 0
        """The vault's, when this process last found it fresh."""
        self.root: tuple[int, int] | None = None
        """The folder's device and inode, which change if another folder takes its place."""
        self.consulted: dict[str, str | None] = {}
        """The stamps of the ignore files and git indexes that decided which files it has."""
        self.hinging: set[str] = set()
        """The paths that a change to a git index could let in or shut out."""
        self.linked: dict[str, str | None] = {}
        """A write through a file's other name raises no event for this one, so these get a stat."""

    def mark(self, paths: Collection[str]) -> None:
        """Add to `dirty`. The empty path stands for the whole folder."""
        if self.dirty is not None and all(path and path.isprintable() for path in paths):
            self.dirty.update(paths)
            if len(self.dirty) <= _MAX_PATHS:
                return
        self.dirty = None


class Watcher:
    """One inotify queue for all vaults, drained before each search rather than by a thread."""

    def __init__(self) -> None:
        self._queue = INotify()
        self._lock = threading.Lock()
        self._watches: dict[tuple[str, str], Watch] = defaultdict(Watch)
        self._folders: dict[int, dict[Watch, str]] = defaultdict(dict)
        self._local: dict[int, bool] = {}

    @classmethod
    def if_available(cls) -> "Watcher | None":
        with suppress(OSError):
            return cls() if sys.platform == "linux" else None
        return None

    def close(self) -> None:
        self._queue.close()

    def keep_only(self, vaults: list[VaultRow]) -> None:
        """Give back the kernel's watches of vaults that are gone."""
        wanted = {(vault.key, vault.source) for vault in vaults}
        with self._lock:
            for key in self._watches.keys() - wanted:
                self._release(self._watches.pop(key))

    @contextmanager
    def watching(self, vault: VaultRow) -> Iterator[Watch]:
        """Hold it through a sync, or another thread could find it clean before that commits."""
        with self._lock:
            watch = self._watches[vault.key, vault.source]
        with watch.lock:
            yield watch

    def is_clean(self, watch: Watch, vault: VaultRow, folder: Folder) -> bool:
        now = time.time_ns()
        changed = [path for path, stamp in watch.consulted.items() if stamp_of(path) != stamp]
        linked = [p for p, stamp in watch.linked.items() if stamp_of(f"{folder.root}/{p}") != stamp]
        # A lower generation means that the database has been restored from an earlier time.
        is_other = vault.generation < watch.generation or _identity(folder.root) != watch.root
        is_other |= vault.ignore_config != ignore_config()
        with self._lock:
            self._drain()
            watch.mark(linked)
            if is_other or any(not path.endswith("/index") for path in changed):
                watch.dirty = None
            elif changed:  # Only git's index, as after every commit.
                watch.consulted |= {path: stamp_of(path, now) for path in changed}
                watch.mark(watch.hinging)
        return watch.dirty == set() and folder.commit() == vault.commit

    @contextmanager
    def taking(self, watch: Watch, folder: Folder) -> Iterator[set[str] | None]:
        """The paths to sync, or None for all. They stay dirty unless the block succeeds."""
        with self._lock:
            self._drain()
            paths, watch.dirty = watch.dirty, set()
        if paths is None:
            watch.root, watch.consulted, watch.hinging = _identity(folder.root), {}, set()
        folder.on_folder = lambda path: self._add(watch, folder.root, path)
        try:
            yield paths
            watch.consulted = folder.consulted | watch.consulted
            watch.hinging |= folder.hinging
            if paths is None:
                watch.linked = folder.linked
            elif folder.linked.keys() - watch.linked.keys():
                watch.dirty = None  # Only a whole walk finds a new link's other names.
            else:
                watch.linked = {p: s for p, s in watch.linked.items() if p not in paths}
                watch.linked |= folder.linked
        except BaseException:
            watch.dirty = None
            raise

    def _add(self, watch: Watch, root: Path, path: str) -> None:
        """Called before the folder is listed, so that no new file falls between the two."""
        if watch.blind:
            return
        place = f"{root}/{path or '.'}"  # The dot follows a root that has become a link.
        with self._lock:
            try:
                if self._is_local(os.lstat(place).st_dev):
                    self._folders[self._queue.add_watch(place, _MASK)][watch] = path
                    return
            except (FileNotFoundError, NotADirectoryError, PermissionError):
                if not path:  # Any other folder has a parent whose watch tells when that changes.
                    watch.dirty = None
                return
            except OSError:
                pass  # Out of watches.
            watch.blind = True
            self._release(watch)

    def _release(self, watch: Watch) -> None:
        for descriptor, users in list(self._folders.items()):
            if users.pop(watch, None) is not None and not users:
                del self._folders[descriptor]
                with suppress(OSError):
                    self._queue.rm_watch(descriptor)

    def _is_local(self, device: int) -> bool:
        if device not in self._local:
            number = f"{os.major(device)}:{os.minor(device)}"
            mounts = Path("/proc/self/mountinfo").read_text(errors="replace").splitlines()
            kinds = [line.partition(" - ")[2] for line in mounts if line.split()[2] == number]
            self._local[device] = not any(map(_BLIND.match, kinds))
        return self._local[device]

    def _drain(self) -> None:
        for descriptor, mask, _, name in self._queue.read(timeout=0):
            if mask & (flags.Q_OVERFLOW | flags.UNMOUNT):
                for watch in self._watches.values():
                    watch.dirty = None
            elif mask & flags.IGNORED:
                # The folder is gone. One made in its place may have the same inode, but no watch.
                for watch, folder in self._folders.pop(descriptor, {}).items():
                    watch.mark([folder])
            for watch, folder in self._folders.get(descriptor, {}).items():
                # These two names change the rules for everything beside them.
                watch.mark([folder if name in (".gitignore", ".git") else join(folder, name)])


def _identity(path: Path) -> tuple[int, int]:
    stat = path.stat()
    return stat.st_dev, stat.st_ino
