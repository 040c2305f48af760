"""Which tables hold a vault's lines."""

import secrets
from collections.abc import Collection
from typing import NamedTuple

from beadgrep_pg.store.queries import integers


class Layout(NamedTuple):
    """Small vaults share two tables, and so have equal layouts. A large one is planned by itself,
    and on one server has a child of each table."""

    suffix: str | None
    """Ends the names of a large vault's own tables, as `matching_lines` in SQL takes it."""
    is_distributed: bool = False

    @classmethod
    def new(cls, vault: int) -> "Layout":
        return cls(f"_{vault}_{secrets.token_hex(3)}")

    @property
    def is_large(self) -> bool:
        return self.suffix is not None

    @property
    def own(self) -> bool:
        return self.is_large and not self.is_distributed

    @property
    def lines(self) -> str:
        return f"blob_lines{self.suffix if self.own else ''}"

    @property
    def blocks(self) -> str:
        return f"line_blocks{self.suffix if self.own else ''}"

    def route(self, vaults: Collection[int], column: str = "vault") -> str:
        return route(vaults, column) if self.is_distributed else "true"


def route(vaults: Collection[int], column: str = "vault") -> str:
    """A condition that changes no result. Citus asks every worker about a table that lacks one,
    even where a join implies it."""
    # It plans far less for a plain equality.
    return f"{column} = {min(vaults) if len(vaults) == 1 else f'ANY({integers(vaults)})'}"
