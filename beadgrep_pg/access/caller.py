"""Who is asking, and what they may do."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Role = Literal["reader", "writer", "admin", "owner"]
ROLES: tuple[Role, ...] = ("reader", "writer", "admin", "owner")


@dataclass(frozen=True)
class Caller:
    user: str | None = None
    """None is the operator, who may do anything."""
    roles: Mapping[int, Role] = field(default_factory=dict)
    """By vault id, already cut down to what the token allows."""
    collection: str = ""
    bead: str | None = None
    """A full GUID, in lower case."""
    token_id: str | None = None
    automatic: bool = False
    """May name paths on this machine and see automatic vaults: the commands, not routes or
    tools."""
    is_remote: bool = False
    """Has no progress bar to watch, so no automatic vault is made for them."""
    guided: bool = False
    """An agent, who must have been shown a vault's guide before writing."""
    guide_ack: str | None = None

    @property
    def is_operator(self) -> bool:
        return self.user is None

    @property
    def is_narrowed(self) -> bool:
        """Whether the caller sees only part of a vault."""
        return bool(self.collection or self.bead)

    def role(self, vault_id: int) -> Role | None:
        return "owner" if self.is_operator else self.roles.get(vault_id)

    def may(self, vault_id: int, need: Role) -> bool:
        held = self.role(vault_id)
        return held is not None and ROLES.index(held) >= ROLES.index(need)


OPERATOR = Caller(automatic=True)
