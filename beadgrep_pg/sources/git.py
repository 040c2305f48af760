"""Finding a git repository, and reading its refs and objects."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path

from beadgrep_pg.sources.runner import GitError, Runner, as_file

_OBJECT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def blob_id(data: bytes, algorithm: str = "sha1") -> str:
    digest = hashlib.new(algorithm, b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()


def _read(path: str | Path) -> str | None:
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        return os.fsdecode(file.readall()).rstrip("\r\n")
    return None


def is_bare(path: str | Path) -> bool:
    return os.path.isfile(f"{path}/HEAD") and os.path.isdir(f"{path}/objects")


def repository_at(folder: Path) -> "Repository | None":
    """The repository whose work tree starts at `folder`."""
    git_dir = folder / ".git"
    if (link := _read(git_dir)) and link.startswith("gitdir: "):
        git_dir = (folder / link.removeprefix("gitdir: ")).resolve()
    return Repository(git_dir, folder) if os.path.isfile(git_dir / "HEAD") else None


def find_repository(path: Path) -> "Repository | None":
    """The repository whose work tree holds `path`."""
    return next(filter(None, map(repository_at, chain([path], path.parents))), None)


def read_ref(common_dir: str | Path, ref: str) -> str | None:
    """The commit that a full ref names. Every search asks, so plain files are read directly."""
    if tables := _read(f"{common_dir}/reftable/tables.list"):
        return _in_reftable(Path(common_dir), ref, tables)
    loose, packed = f"{common_dir}/{ref}", f"{common_dir}/packed-refs"
    if _OBJECT_ID.fullmatch(found := _read(loose) or ""):
        return found
    if os.path.isfile(loose) or (listing := _read(packed)) is None:
        is_stored = any(map(os.path.isfile, (loose, packed, f"{common_dir}/reftable/tables.list")))
        return Repository(Path(common_dir)).tip(ref) if is_stored else None
    # Each line of packed-refs is "COMMIT REF".
    end = f"{listing}\n".find(f" {ref}\n")
    return listing[listing.rfind("\n", 0, end) + 1 : end] if end > 0 else None


def read_head(git_dir: str | Path) -> str | None:
    """The full ref that HEAD follows, or None when it is detached."""
    head = _read(f"{git_dir}/HEAD") or ""
    if head == "ref: refs/heads/.invalid":  # A reftable repository keeps HEAD elsewhere.
        return _in_reftable(Path(git_dir), "HEAD", _read(f"{git_dir}/reftable/tables.list"))
    return head.removeprefix("ref: ") if head.startswith("ref: ") else None


@lru_cache(1024)
def _in_reftable(git_dir: Path, ref: str, tables: str | None) -> str | None:
    """A ref's commit, or HEAD's ref.

    `tables` is the text of `tables.list`. It only keys the cache: any change of a ref changes it.
    """
    git = Repository(git_dir)
    if ref != "HEAD":
        return git.tip(ref)
    try:
        return git.text("symbolic-ref", "-q", "HEAD")
    except GitError as error:
        if error.status == 1:
            return None
        raise


class Repository(Runner):
    def __init__(self, git_dir: Path, work_tree: Path | None = None) -> None:
        common = _read(git_dir / "commondir")
        super().__init__(git_dir, (git_dir / common).resolve() if common else git_dir, work_tree)

    @property
    def object_format(self) -> str:
        config = _read(self.common_dir / "config") or ""
        return "sha256" if re.search(r"(?im)^\s*objectformat\s*=\s*sha256", config) else "sha1"

    def resolve(self, revision: str) -> str | None:
        """The commit that `revision` names. A tree, a blob or a range is no commit."""
        try:
            found = self.text("rev-parse", "--verify", "--end-of-options", revision + "^{commit}")
            # `REV:PATH^{commit}` is read as a path, and could name a blob.
            is_commit = ":" not in revision or self.text("cat-file", "-t", found) == "commit"
        except GitError as error:
            if error.was_killed:
                raise
            return None
        return found if _OBJECT_ID.fullmatch(found) and is_commit else None

    def tip(self, ref: str) -> str | None:
        """The commit of a full ref. None means that there is no such ref; a failure is raised."""
        # Asking for the type makes git fail if the object is lost.
        listing = self.text("for-each-ref", "--format=%(refname) %(objectname) %(objecttype)", ref)
        found = (line.split(" ") for line in listing.split("\n"))
        return next((fields[1] for fields in found if fields[0] == ref), None)

    def is_ancestor(self, commit: str, of: str) -> bool:
        """False only if git says no, or lacks one of the two. Any other failure is raised."""
        try:
            self.run("merge-base", "--is-ancestor", "--end-of-options", commit, of)
        except GitError as error:
            is_no = error.status == 1 and not re.search(r"(?m)^(error|fatal):", error.stderr)
            if is_no or None in list(self.blobs([commit, of])):
                return False
            raise
        return True

    def head_ref(self) -> str | None:
        return read_head(self.git_dir)

    def head(self) -> str | None:
        """The commit that is checked out, or None before the first one."""
        ref = self.head_ref()
        return read_ref(self.common_dir, ref) if ref else self.resolve("HEAD")

    def blobs(self, ids: Iterable[str]) -> Iterator[bytes | None]:
        """The bytes of each object in turn, or None for one that the repository lacks."""
        request = "".join(f"{oid}\n" for oid in ids).encode()
        if not request:
            return
        # Small pack windows keep git's memory flat on a large repository.
        limits = ("-c", "core.packedGitWindowSize=16m", "-c", "core.packedGitLimit=64m")
        with (
            as_file(request) as stdin,
            self.stream(*limits, "cat-file", "--batch", "--buffer", stdin=stdin) as output,
        ):
            for header in output:
                if header.endswith(b" missing\n"):
                    yield None
                    continue
                data = output.read(int(header.split()[2]))
                if output.read(1) != b"\n":
                    break
                yield data
