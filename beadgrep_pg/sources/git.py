"""Running git in a vault's repository, without running anything that the repository names."""

import fcntl
import hashlib
import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO, Any

from beadgrep_pg.errors import BeadGrepError

_SAFETY = (
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "protocol.ext.allow=never",
)
_ENVIRONMENT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "BEAD_GREP_NOTHING": "",  # For `--config-env`, which blanks a setting of any name.
}
# Set when we are run from a hook of some other repository.
_INHERITED = re.compile(
    r"GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE)|(GIT|SSH)_ASKPASS"
)
_OBJECT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


class GitError(BeadGrepError):
    def __init__(self, command: str, status: int, stderr: str) -> None:
        said = " ".join(redact(stderr).split())[:500] or f"exit status {status}"
        super().__init__("unavailable", f"git {command} failed: {said}")
        self.stderr = stderr


def redact(text: str) -> str:
    """`text` without the credentials of any URL in it."""
    text = re.sub(r"(?<=://)[^/\s]*@", "***@", text)
    return re.sub(r"(://[^\s?]*\?)[^\s'\"]+", r"\1***", text)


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
    loose = _read(f"{common_dir}/{ref}")
    if loose and _OBJECT_ID.fullmatch(loose):
        return loose
    if loose or os.path.isdir(f"{common_dir}/reftable"):
        return Repository(Path(common_dir)).resolve(ref)
    packed = (_read(f"{common_dir}/packed-refs") or "") + "\n"
    end = packed.find(f" {ref}\n")
    return packed[packed.rfind("\n", 0, end) + 1 : end] if end > 0 else None


class Repository:
    def __init__(self, git_dir: Path, work_tree: Path | None = None) -> None:
        self.git_dir = git_dir
        self.work_tree = work_tree
        common = _read(git_dir / "commondir")
        self.common_dir = (git_dir / common).resolve() if common else git_dir
        self._locks: list[int] = []

    @property
    def object_format(self) -> str:
        config = _read(self.common_dir / "config") or ""
        return "sha256" if re.search(r"(?im)^\s*objectformat\s*=\s*sha256", config) else "sha1"

    @contextmanager
    def lock(self, *, shared: bool = False) -> Iterator[None]:
        """Hold the repository against our other processes. Git children inherit the hold."""
        descriptor = os.open(self.common_dir, os.O_RDONLY | os.O_DIRECTORY)
        self._locks.append(descriptor)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
            yield
        finally:
            self._locks.remove(descriptor)
            os.close(descriptor)

    @contextmanager
    def stream(
        self, *args: str, stdin: IO[bytes] | None = None, env: Mapping[str, str] | None = None
    ) -> Iterator[IO[bytes]]:
        """The output of a git command, to be read to its end. Raises GitError if it fails."""
        from git import Git

        inherited = os.environ.keys() - set(env or ())
        unset = [f"-u{name}" for name in inherited if _INHERITED.fullmatch(name)]
        command = [*(["env", *unset] if unset else []), "git", f"--git-dir={self.git_dir}"]
        if self.work_tree:
            command.append(f"--work-tree={self.work_tree}")
        for setting in _SAFETY:
            command += ["-c", setting]
        # In a session of its own, neither git nor ssh has a terminal to prompt on.
        git: Any = Git(self.work_tree or self.git_dir)
        running = git.execute(
            [*command, *args],
            as_process=True,
            istream=stdin or subprocess.DEVNULL,
            env=_ENVIRONMENT | dict(env or {}),
            pass_fds=tuple(self._locks),
            start_new_session=True,
        )
        with running.proc as process, ThreadPoolExecutor(1) as reader:
            stderr = reader.submit(process.stderr.read)
            try:
                yield process.stdout
            except BaseException:
                process.terminate()
                raise
            finally:
                process.stdout.close()
            if process.wait():
                name = next(arg for arg in args if not arg.startswith("-") and "=" not in arg)
                raise GitError(name, process.returncode, stderr.result().decode(errors="replace"))

    def run(self, *args: str, input: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        with _as_file(input) as stdin, self.stream(*args, stdin=stdin, env=env) as output:
            return output.read()

    def text(self, *args: str, input: bytes = b"") -> str:
        return self.run(*args, input=input).decode(errors="surrogateescape").strip()

    def records(self, *args: str, input: bytes = b"") -> list[str]:
        """The output of a command that ends each record with a NUL."""
        return self.run(*args, input=input).decode(errors="surrogateescape").split("\0")[:-1]

    def resolve(self, revision: str) -> str | None:
        """The commit that `revision` names. A tree, a blob or a range is no commit."""
        with suppress(GitError):
            found = self.text("rev-parse", "--verify", "--end-of-options", revision + "^{commit}")
            # `REV:PATH^{commit}` is read as a path, and could name a blob.
            is_commit = ":" not in revision or self.text("cat-file", "-t", found) == "commit"
            return found if _OBJECT_ID.fullmatch(found) and is_commit else None
        return None

    def is_ancestor(self, commit: str, of: str) -> bool:
        try:
            self.run("merge-base", "--is-ancestor", "--end-of-options", commit, of)
        except GitError:
            return False
        return True

    def head_ref(self) -> str | None:
        """The full ref that HEAD follows, or None when it is detached."""
        head = _read(self.git_dir / "HEAD") or ""
        if head == "ref: refs/heads/.invalid":  # A reftable repository keeps HEAD elsewhere.
            name = self.text("rev-parse", "--symbolic-full-name", "HEAD")
            return None if name == "HEAD" else name
        return head.removeprefix("ref: ") if head.startswith("ref: ") else None

    def head(self) -> str | None:
        """The commit that is checked out, or None before the first one."""
        ref = self.head_ref()
        return read_ref(self.common_dir, ref) if ref else self.resolve("HEAD")

    def blobs(self, ids: Iterable[str]) -> Iterator[bytes | None]:
        """The bytes of each blob in turn, or None for one that the repository lacks."""
        request = "".join(f"{oid}\n" for oid in ids).encode()
        if not request:
            return
        # Small pack windows keep git's memory flat on a large repository.
        limits = ("-c", "core.packedGitWindowSize=16m", "-c", "core.packedGitLimit=64m")
        with (
            _as_file(request) as stdin,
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


@contextmanager
def _as_file(data: bytes) -> Iterator[IO[bytes]]:
    # A file rather than a pipe, so that git can never block on us while we block on git.
    with tempfile.TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        yield file
