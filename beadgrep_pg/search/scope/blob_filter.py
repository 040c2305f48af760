"""The blobs that pass a search's conditions."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from beadgrep_pg.store.queries import integers

Blobs = Mapping[int, Set[int]]
"""Blobs' ids, by their vault's."""
_FEW = 1000


class BlobFilter(NamedTuple):
    """Either only `blobs` pass, or all but `blobs` do. So `BlobFilter({})` passes everything."""

    blobs: Blobs
    is_allowlist: bool = False

    def keeping(self, found: Blobs) -> "BlobFilter":
        """Passes what this does, if it is also in `found`."""
        if self.is_allowlist:
            kept = {vault: ids & found.get(vault, set()) for vault, ids in self.blobs.items()}
        else:
            kept = {vault: ids - self.blobs.get(vault, set()) for vault, ids in found.items()}
        return BlobFilter(kept, is_allowlist=True)

    def dropping(self, found: Blobs) -> "BlobFilter":
        """Passes what this does, unless it is in `found`."""
        if self.is_allowlist:
            kept = {vault: ids - found.get(vault, set()) for vault, ids in self.blobs.items()}
            return BlobFilter(kept, is_allowlist=True)
        dropped = {vault: ids | found.get(vault, set()) for vault, ids in self.blobs.items()}
        return BlobFilter({**found, **dropped})

    def keeps_at_most(self, count: int) -> bool:
        return self.is_allowlist and sum(map(len, self.blobs.values())) <= count

    @property
    def keeps_few(self) -> bool:
        """Whether reading all that pass may be quicker than a slow search of the index."""
        return self.keeps_at_most(_FEW)

    def admits(self, vault: int, blob: int) -> bool:
        return (blob in self.blobs.get(vault, ())) == self.is_allowlist

    def sql(self, vaults: Sequence[int]) -> str:
        """SQL for whether the filter admits the file `f` of one of `vaults`. A file with no text
        never passes."""
        keys: Iterable[int]
        if len(vaults) == 1:
            key, key_type, keys = "f.blob", "int", self.blobs.get(vaults[0], ())
        else:  # Pack both ids into one number, so that one array can list the pairs.
            key, key_type = "(f.vault::bigint << 32) + f.blob", "bigint"
            keys = ((vault << 32) + blob for vault in vaults for blob in self.blobs.get(vault, ()))
        listed = integers(keys, key_type)
        if self.is_allowlist:
            return f"{key} = ANY({listed})"
        return f"f.blob IS NOT NULL AND {key} <> ALL({listed})"
