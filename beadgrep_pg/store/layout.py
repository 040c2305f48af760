"""Which tables hold a vault's lines."""

import secrets
from typing import NamedTuple


class Layout(NamedTuple):
    """Small vaults share two tables, and so have equal layouts. A large one has a child of each."""

    suffix: str | None
    """Ends the names of the vault's own tables, as `matching_lines` in SQL takes it."""

    @classmethod
    def new(cls, vault: int) -> "Layout":
        return cls(f"_{vault}_{secrets.token_hex(3)}")

    @property
    def own(self) -> bool:
        return self.suffix is not None

    @property
    def lines(self) -> str:
        return f"blob_lines{self.suffix or ''}"

    @property
    def blocks(self) -> str:
        return f"line_blocks{self.suffix or ''}"
