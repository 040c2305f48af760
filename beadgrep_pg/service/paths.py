"""From paths on this machine to the parts of vaults that hold them, or else to their files."""

import hashlib
import os
import re
import socket
from pathlib import Path

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.beads.layout import COMMONS, locate
from beadgrep_pg.errors import BeadGrepError, not_found, require_text
from beadgrep_pg.options.declare import words
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.where import Where
from beadgrep_pg.search.scope import Disk, Part
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.sources.dotignore import IgnoreList
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.log import former_kind
from beadgrep_pg.store import vaults
from beadgrep_pg.store.vaults import Vault


class Paths:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller

    def parts(self, where: Where) -> list[Part]:
        self._caller.must("names_paths")
        real: dict[Path, int] = {}
        folders = set[Path]()
        in_the_past = where.at or (isinstance(where, Query) and where.history)
        for index, path in enumerate(words(where.paths)):
            kind = "folder" if os.path.isdir(path) else "file" if os.path.isfile(path) else None
            if not (kind := kind or (former_kind(path) if in_the_past else None)):
                raise not_found(f"There is no folder or file {path}.", "Check the path.")
            real.setdefault(place := Path(require_text("path", os.path.realpath(path))), index)
            if kind == "folder":
                folders.add(place)
        parts: list[Part] = []
        # A folder comes before what it holds, and leaves that out, so that it counts once.
        for place in sorted(real, key=lambda place: str(place) + "/" * (place in folders)):
            if where.from_disk and place not in folders:
                vault = vaults.unregistered(str(place))
            else:
                left = next(each for each in (place, *place.parents) if each.exists())
                vault = self.holding(left) or self._registered(left)
            inner = "/".join(place.relative_to(vault.source).parts)
            file = None if place in folders else inner or place.name
            for index, part in enumerate(parts):
                if not part.file and place.is_relative_to(Path(part.vault.source, part.root)):
                    own = "/".join(place.relative_to(part.vault.source).parts)
                    parts[index] = part._replace(outside=(*part.outside, own))
            root = file.rpartition("/")[0] if file else inner
            # By the name that was given, since `.agents` may be a link.
            is_commons = where.commons or Path(words(where.paths)[real[place]]).name == COMMONS
            parts.append(Part(vault, root, file, real[place], is_commons and not file))
        return parts

    def completed(self, part: Part, where: Where) -> Part:
        """`part` with the rules that hide files from it, and the files that the index lacks."""
        home, vault = self._runtime.settings.home, part.vault
        is_all = vault.synced_at is None
        is_folder = part.named is not None and not part.file
        found = None
        if is_all or (is_folder and (where.hidden or where.no_ignore)):
            folder = Folder(Path(vault.source), home)
            walk = folder.walk([_with_its_bead(part)], where.hidden, where.no_ignore)
            part, found = part._replace(disk=Disk(folder, walk.entries, is_all)), walk.ignore_files
        if is_folder and not (where.no_ignore or where.at):
            part = part._replace(ignores=IgnoreList(home, vault.source).read(part.root, found))
        return part

    def holding(self, place: Path) -> Vault | None:
        self._caller.must("names_paths")
        above = list(map(str, (place, *place.parents)))
        with self._runtime.connection() as conn:
            found = vaults.on_folders(conn, socket.gethostname(), above)
        for vault in found:
            if not (inner := place.relative_to(vault.source).parts):
                return vault
            # From inside `uploads`, its files are documents; from above, they are not.
            folder = Folder(Path(vault.source), self._runtime.settings.home)
            if not (vault.automatic and "uploads" in inner) and folder.holds("/".join(inner)):
                return vault
        return None

    def _registered(self, place: Path) -> Vault:
        if self._caller.is_remote:
            cause = f"{place} is not indexed yet."
            raise BeadGrepError("not_found", cause, details={"unindexed": True})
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


def _with_its_bead(part: Part) -> str:
    """The part's own path; or its bead's, whose other files decide how a hit is cited."""
    path = part.file or part.root
    bead = None if part.is_commons else locate(f"{part.lead}{path}/")
    return bead[0][len(part.lead) :] if bead else path
