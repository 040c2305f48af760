"""A branch's commits."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

from beadgrep_pg.sources.git import Repository, find_repository

FORMAT = ("--encoding=UTF-8", "--format=%x00%H%x00%P%x00%at%x00%ct%x00%aN%x00%s")
_MAX_FIELD_LENGTH = 1000


class LogEntry(NamedTuple):
    commit: str
    parents: list[str]
    authored: int
    committed: int
    author: str
    subject: str


def logged(record: str) -> LogEntry:
    """Parse a line that `git log` printed in `FORMAT`."""
    _, commit, parents, authored, committed, author, subject = record.split("\0")[:7]
    times = (
        int(time) if time.isdigit() and len(time) < 12 else 0 for time in (authored, committed)
    )
    return LogEntry(
        commit,
        parents.split(),
        next(times),
        next(times),
        author[:_MAX_FIELD_LENGTH],
        subject[:_MAX_FIELD_LENGTH],
    )


def first_parents(git: Repository, *revisions: str) -> list[LogEntry]:
    """Oldest first."""
    return _listed(git, "--first-parent", *revisions)


def ancestors(git: Repository, *revisions: str) -> list[LogEntry]:
    """Oldest first, and each after all its parents."""
    return _listed(git, "--date-order", *revisions)


def _listed(git: Repository, *arguments: str) -> list[LogEntry]:
    listed = git.run("rev-list", "--reverse", *FORMAT, *arguments, "--")
    lines = listed.decode(errors="replace").split("\n")
    return [logged(line) for line in lines if line.startswith("\0")]


def former_kind(path: str) -> Literal["file", "folder"] | None:
    """What a path that is gone from a work tree last was on its branch, if anything."""
    place = Path(os.path.realpath(path))
    git = find_repository(place)
    if not (git and git.work_tree and (head := git.head())):
        return None
    inner = place.relative_to(git.work_tree).as_posix()
    options = ("-1", "--first-parent", "--diff-merges=first-parent", "--root", "--no-renames")
    shown = ("--no-show-signature", "--no-follow", "-z", "--name-only", "--format=")
    names = git.records("log", *options, *shown, head, "--", inner)
    return "file" if inner in names else "folder" if names else None


def shallow_ends(git: Repository) -> bytes:
    """The commits whose parents a shallow clone lacks."""
    file = git.common_dir / "shallow"
    return file.read_bytes() if file.exists() else b""
