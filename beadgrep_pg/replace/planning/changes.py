"""The files that a write would change or move."""

import hashlib
import json
import tempfile
from collections.abc import Collection, Mapping
from typing import NamedTuple

from beadgrep_pg.replace.planning.hit_selection import IdentifiedEdit


class FileChange(NamedTuple):
    path: str
    """Where the file is afterwards."""
    is_document: bool
    title: str
    start: int
    """Where its old bytes, and then its new ones, are in the spool of `Changes`."""
    old_size: int
    new_size: int
    moved_from: str | None = None

    @property
    def old_path(self) -> str:
        return self.moved_from or self.path

    @property
    def is_rewritten(self) -> bool:
        """False for a file that only moves. It may be large or binary, so its bytes are never
        read, and count as empty."""
        return bool(self.old_size or self.new_size)


class Changes:
    """Old and new bytes, kept on disk so that memory does not grow with them."""

    def __init__(self) -> None:
        self.listed: list[FileChange] = []
        self.digest = hashlib.sha256()
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        self._size = 0
        self._hits: dict[str, tuple[int, int, int]] = {}
        """By a file's old path: where its hits are in the spool, their size, and their count."""
        self._reverted: set[FileChange] = set()

    def add(self, path: str, is_document: bool, title: str | None, old: bytes, new: bytes) -> None:
        """A path that is added again needs `settle`."""
        title = title or path.rpartition("/")[2]
        self.listed.append(FileChange(path, is_document, title, self._size, len(old), len(new)))
        if old == new:
            self._reverted.add(self.listed[-1])
        self._spool.seek(self._size)
        self._size += self._spool.write(old) + self._spool.write(new)
        for data in (path.encode(), old, new):
            self.digest.update(hashlib.sha256(data).digest())

    def settle(self, moves: Mapping[str, str], documents: Collection[str]) -> None:
        """Keep each file's last version, and move these files. `documents` are among them."""
        latest = {change.path: change for change in self.listed}
        changes = {path: each for path, each in latest.items() if each not in self._reverted}
        for old, new in moves.items():
            unread = FileChange(old, old in documents, new.rpartition("/")[2], 0, 0, 0)
            changes[old] = changes.get(old, unread)._replace(path=new, moved_from=old)
            self.digest.update(json.dumps([old, new]).encode())
        self.listed = sorted(changes.values())

    @property
    def has_moves(self) -> bool:
        return any(change.moved_from for change in self.listed)

    def read(self, change: FileChange) -> tuple[bytes, bytes]:
        self._spool.seek(change.start)
        return self._spool.read(change.old_size), self._spool.read(change.new_size)

    def set_hits(self, path: str, hits: list[IdentifiedEdit]) -> None:
        self._spool.seek(self._size)
        size = self._spool.write(json.dumps(hits).encode())
        self._hits[path], self._size = (self._size, size, len(hits)), self._size + size

    def hits(self, path: str) -> list[IdentifiedEdit]:
        start, size, _ = self._hits.get(path, (0, 0, 0))
        self._spool.seek(start)
        return list(map(IdentifiedEdit._make, json.loads(self._spool.read(size) or b"[]")))

    @property
    def paths_with_hits(self) -> list[str]:
        return sorted(path for path, (_, _, count) in self._hits.items() if count)

    @property
    def total_hits(self) -> int:
        return sum(count for _, _, count in self._hits.values())

    def close(self) -> None:
        self._spool.close()
