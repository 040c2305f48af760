"""The branch that a change goes to, and whether it can take one now."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from beadgrep_pg.errors import BeadGrepError, invalid
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, Wording
from beadgrep_pg.replace.destinations import attributes
from beadgrep_pg.replace.destinations.renames import is_free
from beadgrep_pg.replace.git import signing
from beadgrep_pg.replace.planning.changes import Changes, FileChange
from beadgrep_pg.sources.branch import Branch
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.git import Repository, blob_id, find_repository, read_ref
from beadgrep_pg.uri import join

_IN_PROGRESS = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer/todo": "cherry-pick or revert",
}
_MAX_NAMED = 5
_CROWDED_FOLDER_FILES = 2000


class Tracked(NamedTuple):
    """A file as a commit or git's index has it."""

    mode: str
    oid: str


class Write(NamedTuple):
    """A change, as git will store it."""

    change: FileChange
    mode: str
    old_blob: str
    conversion: str | None
    """None where git stores the bytes as they are; `crlf` where it only drops CRs; else `other`."""


class Target:
    """The vault's branch. Making one refuses a repository that cannot take a commit now."""

    def __init__(self, source: Folder | Branch) -> None:
        self.git = repository_of(source)
        self.prefix = source.prefix
        self.ref = source.ref if isinstance(source, Branch) else self._checked_out()
        if not self.git.work_tree:
            refuse_if_checked_out(self.git, self.ref, "Replace in that folder instead.")
        if not (head := read_ref(self.git.common_dir, self.ref)):
            raise refusal("The branch has no commit yet.", "Commit the files first.")
        self.head = head

    def _checked_out(self) -> str:
        is_reftable = (self.git.git_dir / "reftable").is_dir()
        for name, operation in _IN_PROGRESS.items():
            is_ref = is_reftable and name in ("CHERRY_PICK_HEAD", "REVERT_HEAD")
            if self.git.resolve(name) if is_ref else (self.git.git_dir / name).exists():
                cause = f"A {operation} is in progress in the repository."
                raise refusal(cause, "Finish or abort it first.")
        if ref := self.git.head_ref():
            return ref
        raise refusal("The repository's HEAD is detached.", "Switch to a branch first.")

    def writes(self, changes: Changes) -> list[Write]:
        """Refuses unless each file is committed exactly as the plan read it."""
        paths = {join(self.prefix, change.old_path): change for change in changes.listed}
        self._require_free(changes)
        committed = tree_entries(self.git, self.head, paths)
        staged, recoded = committed, set[str]()
        if self.git.work_tree:
            staged, flagged = _index(self.git, paths)
            recoded = self._check_attributes(paths, changes, flagged)
        algorithm = self.git.object_format
        writes: dict[str, Write] = {}
        dirty: list[str] = []
        # These differ from their blobs, either by an edit or by a conversion such as autocrlf.
        doubtful: list[str] = []
        for path, change in paths.items():
            entry, old = committed.get(path), changes.read(change)[0]
            is_staged = entry and staged.get(path) == entry
            if entry and is_staged and not change.is_rewritten:
                # As with `git mv`, an edit that is not staged moves along.
                writes[path] = Write(change, *entry, None)
                continue
            if not (entry and is_staged and entry.mode.startswith("100")):
                dirty.append(change.old_path)
                continue
            conversion = "other" if path in recoded else None
            if blob_id(old, algorithm) != entry.oid:
                doubtful.append(path)
                only_crlf = blob_id(old.replace(b"\r\n", b"\n"), algorithm) == entry.oid
                conversion = "crlf" if only_crlf and not conversion else "other"
            writes[path] = Write(change, *entry, conversion)
        if doubtful and self.git.work_tree:  # Let git convert them, and see which still differ.
            listed = "".join(f"{quoted(path)}\n" for path in doubtful).encode()
            command = ("-c", "core.safecrlf=false", "hash-object", "--stdin-paths")
            hashed = zip(doubtful, self.git.text(*command, input=listed).split(), strict=True)
            doubtful = [path for path, oid in hashed if oid != committed[path].oid]
        if dirty := sorted(dirty + [paths[path].old_path for path in doubtful]):
            self._refuse_other_repositories(dirty)
            remedy = "Commit or stash them first."
            raise conflict("Uncommitted changes are in the way", dirty, remedy)
        if top := self.git.work_tree:
            require_writable(top, self.prefix, changes)
        return list(writes.values())

    def _require_free(self, changes: Changes) -> None:
        """Git may have a file at a new path, though the work tree does not."""
        new = {join(self.prefix, c.path): c.path for c in changes.listed if c.moved_from}
        taken = set(tree_entries(self.git, self.head, new)) if new else set()
        if new and self.git.work_tree:
            taken |= index_entries(self.git, new).keys()
        if taken:
            remedy = "Commit their removal first, or choose another path."
            raise conflict("Git has files at the new paths", sorted(new[p] for p in taken), remedy)

    def _refuse_other_repositories(self, paths: Sequence[str]) -> None:
        if not (top := self.git.work_tree):
            return
        for path in paths:
            inner = find_repository(Path(top, self.prefix, path).parent)
            if inner and inner.work_tree != top:
                remedy = Wording(
                    "Leave it out with a glob, and replace in it by its own path; or add "
                    "{option:no_commit}."
                )
                raise conflict("A match lies in a repository of its own", [path], remedy)

    def _check_attributes(
        self, paths: dict[str, FileChange], changes: Changes, flagged: set[str]
    ) -> set[str]:
        """Refuse the files that git treats specially. Returns those that it only re-encodes."""
        asked = "".join(f"{path}\0" for path in paths).encode()
        having: dict[str, set[str]] = {"filter": set(), "working-tree-encoding": set()}
        fields = iter(self.git.records("check-attr", "-z", "--stdin", *having, input=asked))
        for path, attribute, value in zip(fields, fields, fields, strict=True):
            if value not in ("unspecified", "unset"):
                having[attribute].add(path)
        recoded = having["working-tree-encoding"]
        causes = {
            "A git filter, which is never run, applies": {
                p for p in having["filter"] if paths[p].is_rewritten
            },
            "skip-worktree or assume-unchanged is set": flagged,
            # Plain ASCII does not show which encoding the new text should be written in.
            "working-tree-encoding would misread the new text": {
                path
                for path in recoded
                if [data.isascii() for data in changes.read(paths[path])] == [True, False]
            },
        }
        for cause, named in causes.items():
            if files := sorted(paths[path].old_path for path in named):
                raise conflict(cause, files, "Leave those files out with a glob.")
        return recoded


def refuse_if_checked_out(git: Repository, ref: str, remedy: str) -> None:
    """Refuse to move a branch under a work tree, whose next commit would revert the change."""
    main = [git.common_dir] if git.work_tree and git.common_dir.name == ".git" else []
    for folder in (*main, *git.common_dir.glob("worktrees/*")):
        if Repository(folder).head_ref() == ref:
            raise refusal("The branch is checked out in a linked work tree.", remedy)


def require_writable(top: Path, prefix: str, changes: Changes) -> None:
    """Refuses what the file system would. The vault lies at `prefix` below `top`."""
    folders = {os.path.dirname(join(prefix, c.old_path)): c.old_path for c in changes.listed}
    for change in (change for change in changes.listed if change.moved_from):
        old, new = (top / prefix / path for path in (change.old_path, change.path))
        nearest = next(folder for folder in new.parents if os.path.lexists(folder))
        is_blocked = (
            not nearest.is_dir() or nearest.resolve() != top.resolve() / nearest.relative_to(top)
        )
        if is_blocked or not is_free(str(old), str(new)):
            remedy = "Choose another path, or move that first."
            raise conflict("Something on disk is in the way of", [change.path], remedy)
        if nearest.stat().st_dev != old.parent.stat().st_dev:
            raise conflict(
                "It would move to another file system", [change.path], "Move it by hand."
            )
        folders[str(nearest)] = change.path
    if locked := [name for folder, name in folders.items() if not os.access(top / folder, os.W_OK)]:
        raise conflict("A folder cannot be written to", locked, "Check its permissions.")
    shown = {join(prefix, c.old_path): c.old_path for c in changes.listed if c.is_rewritten}
    for cause, names in attributes.obstacles(top, shown).items():
        raise conflict(cause, sorted(names), "Leave those files out with a glob, and edit them.")


def require_in_place(folder: str) -> None:
    """A vault's folder is stored with its links resolved, so a link in that path is a new one."""
    if os.path.realpath(folder) != folder:
        raise refusal(
            "A symbolic link has taken the place of the vault's folder, and may lead to a copy.",
            "Put the folder back, or give the vault its new place with `bead-vault set`.",
        )


def repository_of(source: Folder | Branch) -> Repository:
    if source.repository:
        return source.repository
    raise invalid(
        "The folder is not in a git repository, so nothing can be committed.",
        Wording(
            "Run `git init`, `git add -A` and `git commit` there first, or replace with "
            "{option:no_commit}."
        ),
    )


def commit_warnings(git: Repository, changes: Changes, single_commit: bool) -> list[str]:
    """What the caller should know of the commits that these changes would make."""
    found: list[str] = []
    folders = Counter(change.path.rpartition("/")[0] for change in changes.listed)
    if not single_commit and (most := max(folders.values(), default=0)) >= _CROWDED_FOLDER_FILES:
        found.append(
            Notice(
                NoticeCode.CROWDED_FOLDER,
                "{count} documents of one folder get a commit each, and each commit lists that "
                "whole folder, which slows git's push, log and gc: consider "
                "{option:single_commit}.",
                count=most,
            )
        )
    if signing.is_wanted(git) and (setting := signing.repository_program(git)):
        found.append(
            Notice(
                NoticeCode.UNSIGNED_COMMITS,
                "The commits are not signed: the repository's own {setting} is never run. Set it "
                "with `git config --global` instead.",
                setting=setting,
            )
        )
    return found


def refusal(cause: str, remedy: str) -> BeadGrepError:
    return BeadGrepError("conflict", cause, remedy)


def conflict(cause: str, paths: Sequence[str], remedy: str) -> BeadGrepError:
    more = f" and {len(paths) - _MAX_NAMED} more" if len(paths) > _MAX_NAMED else ""
    message = f"{cause}: {', '.join(paths[:_MAX_NAMED])}{more}."
    return BeadGrepError("conflict", message, remedy, {"paths": list(paths[:1000])})


def quoted(path: str) -> str:
    """A path as git reads one in a line of text."""
    return '"' + re.sub(r'[\0-\x1f"\\\x7f]', lambda char: f"\\{ord(char[0]):03o}", path) + '"'


def _listing(
    git: Repository, command: Sequence[str], paths: Collection[str]
) -> Iterable[tuple[list[str], str]]:
    # Git compares every path with every pathspec, so for many it is quicker to list them all.
    pathspecs = list(paths) if len(paths) <= 50 else []
    records = git.records(*command, "--", *pathspecs)
    split = (record.partition("\t") for record in records)
    return [(fields.split(), path) for fields, _, path in split if path in paths]


def tree_entries(git: Repository, commit: str, paths: Collection[str]) -> dict[str, Tracked]:
    listed = _listing(git, ("ls-tree", "-rz", "--full-tree", commit), paths)
    return {path: Tracked(mode, oid) for (mode, _, oid), path in listed}


def index_entries(git: Repository, paths: Collection[str]) -> dict[str, Tracked]:
    return _index(git, paths)[0]


def _index(git: Repository, paths: Collection[str]) -> tuple[dict[str, Tracked], set[str]]:
    """The merged entries, and the paths whose changes git has been told to overlook."""
    listed = list(_listing(git, ("ls-files", "-svz"), paths))
    merged = {path: Tracked(mode, oid) for (_, mode, oid, stage), path in listed if stage == "0"}
    # The tag is H for a plain file and M for an unmerged one. Any other marks skip-worktree or
    # assume-unchanged.
    return merged, {path for (tag, *_), path in listed if tag not in "HM"}
