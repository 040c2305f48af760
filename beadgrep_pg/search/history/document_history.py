"""Asking git about one document: who wrote its lines, its commits, and what one commit changed.

A document may have been moved, so each of its earlier paths is checked against the caller's scope.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, takewhile

from beadgrep_pg.errors import BeadGrepError, invalid, no_such_file
from beadgrep_pg.options import dates
from beadgrep_pg.replies import Blame, DocumentCommit, DocumentDiff, DocumentHistory
from beadgrep_pg.search.engine.find import run
from beadgrep_pg.search.engine.findings import Found
from beadgrep_pg.search.results.fetcher import Fetcher
from beadgrep_pg.search.scope.parts import Part, Scope, allowed
from beadgrep_pg.sequence_diff import compare
from beadgrep_pg.sources import changes, log
from beadgrep_pg.sources.text import MAX_FILE_BYTES, STRAY_BYTES, decode
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import literal, queries
from beadgrep_pg.sync.blobs import document_test
from beadgrep_pg.uri import is_within, join, make_uri

UNCOMMITTED: Blame = {"commit": None, "author": None, "date": None}
MAX_DIFF_BYTES = 256 * 2**10
_MAX_RANGES = 200
_LOG = ("-c", "log.showSignature=false", "log", "--first-parent", "--no-color", *log.FORMAT)
_BLAMED = re.compile(rb"(?ms)^([0-9a-f]{40,64}) \d+ (\d+)[^\n]*\n(.*?)^\t[^\n]*")
_BINARY_NOTE = re.compile(rb'(?m)^Binary files (.*) and ("?b/.*|/dev/null) differ$')
_KINDS = {"A": "added", "D": "deleted", "R": "renamed"}


class DocumentLog:
    def __init__(self, conn: Connection, scope: Scope, part: Part) -> None:
        """`conn` is in a snapshot, whose limit on a statement holds for a git command too."""
        source = scope.sources[part.vault.id]
        self._conn, self._scope, self._part = conn, scope, part
        self._git, self._prefix, self._tip = (
            source.git,
            source.prefix,
            part.commit or part.vault.commit,
        )
        self._seen: dict[str, bool] = {}

    def blame(self, file: Found, oid: str, lines: Collection[int]) -> dict[int, Blame]:
        """The blame of each of `lines` that is committed. `oid` identifies the content searched."""
        path = join(self._prefix, file.path)
        lines_in_commit = self._in_commit(file, path, oid, lines) if self._tip and lines else {}
        if not lines_in_commit:
            return {}
        wanted = sorted(set(lines_in_commit.values()))
        ranges = [f"-L{line},{line}" for line in wanted]
        if len(ranges) > _MAX_RANGES:
            ranges = [f"-L{wanted[0]},{wanted[-1]}"]
        options = ("--porcelain", "--no-textconv", "--no-ignore-revs-file", "--encoding=UTF-8")
        output = self._git.run("blame", *options, *ranges, str(self._tip), "--", path)
        commits: dict[bytes, Blame] = {}
        found, arrival = {}, None
        for commit, line, headers in _BLAMED.findall(output):
            facts = dict(header.partition(b" ")[::2] for header in headers.split(b"\n"))
            if b"author" in facts:
                commits[commit] = {
                    "commit": commit.decode(),
                    "author": facts[b"author"].decode(errors="replace"),
                    "date": dates.written(int(facts[b"author-time"])),
                }
            then = changes.unquoted(facts.get(b"filename", b""))
            if then and not (self._scope.caller.owns_all or self._may_see(then)):
                commits[commit] = arrival = arrival or self._arrival(path)
            found[int(line)] = commits[commit]
        return {line: found[there] for line, there in lines_in_commit.items()}

    def _in_commit(
        self, file: Found, path: str, oid: str, lines: Collection[int]
    ) -> dict[int, int]:
        """Git's number for each of `lines` in the commit's file, if that has the line."""
        committed, data = self._file(self._tip, path)
        if not (data and (then := decode(data))):
            return {}
        old, numbers = then.lines(), {line: line for line in lines}
        if committed != oid:
            [text] = Fetcher(self._conn, self._scope).texts([file])
            runs = changes.common_runs(old, text.split("\n")[:-1])
            same = {b + n: a + n for a, b, size in runs for n in range(1, size + 1)}
            numbers = {line: same[line] for line in lines if line in same}
        if then.newline == "\r":  # To git, the whole file is one line.
            return dict.fromkeys(numbers, 1)
        # Git ends a line at each byte 10, which in UTF-16 is also half of many letters.
        breaks = (1 + line.encode(then.encoding, "replace").count(10) for line in old)
        starts = list(accumulate(breaks, initial=1))
        return {line: starts[there - 1] for line, there in numbers.items()}

    def _entry(self, commit: str | None, path: str) -> list[str]:
        """A path's kind, id and size in a commit. They are empty if that lacks it."""
        listed = commit and self._git.records("ls-tree", "-lz", "--full-tree", commit, "--", path)
        return listed[0].split()[1:4] if listed else [""] * 3

    def _file(self, commit: str | None, path: str) -> tuple[str, bytes | None]:
        """The file's blob id and bytes at a commit. A missing file is empty, and one that is too
        large has None."""
        kind, oid, size = self._entry(commit, path)
        if kind != "blob":
            return "", b""
        [data] = self._git.blobs([oid]) if int(size) <= MAX_FILE_BYTES else [None]
        return oid, data

    def _arrival(self, path: str) -> Blame:
        """The commit that moved a document to where the caller may see it."""
        *_, (commit, _, _) = self._followed(path, None)
        date = dates.written(commit.authored)
        return {"commit": commit.commit, "author": commit.author, "date": date}

    def commits(self, path: str, limit: int) -> DocumentHistory:
        full_path = join(self._prefix, path)
        found = (
            list(self._followed(full_path, limit + 1))
            if self._tip and self._may_see(full_path)
            else []
        )
        if not found:
            raise self._unknown(path)
        if found[0][1] != full_path:
            raise _is_folder(path)
        listed: list[DocumentCommit] = [
            {
                "commit": commit.commit,
                "author": commit.author,
                "date": dates.written(commit.authored),
                "subject": commit.subject,
                "uri": self._uri(self._inner(then), commit.commit + "^" * is_deleted),
            }
            for commit, then, is_deleted in found[:limit]
        ]
        return {"uri": self._uri(path), "history": listed, "truncated": len(found) > limit}

    def _followed(self, path: str, limit: int | None) -> Iterator[tuple[log.LogEntry, str, bool]]:
        """Newest first, each commit with the document's path then, and whether it deleted it."""
        most, commits = [f"-{limit}"] if limit else [], []
        options = ("--follow", "--name-status", "--root", "--diff-merges=first-parent", *most)
        output = self._git.run(*_LOG, *options, str(self._tip), "--", path)
        for line in filter(None, output.split(b"\n")):
            if line.startswith(b"\0"):
                commit = log.logged(line.decode(errors="replace"))
            else:
                status, *_, name = line.split(b"\t")  # A rename has its old name in between.
                commits.append((commit, changes.unquoted(name), status == b"D"))
        return takewhile(lambda each: self._may_see(each[1]), commits)

    def diff(self, path: str, commit: str) -> DocumentDiff:
        """Against the commit's first parent."""
        git, full_path = self._git, join(self._prefix, path)
        [about] = log.first_parents(git, "-1", commit)
        parent = about.parents[0] if about.parents else None
        pair = [parent, commit] if parent else [commit]
        command = ("diff-tree", *changes.DIFF, "--no-commit-id")
        changed = _statuses(git.records(*command, "-z", "--name-status", *pair))
        status, paths = next(((s, p) for s, p in changed if full_path in p), ("", [full_path]))
        kind = "blob" if status else self._entry(commit, full_path)[0]
        if not (kind and self._may_see(full_path)):
            raise self._unknown(path)
        if kind != "blob":
            raise _is_folder(path)
        if not all(map(self._may_see, paths)):
            status, paths = "A" if paths[-1] == full_path else "D", [full_path]
        limited = changes.limited_to(self._prefix, list(map(self._inner, paths)))
        patch = git.run(*command, "-p", *pair, *limited) if status else b""
        if binary_note := _BINARY_NOTE.search(patch):
            sides = self._file(parent, paths[0])[1], self._file(commit, paths[-1])[1]
            patch = _as_text(binary_note, *sides) or patch
        if is_cut := len(patch) > MAX_DIFF_BYTES:
            patch = patch[: patch.rfind(b"\n", 0, MAX_DIFF_BYTES) + 1]
        # A commit that left the document alone may be wholly about files that the caller can't see.
        is_described = bool(status) or self._sees_whole_repository()
        return {
            "uri": self._uri(path, f"{commit}^" if status == "D" else commit),
            "commit": commit,
            "author": about.author if is_described else "",
            "date": dates.written(about.authored) if is_described else "",
            "subject": about.subject if is_described else "",
            "type": _KINDS.get(status[:1], "modified" if status else "unchanged"),
            "diff": patch.decode(errors=STRAY_BYTES),
            "truncated": is_cut,
        }

    def _sees_whole_repository(self) -> bool:
        caller = self._scope.caller
        return caller.owns_all or not (caller.is_narrowed or self._prefix)

    def _may_see(self, path: str) -> bool:
        """`path` is from the repository's root."""
        if path not in self._seen:
            is_inside = is_within(path, self._prefix) and path != self._prefix
            statement = queries("history")["allowed"].format(
                path=literal(self._inner(path)), test=allowed(self._part, self._scope.caller)
            )
            self._seen[path] = is_inside and bool(run(self._conn, statement))
        return self._seen[path]

    def _inner(self, path: str) -> str:
        return path[len(self._prefix) + 1 :] if self._prefix else path

    def _uri(self, path: str, version: str | None = None) -> str:
        vault = self._part.vault
        return make_uri(vault.name, path, document_test(vault.documents)(path), version)

    def _unknown(self, path: str) -> Exception:
        cause = f"No such commit of {self._part.vault.name} has a document {path!r}."
        return no_such_file(cause, "Take its URI from a search, or from the document's history.")


def _as_text(binary_note: re.Match[bytes], old: bytes | None, new: bytes | None) -> bytes | None:
    """The patch of a file that only git takes for binary, such as one in UTF-16."""
    before, after = changes.text_lines(old), changes.text_lines(new)
    if before is None or after is None:
        return None
    was, now = (name.decode(errors="replace") for name in binary_note.groups())
    lines = _unified_diff(before, after, was, now)
    return (
        binary_note.string[: binary_note.start()] + "".join(f"{line}\n" for line in lines).encode()
    )


def _unified_diff(old: list[str], new: list[str], old_name: str, new_name: str) -> Iterator[str]:
    """As `difflib.unified_diff`, which cannot be given a comparison that obeys the deadline."""
    if old == new:
        return
    yield from (f"--- {old_name}", f"+++ {new_name}")
    for hunk in compare(old, new, autojunk=True).get_grouped_opcodes():
        (_, old_first, _, new_first, _), (_, _, old_last, _, new_last) = hunk[0], hunk[-1]
        yield f"@@ -{_hunk_range(old_first, old_last)} +{_hunk_range(new_first, new_last)} @@"
        for operation, old_start, old_end, new_start, new_end in hunk:
            if operation == "equal":
                yield from (f" {line}" for line in old[old_start:old_end])
            else:
                yield from (f"-{line}" for line in old[old_start:old_end])
                yield from (f"+{line}" for line in new[new_start:new_end])


def _hunk_range(start: int, end: int) -> str:
    """A slice as a hunk's header has it. An empty one is named by the line before it."""
    length = end - start
    first_line = start + 1 if length else start
    return str(first_line) if length == 1 else f"{first_line},{length}"


def _is_folder(path: str) -> BeadGrepError:
    remedy = "Name a document. For a folder's changes, search it with history."
    return invalid(f"{path!r} is a folder.", remedy)


def _statuses(fields: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Each status in the output of `--name-status -z`, with its path; a rename has two."""
    remaining = iter(fields)
    for status in remaining:
        yield status, [next(remaining) for _ in range(1 + status.startswith("R"))]
