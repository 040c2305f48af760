"""A branch of a bare repository, or any one commit, as a source."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from beadgrep_pg.errors import BeadGrepError, invalid
from beadgrep_pg.notices import Wording
from beadgrep_pg.sources.git import Repository, is_bare, read_ref
from beadgrep_pg.sources.partial import fetch_missing
from beadgrep_pg.sources.problems import Problem
from beadgrep_pg.sources.snapshot import Entry, Snapshot, gone, named
from beadgrep_pg.sources.text import MAX_FILE_BYTES, unless_pointer
from beadgrep_pg.uri import is_within


class Commit:
    """The files below `prefix` in one commit."""

    def __init__(
        self, git: Repository, commit: str | None, prefix: str = "", only_file: str | None = None
    ) -> None:
        self.repository: Repository | None = git
        self.prefix = prefix
        self.git, self._commit, self.only_file = git, commit, only_file

    def state(self) -> str | None:
        return self._commit

    def snapshot(self, within: Collection[str] | None = None) -> Snapshot:
        commit = self.state()
        if not commit:
            return Snapshot({}, None, None)
        lead = f"{self.prefix}/" if self.prefix else ""
        within = [self.only_file] if self.only_file else within
        paths = [lead + path for path in within] if within else [lead] if lead else []
        fetch_missing(self.git, commit, paths)
        entries = {}
        for record in self.git.records("ls-tree", "-rlz", "--full-tree", commit, "--", *paths):
            about, _, path = record.partition("\t")
            if path.startswith(lead):
                path, entry = named(path.removeprefix(lead), _entry(path, *about.split()))
                entries[path] = entry
        if lead and not entries:
            self._refuse_inside_submodule(commit)
        return Snapshot(entries, commit, commit)

    def submodules(self, commit: str | None = None) -> list[str]:
        """The paths of the submodules below the folder, in this commit or in another."""
        if not (commit := commit or self.state()):
            return []
        self._refuse_inside_submodule(commit)
        lead = f"{self.prefix}/" if self.prefix else ""
        found = [] if self.only_file else _submodules(self.git.git_dir, commit)
        return [path.removeprefix(lead) for path in found if path.startswith(lead)]

    def _refuse_inside_submodule(self, commit: str) -> None:
        if any(is_within(self.prefix, path) for path in _submodules(self.git.git_dir, commit)):
            cause = f"At {commit[:12]} the folder is in a submodule, whose files that commit lacks."
            raise invalid(cause, "Search the submodule's own repository.")

    def read(self, entries: Mapping[str, Entry]) -> Iterator[tuple[str, bytes | Problem]]:
        contents = self.git.blobs(str(entry.stamp) for entry in entries.values())
        for path, data in zip(entries, contents, strict=True):
            if data is None:
                raise _damaged(path)
            yield path, unless_pointer(data)


class Branch(Commit):
    """The tip of a branch, wherever it moves."""

    def __init__(self, git_dir: Path, branch: str, *, may_be_unborn: bool) -> None:
        if not is_bare(git_dir):
            raise gone(f"repository {git_dir}")
        super().__init__(Repository(git_dir), None)
        self.ref = f"refs/heads/{branch}"
        self._may_be_unborn = may_be_unborn

    def state(self) -> str | None:
        tip = read_ref(self.git.git_dir, self.ref)
        if tip or (self._may_be_unborn and not self.git.run("for-each-ref", "--count=1")):
            return tip
        cause = f"The repository has no branch {self.ref.removeprefix('refs/heads/')!r}."
        raise BeadGrepError("not_found", cause, Wording("Choose another with {option:branch}."))


@lru_cache(maxsize=256)
def _submodules(git_dir: Path, commit: str) -> list[str]:
    listed = Repository(git_dir).records("ls-tree", "-rdz", "--full-tree", commit)
    paths = (record.partition("\t")[2] for record in listed if record.startswith("160000"))
    return [named(path, Entry(None, 0))[0] for path in paths]


def _entry(path: str, mode: str, kind: str, oid: str, digits: str) -> Entry:
    """A file's entry, from the columns of `git ls-tree -l`. The size is no number if the object is
    lost."""
    if kind == "commit":
        return Entry(Problem.SUBMODULE_IN_COMMIT, 0, Problem.SUBMODULE_IN_COMMIT)
    if not digits.isdigit():
        raise _damaged(path)
    size = int(digits)
    if mode == "120000":
        return Entry(oid, size, Problem.SYMLINK)
    return Entry(oid, size, Problem.TOO_LARGE if size > MAX_FILE_BYTES else None)


def _damaged(path: str) -> BeadGrepError:
    cause = f"The repository lacks the object for {path!r}."
    return BeadGrepError("unavailable", cause, "Check it with `git fsck`.")
