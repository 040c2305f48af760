"""Bringing a work tree and git's index up to a moved branch. Every step can be repeated."""

import os
import shutil
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from beadgrep_pg.progress import Progress
from beadgrep_pg.replace.destinations import files
from beadgrep_pg.replace.git.commits import Versions
from beadgrep_pg.replace.git.target import index_entries, refusal, tree_entries
from beadgrep_pg.replace.journal import CampaignRecord, FileRecord
from beadgrep_pg.sources.git import Repository
from beadgrep_pg.sources.runner import GitError
from beadgrep_pg.uri import join

_WAIT_SECONDS = 2.0
# `git commit` reads the index a moment before it locks it. One that read the old index must find
# the lock still held and fail, or it would commit the old text over ours.
_LINGER_SECONDS = 0.1

Contents = Callable[[Sequence[FileRecord]], Iterable[Versions]]


class Followed(NamedTuple):
    left_alone: list[str]
    """The files that do not have the campaign's text."""
    behind: list[str]
    """Those of them that lack it because HEAD does, and not because of an edit."""


class _Version(NamedTuple):
    path: str
    """From the top of the work tree."""
    blob: str


class WorkTree:
    def __init__(self, git: Repository, campaign: CampaignRecord) -> None:
        self._git, self._top, self._prefix = git, Path(str(git.work_tree)), campaign.prefix
        self._lock = git.git_dir / "index.lock"
        self._mark = f"bead-grep campaign {campaign.id}\n".encode()
        self._scratch = files.scratch_name(campaign)
        self._new_head = campaign.new_head
        self._next_index = git.git_dir / f"{self._scratch}.next"

    def lock(self) -> None:
        """Take git's own lock on the index, with our name in it."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while not self.is_locked():
            with suppress(FileExistsError):
                self._create_lock()
                return
            if time.monotonic() > deadline:
                raise refusal(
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
        for suffix in ("", ".lock", ".mark", ".next", ".next.lock"):
            (self._git.git_dir / f"{self._scratch}{suffix}").unlink(missing_ok=True)
        if self.is_locked():
            self._lock.unlink()

    def sweep(self, listed: Iterable[FileRecord]) -> None:
        files.sweep(self._top, self._scratch, (join(self._prefix, e.path) for e in listed))

    def prepare_index(self, listed: Iterable[FileRecord]) -> None:
        """Write the index that goes with the new commits, beside git's own.

        This is done before the branch moves. If the disk filled in between, the old index would
        have to stay locked, or else the next `git commit` would revert the change.
        """
        records = (
            self._restaged(self._old(entry), self._new(entry), entry.mode) for entry in listed
        )
        self._write_index(self._next_index, "-z", "--index-info", records="".join(records))

    def install_index(self) -> None:
        """Put that index in place, once the branch has moved. A rename needs no free space."""
        if self._next_index.exists() and self.is_locked() and self._git.head() == self._new_head:
            self._next_index.replace(self._git.git_dir / "index")

    def follow_head(
        self, listed: Sequence[FileRecord], contents: Contents, progress: Progress
    ) -> Followed:
        """Give each file, and its entry in the index, the version that HEAD has.

        The index's lock does not hold HEAD still: `git switch -c` and `git reset --soft` need none.
        """
        head = self._git.head()
        while True:
            in_head = set(map(self._new, listed))
            if head != self._new_head:
                now = tree_entries(self._git, head, self._paths(listed)) if head else {}
                in_head = {_Version(path, tracked.oid) for path, tracked in now.items()}
            followed = self._check_out(listed, in_head, contents(listed), progress)
            time.sleep(_LINGER_SECONDS)
            followed_head, head = head, self._git.head()
            if head == followed_head:
                return followed

    def _check_out(
        self,
        listed: Sequence[FileRecord],
        in_head: Collection[_Version],
        contents: Iterable[Versions],
        progress: Progress,
    ) -> Followed:
        """HEAD has each file's new version, or its old one, or neither."""
        # For each file that HEAD has a version of: the other version, and that one.
        steps: dict[FileRecord, tuple[_Version, _Version]] = {}
        for entry in listed:
            old, new = self._old(entry), self._new(entry)
            if new in in_head or old in in_head:
                steps[entry] = (old, new) if new in in_head else (new, old)
        behind = [entry.path for entry in listed if self._new(entry) not in in_head]
        missed = {join(self._prefix, path) for path in behind}

        def swaps() -> Iterator[files.Swap]:
            for entry, (old, new) in zip(listed, contents, strict=True):
                if old is None or new is None:
                    missed.add(self._new(entry).path)
                elif self._new(entry) in in_head:
                    yield files.Swap(self._new(entry).path, old, new)
                elif entry in steps:
                    yield files.Swap(self._old(entry).path, new, old)

        progress.start("Writing files", len(listed))
        moves = {was.path: wanted.path for was, wanted in steps.values() if was.path != wanted.path}
        missed.update(files.swap_all(self._top, self._scratch, swaps(), progress, moves))
        progress.start("Staging")
        staged = index_entries(self._git, self._paths(listed))
        self._stage(
            self._restaged(was, wanted, entry.mode)
            for entry, (was, wanted) in steps.items()
            if staged.get(was.path) == (entry.mode, was.blob)  # Any other is a user's.
        )
        return Followed([e.path for e in listed if self._new(e).path in missed], behind)

    def _old(self, entry: FileRecord) -> _Version:
        return _Version(join(self._prefix, entry.old_path), entry.old_blob)

    def _new(self, entry: FileRecord) -> _Version:
        return _Version(join(self._prefix, entry.path), entry.new_blob)

    def _paths(self, listed: Iterable[FileRecord]) -> set[str]:
        return {join(self._prefix, path) for e in listed for path in (e.old_path, e.path)}

    @staticmethod
    def _restaged(was: _Version, wanted: _Version, mode: str) -> str:
        """Records for `git update-index --index-info`, to which the mode 0 means removal."""
        removal = f"0 {was.blob}\t{was.path}\0" if was.path != wanted.path else ""
        return f"{removal}{mode} {wanted.blob}\t{wanted.path}\0"

    def _create_lock(self) -> None:
        """Write the lock elsewhere and link it in, so that no kill leaves it without our name."""
        marked = self._git.git_dir / f"{self._scratch}.mark"
        marked.write_bytes(self._mark)
        try:
            os.link(marked, self._lock)
        except OSError:  # It is taken, or the file system has no links.
            with open(self._lock, "xb", buffering=0) as file:
                try:
                    file.write(self._mark)
                except OSError:  # Without our name, nobody would know to remove it.
                    self._lock.unlink()
                    raise
        finally:
            marked.unlink()

    def _stage(self, records: Iterable[str]) -> None:
        index, scratch = self._git.git_dir / "index", self._git.git_dir / self._scratch
        if changed := "".join(records):
            self._write_index(scratch, "-z", "--index-info", records=changed)
            scratch.replace(index)
        with suppress(GitError, OSError):  # It only saves the next `git status` some reading.
            self._write_index(scratch, "-q", "--ignore-submodules", "--unmerged", "--refresh")
            scratch.replace(index)

    def _write_index(self, scratch: Path, *arguments: str, records: str = "") -> None:
        """Run `git update-index` on a copy of the index, since we hold the lock on the real one."""
        index = self._git.git_dir / "index"
        Path(f"{scratch}.lock").unlink(missing_ok=True)
        shutil.copy2(index, scratch)
        env = {"GIT_INDEX_FILE": str(scratch)}
        self._git.run("update-index", *arguments, input=records.encode(), env=env)
        if os.geteuid() == 0:
            owner = index.stat()
            os.chown(scratch, owner.st_uid, owner.st_gid)
