"""A long sync's progress, in a file that other processes can read while it runs."""

import fcntl
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO, cast

from beadgrep_pg.progress import Progress
from beadgrep_pg.replies import Indexing
from beadgrep_pg.store.vaults import VaultRow

_WIDTH = 400


def _path(home: Path, vault: VaultRow) -> Path:
    return home / "run" / f"{vault.key}.indexing"


@contextmanager
def published(home: Path, vault: VaultRow, progress: Progress) -> Iterator[Progress]:
    """The file's lock shows that its writer is alive."""
    path = _path(home, vault)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(path, "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield _PublishedProgress(file, progress)
        finally:
            path.unlink(missing_ok=True)


def read(home: Path, vault: VaultRow) -> Indexing | None:
    with suppress(OSError), open(_path(home, vault)) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            with suppress(ValueError):
                return cast(Indexing, json.load(file))
            return {"stage": "Starting", "done": 0, "total": None}
    return None


class _PublishedProgress(Progress):
    def __init__(self, file: TextIO, inner: Progress) -> None:
        self._file, self._inner, self._due = file, inner, 0.0
        self._state: Indexing = {"stage": "", "done": 0, "total": None}

    def start(self, label: str, total: int | None = None) -> None:
        self._inner.start(label, total)
        self._state, self._due = {"stage": label, "done": 0, "total": total}, 0.0
        self._write()

    def advance(self, steps: int = 1) -> None:
        self._inner.advance(steps)
        self._state["done"] += steps
        self._write()

    def finish(self) -> None:
        self._inner.finish()

    def note(self, message: str) -> None:
        self._inner.note(message)

    def _write(self) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + 0.2
            self._file.seek(0)
            self._file.write(json.dumps(self._state).ljust(_WIDTH))
            self._file.flush()
