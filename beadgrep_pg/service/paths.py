"""Turning paths on this machine into parts: pieces of vaults, or files read from disk."""

import hashlib
import os
import re
import socket
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.beads.layout import COMMONS, locate
from beadgrep_pg.errors import not_found, require_text
from beadgrep_pg.options.declare import words
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.where import MANY_FILES, Where
from beadgrep_pg.search.scope.parts import Disk, Part
from beadgrep_pg.service.folder_vaults import FolderVaults, below, parent_of, upwards
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.sources import dotignore
from beadgrep_pg.sources.dotignore import IgnoreList
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.git import find_repository
from beadgrep_pg.sources.log import former_kind
from beadgrep_pg.sources.real_paths import RealPaths
from beadgrep_pg.sources.walk import Walk
from beadgrep_pg.store import vaults
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.uri import is_uri, readings


class _NamedPath(NamedTuple):
    """One of the paths that were named."""

    path: str
    """Absolute, and without links."""
    is_folder: bool
    number: int
    typed: str
    existing: tuple[str, bool]
    """`path` and `is_folder`; or if it is only in the past, the nearest folder that is there."""


class Paths:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller

    def parts(self, options: Where, *, writes: bool = False) -> list[Part]:
        self._caller.must("names_paths")
        query = options if isinstance(options, Query) else None
        in_the_past = bool(options.at or (query and query.history))
        places = _places(options, in_the_past)
        folder_vaults = FolderVaults(
            self._runtime,
            [place.existing[0] for place in places if place.is_folder or not options.from_disk],
            needs_repository=writes or in_the_past or bool(query and query.blame),
        )
        holders = {place.path: folder_vaults.of(*place.existing) for place in places}
        disks = self._disks([p.path for p in places if _is_read_from_disk(p, holders, options)])
        indexed = [place for place in places if place.path not in disks]
        if common := self._common_vault(indexed, holders, writes):
            folder_vaults.add(common)
            for place in indexed:
                if common in folder_vaults.holding(*place.existing):
                    holders[place.path] = common
        parts: list[Part] = []
        folder_parts: dict[str, int] = {}
        unregistered = {
            disk: vaults.unregistered(str(disk.folder.root)) for disk in {*disks.values()}
        }
        for place in places:
            disk = disks.get(place.path)
            vault = (
                unregistered[disk]
                if disk
                else holders[place.path]
                or folder_vaults.of(*place.existing)
                or folder_vaults.add(self._registered(place.existing[0]))
            )
            for above in folder_parts.keys() & upwards(place.path) if folder_parts else ():
                part = parts[folder_parts[above]]
                own = below(part.vault.source, place.path)
                parts[folder_parts[above]] = part._replace(outside=(*part.outside, own))
            if place.is_folder:
                folder_parts[place.path] = len(parts)
            parts.append(_part(place, vault, disk, options))
        return _among_listed(parts, places, options)

    def _common_vault(
        self, places: Sequence[_NamedPath], holders: dict[str, VaultRow | None], writes: bool
    ) -> VaultRow | None:
        """A vault for the folder that holds all these places, where a vault for each would not do:
        a replace needs one vault, and many files would each get their own."""
        distinct = {holders[place.path] or place.path for place in places} if writes else set()
        homeless = sum(not (place.is_folder or holders[place.path]) for place in places)
        if len(distinct) < 2 and homeless <= MANY_FILES:
            return None
        if any(vault and not vault.automatic for vault in holders.values()):
            return None
        common = os.path.commonpath([place.existing[0] for place in places])
        too_wide = map(os.path.realpath, (os.path.expanduser("~"), tempfile.gettempdir()))
        if any(common in upwards(each) for each in too_wide):
            return None
        if homeless <= MANY_FILES and not find_repository(Path(common)):
            return None
        found = FolderVaults(self._runtime, [common], needs_repository=True).of(common, True)
        return found or self._registered(common)

    def _disks(self, files: Iterable[str]) -> dict[str, Disk]:
        """For each file that is to be read from disk, the list that it is in.

        Each list costs a query, so files share one. But files in a commons get a list for each
        folder, because only then does `Places` look on disk for the rest of their bead.
        """
        alike = defaultdict(list)
        for file in files:
            alike[f"/{COMMONS}/" in file and parent_of(file)].append(file)
        disks, home = dict[str, Disk](), self._runtime.settings.home
        for some in alike.values():
            top = os.path.commonpath(list(set(map(parent_of, some))))
            walk = Walk(Path(top), home)
            for file in some:
                walk.add_file(below(top, file))
            disks |= dict.fromkeys(some, Disk(Folder(Path(top), home), walk.entries, True))
        return disks

    def holding(self, place: Path) -> VaultRow | None:
        self._caller.must("names_paths")
        folder_vaults = FolderVaults(self._runtime, [str(place)], needs_repository=False)
        return folder_vaults.of(str(place), place.is_dir())

    def _registered(self, place: str) -> VaultRow:
        host, settings = socket.gethostname(), self._runtime.settings
        slug = "-".join(re.findall(r"[a-z0-9]+", os.path.basename(place).lower()[:60])) or "folder"
        name = f"{slug}-{hashlib.sha256(f'{host}:{place}'.encode()).hexdigest()[:10]}"
        row = {"name": name, "kind": "folder", "source": place, "host": host}
        with self._runtime.connection() as conn:
            if vaults.insert(conn, **row, automatic=True):
                kept = "the database at BEAD_GREP_DATABASE_URL" if settings.database_url else None
                self._runtime.progress.note(
                    f"Indexing {place}. Its text is kept in {kept or settings.home}, until "
                    f"`bead-vault remove {name}`, or 30 days without a search."
                )
            return vaults.named(conn, [name])[0]


def completed(part: Part, options: Where, home: Path) -> Part:
    """`part` with the rules that hide files from it, and the files that the index lacks. Its vault
    must have been synced, unless it is to be read from disk."""
    vault = part.vault
    is_all, is_folder = vault.synced_at is None, part.named is not None and not part.file
    if part.disk or not (is_all or is_folder):
        return part
    ignore_list = IgnoreList(home, vault.source)
    obeys_ignores = is_folder and not (options.no_ignore or options.at)

    def walked(ignores: dotignore.Ignores = ()) -> Walk:
        unhides = dotignore.unhider(ignores)
        return folder.walk(
            [_with_its_bead(part)], options.hidden, options.no_ignore, unhides, is_for_search=True
        )

    walk = None
    if is_all or (is_folder and (options.hidden or options.no_ignore)):
        folder = Folder(Path(vault.source), home)
        walk = walked()
        part = part._replace(disk=Disk(folder, walk.entries, is_all))
    if not obeys_ignores:
        return part
    ignores = ignore_list.read(part.root, walk.ignore_files if walk else None)
    if dotignore.unhider(ignores) and not (isinstance(options, Query) and options.history):
        # A `!name` there outranks .gitignore and a leading dot, so it may add to the vault's files.
        folder = Folder(Path(vault.source), home)
        if (wider := walked(ignores)).unhidden:
            added = wider.unhidden_files()
            disk = Disk(folder, wider.entries if walk else added, is_all, frozenset(added))
            part, ignores = (
                part._replace(disk=disk),
                ignore_list.read(part.root, wider.ignore_files),
            )
    return part._replace(ignores=ignores)


def _places(options: Where, in_the_past: bool) -> list[_NamedPath]:
    """Each folder comes before the places inside it. It then excludes them, so that no file is
    found twice."""
    places, real_paths = dict[str, _NamedPath](), RealPaths()
    start = f"{options.working_folder}/" if options.working_folder else ""
    for number, typed in enumerate(words(options.paths)):
        path, kind = real_paths.of(typed if typed.startswith("/") else start + typed)
        is_folder = kind == "folder"
        existing = require_text("path", path), is_folder
        if not (kind and typed):
            if not (former := typed and in_the_past and former_kind(path)):
                raise not_found(f"There is no folder or file {typed}.", "Check the path.")
            is_folder, existing = (
                former == "folder",
                (next(filter(os.path.isdir, upwards(path))), True),
            )
        if path not in places:
            places[path] = _NamedPath(path, is_folder, number, typed, existing)
    return sorted(places.values(), key=lambda place: place.path + "/" * place.is_folder)


def _is_read_from_disk(
    place: _NamedPath, holders: dict[str, VaultRow | None], options: Where
) -> bool:
    if place.is_folder or options.from_disk:
        return not place.is_folder
    vault = holders[place.path]
    return options.unindexed_from_disk and not (vault and vault.synced_at)


def _part(place: _NamedPath, vault: VaultRow, disk: Disk | None, options: Where) -> Part:
    inner = below(vault.source, place.path)
    if not place.is_folder:
        file = inner or os.path.basename(place.path)
        # Globs pass over a file that is named, but not one that is listed.
        lead = (
            "" if options.files_from is None else _glob_lead(os.path.dirname(place.typed), options)
        )
        return Part(vault, file.rpartition("/")[0], file, place.number, disk=disk, glob_lead=lead)
    # Go by the name as typed, since `.agents` may be a link to a folder of another name.
    is_commons = options.commons or Path(options.working_folder or "", place.typed).name == COMMONS
    lead = _glob_lead(place.typed, options)
    return Part(vault, inner, None, place.number, is_commons, glob_lead=lead)


def _glob_lead(typed_folder: str, options: Where) -> str:
    """What globs see in front of a part's own paths. As in ripgrep, a glob sees a path as it was
    typed, less `./` or the working folder."""
    if not (options.working_folder and typed_folder):
        return ""
    lead = re.sub(r"/(?:\.?/)+", "/", f"{typed_folder}/").removeprefix("./")
    return lead.removeprefix(os.path.join(options.working_folder, ""))


def _among_listed(parts: list[Part], places: Sequence[_NamedPath], options: Where) -> list[Part]:
    """`parts`, without the named files that `files_from` does not list."""
    if options.files_from is None or options.files_from == options.paths:
        return parts
    real_paths, entries = RealPaths(), words(options.files_from)
    uris = {each[:2] for entry in filter(is_uri, entries) for each in readings(entry)}
    listed = {real_paths.of(os.path.join(options.working_folder or "", e))[0] for e in entries}
    return [
        part
        for part, place in zip(parts, places, strict=True)
        if place.is_folder or place.path in listed or (part.vault.name, part.file) in uris
    ]


def _with_its_bead(part: Part) -> str:
    """The part's own path; or its bead's, whose other files decide how a hit is cited."""
    path = part.file or part.root
    bead = None if part.is_commons else locate(f"{part.lead}{path}/")
    return bead[0][len(part.lead) :] if bead else path
