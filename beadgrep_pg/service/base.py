"""What every part of the service shares, and the one place where access is checked."""

from collections.abc import Sequence
from copy import copy
from typing import TYPE_CHECKING, Self

from beadgrep_pg.access.caller import OPERATOR, Caller, Role
from beadgrep_pg.errors import BeadGrepError, require_text
from beadgrep_pg.progress import Progress
from beadgrep_pg.settings import Settings
from beadgrep_pg.store import vaults
from beadgrep_pg.store.database import Cancellation, Database
from beadgrep_pg.store.standbys import Standbys
from beadgrep_pg.store.vaults import Vault

if TYPE_CHECKING:
    from beadgrep_pg.sync.watch import Watcher


class Base:
    def __init__(
        self,
        settings: Settings | None = None,
        *,
        progress: Progress | None = None,
        pool_size: int = 0,
        watch: bool = False,
    ) -> None:
        """`watch` suits a long-lived process: the kernel then says what changed in a folder."""
        self.settings = settings or Settings()
        self.progress = progress or Progress()
        self.database = Database(self.settings, pool_size, self.progress)
        self.caller = OPERATOR
        self._cancel = Cancellation()
        self._standbys = Standbys(self.settings)
        self._watcher: Watcher | None = None
        if watch:
            from beadgrep_pg.sync import watch as watching

            self._watcher = watching.Watcher.if_available()

    def acting_as(self, caller: Caller, cancel: Cancellation | None = None) -> Self:
        """The same service and connections, for another caller."""
        other = copy(self)
        other.caller, other._cancel = caller, cancel or Cancellation()
        return other

    def close(self) -> None:
        self.database.close()
        self._standbys.close()
        if self._watcher:
            self._watcher.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _vaults(self, names: Sequence[str] = (), need: Role = "reader") -> list[Vault]:
        """The named vaults, or with no names all those in which the caller has the role."""
        caller = self.caller
        with self.database.connection() as conn:
            if not names:
                found = vaults.registered(conn, None if caller.is_operator else list(caller.roles))
                return [vault for vault in found if caller.may(vault.id, need)]
            found = vaults.named(conn, [require_text("vault", name) for name in names])
        visible = {
            v.name: v
            for v in found
            if caller.may(v.id, "reader") and (caller.automatic or not v.automatic)
        }
        for name in names:
            if name not in visible:
                raise vaults.no_such_vault(name)
            self._require(visible[name], need)
        return list(visible.values())

    def _automatic(self) -> list[Vault]:
        with self.database.connection() as conn:
            return vaults.automatic(conn) if self.caller.automatic else []

    def _require(self, vault: Vault, need: Role) -> None:
        if not self.caller.may(vault.id, need):
            raise BeadGrepError(
                "permission_denied",
                f"This needs the role {need} in {vault.name}, and the token has "
                f"{self.caller.role(vault.id)}.",
                "Ask the operator for that role, and a token that is not read-only.",
            )

    def _require_operator(self) -> None:
        if not (self.caller.is_operator and self.caller.automatic):
            raise BeadGrepError(
                "permission_denied",
                "Only the operator may do this.",
                "Use the commands on the server's machine.",
            )
