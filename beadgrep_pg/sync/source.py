"""From a vault's row to its source."""

import os
from pathlib import Path
from typing import TypedDict

from beadgrep_pg.errors import BeadGrepError, invalid, require_text
from beadgrep_pg.sources import remote
from beadgrep_pg.sources.branch import Branch, Commit
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.git import Repository, is_bare, read_head, read_ref
from beadgrep_pg.store.vaults import Kind, VaultRow
from beadgrep_pg.uri import is_branch_name, redact


class Origin(TypedDict):
    kind: Kind
    source: str
    branch: str | None
    follows_default: bool | None


def clone_path(vault: VaultRow, home: Path) -> Path:
    return home / "clones" / f"{vault.key}.git"


def open_source(vault: VaultRow, home: Path, *, fetch: bool = False) -> Folder | Branch:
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


def prefetch(vault: VaultRow, home: Path) -> VaultRow | None:
    """Fetch a git URL before its vault's row is locked, so that a silent remote blocks nobody.

    Returns the vault with the branch that was fetched, or None for any other kind of source.
    """
    if vault.kind != "url":
        return None
    vault = on_wanted_branch(vault)
    remote.fetch(clone_path(vault, home), vault.source, str(vault.branch), vault.max_bytes)
    return vault


def default_branch(vault: VaultRow) -> str | None:
    """The branch that the source's HEAD names, if that branch exists."""
    if vault.kind == "url":
        return (head := remote.head(vault.source)) and head.branch
    ref = read_head(vault.source)
    return ref.removeprefix("refs/heads/") if ref and read_ref(vault.source, ref) else None


def on_wanted_branch(vault: VaultRow) -> VaultRow:
    """The vault, moved to its source's default branch if it follows that."""
    if vault.kind == "url" and not vault.branch:
        return vault._replace(branch=remote.default_branch(vault.source), follows_default=True)
    if vault.kind == "folder" or vault.follows_default is False:
        return vault
    if (default := default_branch(vault)) and (vault.follows_default or default == vault.branch):
        return vault._replace(branch=default, follows_default=True)
    return vault


def tip_of(vault: VaultRow, source: Folder | Branch) -> Commit | None:
    """The vault's files as of its commit, or None if they are not in git."""
    git = source.repository
    return Commit(git, vault.commit, source.prefix, source.only_file) if git else None


def check_branch(branch: str | None) -> str | None:
    if branch is not None and not is_branch_name(require_text("branch", branch)):
        raise invalid(f"{branch!r} is not a branch name.", "Check its spelling.")
    return branch


def describe_source(source: str, branch: str | None, former: VaultRow | None = None) -> Origin:
    """The columns of a vault on a folder, a bare repository or a git URL. With no `branch`, it
    keeps one that was named for the `former` source. The branch `HEAD` is the default one."""
    require_text("source", source)
    named = check_branch(None if branch == "HEAD" else branch)
    follows: bool | None = not named
    if not branch and former and former.branch and not former.follows_default:
        named, follows = former.branch, former.follows_default
    if remote.is_url(source) and not os.path.exists(source):
        branch = named or remote.default_branch(source)
        return Origin(kind="url", source=source, branch=branch, follows_default=follows)
    if not os.path.isdir(source):
        remedy = "Give a folder, a bare repository or a git URL."
        raise BeadGrepError("not_found", f"There is no folder {redact(source)}.", remedy)
    folder = Path(source).resolve()
    if is_bare(folder) and folder.name != ".git":
        head = (Repository(folder).head_ref() or "main").removeprefix("refs/heads/")
        return Origin(
            kind="branch", source=str(folder), branch=named or head, follows_default=follows
        )
    if branch or folder.name == ".git":
        raise invalid(
            "A folder vault searches the files on disk, not a branch.",
            f"For a branch of that repository, give the source as {folder.as_uri()}",
        )
    return Origin(kind="folder", source=str(folder), branch=None, follows_default=None)
