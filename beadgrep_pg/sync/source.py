"""From a vault's row to its source."""

import os
from pathlib import Path
from typing import TypedDict

from beadgrep_pg.errors import BeadGrepError, invalid, require_text
from beadgrep_pg.sources import remote
from beadgrep_pg.sources.branch import Branch, Commit
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.git import Repository, is_bare
from beadgrep_pg.store.vaults import Kind, Vault
from beadgrep_pg.uri import is_branch_name, redact


class Origin(TypedDict):
    kind: Kind
    source: str
    branch: str | None


def clone_path(vault: Vault, home: Path) -> Path:
    return home / "clones" / f"{vault.key}.git"


def open_source(vault: Vault, home: Path, *, fetch: bool = False) -> Folder | Branch:
    """The vault's source. A clone that lacks the indexed commit is fetched in any case."""
    if vault.kind == "folder":
        return Folder(Path(vault.source), home)
    branch = vault.branch or remote.default_branch(vault.source)
    if vault.kind == "branch":
        return Branch(Path(vault.source), branch, may_be_unborn=vault.commit is None)
    clone = clone_path(vault, home)
    if fetch or not is_bare(clone) or not Repository(clone).resolve(vault.commit or "HEAD"):
        remote.fetch(clone, vault.source, branch, vault.max_bytes)
    return Branch(clone, branch, may_be_unborn=False)


def prefetch(vault: Vault, home: Path) -> Vault | None:
    """Fetch a git URL before its vault's row is locked, so that a silent remote blocks nobody.

    Returns the vault with the branch that was fetched, or None for any other kind of source.
    """
    if vault.kind != "url":
        return None
    branch = vault.branch or remote.default_branch(vault.source)
    remote.fetch(clone_path(vault, home), vault.source, branch, vault.max_bytes)
    return vault._replace(branch=branch)


def tip_of(vault: Vault, source: Folder | Branch) -> Commit | None:
    """The vault's files as of its commit, or None if they are not in git."""
    git = source.repository
    return Commit(git, vault.commit, source.prefix, source.only_file) if git else None


def check_branch(branch: str | None) -> str | None:
    if branch is not None and not is_branch_name(require_text("branch", branch)):
        raise invalid(f"{branch!r} is not a branch name.", "Check its spelling.")
    return branch


def describe_source(source: str, branch: str | None, former_branch: str | None = None) -> Origin:
    """The columns of a vault on a folder, a bare repository or a git URL."""
    require_text("source", source)
    check_branch(branch)
    if remote.is_url(source) and not os.path.exists(source):
        branch = branch or former_branch or remote.default_branch(source)
        return {"kind": "url", "source": source, "branch": branch}
    if not os.path.isdir(source):
        remedy = "Give a folder, a bare repository or a git URL."
        raise BeadGrepError("not_found", f"There is no folder {redact(source)}.", remedy)
    folder = Path(source).resolve()
    if is_bare(folder) and folder.name != ".git":
        head = (Repository(folder).head_ref() or "main").removeprefix("refs/heads/")
        return {"kind": "branch", "source": str(folder), "branch": branch or former_branch or head}
    if branch or folder.name == ".git":
        raise invalid(
            "A folder vault searches the files on disk, not a branch.",
            f"For a branch of that repository, give the source as {folder.as_uri()}",
        )
    return {"kind": "folder", "source": str(folder), "branch": None}
