"""A commit's trees, as files in them get new blobs.

Unless files move, no name or mode changes. So a tree keeps its size, and only ids in it are
overwritten. That makes each version's delta known in advance, where `git fast-import` sorts and
compares the whole tree for every commit.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import NamedTuple

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.replace.git.pack import Pack
from beadgrep_pg.sources.git import Repository
from beadgrep_pg.uri import join

# A tree's versions are stored in runs of this many. Inside a run, each is a delta against the one
# before. A run's first is a delta against the previous run's first, and every 25th run starts with
# a whole tree. So no chain is longer than 50, git's usual limit, past which a push would recompute.
_RUN = 25
_FOLDER_MODE = b"40000"


class _Tree:
    """One folder's tree, which is changed in place and stored once for each version."""

    def __init__(self, pack: Pack, data: bytes, names: set[bytes]) -> None:
        self._pack, self._data = pack, bytearray(data)
        self._hasher, self._hashed = pack.hasher("tree", len(data)), 0
        self._width = width = self._hasher.digest_size
        entries = re.finditer(rb"(?s)\d+ ([^\0]+)\0.{%d}" % width, data)
        # Where in the tree's bytes each name's id starts.
        self._offsets = {e[1]: e.end() - width for e in entries if e[1] in names}
        self._stored = 0
        # The two possible bases of the next delta, and the offsets that have changed since each.
        self._last = self._run_start = b""
        self._since_last: set[int] = set()
        self._since_run_start: set[int] = set()

    def get(self, name: bytes) -> bytes:
        return bytes(self._data[self._offsets[name] : self._offsets[name] + self._width])

    def store(self, changed: Mapping[bytes, bytes]) -> bytes:
        """Give these names these ids, and return the tree's own."""
        data, offsets = self._data, [self._offsets[name] for name in changed]
        for offset, oid in zip(offsets, changed.values(), strict=True):
            data[offset : offset + self._width] = oid
        self._since_last.update(offsets)
        self._since_run_start.update(offsets)
        oid = self._id(min(offsets))
        if oid in self._pack:
            return oid
        if self._stored % _RUN:
            self._pack.add_patched(oid, data, self._last, self._since_last)
        else:
            if self._stored % _RUN**2:
                self._pack.add_patched(oid, data, self._run_start, self._since_run_start)
            else:
                self._pack.add("tree", data)
            self._run_start, self._since_run_start = oid, set()
        self._last, self._since_last = oid, set()
        self._stored += 1
        return oid

    def _id(self, first_change: int) -> bytes:
        """The tree's id. Files are changed in order, so the hash of what precedes the first change
        is kept, and is seldom computed again."""
        if first_change < self._hashed:
            self._hasher, self._hashed = self._pack.hasher("tree", len(self._data)), 0
        with memoryview(self._data) as view:
            self._hasher.update(view[self._hashed : first_change])
            self._hashed, whole = first_change, self._hasher.copy()
            whole.update(view[first_change:])
        return whole.digest()


class Trees:
    def __init__(self, git: Repository, pack: Pack, commit: str, paths: Iterable[str]) -> None:
        """Reads the trees that lead to `paths`, each of which `commit` must have."""
        names: dict[bytes, set[bytes]] = defaultdict(set)
        for path in map(str.encode, paths):
            while path:
                path, _, name = path.rpartition(b"/")
                if name in names[path]:
                    break
                names[path].add(name)
        self._trees: dict[bytes, _Tree] = {}
        # One git command for each level of folders.
        level = {b"": f"{commit}^{{tree}}"}
        while level:
            below: dict[bytes, str] = {}
            for folder, data in zip(level, git.blobs(level.values()), strict=True):
                if data is None:
                    raise _lacks_a_tree()
                tree = self._trees[folder] = _Tree(pack, data, names[folder])
                inside = {(folder + b"/" + name).lstrip(b"/"): name for name in names[folder]}
                below |= {p: tree.get(name).hex() for p, name in inside.items() if p in names}
            level = below

    def store(self, blobs: Mapping[str, bytes]) -> bytes:
        """Give these paths these blobs, and return the id of the top tree."""
        depths: dict[int, dict[bytes, dict[bytes, bytes]]] = defaultdict(lambda: defaultdict(dict))
        for path, oid in blobs.items():
            folder, _, name = path.encode().rpartition(b"/")
            depths[path.count("/")][folder][name] = oid
        for depth in range(max(depths), 0, -1):
            for folder, changed in depths[depth].items():
                parent, _, name = folder.rpartition(b"/")
                depths[depth - 1][parent][name] = self._trees[folder].store(changed)
        return self._trees[b""].store(depths[0][b""])


class TreeEntry(NamedTuple):
    mode: bytes
    oid: bytes


def rebuilt_tree(
    git: Repository, pack: Pack, commit: str, entries: Mapping[str, TreeEntry | None]
) -> bytes:
    """The id of the commit's tree with these paths added, changed or, for None, removed."""
    parents = {path.rpartition("/")[0] for path in entries}
    folders = {"", *(up for parent in parents for up in accumulate(parent.split("/"), join))}
    trees: dict[str, dict[bytes, TreeEntry]] = {folder: {} for folder in folders}
    width = pack.hasher("tree", 0).digest_size
    level = {"": f"{commit}^{{tree}}"}
    while level:  # One git command for each level of folders.
        below = {}
        for folder, data in zip(level, git.blobs(level.values()), strict=True):
            if data is None:
                raise _lacks_a_tree()
            for mode, name, oid in re.findall(rb"(?s)(\d+) ([^\0]+)\0(.{%d})" % width, data):
                trees[folder][name] = TreeEntry(mode, oid)
                if (path := join(folder, name.decode(errors="surrogateescape"))) in folders:
                    if mode.lstrip(b"0") != _FOLDER_MODE:
                        raise _in_the_way(path)
                    below[path] = oid.hex()
        level = below

    def put(path: str, entry: TreeEntry | None) -> None:
        folder, _, name = path.rpartition("/")
        trees[folder].pop(name.encode(), None)
        if entry:
            trees[folder][name.encode()] = entry

    for path, entry in entries.items():
        folder, _, name = path.rpartition("/")
        if (there := trees[folder].get(name.encode())) and there.mode.lstrip(b"0") == _FOLDER_MODE:
            raise _in_the_way(path)
        put(path, entry)
    for folder in sorted(folders - {""}, reverse=True):  # Each comes after those inside it.
        tree = trees[folder]
        put(folder, TreeEntry(_FOLDER_MODE, _stored(pack, tree)) if tree else None)
    return _stored(pack, trees[""])


def _stored(pack: Pack, tree: Mapping[bytes, TreeEntry]) -> bytes:
    # Git sorts a folder as if its name ended in a slash.
    names = sorted(
        tree, key=lambda name: name + b"/" * (tree[name].mode.lstrip(b"0") == _FOLDER_MODE)
    )
    return pack.add("tree", b"".join(b"%b %b\0%b" % (tree[n].mode, n, tree[n].oid) for n in names))


def _in_the_way(path: str) -> BeadGrepError:
    cause = f"The last commit has {path.rpartition('/')[2]}, which is in the way of a new path."
    return BeadGrepError("conflict", cause, "Commit its removal first, or choose another path.")


def _lacks_a_tree() -> BeadGrepError:
    cause = "The repository lacks one of the branch's trees."
    return BeadGrepError("unavailable", cause, "Check it with `git fsck`.")
