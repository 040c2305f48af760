"""Finding the folder vault that holds a place on this machine."""

import socket
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.store import vaults
from beadgrep_pg.store.vaults import VaultRow


class FolderVaults:
    """The folder vaults that may hold some places. For one call, since ignore rules change.

    A place is an absolute path without links. With `needs_repository`, a vault does not hold what
    lies in a submodule or a nested clone, whose commits are not its own.
    """

    def __init__(self, runtime: Runtime, places: Collection[str], needs_repository: bool) -> None:
        self._home, self._needs_repository = runtime.settings.home, needs_repository
        self._by_source: dict[str, list[VaultRow]] = defaultdict(list)
        self._folders: dict[str, Folder] = {}
        self._at_or_above: dict[str, list[VaultRow]] = {}
        if not places:
            return
        above = {each for parent in set(map(parent_of, places)) for each in upwards(parent)}
        with runtime.connection() as conn:
            for vault in vaults.on_folders(conn, socket.gethostname(), list(above.union(places))):
                self.add(vault)

    def add(self, vault: VaultRow) -> VaultRow:
        self._by_source[vault.source].append(vault)
        self._at_or_above.clear()
        return vault

    def holding(self, place: str, is_folder: bool) -> Iterator[VaultRow]:
        """The vaults that hold it: the registered ones first, and of each kind the nearest."""
        if (parent := parent_of(place)) not in self._at_or_above:
            found = [vault for each in upwards(parent) for vault in self._by_source.get(each, ())]
            self._at_or_above[parent] = _registered_first(found)
        candidates = self._at_or_above[parent]
        if own := self._by_source.get(place):
            candidates = _registered_first(own + candidates)
        return (vault for vault in candidates if self._holds(vault, place, is_folder))

    def of(self, place: str, is_folder: bool) -> VaultRow | None:
        return next(self.holding(place, is_folder), None)

    def _holds(self, vault: VaultRow, place: str, is_folder: bool) -> bool:
        if not (inner := below(vault.source, place)):
            return True
        if vault.source not in self._folders:
            self._folders[vault.source] = Folder(Path(vault.source), self._home)
        folder = self._folders[vault.source]
        is_nested = not folder.shares_repository(inner if is_folder else inner.rpartition("/")[0])
        # A replace in a nested repository gets a vault with the usual documents, so a search of it
        # must have the same.
        if is_nested and (self._needs_repository or vault.documents):
            return False
        # A vault never takes files under `uploads` for documents. So a path in there gets a vault
        # of its own, in which they are.
        if (vault.automatic or is_nested) and "/uploads/" in f"/{inner}/":
            return False
        return folder.holds_folder(inner) if is_folder else folder.holds_file(inner)


def parent_of(place: str) -> str:
    return place.rpartition("/")[0] or "/"


def below(folder: str, place: str) -> str:
    """The path of `place` from `folder`, which is that place or lies above it."""
    return place[len(folder) :].lstrip("/")


def upwards(folder: str) -> Iterator[str]:
    yield folder
    while folder != "/":
        yield (folder := parent_of(folder))


def _registered_first(found: list[VaultRow]) -> list[VaultRow]:
    return sorted(found, key=lambda vault: vault.automatic)
