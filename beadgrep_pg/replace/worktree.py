"""Bringing a work tree and git's index up to a branch that has moved. Every step can be
repeated."""

import os
import shutil
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.replace.target import Tracked
from beadgrep_pg.sources.git import GitError, Repository

_WAIT_SECONDS = 2.0
# `git commit` reads the index a moment before it locks it. One that read the old index must find
# the lock still held and fail, or it would commit the old text over ours.
_LINGER_SECONDS = 0.1


class WorkTree:
    def __init__(self, git: Repository, top: Path, campaign: str) -> None:
        self._git = git
        self._top = top
        self._lock = git.git_dir / "index.lock"
        self._mark = f"bead-grep campaign {campaign}\n".encode()
        self._scratch = f".bead-grep-{campaign}"
        self._installed = 0.0

    def lock(self) -> None:
        """Take git's own lock on the index, with our name in it."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while True:
            with suppress(FileExistsError), open(self._lock, "xb", buffering=0) as file:
                file.write(self._mark)
                return
            if time.monotonic() > deadline:
                raise BeadGrepError(
                    "conflict",
                    "Another git process holds the repository's index.lock.",
                    "Wait for it, or if none is running, remove that file from the .git folder.",
                )
            time.sleep(0.005)

    def is_locked(self) -> bool:
        """Whether the lock is this campaign's."""
        with suppress(FileNotFoundError), open(self._lock, "rb") as file:
            return file.read(len(self._mark) + 1) == self._mark
        return False

    def unlock(self) -> None:
        if self.is_locked():
            time.sleep(max(0.0, self._installed + _LINGER_SECONDS - time.monotonic()))
            self._lock.unlink()

    def write(self, path: str, old: bytes, new: bytes) -> bool:
        """Put `new` in place of `old`. False if the file holds neither."""
        file = self._top / path
        scratch = file.with_name(self._scratch)
        try:
            scratch.unlink(missing_ok=True)
            was = file.lstat()
            if file.is_symlink() or not file.is_file():
                return False
            with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as out:
                out.write(new)
                with suppress(PermissionError):
                    os.fchown(out.fileno(), was.st_uid if os.geteuid() == 0 else -1, was.st_gid)
                os.fchmod(out.fileno(), was.st_mode)
            # Read last, to leave an editor the least time in which to be overwritten.
            there = file.read_bytes()
            if there == old:
                scratch.replace(file)
                return True
            return there == new
        except (FileNotFoundError, NotADirectoryError):
            return False
        finally:
            with suppress(OSError):
                scratch.unlink()

    def stage(self, entries: Mapping[str, Tracked]) -> None:
        """Set entries in the index, whose lock we hold."""
        index, scratch = self._git.git_dir / "index", self._git.git_dir / self._scratch
        Path(f"{scratch}.lock").unlink(missing_ok=True)
        shutil.copy2(index, scratch)
        listed = "".join(f"{mode} {oid}\t{path}\0" for path, (mode, oid) in entries.items())
        quiet, env = list(self._without_filters()), {"GIT_INDEX_FILE": str(scratch)}
        self._git.run(*quiet, "update-index", "-z", "--index-info", input=listed.encode(), env=env)
        with suppress(GitError):  # It only saves the next `git status` some reading.
            self._git.run(
                *quiet,
                "update-index",
                "-q",
                "--ignore-submodules",
                "--unmerged",
                "--refresh",
                env=env,
            )
        if os.geteuid() == 0:
            owner = index.stat()
            os.chown(scratch, owner.st_uid, owner.st_gid)
        scratch.replace(index)
        self._installed = time.monotonic()

    def _without_filters(self) -> Iterable[str]:
        """Writing an index makes git reread recent files, through whatever filter they name."""
        names = self._git.run("config", "-z", "--name-only", "--list").decode(
            errors="surrogateescape"
        )
        for name in names.split("\0"):
            if name.startswith("filter."):
                yield f"--config-env={name}=BEAD_GREP_NOTHING"
