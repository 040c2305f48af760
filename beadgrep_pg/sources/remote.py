"""Git URLs, and the local clones through which they are read."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.notices import Wording
from beadgrep_pg.sources.credentials import split_login
from beadgrep_pg.sources.git import Repository, is_bare, repository_at
from beadgrep_pg.sources.runner import GitError, Monitor, Stalled, max_silence
from beadgrep_pg.uri import GuardedUrl, redact

_URL = re.compile(r"[a-zA-Z][\w+.-]*://|(?:[\w.-]+@)?\w[\w.-]*:(?!:)")
# Not `origin`, for which the user's own settings may have another URL, a mirror or refspecs.
_REMOTE = "bead-grep"
_PROGRESS = re.compile(
    r"(remote: )?(\w+ (objects|deltas|connectivity): |Delta compression |Total \d)"
)
# A clone also holds history, so it may be this many times the vault's `max_bytes`.
_CLONE_FACTOR = 10
_LEAST_CLONE_BYTES = 16 * 2**20
# This file is in a clone while git writes to it. If it is there beforehand, a git was killed.
_BUSY = "bead-grep-busy"
_LEFT_BY_A_KILL = re.compile(r".*\.(lock|keep|new)|(tmp_|\.tmp-).*|gc\.pid")


def is_url(source: str) -> bool:
    """Whether `source` has a scheme, or the `host:path` form of SSH."""
    return bool(_URL.match(source))


def _environment(url: str) -> dict[str, str]:
    """The environment in which our remote is `url`.

    A secret in the URL then reaches neither the clone's configuration nor the process list.
    """
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    login = split_login(url)
    config = [(f"remote.{_REMOTE}.url", login.url), *login.config]
    if isinstance(url, GuardedUrl):
        config.append(("http.followRedirects", "false"))
    return {
        "GIT_CONFIG_COUNT": str(first + len(config)),
        **{f"GIT_CONFIG_KEY_{n}": key for n, (key, _) in enumerate(config, first)},
        **{f"GIT_CONFIG_VALUE_{n}": value for n, (_, value) in enumerate(config, first)},
        **login.environment,
        # A push outlives us if we are killed, and a stalled one would hold the clone's lock.
        "GIT_HTTP_LOW_SPEED_LIMIT": "1",
        "GIT_HTTP_LOW_SPEED_TIME": str(max_silence() + 1),
    }


def local_repository(url: str) -> Repository | None:
    """The repository that a `file://` URL names."""
    if not url.startswith("file:///"):
        return None
    path = Path(unquote(url.removeprefix("file://")))
    return Repository(path) if is_bare(path) else repository_at(path)


def _read_remote(clone: Repository, url: str, *args: str) -> bytes:
    """Run a git command that reads from `url`, and return its output."""
    try:
        return clone.run(*args, env=_environment(url), monitor=Monitor(max_silence(), stderr=[]))
    except GitError as error:
        if not isinstance(error, Stalled):
            error = GitError(args[0], error.status, without_progress(error.stderr))
        cause = f"Cannot read {redact(url)}: {error.message}"
        remedy = "Check the URL and the branch, and that git can reach them without a prompt."
        raise BeadGrepError("unavailable", cause, remedy) from None


class Head(NamedTuple):
    """A remote's default branch."""

    branch: str
    commit: str


def head(url: str) -> Head | None:
    listing = _read_remote(
        Repository(Path(os.devnull)), url, "ls-remote", "--symref", _REMOTE, "HEAD"
    )
    found = re.match(rb"ref: refs/heads/(.+)\tHEAD\n(\w+)\tHEAD", listing)
    return Head(found[1].decode(), found[2].decode()) if found else None


def default_branch(url: str) -> str:
    if found := head(url):
        return found.branch
    cause = f"{redact(url)} has no default branch."
    raise BeadGrepError("not_found", cause, Wording("Name one with {option:branch}."))


def branch_tip(url: str, branch: str) -> str:
    if commit := tip(Repository(Path(os.devnull)), url, f"refs/heads/{branch}"):
        return commit
    cause = f"{redact(url)} has no branch {branch}."
    raise BeadGrepError("not_found", cause, Wording("Name another with {option:branch}."))


def fetch(git_dir: Path, url: str, branch: str, max_bytes: int | None = None) -> None:
    """Make the clone's branch equal to the remote's, creating the clone if need be."""
    git_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    clone = Repository(git_dir)
    with clone.lock():
        with _bounded(clone, f"refs/heads/{branch}", max_bytes):
            update(clone, url, branch)
        with _writing(clone):  # Nobody else tidies this clone.
            clone.run("-c", "gc.auto=6700", "-c", "gc.autoDetach=false", "gc", "-q", "--auto")


@contextmanager
def _bounded(clone: Repository, ref: str, max_bytes: int | None) -> Iterator[None]:
    """Keep the clone to what a vault of `max_bytes` may take."""
    if not max_bytes:
        yield
        return
    limit = max(_CLONE_FACTOR * max_bytes, _LEAST_CLONE_BYTES)
    cause = f"With its history it takes over {limit:,} bytes, the most for its max_bytes."
    too_large = BeadGrepError("too_large", cause, "Have its max_bytes raised.")
    # The clone may reach twice its limit during the fetch, since a force-push may have made its old
    # objects garbage. That is known only afterwards.
    before = clone.object_bytes()
    old_tip = before and clone.resolve(ref)
    clone.room = room = max(min(limit, 2 * limit - before), 0)
    try:
        yield
    except BeadGrepError:
        is_full = clone.object_bytes() - before >= room
        with _writing(clone):  # Entering this removes the unfinished pack.
            if not is_full:
                raise
        raise too_large from None
    finally:
        clone.room = None
    if clone.object_bytes() > limit and _pruned_size(clone) > limit:
        if old_tip:
            clone.run("update-ref", ref, old_tip)
            _pruned_size(clone)
        raise too_large


def _pruned_size(clone: Repository) -> int:
    with _writing(clone):
        clone.run("-c", "gc.reflogExpireUnreachable=now", "gc", "-q", "--prune=now")
    return clone.object_bytes()


def update(clone: Repository, url: str, branch: str) -> None:
    """`fetch`, for one who holds the clone's lock."""
    ref = f"refs/heads/{branch}"
    options = ("--progress", "--force", "--update-shallow", "--no-recurse-submodules")
    command = ("fetch", *options, _REMOTE, f"+{ref}:{ref}")
    with _writing(clone):
        if not is_bare(clone.git_dir):
            _create(clone, url, ref)
        try:
            _read_remote(clone, url, *command)
        except BeadGrepError as error:
            if not re.search("mismatched algorithms|object format", error.message):
                raise
            _create(clone, url, ref)
            _read_remote(clone, url, *command)


def tip(clone: Repository, url: str, ref: str) -> str | None:
    """The commit of the remote's `ref`, or None if it has no such ref."""
    listing = _read_remote(clone, url, "ls-remote", _REMOTE, ref).decode(errors="replace")
    found = (line.partition("\t") for line in listing.split("\n"))
    return next((commit for commit, _, name in found if name == ref), None)


def fetch_objects(clone: Repository, url: str, ref: str) -> None:
    """Get the commits of the remote's `ref`, and move no ref of ours."""
    with _writing(clone):
        options = ("--progress", "--no-tags", "--no-recurse-submodules")
        _read_remote(clone, url, "fetch", *options, _REMOTE, ref)


def push(clone: Repository, url: str, ref: str, commit: str, expected: str) -> str | None:
    """Move the remote's `ref` from `expected` to `commit`, and send nothing else.

    An empty `expected` means that there is no such ref yet. Returns what the remote said.
    """
    # A remote whose hook hangs keeps the connection alive, so only progress is a sign of life.
    options = ("-q", "--progress", "--no-verify", "--no-follow-tags", "--no-recurse-submodules")
    command = ("-c", "push.pushOption=", "push", *options, f"--force-with-lease={ref}:{expected}")
    monitor = Monitor(max_silence(), stderr=[])
    with clone.stream(*command, _REMOTE, f"{commit}:{ref}", env=_environment(url), monitor=monitor):
        pass
    lines = without_progress(b"".join(monitor.stderr).decode(errors="replace")).split("\n")
    said = (line.removeprefix("remote:").strip() for line in lines if line.startswith("remote:"))
    return "\n".join(filter(None, said))[:4000] or None


def without_progress(stderr: str) -> str:
    """What a transfer printed, but for its progress and any password."""
    lines = re.split(r"[\r\n]", re.sub(r"(?<=://)[^/\s]*@", "***@", stderr))
    # A link to open a pull request has a query, which `redact` would hide.
    kept = (line for line in lines if not _PROGRESS.match(line))
    return "\n".join(line if line.startswith("remote:") else redact(line) for line in kept)


def follow(clone: Repository, ref: str, commit: str) -> None:
    """Move the clone's `ref` to a commit that has been pushed."""
    with _writing(clone):
        clone.run("update-ref", ref, commit)


def _create(clone: Repository, url: str, ref: str) -> None:
    """Start afresh, with the remote's kind of object id whatever the user's default is."""
    listing = _read_remote(Repository(Path(os.devnull)), url, "ls-remote", _REMOTE, ref)
    algorithm = "sha256" if re.match(rb"\w{64}\t", listing) else "sha1"
    # Git makes `objects` last, so while that is missing the clone counts as not made.
    shutil.rmtree(clone.git_dir / "objects", ignore_errors=True)
    for entry in clone.git_dir.iterdir():
        if entry.is_dir():
            shutil.rmtree(entry)
        elif entry.name != _BUSY:
            entry.unlink()
    command = ("init", "-q", "--bare", "--template=", f"--object-format={algorithm}")
    clone.run(*command, env={"GIT_DEFAULT_REF_FORMAT": "files", "GIT_DEFAULT_HASH": algorithm})
    del clone.config  # Settings under an `includeIf` apply only now that it is a repository.


@contextmanager
def _writing(clone: Repository) -> Iterator[None]:
    """Only the holder of its lock writes to a clone, so any lock file in it is a dead git's."""
    busy = clone.git_dir / _BUSY
    if busy.exists():
        for folder, _, names in os.walk(clone.git_dir):
            holds_refs = Path(folder).is_relative_to(clone.git_dir / "refs")
            for name in filter(_LEFT_BY_A_KILL.fullmatch, names):
                if name.endswith(".lock") or not holds_refs:
                    Path(folder, name).unlink(missing_ok=True)
    busy.touch()
    yield
    busy.unlink()
