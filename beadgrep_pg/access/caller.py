"""Who is asking, and what they may do."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.store.vaults import VaultRow

Role = Literal["reader", "writer", "admin", "owner"]
ROLES: tuple[Role, ...] = ("reader", "writer", "admin", "owner")


def highest_roles(grants: Iterable[tuple[int, Role]]) -> dict[int, Role]:
    """Each vault's highest role, by the vault's id. A user may have a role of their own, and one
    through each of their groups."""
    return dict(sorted(grants, key=lambda grant: ROLES.index(grant[1])))


@dataclass
class Trail:
    """What a call has reached, for the audit log."""

    vaults: set[str] = field(default_factory=set)
    pattern: str | None = None
    details: dict[str, object] = field(default_factory=dict)
    """Whom and what an admin's call changed. It never holds a secret."""


@dataclass(frozen=True)
class Caller:
    user: str | None = None
    """Whom the journal names. The operator has no name."""
    full_name: str | None = None
    email: str | None = None
    """These two are the author of the user's commits."""
    roles: Mapping[int, Role] = field(default_factory=dict)
    """By vault id, already cut down to what the token allows."""
    collection: str = ""
    """The folder that the token is narrowed to."""
    bead: str | None = None
    """The bead that the token is narrowed to: a full GUID, in lower case."""
    token_id: str | None = None

    owns_all: bool = False
    """Is an owner of every vault, with every commit of its repository."""
    only_reads: bool = False
    """With `owns_all`: sees as much, but is only a reader of each vault."""
    sees_host: bool = False
    """May learn where vaults lie on this machine, and why their sources fail."""
    names_paths: bool = False
    """May name paths on this machine, and so sees automatic vaults."""
    administers: bool = False
    """May add and remove vaults, users and tokens."""

    is_remote: bool = False
    """Has no progress bar to watch, so is told of a long wait instead of being kept waiting."""
    defer: Callable[[str], None] | None = None
    """Called with a vault's name to have it indexed in the background: after a large change, or
    for a new folder, which is searched on disk until then. None means that the caller waits."""
    timeout: float | None = None
    """Seconds that their searches may take, where not the service's own limit."""
    guided: bool = False
    """An agent, who must have been shown a vault's guide before writing."""
    guide_ack: str | None = None
    """The token with which an agent says that it has read the guide."""
    trail: Trail = field(default_factory=Trail, compare=False)

    @property
    def is_narrowed(self) -> bool:
        """Whether the caller sees only part of a vault."""
        return bool(self.collection or self.bead)

    def role(self, vault_id: int) -> Role | None:
        if self.owns_all:
            return "reader" if self.only_reads else "owner"
        return self.roles.get(vault_id)

    @property
    def can_write(self) -> bool:
        """Whether there is, or may come to be, a vault that the caller may change."""
        if self.owns_all:
            return not self.only_reads
        return any(self.may(vault_id, "writer") for vault_id in self.roles)

    def may(self, vault_id: int, need: Role) -> bool:
        held = self.role(vault_id)
        return held is not None and ROLES.index(held) >= ROLES.index(need)

    def require(self, vault: VaultRow, need: Role) -> None:
        if not self.may(vault.id, need):
            raise BeadGrepError(
                "permission_denied",
                f"This needs the role {need} in {vault.name}, and the token has "
                f"{self.role(vault.id)}.",
                "Ask the operator for that role, and a token that is not read-only.",
            )

    def must(self, capability: Literal["names_paths", "administers", "sees_host"]) -> None:
        if not getattr(self, capability):
            remedy = "Ask them to do it."
            raise BeadGrepError("permission_denied", "Only the operator may do this.", remedy)


OPERATOR = Caller(owns_all=True, sees_host=True, names_paths=True, administers=True)
