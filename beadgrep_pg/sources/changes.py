"""The lines that commits changed."""

import os
import re
import tempfile
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import AnyStr, NamedTuple

from beadgrep_pg.sequence_diff import compare
from beadgrep_pg.sources.git import Repository
from beadgrep_pg.sources.log import LogEntry
from beadgrep_pg.sources.problems import Problem
from beadgrep_pg.sources.text import MAX_FILE_BYTES, STRAY_BYTES, decode

# Plumbing reads few of the user's settings. These fix the rest, and run no program.
DIFF = (
    *("-r", "--root", "-M", "-l1000", "--no-ext-diff", "--no-textconv"),
    *("--diff-algorithm=myers", "--indent-heuristic", "--ignore-submodules=all"),
)
_HUNK = re.compile(rb"@@ -(\d+)\S* \+(\d+)")
_QUOTED = re.compile(rb'"(?:[^"\\]|\\.)*"')
_NOT_FILES = (b"120000", b"160000")  # The modes of a symlink and of a submodule.
_CONFLICT_MARKER = re.compile(rb"[<|>]{7,} |={7,}\s*$")
# Only `log` can make a merge again, and it reads the user's settings. These undo them.
_REMERGE = (
    *("-c", "merge.conflictStyle=merge", "-c", "merge.renormalize=false", "log", "--remerge-diff"),
    *("--no-walk=unsorted", "--format=%H", "--no-color", "--no-show-signature", "--no-notes"),
    *("--no-follow", "--no-relative", "--src-prefix=a/", "--dst-prefix=b/", "-O/dev/null"),
)
_MERGE_DRIVER = re.compile(r"merge\..*\.driver", re.DOTALL)
CONTEXT_LINES = 4
"""How far from a change its paragraph's unchanged lines are kept, so that a phrase can be found."""

NumberedLine = tuple[bool, int, str]
"""Whether a line is of the file's new version, its number, and its text."""


class FileDiff(NamedTuple):
    """One commit's change to one file. Its removed lines are those of `old_path`."""

    commit: str
    old_path: str
    new_path: str
    lines: Sequence[NumberedLine] = ()
    """Those that were removed and added."""
    context: Sequence[NumberedLine] = ()
    """The unchanged lines beside them."""
    problem: Problem | None = None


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
    """What each commit changed below `prefix`, file by file, in no particular order. `commits`
    come after their parents.

    A merge changed whatever differs from git's own merge of its parents. Git cannot make a merge
    of three or more parents again, but nor does it let one have conflicts.
    """
    paths = limited_to(prefix, [only_file] if only_file else [])
    plain = [" ".join([each.commit, *each.parents]) for each in commits if len(each.parents) < 2]
    yield from _file_diffs(git, ["diff-tree"], plain, paths)
    # Its new objects go to a folder of their own, since the repository may be read-only.
    with tempfile.TemporaryDirectory() as objects:
        os.mkdir(f"{objects}/info")
        Path(objects, "info/alternates").write_bytes(bytes(git.common_dir.resolve() / "objects"))
        # Newest first: `log` forgets the parents of a commit that it has shown, and would then
        # find the wrong base for a later merge.
        merges = [each.commit for each in reversed(commits) if len(each.parents) == 2]
        drivers = filter(_MERGE_DRIVER.fullmatch, git.config) if merges else ()
        command = [*(f"--config-env={name}=PLAIN_MERGE_DRIVER" for name in drivers), *_REMERGE]
        env = {"GIT_OBJECT_DIRECTORY": objects, "PLAIN_MERGE_DRIVER": "git merge-file %A %O %B"}
        yield from _file_diffs(git, command, merges, paths, env)


def _file_diffs(
    git: Repository,
    command: Sequence[str],
    revisions: Sequence[str],
    paths: Sequence[str],
    env: Mapping[str, str] | None = None,
) -> Iterator[FileDiff]:
    if not revisions:
        return
    arguments = (
        *("-c", f"core.bigFileThreshold={MAX_FILE_BYTES}", "-c", "diff.suppressBlankEmpty=false"),
        *(*command, "--stdin", *DIFF, "-p", "--full-index", *paths),
    )
    env = {"GIT_DIFF_OPTS": f"-u{CONTEXT_LINES}", **(env or {})}
    opaque = []
    with tempfile.TemporaryFile() as asked:
        asked.write("".join(f"{revision}\n" for revision in revisions).encode())
        asked.seek(0)
        with git.stream(*arguments, stdin=asked, env=env) as output:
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
        self.has_conflict = False
        """Its old version is a merge with git's conflict markers in it."""
        self.lines: list[tuple[bool, int, bytes]] = []
        self.unchanged: tuple[dict[int, bytes], dict[int, bytes]] = {}, {}
        """By their old numbers, and by their new ones."""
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
        elif line.startswith(b"remerge CONFLICT"):
            self.has_conflict = True
        elif line.startswith(b"Binary files "):
            self.is_opaque = self.mode not in _NOT_FILES

    def decoded(self) -> FileDiff:
        changed = self.lines
        if self.has_conflict:
            changed = [each for each in changed if each[0] or not _CONFLICT_MARKER.match(each[2])]
        both = [*changed, *_context(changed, self.unchanged)]
        texts = _lines(b"".join([text for _, _, text in both]))
        if texts is None:
            return FileDiff(self.commit, self.old, self.new, problem=Problem.BINARY)
        lines = [(is_new, n, text) for (is_new, n, _), text in zip(both, texts, strict=True)]
        return FileDiff(
            self.commit, self.old, self.new, lines[: len(changed)], lines[len(changed) :]
        )


def _lines(data: bytes) -> list[str] | None:
    """Decode a patch's lines, which end in LF. Any may be its file's first, and have a BOM."""
    if b"\0" in data:
        return None
    text = data.decode(errors=STRAY_BYTES).replace("\r\n", "\n").replace("\n\ufeff", "\n")
    return text.removeprefix("\ufeff").split("\n")[:-1]


def _context(
    changed: Sequence[tuple[bool, int, AnyStr]], unchanged: Sequence[Mapping[int, AnyStr]]
) -> Iterator[tuple[bool, int, AnyStr]]:
    """Those of `unchanged` that lie near a changed line, with no blank line in between."""
    for is_new, lines in enumerate(unchanged):
        edges = [n for side, n, text in changed if side == is_new and text.strip()] if lines else []
        near = set()
        for edge, step in product(edges, (-1, 1)):
            for number in range(edge + step, edge + step * (CONTEXT_LINES + 1), step):
                if number not in lines or not lines[number].strip():
                    break
                near.add(number)
        yield from ((bool(is_new), number, lines[number]) for number in near)


def _patches(output: Iterable[bytes]) -> Iterator[_Patch]:
    patch, commit, old, new, in_hunks, previous = None, "", 0, 0, False, b""
    for line in output:
        mark = line[:1]
        if patch and in_hunks and mark == b" ":
            patch.unchanged[0][old] = patch.unchanged[1][new] = line[1:]
            old, new = old + 1, new + 1
        elif patch and in_hunks and mark == b"+":
            patch.lines.append((True, new, line[1:]))
            new += 1
        elif patch and in_hunks and mark == b"-":
            patch.lines.append((False, old, line[1:]))
            old += 1
        elif patch and mark == b"\\":  # No newline at end of file.
            is_only_line = (new if previous[:1] == b"+" else old) == 2
            patch.is_opaque |= is_only_line and b"\r" in previous and patch.mode not in _NOT_FILES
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
        previous = line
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
    listed = git.text("cat-file", "--batch-check=%(objectsize)", input=asked) if ids else ""
    sizes = dict(zip(ids, listed.splitlines(), strict=True))
    readable = []
    for patch in patches:
        own = [sizes.get(oid, "0") for oid in patch.ids]
        if not all(map(str.isdigit, own)):  # Git's own merge of the file, which it did not keep.
            yield FileDiff(patch.commit, patch.old, patch.new, problem=Problem.BINARY)
        elif any(int(size) > MAX_FILE_BYTES for size in own):
            yield FileDiff(patch.commit, patch.old, patch.new, problem=Problem.TOO_LARGE)
        else:
            readable.append(patch)
    contents = git.blobs(oid for patch in readable for oid in patch.ids if oid.strip("0"))
    for patch in readable:
        old, new = (text_lines(next(contents) if oid.strip("0") else b"") for oid in patch.ids)
        problem = Problem.BINARY if old is None or new is None else None
        lines, context = _compared(old or [], new or [])
        yield FileDiff(patch.commit, patch.old, patch.new, lines, context, problem)
    next(contents, None)  # Run the generator to its end, where it checks git's exit status.


def text_lines(data: bytes | None) -> list[str] | None:
    found = None if data is None else decode(data)
    return found.lines() if found else None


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


def _compared(old: list[str], new: list[str]) -> tuple[list[NumberedLine], list[NumberedLine]]:
    """The changed lines, and their context."""
    changed: list[NumberedLine] = []
    unchanged: tuple[dict[int, str], dict[int, str]] = {}, {}
    old_done = new_done = 0
    for old_start, new_start, size in common_runs(old, new):
        changed += [(False, line + 1, old[line]) for line in range(old_done, old_start)]
        changed += [(True, line + 1, new[line]) for line in range(new_done, new_start)]
        old_done, new_done = old_start + size, new_start + size
        unchanged[0].update(enumerate(old[old_start:old_done], old_start + 1))
        unchanged[1].update(enumerate(new[new_start:new_done], new_start + 1))
    return changed, list(_context(changed, unchanged))
