"""Git URLs, and the local clones through which they are read."""

import os
import re
import tempfile
from pathlib import Path

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.sources.git import GitError, Repository, is_bare, redact

_URL = re.compile(r"[a-zA-Z][\w+.-]*://|(?:[\w.-]+@)?\w[\w.-]*:(?!:)")


def is_url(source: str) -> bool:
    """Whether `source` has a scheme, or the `host:path` form of SSH."""
    return bool(_URL.match(source))


def origin(url: str) -> dict[str, str]:
    """The environment in which the remote `origin` is `url`.

    A secret in the URL then reaches neither the clone's configuration nor the process list.
    """
    index = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    return {
        "GIT_CONFIG_COUNT": str(index + 1),
        f"GIT_CONFIG_KEY_{index}": "remote.origin.url",
        f"GIT_CONFIG_VALUE_{index}": url,
        # A stalled transfer would otherwise hold the vault's lock for ever.
        "GIT_HTTP_LOW_SPEED_LIMIT": "1",
        "GIT_HTTP_LOW_SPEED_TIME": "60",
    }


def _create(git_dir: Path) -> Repository:
    git_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    clone = Repository(git_dir)
    clone.run("init", "-q", "--bare", "--template=")
    return clone


def _reach(clone: Repository, url: str, *args: str) -> bytes:
    try:
        return clone.run(*args, env=origin(url))
    except GitError as error:
        cause = f"Cannot read {redact(url)}: {error.message}"
        remedy = "Check the URL and the branch, and that git can reach them without a prompt."
        raise BeadGrepError("unavailable", cause, remedy) from None


def default_branch(url: str) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        listing = _reach(_create(Path(scratch)), url, "ls-remote", "--symref", "origin", "HEAD")
    if found := re.match(rb"ref: refs/heads/(.+)\tHEAD", listing):
        return found[1].decode()
    cause = f"{redact(url)} has no default branch."
    raise BeadGrepError("not_found", cause, "Name one with --branch.")


def fetch(git_dir: Path, url: str, branch: str) -> None:
    """Make the clone's branch equal to the remote's, creating the clone if need be."""
    clone = Repository(git_dir) if is_bare(git_dir) else _create(git_dir)
    with clone.lock():
        update(clone, url, branch)
        # Nobody else tidies this clone.
        clone.run("-c", "gc.auto=6700", "-c", "gc.autoDetach=false", "gc", "-q", "--auto")


def update(clone: Repository, url: str, branch: str) -> None:
    """`fetch`, for one who holds the clone's lock."""
    ref = f"refs/heads/{branch}"
    _reach(clone, url, "fetch", "-q", "--force", "origin", f"+{ref}:{ref}")
