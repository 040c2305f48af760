"""The blobs that pass a search's conditions."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from beadgrep_pg.store.queries import integers

Blobs = Mapping[int, Set[int]]
"""By vault."""
_FEW = 1000


class Passing(NamedTuple):
    blobs: Blobs
    are_kept: bool = False
    """Whether `blobs` are those that pass, or those that do not."""

    def keeping(self, found: Blobs) -> "Passing":
        if self.are_kept:
            return Passing({v: own & found.get(v, set()) for v, own in self.blobs.items()}, True)
        return Passing({v: own - self.blobs.get(v, set()) for v, own in found.items()}, True)

    def dropping(self, found: Blobs) -> "Passing":
        if self.are_kept:
            return Passing({v: own - found.get(v, set()) for v, own in self.blobs.items()}, True)
        return Passing({**found, **{v: b | found.get(v, set()) for v, b in self.blobs.items()}})

    @property
    def is_empty(self) -> bool:
        return self.are_kept and not any(self.blobs.values())

    def keeps_at_most(self, count: int) -> bool:
        return self.are_kept and sum(map(len, self.blobs.values())) <= count

    @property
    def is_few(self) -> bool:
        """Whether reading them all may be quicker than a long search."""
        return self.keeps_at_most(_FEW)

    def admits(self, vault: int, blob: int) -> bool:
        return (blob in self.blobs.get(vault, ())) == self.are_kept

    def sql(self, vaults: Sequence[int]) -> str:
        """`admits`, for a file `f` of one of `vaults`. A file with no text never passes."""
        keys: Iterable[int]
        if len(vaults) == 1:
            key, kind, keys = "f.blob", "int", self.blobs.get(vaults[0], ())
        else:
            key, kind = "(f.vault::bigint << 32) + f.blob", "bigint"
            keys = ((vault << 32) + blob for vault in vaults for blob in self.blobs.get(vault, ()))
        listed = integers(keys, kind)
        if self.are_kept:
            return f"{key} = ANY({listed})"
        return f"f.blob IS NOT NULL AND {key} <> ALL({listed})"
