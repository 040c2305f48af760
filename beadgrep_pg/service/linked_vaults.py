"""The vault in which a path's links are followed. Links cross folders, so it may be a wider one."""

import os
import tempfile
from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import invalid, not_found
from beadgrep_pg.notices import Wording
from beadgrep_pg.options.where import Where
from beadgrep_pg.prose import mkdocs_config
from beadgrep_pg.prose.outline import is_markdown
from beadgrep_pg.search.scope.parts import Part
from beadgrep_pg.service.paths import Paths
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.service.write_session import WriteSession
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.git import find_repository
from beadgrep_pg.sources.runner import GitError
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.uri import is_within, join

_SITE_MARKS = (".obsidian", *mkdocs_config.NAMES)


def linked_vault(
    runtime: Runtime,
    caller: Caller,
    name: str | None,
    path: str | Path | None,
    *,
    holding: Path | None = None,
) -> tuple[VaultRow, str]:
    """The vault with that name, or else one that holds `path`; and where in it the path lies.

    Outside any repository or site, a new vault is made for `holding`, a folder above `path`.
    """
    if bool(name) == bool(path):
        raise invalid(Wording("It needs {option:vault} or a path."), "Give one of the two.")
    if name:
        return runtime.vaults(caller, [name])[0], ""
    paths, place = Paths(runtime, caller), Path(os.path.realpath(str(path)))
    caller.must("names_paths")
    if not place.exists():
        raise not_found(f"There is no vault, folder or file {path}.", "Check its name.")
    vault = paths.holding(place)
    if not vault or vault.automatic:
        project = project_of(place, runtime.settings.home)
        if holding and not (find_repository(project) or _is_too_wide(holding)):
            project = min(project, holding, key=lambda folder: len(folder.parts))
        vault = paths.parts(Where(paths=str(project)), writes=True)[0].vault
    return vault, "/".join(place.relative_to(vault.source).parts)


class LinkedFromOutside(Exception):
    """The write must be planned again, in a vault for `project`."""

    def __init__(self, project: Path) -> None:
        super().__init__(project)
        self.project = project


def require_linking_documents(session: WriteSession, lost_anchors: Collection[str]) -> None:
    """Raises `LinkedFromOutside` if headings change in a vault that was made for a folder, and
    documents around that folder may link to them."""
    vault, source = session.vault, session.source
    if not (lost_anchors and vault.automatic and isinstance(source, Folder)):
        return
    project = project_of(Path(vault.source), session.runtime.settings.home)
    if str(project) == vault.source or not (source.repository or _is_site(project)):
        return
    if source.repository:  # Ask git first, since the repository may be far larger than the folder.
        names = {f"#{each}" for name in lost_anchors for each in (name, quote(name)) if name}
        command = ("grep", "-lizF", "--untracked", "--no-textconv", "-f", "-")
        try:
            found = source.repository.records(*command, input="\n".join(names).encode())
        except GitError:  # It fails if nothing matches.
            return
        own = join(source.prefix, source.only_file or "")
        if not any(is_markdown(path) and not is_within(path, own) for path in found):
            return
    raise LinkedFromOutside(project)


def rehomed(part: Part, wider: VaultRow) -> Part:
    """The same folder or file, as a part of a vault that holds the part's own."""
    inner = "/".join(Path(part.vault.source).relative_to(wider.source).parts)
    if os.path.isfile(part.vault.source):
        inner = inner.rpartition("/")[0]
    return part._replace(
        vault=wider,
        root=join(inner, part.root),
        file=part.file and join(inner, part.file),
        outside=tuple(join(inner, path) for path in part.outside),
    )


def _is_site(folder: Path) -> bool:
    return any((folder / mark).exists() for mark in _SITE_MARKS)


def _is_too_wide(folder: Path) -> bool:
    return any(Path(each).is_relative_to(folder) for each in (Path.home(), tempfile.gettempdir()))


def project_of(place: Path, home: Path) -> Path:
    """The top of the repository or the site that holds `place`, or else its own folder."""
    folder = place if place.is_dir() else place.parent
    repository = find_repository(folder)
    top = repository and repository.work_tree
    if not top or _is_too_wide(top):  # Some keep their whole home folder in git.
        top = next(filter(_is_site, (folder, *folder.parents)), folder)
    if top == folder or _is_too_wide(top):
        return folder
    return (
        top if Folder(top, home).holds_folder("/".join(folder.relative_to(top).parts)) else folder
    )
