"""The live bytes of a folder, or of one file, as a source."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.sources.dotignore import IgnoreList
from beadgrep_pg.sources.git import Repository, find_repository
from beadgrep_pg.sources.problems import Problem
from beadgrep_pg.sources.snapshot import Entry, Snapshot, gone
from beadgrep_pg.sources.stats import StatList, stamp_of
from beadgrep_pg.sources.text import MAX_FILE_BYTES, unless_pointer
from beadgrep_pg.sources.walk import Walk

# Up to these sizes, a folder is indexed while its first search waits.
_SMALL_FILES = 300
_SMALL_BYTES = 2**19
LINK_IGNORE = ".linkignore"
"""At a vault's root: globs for the links that are never reported as broken."""


class Folder:
    def __init__(self, source: Path, home: Path) -> None:
        if not os.path.exists(source):
            raise gone(f"folder {source}")
        self.only_file = None if source.is_dir() else source.name
        self.root = source.parent if self.only_file else source
        self.repository: Repository | None = find_repository(self.root)
        top = self.repository and self.repository.work_tree
        self.prefix = "/".join(self.root.parts[len(top.parts) :]) if top else ""
        self.on_folder: Callable[[str], None] | None = None
        """Told of each folder before a snapshot lists it."""
        self.consulted: dict[str, str | None] = {}
        """The stamps of the ignore files and git indexes that the last snapshot read."""
        self.hinging: set[str] = set()
        """With `on_folder`: the paths that are in the vault, or not, by whether git tracks them."""
        self.linked: dict[str, str | None] = {}
        """The stamps of the last snapshot's files that have other names, as hard links."""
        self._home = home
        self._source = source
        self._same_repository: dict[str, bool] = {}

    @cached_property
    def _stats(self) -> StatList:
        return StatList(self._home, self._source)

    @property
    def folders_above(self) -> list[Path]:
        """The folders above this one that may hold a site's settings: all up to the repository's
        top, or outside git only its parent."""
        depth = len(Path(self.prefix).parts) if self.repository else 1
        return list(self.root.parents[:depth])

    def state(self) -> str | None:
        stats = self._stats.check()
        return stats and f"{stats} {self.commit()}"

    def snapshot(self, within: Collection[str] | None = None) -> Snapshot:
        commit = self.commit()
        walk = self.walk([""] if within is None else within)
        IgnoreList(self._home, self._source).save(walk.ignore_files, within)
        if not self.only_file:  # It counts even if it is no file of the vault.
            walk.consulted.append(str(self.root / LINK_IGNORE))
        # One that changed during the walk gets a stamp that nothing equals.
        self.consulted = {path: stamp_of(path, walk.began_ns) for path in walk.consulted}
        self.linked = walk.linked
        self.hinging = {os.path.relpath(path, self.root) for path in walk.asked}
        stats = None
        if within is None and walk.settled:
            stats = self._stats.save(walk.seen, walk.total, walk.consulted, walk.began_ns)
        return Snapshot(walk.entries, commit, stats and f"{stats} {commit}")

    def walk(
        self,
        paths: Collection[str],
        hidden: bool = False,
        ignored: bool = False,
        unhides: Callable[[str], bool] | None = None,
        is_for_search: bool = False,
    ) -> Walk:
        walk = Walk(self.root, self._home, self.on_folder, hidden, ignored, unhides, is_for_search)
        try:
            if self.only_file:
                walk.add_file(self.only_file)
            else:
                for path in paths:
                    walk.visit(path)
        except OSError as error:
            cause = f"Cannot read {self.root}: {error.strerror}."
            raise BeadGrepError("unavailable", cause, "Check its permissions.") from None
        return walk

    def is_quick_to_check(self) -> bool:
        """Whether `state` has so few stats to take that a watch would save nothing."""
        return self._stats.is_short()

    def is_large(self) -> bool:
        """Whether indexing it would keep someone waiting. It looks only as far as it must."""
        walk = Walk(self.root, self._home)
        if self.only_file:
            return os.path.getsize(self.root / self.only_file) > _SMALL_BYTES
        with suppress(OSError):
            for _ in walk.folders(""):
                sizes = [entry.size for entry in walk.entries.values() if not entry.problem]
                if len(sizes) > _SMALL_FILES or sum(sizes) > _SMALL_BYTES:
                    return True
        return False

    def read(self, entries: Mapping[str, Entry]) -> Iterator[tuple[str, bytes | Problem]]:
        for path in entries:
            yield path, _read(f"{self.root}/{path}")

    def holds_folder(self, path: str) -> bool:
        """Whether this source has the same files at `path` as a source rooted there would."""
        rules = None if self.only_file else self._probe.rules_inside(path)
        return rules is not None and not rules.tracked_only

    def holds_file(self, path: str) -> bool:
        return not self.only_file and self._probe.admits_file(path)

    @cached_property
    def _probe(self) -> Walk:
        """One walk for every question, so that each folder's ignore rules are read once."""
        return Walk(self.root, self._home)

    def shares_repository(self, folder: str) -> bool:
        """Whether `folder` is in this source's repository, and not in one nested inside it."""
        if folder not in self._same_repository:
            inner, own = find_repository(self.root / folder), self.repository
            self._same_repository[folder] = (inner and inner.git_dir) == (own and own.git_dir)
        return self._same_repository[folder]

    def commit(self) -> str | None:
        return self.repository.head() if self.repository else None


def _read(path: str) -> bytes | Problem:
    try:
        # What was a file when listed may be a link or a pipe by now.
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        try:
            if (size := os.fstat(descriptor).st_size) > MAX_FILE_BYTES:
                return Problem.TOO_LARGE
            data = os.read(descriptor, size + 1)
            if len(data) != size:  # It is being written.
                with open(descriptor, "rb", closefd=False) as file:
                    data += file.read(MAX_FILE_BYTES) or b""
            return unless_pointer(data)
        finally:
            os.close(descriptor)
    except OSError:
        return Problem.UNREADABLE
