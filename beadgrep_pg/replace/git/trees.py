"""A commit's trees, as files in them get new blobs.

No name or mode changes, so a tree keeps its size and only ids in it are overwritten. That makes
each version's delta known in advance, where `git fast-import` sorts and compares the whole tree
for every commit.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.replace.git.pack import Pack
from beadgrep_pg.sources.git import Repository

# Deltas run from version to version, and from the start of one run to the start of the next. Two
# of these make git's usual limit on a chain, beyond which a push would work them out again.
_RUN = 25


class _Tree:
    def __init__(self, pack: Pack, data: bytes, names: set[bytes]) -> None:
        self._pack, self._data = pack, bytearray(data)
        self._hasher, self._hashed = pack.hasher("tree", len(data)), 0
        self._width = width = self._hasher.digest_size
        entries = re.finditer(rb"(?s)\d+ ([^\0]+)\0.{%d}" % width, data)
        self._places = {e[1]: e.end() - width for e in entries if e[1] in names}
        self._stored = 0
        self._last = self._run_start = b""
        self._since_last: set[int] = set()
        self._since_run_start: set[int] = set()

    def get(self, name: bytes) -> bytes:
        return bytes(self._data[self._places[name] : self._places[name] + self._width])

    def store(self, changed: Mapping[bytes, bytes]) -> bytes:
        """Give these names these ids, and return the tree's own."""
        data, places = self._data, [self._places[name] for name in changed]
        for place, oid in zip(places, changed.values(), strict=True):
            data[place : place + self._width] = oid
        self._since_last.update(places)
        self._since_run_start.update(places)
        oid = self._id(min(places))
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
        """Files come in order, so what precedes a change seldom needs hashing again."""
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
        level = {b"": f"{commit}^{{tree}}"}
        while level:
            below: dict[bytes, str] = {}
            for folder, data in zip(level, git.blobs(level.values()), strict=True):
                if data is None:
                    cause = "The repository lacks one of the branch's trees."
                    raise BeadGrepError("unavailable", cause, "Check it with `git fsck`.")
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
