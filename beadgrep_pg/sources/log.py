"""A branch's commits along first parents, and the lines that each one changed."""

import os
import re
import tempfile
from collections.abc import Generator, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from beadgrep_pg.sequence_diff import compare
from beadgrep_pg.sources.git import Repository, find_repository
from beadgrep_pg.sources.problems import Problem
from beadgrep_pg.sources.text import MAX_FILE_BYTES, decode

# Plumbing reads few of the user's settings. These fix the rest, and run no program.
DIFF = (
    *("-r", "--root", "-M", "-l1000", "--no-ext-diff", "--no-textconv"),
    *("--diff-algorithm=myers", "--indent-heuristic", "--ignore-submodules=all"),
)
FORMAT = ("--encoding=UTF-8", "--format=%x00%H%x00%P%x00%at%x00%ct%x00%aN%x00%s")
_MAX_FIELD_LENGTH = 1000
_HUNK = re.compile(rb"@@ -(\d+)\S* \+(\d+)")
_QUOTED = re.compile(rb'"(?:[^"\\]|\\.)*"')
_NOT_FILES = (b"120000", b"160000")  # The modes of a symlink and of a submodule.
_UTF16_BOMS = (b"\xff\xfe", b"\xfe\xff")

Changed = tuple[bool, int, str]
"""Whether a line was added, its number, and its text."""


class LogEntry(NamedTuple):
    commit: str
    parent: str | None
    authored: int
    committed: int
    author: str
    subject: str


class FileDiff(NamedTuple):
    """One commit's change to one file. Its removed lines are those of `old_path`."""

    commit: str
    old_path: str
    new_path: str
    lines: list[Changed]
    problem: Problem | None = None


def logged(record: str) -> LogEntry:
    """From a line in `FORMAT`."""
    _, commit, parents, authored, committed, author, subject = record.split("\0")[:7]
    times = (
        int(time) if time.isdigit() and len(time) < 12 else 0 for time in (authored, committed)
    )
    first = parents.partition(" ")[0] or None
    return LogEntry(
        commit,
        first,
        next(times),
        next(times),
        author[:_MAX_FIELD_LENGTH],
        subject[:_MAX_FIELD_LENGTH],
    )


def first_parents(git: Repository, *revisions: str) -> list[LogEntry]:
    """Oldest first."""
    listed = git.run("rev-list", "--first-parent", "--reverse", *FORMAT, *revisions, "--")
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


def limited_to(prefix: str, files: Sequence[str] = ()) -> list[str]:
    """The last arguments of a diff of one folder, or of some of its files."""
    lead = f"{prefix}/" if prefix else ""
    paths = [lead + file for file in files]
    if not prefix:
        return ["--", *paths]
    return [f"--relative={lead}", "--", *(paths or [lead])]


def differences(
    git: Repository, commits: Sequence[LogEntry], prefix: str, only_file: str | None
) -> Generator[FileDiff]:
    """What each commit changed below `prefix`, file by file, in no particular order."""
    command = (
        *("-c", f"core.bigFileThreshold={MAX_FILE_BYTES}", "diff-tree", "--stdin", *DIFF),
        *("-p", "-U0", "--full-index", *limited_to(prefix, [only_file] if only_file else [])),
    )
    opaque = []
    with tempfile.TemporaryFile() as asked:
        asked.writelines(f"{c.commit} {c.parent or ''}".strip().encode() + b"\n" for c in commits)
        asked.seek(0)
        with git.stream(*command, stdin=asked, env={"GIT_DIFF_OPTS": "-u0"}) as output:
            for patch in _patches(output):
                if patch.is_opaque:
                    opaque.append(patch)
                elif patch.lines and patch.mode not in _NOT_FILES:
                    yield patch.decoded()
    yield from _by_reading(git, opaque)


class _Patch:
    def __init__(self, commit: str, header: bytes) -> None:
        self.commit = commit
        self.mode = b""
        self.is_opaque = False
        """Git printed no lines, or not the file's own: it is binary to git, or ends lines in CR."""
        self.ids: list[str] = []
        self.lines: list[tuple[bool, int, bytes]] = []
        # Unless it is renamed, which later lines say, the header has one path twice.
        names = header[len(b"diff --git ") : -1]
        self.old = self.new = unquoted(names[: len(names) // 2])[2:]

    def read_header(self, line: bytes) -> None:
        words = line.split()
        if line.startswith(b"rename from "):
            self.old = unquoted(line.removeprefix(b"rename from ")[:-1])
        elif line.startswith(b"rename to "):
            self.new = unquoted(line.removeprefix(b"rename to ")[:-1])
        elif line.startswith((b"new file mode", b"deleted file mode")):
            self.mode = words[-1]
        elif line.startswith(b"index "):
            self.ids = words[1].decode().split("..")
            self.mode = words[2] if len(words) > 2 else self.mode
        elif line.startswith(b"Binary files "):
            self.is_opaque = self.mode not in _NOT_FILES

    def decoded(self) -> FileDiff:
        texts = []
        # A commit may change a file's encoding, so each side is read by itself.
        for side in (False, True):
            data = b"".join([text for added, _, text in self.lines if added is side])
            lines = _lines(data)
            if lines is None:
                return FileDiff(self.commit, self.old, self.new, [], Problem.BINARY)
            texts.append(iter(lines))
        changed = [(added, line, next(texts[added], "")) for added, line, _ in self.lines]
        return FileDiff(self.commit, self.old, self.new, changed)


def _lines(data: bytes) -> list[str] | None:
    found = decode(data)
    return found.lines() if found else None


def _patches(output: Iterable[bytes]) -> Iterator[_Patch]:
    patch, commit, old, new, in_hunks = None, "", 0, 0, False
    for line in output:
        mark = line[:1]
        if patch and in_hunks and mark == b"+":
            patch.lines.append((True, new, line[1:]))
            new += 1
        elif patch and in_hunks and mark == b"-":
            patch.lines.append((False, old, line[1:]))
            old += 1
        elif patch and mark == b"\\":  # No newline at end of file.
            _, number, text = patch.lines[-1]
            patch.is_opaque |= number == 1 and b"\r" in text and patch.mode not in _NOT_FILES
        elif mark == b"@" and (hunk := _HUNK.match(line)):
            old, new, in_hunks = int(hunk[1]), int(hunk[2]), True
        elif line.startswith(b"diff --git "):
            if patch:
                yield patch
            patch, in_hunks = _Patch(commit, line), False
        elif len(line) in (41, 65) and b" " not in line:  # A commit's SHA-1 or SHA-256 id.
            commit = line[:-1].decode()
        elif patch and not in_hunks:
            patch.read_header(line)
    if patch:
        yield patch


def unquoted(path: bytes) -> str:
    """A path as git prints it. One that is not UTF-8 gets the name that a sync gives it."""
    if _QUOTED.fullmatch(path):
        path = path[1:-1].decode("unicode_escape").encode("latin-1")
    return path.decode(errors="backslashreplace")


def _by_reading(git: Repository, patches: list[_Patch]) -> Iterator[FileDiff]:
    """Compare the files that git calls binary. UTF-16 is among them, and may be text to us."""
    ids = sorted({oid for patch in patches for oid in patch.ids if oid.strip("0")})
    asked = "".join(f"{oid}\n" for oid in ids).encode()
    sizes = git.text("cat-file", "--batch-check=%(objectsize)", input=asked).split() if ids else []
    large = {oid for oid, size in zip(ids, sizes, strict=True) if int(size) > MAX_FILE_BYTES}
    readable = [patch for patch in patches if large.isdisjoint(patch.ids)]
    for patch in (patch for patch in patches if not large.isdisjoint(patch.ids)):
        yield FileDiff(patch.commit, patch.old, patch.new, [], Problem.TOO_LARGE)
    contents = git.blobs(oid for patch in readable for oid in patch.ids if oid.strip("0"))
    for patch in readable:
        old, new = (text_lines(next(contents) if oid.strip("0") else b"") for oid in patch.ids)
        problem = Problem.BINARY if old is None or new is None else None
        yield FileDiff(patch.commit, patch.old, patch.new, _compared(old, new), problem)
    next(contents, None)  # Run the generator to its end, where it checks git's exit status.


def text_lines(data: bytes | None) -> list[str] | None:
    if data is None or (b"\0" in data and not data.startswith(_UTF16_BOMS)):
        return None
    return _lines(data)


def common_runs(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int, int]]:
    """Where each run of equal lines starts in the two, from 0, and its length."""
    most, head, tail = min(len(old), len(new)), 0, 0
    while head < most and old[head] == new[head]:
        head += 1
    while head + tail < most and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    middle = compare(old[head : len(old) - tail], new[head : len(new) - tail], autojunk=True)
    runs = [(a + head, b + head, size) for a, b, size in middle.get_matching_blocks()]
    return [(0, 0, head), *runs, (len(old) - tail, len(new) - tail, tail)]


def _compared(old: list[str] | None, new: list[str] | None) -> list[Changed]:
    old, new = old or [], new or []
    changed: list[Changed] = []
    old_done = new_done = 0
    for old_start, new_start, size in common_runs(old, new):
        changed += [(False, line + 1, old[line]) for line in range(old_done, old_start)]
        changed += [(True, line + 1, new[line]) for line in range(new_done, new_start)]
        old_done, new_done = old_start + size, new_start + size
    return changed
