"""Bringing a work tree and git's index up to a moved branch. Every step can be repeated."""

import os
import shutil
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from beadgrep_pg.progress import Progress
from beadgrep_pg.replace.commits import Versions
from beadgrep_pg.replace.journal import Campaign, Entry
from beadgrep_pg.replace.target import index_entries, refusal
from beadgrep_pg.sources.git import GitError, Repository
from beadgrep_pg.uri import join

_WAIT_SECONDS = 2.0
# `git commit` reads the index a moment before it locks it. One that read the old index must find
# the lock still held and fail, or it would commit the old text over ours.
_LINGER_SECONDS = 0.1


class WorkTree:
    def __init__(self, git: Repository, campaign: Campaign) -> None:
        self._git, self._top, self._prefix = git, Path(str(campaign.work_tree)), campaign.prefix
        self._lock = git.git_dir / "index.lock"
        self._mark = f"bead-grep campaign {campaign.id}\n".encode()
        self._scratch = f".bead-grep-{campaign.id}"

    def lock(self) -> None:
        """Take git's own lock on the index, with our name in it."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while not self._is_locked():
            with suppress(FileExistsError), open(self._lock, "xb", buffering=0) as file:
                file.write(self._mark)
                return
            if time.monotonic() > deadline:
                raise refusal(
                    "Another git process holds the repository's index.lock.",
                    "Wait for it, or if none is running, remove that file from the .git folder.",
                )
            time.sleep(0.005)

    def unlock(self) -> None:
        if self._is_locked():
            self._lock.unlink()

    def check_out(
        self, listed: Sequence[Entry], contents: Iterable[Versions], progress: Progress
    ) -> list[str]:
        """Write and stage the files, and unlock. Returns those that someone else has changed."""
        left_alone = []
        paths = {join(self._prefix, entry.path): entry for entry in listed}
        progress.start("Writing files", len(listed))
        for (path, entry), (old, new) in zip(paths.items(), contents, strict=True):
            if old is None or new is None or not self._write(path, old, new):
                left_alone.append(entry.path)
            progress.advance()
        progress.start("Staging")
        staged = index_entries(self._git, paths)
        self._stage(
            f"{entry.mode} {entry.new_blob}\t{path}\0"
            for path, entry in paths.items()
            if staged.get(path) == (entry.mode, entry.old_blob)
        )
        time.sleep(_LINGER_SECONDS)
        self.unlock()
        return left_alone

    def _is_locked(self) -> bool:
        with suppress(FileNotFoundError), open(self._lock, "rb") as file:
            return file.read(len(self._mark) + 1) == self._mark
        return False

    def _write(self, path: str, old: bytes, new: bytes) -> bool:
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

    def _stage(self, records: Iterable[str]) -> None:
        git = self._git
        index, scratch = git.git_dir / "index", git.git_dir / self._scratch
        Path(f"{scratch}.lock").unlink(missing_ok=True)
        shutil.copy2(index, scratch)
        # Writing an index makes git reread recent files, through whatever filter they name.
        names = git.records("config", "-z", "--name-only", "--list")
        quiet = [f"--config-env={n}=BEAD_GREP_NOTHING" for n in names if n.startswith("filter.")]
        update, env = (*quiet, "update-index"), {"GIT_INDEX_FILE": str(scratch)}
        git.run(*update, "-z", "--index-info", input="".join(records).encode(), env=env)
        with suppress(GitError):  # It only saves the next `git status` some reading.
            git.run(*update, "-q", "--ignore-submodules", "--unmerged", "--refresh", env=env)
        if os.geteuid() == 0:
            owner = index.stat()
            os.chown(scratch, owner.st_uid, owner.st_gid)
        scratch.replace(index)
