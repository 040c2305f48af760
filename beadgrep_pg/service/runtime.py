"""What the parts of the service share. They look vaults up here, which checks the caller's role."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

from beadgrep_pg.access.caller import Caller, Role
from beadgrep_pg.errors import require_text
from beadgrep_pg.progress import Progress
from beadgrep_pg.settings import Settings
from beadgrep_pg.store import vaults
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.database import Database
from beadgrep_pg.store.standbys import Standbys
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync.watch import Watcher


@dataclass(frozen=True)
class Runtime:
    """A call with its own timeout gets a copy, which shares the connections and the watcher."""

    settings: Settings
    progress: Progress
    database: Database
    standbys: Standbys
    watcher: Watcher | None
    last_seen: dict[str | int, VaultRow] = field(default_factory=dict)
    """The rows that `vaults` has read, by name and by id. They may be out of date."""

    def connection(self) -> AbstractContextManager[Connection]:
        return self.database.connection()

    def vaults(
        self, caller: Caller, names: Sequence[str] = (), need: Role = "reader"
    ) -> list[VaultRow]:
        """The named vaults, or with no names all those in which the caller has the role."""
        with self.connection() as conn:
            if not names:
                found = vaults.registered(conn, None if caller.owns_all else list(caller.roles))
                found = [vault for vault in found if caller.may(vault.id, need)]
                self._note(caller, found)
                return found
            found = vaults.named(conn, [require_text("vault", name) for name in names])
        self._note(caller, found)
        visible = {
            vault.name: vault
            for vault in found
            if caller.may(vault.id, "reader") and (caller.names_paths or not vault.automatic)
        }
        for name in names:
            # A vault that the caller may not read looks like one that does not exist.
            if name not in visible:
                raise vaults.no_such_vault(name)
            caller.require(visible[name], need)
        return list(visible.values())

    def _note(self, caller: Caller, found: Sequence[VaultRow]) -> None:
        for vault in found:
            caller.trail.vaults.add(vault.name)
            self.last_seen[vault.name] = self.last_seen[vault.id] = vault

    def vault_as_last_seen(self, caller: Caller, names: Sequence[str]) -> VaultRow | None:
        """The one registered vault that `vaults` would return to a reader, if its row is unchanged.
        Whoever uses the row must check that. None where it takes the database to tell."""
        keys: list[str | int] = [*(names or caller.roles)]
        vault = self.last_seen.get(keys[0]) if len(keys) == 1 else None
        if not vault or vault.automatic or not caller.may(vault.id, "reader"):
            return None
        return vault

    def administered(self, caller: Caller, name: str) -> VaultRow:
        """A vault that the caller is to manage. An administrator needs no role in it for that."""
        caller.must("administers")
        return self.vaults(replace(caller, owns_all=True), [name])[0]

    def automatic(self, caller: Caller) -> list[VaultRow]:
        """The vaults that were made for paths, if the caller may see those."""
        with self.connection() as conn:
            return vaults.automatic(conn) if caller.names_paths else []

    def close(self) -> None:
        self.database.close()
        self.standbys.close()
        if self.watcher:
            self.watcher.close()
