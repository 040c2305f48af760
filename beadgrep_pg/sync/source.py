"""From a vault's row to its source."""

from pathlib import Path

from beadgrep_pg.sources.branch import Branch
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.git import Repository, is_bare
from beadgrep_pg.store.vaults import Vault


def clone_path(vault: Vault, home: Path) -> Path:
    return home / "clones" / f"{vault.key}.git"


def open_source(vault: Vault, home: Path, *, fetch: bool = False) -> Folder | Branch:
    """The vault's source. A clone that lacks the indexed commit is fetched in any case."""
    if vault.kind == "folder":
        return Folder(Path(vault.source), home)
    branch = str(vault.branch)
    if vault.kind == "branch":
        return Branch(Path(vault.source), branch, may_be_unborn=vault.commit is None)
    from beadgrep_pg.sources import remote

    clone = clone_path(vault, home)
    if fetch or not is_bare(clone) or not Repository(clone).resolve(vault.commit or "HEAD"):
        remote.fetch(clone, vault.source, branch)
    return Branch(clone, branch, may_be_unborn=False)
