"""Turning paths on this machine into parts: pieces of vaults, or files read from disk."""

import hashlib
import os
import re
import socket
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain
from pathlib import Path

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.beads.layout import COMMONS, locate
from beadgrep_pg.errors import not_found, require_text
from beadgrep_pg.options.declare import words
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.where import Where
from beadgrep_pg.search.scope.parts import Disk, Part
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.sources.dotignore import IgnoreList
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.log import former_kind
from beadgrep_pg.sources.walk import Walk
from beadgrep_pg.store import vaults
from beadgrep_pg.store.vaults import Vault


class Paths:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller

    def parts(self, options: Where) -> list[Part]:
        self._caller.must("names_paths")
        typed_index: dict[Path, int] = {}
        folders = set[Path]()
        in_the_past = options.at or (isinstance(options, Query) and options.history)
        for index, path in enumerate(typed := words(options.paths)):
            kind = "folder" if os.path.isdir(path) else "file" if os.path.isfile(path) else None
            if not (kind := kind or (former_kind(path) if in_the_past else None)):
                raise not_found(f"There is no folder or file {path}.", "Check the path.")
            typed_index.setdefault(
                place := Path(require_text("path", os.path.realpath(path))), index
            )
            if kind == "folder":
                folders.add(place)
        existing = {p: _nearest(p) for p in typed_index if p in folders or not options.from_disk}
        folder_vaults = _FolderVaults(self._runtime, existing.values())
        unindexed = self._disks(typed_index.keys() - folders, options, folder_vaults)
        parts: list[Part] = []
        folder_parts: dict[Path, int] = {}
        # Sort each folder before the named paths inside it. It then excludes them, so that no file
        # is found twice.
        for place in sorted(typed_index, key=lambda place: str(place) + "/" * (place in folders)):
            if disk := unindexed.get(place):
                vault = vaults.unregistered(str(disk.folder.root))
            else:
                vault = folder_vaults.of(existing[place]) or folder_vaults.add(
                    self._registered(existing[place])
                )
            inner = "/".join(place.relative_to(vault.source).parts)
            file = None if place in folders else inner or place.name
            for above in folder_parts.keys() & place.parents if folder_parts else ():
                part = parts[folder_parts[above]]
                own = "/".join(place.relative_to(part.vault.source).parts)
                parts[folder_parts[above]] = part._replace(outside=(*part.outside, own))
            if not file:
                folder_parts[place] = len(parts)
            root = file.rpartition("/")[0] if file else inner
            # Go by the name as typed, since `.agents` may be a link to a folder of another name.
            is_commons = options.commons or Path(typed[typed_index[place]]).name == COMMONS
            parts.append(
                Part(vault, root, file, typed_index[place], is_commons and not file, disk=disk)
            )
        return parts

    def _disks(
        self, files: Iterable[Path], options: Where, folder_vaults: "_FolderVaults"
    ) -> dict[Path, Disk]:
        """For each file that is to be read from disk, the list that it is in.

        Each list costs a query, so files share one. But files in a commons get a list for each
        folder, because only then does `Places` look on disk for the rest of their bead.
        """
        alike = defaultdict(list)
        for file in files:
            if options.from_disk or (
                options.unindexed_from_disk and not folder_vaults.has_index(file)
            ):
                alike[COMMONS in file.parts and file.parent].append(file)
        disks, home = dict[Path, Disk](), self._runtime.settings.home
        for some in alike.values():
            walk = Walk(top := Path(os.path.commonpath([file.parent for file in some])), home)
            for file in some:
                walk.add_file("/".join(file.parts[len(top.parts) :]))
            disks |= dict.fromkeys(some, Disk(Folder(top, home), walk.entries, True))
        return disks

    def completed(self, part: Part, options: Where) -> Part:
        """`part` with the rules that hide files from it, and the files that the index lacks."""
        if part.disk:
            return part
        home, vault = self._runtime.settings.home, part.vault
        is_all = vault.synced_at is None
        is_folder = part.named is not None and not part.file
        found = None
        if is_all or (is_folder and (options.hidden or options.no_ignore)):
            folder = Folder(Path(vault.source), home)
            walk = folder.walk([_with_its_bead(part)], options.hidden, options.no_ignore)
            part, found = part._replace(disk=Disk(folder, walk.entries, is_all)), walk.ignore_files
        if is_folder and not (options.no_ignore or options.at):
            part = part._replace(ignores=IgnoreList(home, vault.source).read(part.root, found))
        return part

    def holding(self, place: Path) -> Vault | None:
        self._caller.must("names_paths")
        return _FolderVaults(self._runtime, [place]).of(place)

    def _registered(self, place: Path) -> Vault:
        host, settings = socket.gethostname(), self._runtime.settings
        slug = "-".join(re.findall(r"[a-z0-9]+", place.name.lower()[:60])) or "folder"
        name = f"{slug}-{hashlib.sha256(f'{host}:{place}'.encode()).hexdigest()[:10]}"
        row = {"name": name, "kind": "folder", "source": str(place), "host": host}
        with self._runtime.connection() as conn:
            if vaults.insert(conn, **row, automatic=True):
                kept = "the database at BEAD_GREP_DATABASE_URL" if settings.database_url else None
                self._runtime.progress.note(
                    f"Indexing {place}. Its text is kept in {kept or settings.home}, until "
                    f"`bead-vault remove {name}`."
                )
            return vaults.named(conn, [name])[0]


class _FolderVaults:
    """The folder vaults that may hold some places. For one call, since ignore rules change."""

    def __init__(self, runtime: Runtime, places: Collection[Path]) -> None:
        self._home = runtime.settings.home
        self._by_source: dict[str, list[Vault]] = defaultdict(list)
        self._folders: dict[str, Folder] = {}
        self._known: dict[Path, Vault | None] = {}
        if not places:
            return
        above = {
            each for parent in {p.parent for p in places} for each in (parent, *parent.parents)
        }
        with runtime.connection() as conn:
            asked = list(map(str, above.union(places)))
            for vault in vaults.on_folders(conn, socket.gethostname(), asked):
                self.add(vault)

    def add(self, vault: Vault) -> Vault:
        self._by_source[vault.source].append(vault)
        return vault

    def of(self, place: Path) -> Vault | None:
        """The nearest registered vault that holds it, or else the nearest automatic one."""
        if not self._known.get(place):
            self._known[place] = self._find(place)
        return self._known[place]

    def has_index(self, place: Path) -> bool:
        return bool((vault := self.of(place)) and vault.synced_at)

    def _find(self, place: Path) -> Vault | None:
        found = [v for each in (place, *place.parents) for v in self._by_source.get(str(each), ())]
        for vault in sorted(found, key=lambda vault: vault.automatic):
            if not (inner := place.relative_to(vault.source).parts):
                return vault
            if vault.source not in self._folders:
                self._folders[vault.source] = Folder(Path(vault.source), self._home)
            # A vault never takes files under `uploads` for documents. So a path in there gets a
            # vault of its own, in which they are.
            is_shut_out = vault.automatic and "uploads" in inner
            if not is_shut_out and self._folders[vault.source].holds("/".join(inner)):
                return vault
        return None


def _nearest(place: Path) -> Path:
    """The place; or if it is only in the past, the nearest folder that is still there."""
    return next(each for each in chain([place], place.parents) if each.exists())


def _with_its_bead(part: Part) -> str:
    """The part's own path; or its bead's, whose other files decide how a hit is cited."""
    path = part.file or part.root
    bead = None if part.is_commons else locate(f"{part.lead}{path}/")
    return bead[0][len(part.lead) :] if bead else path
