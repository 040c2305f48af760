"""Managing vaults over the network. A call returns at once, and a server does the sync later."""

import socket
from collections.abc import Mapping

from beadgrep_pg.access import hooks
from beadgrep_pg.access.caller import Caller
from beadgrep_pg.access.sources import require_allowed
from beadgrep_pg.errors import BeadGrepError, invalid, require_text
from beadgrep_pg.replies import VaultState
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.service.vault_options import VaultKeywords, option_columns
from beadgrep_pg.store import vaults
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync import run
from beadgrep_pg.sync.source import check_branch
from beadgrep_pg.uri import check_vault_name, redact


class Tenants:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller

    def put(self, name: str, given: VaultKeywords, create_only: bool) -> VaultState:
        self._caller.must("administers")
        self._caller.trail.vaults.add(check_vault_name(name))
        if unknown := given.keys() - VaultKeywords.__annotations__.keys():
            raise TypeError(f"put_vault() got an unexpected keyword argument {min(unknown)!r}")
        wanted = option_columns(given)
        if "branch" in given:
            branch = check_branch(None if given["branch"] == "HEAD" else given["branch"])
            wanted |= {"branch": branch, "follows_default": not branch}
        if (source := given.get("source")) is not None:
            require_allowed(source, self._runtime.settings.allowed_sources)
            wanted |= {"kind": "url", "source": source, "guarded": True}
        with self._runtime.connection() as conn, conn.transaction():
            row = {"name": name, "host": socket.gethostname(), "automatic": False}
            is_new = bool(source and vaults.insert(conn, **row, **wanted))
            if not (found := vaults.named(conn, [name])):
                raise invalid("A new vault needs a source.", "Give its git URL.")
            if (vault := found[0]).automatic or (create_only and not is_new):
                raise BeadGrepError("conflict", f"The name {name} is taken.", "Choose another.")
            if wanted.get("kind", vault.kind) != "url" and "branch" in wanted:
                raise invalid("Only a git URL's branch can be set here.", "Leave the branch out.")
            if source not in (None, vault.source):
                wanted.setdefault("branch", None)  # A new URL gets its own default branch.
            if changes := {key: new for key, new in wanted.items() if getattr(vault, key) != new}:
                conn.execute(f"SET LOCAL lock_timeout = {self._runtime.settings.timeout_ms}")
                vault = vaults.update(conn, vault, **changes, state=None, last_error=None)
                run.reclassify(conn, vault)
            conn.execute(queries("tenants")["ask"], [vault.id])  # Schedule its sync for now.
        self._caller.trail.details.update(given)
        if source:
            self._caller.trail.details["source"] = redact(source)
            if not is_new and source != found[0].source:
                self._caller.trail.details["previous_source"] = redact(found[0].source)
        return self.states(name)[0]

    def states(self, name: str | None) -> list[VaultState]:
        self._caller.must("administers")
        named = [self._runtime.administered(self._caller, name)] if name else None
        with self._runtime.connection() as conn:
            requested = {vault for (vault,) in conn.execute(queries("tenants")["asked"])}
            hooked = {vault for (vault,) in conn.execute(queries("tenants")["with_webhook"])}
            listed = [vaults.get(conn, named[0])] if named else vaults.registered(conn)
        return [_state(vault, vault.id in requested, vault.id in hooked) for vault in listed]

    def new_secret(self, name: str) -> str:
        vault, secret = self._runtime.administered(self._caller, name), hooks.new_secret()
        with self._runtime.connection() as conn:
            conn.execute(queries("tenants")["set_secret"], [vault.id, secret])
        return secret

    def receive(self, name: str, headers: Mapping[str, str], body: bytes) -> None:
        with self._runtime.connection() as conn:
            found = conn.execute(queries("tenants")["secret"], [require_text("name", name)])
            vault, secret = found.fetchone() or (None, hooks.new_secret())
            # An unknown vault is checked against a random secret, so that neither the answer nor
            # its timing shows which vaults exist.
            if not hooks.is_signed(secret, headers, body):
                remedy = "Give the forge this vault's latest webhook secret."
                raise BeadGrepError("unauthenticated", "The signature is wrong.", remedy)
            self._caller.trail.vaults.add(name)
            conn.execute(queries("tenants")["ask"], [vault])


def _state(vault: VaultRow, is_sync_requested: bool, has_webhook: bool) -> VaultState:
    is_behind = (
        is_sync_requested or not vault.synced_at or (vault.kind != "folder" and not vault.state)
    )
    has_failed = bool(vault.last_error) and not is_sync_requested
    return {
        "name": vault.name,
        "kind": vault.kind,
        "source": redact(vault.source),
        "branch": vault.branch,
        "follows_default": bool(vault.follows_default or not vault.branch),
        "documents": vault.documents,
        "poll": vault.poll_seconds,
        "max_bytes": vault.max_bytes,
        "dialect": vault.dialect,
        "has_webhook": has_webhook,
        "commit": vault.commit,
        "synced_at": vault.synced_at.isoformat(timespec="seconds") if vault.synced_at else None,
        "state": "failed" if has_failed else "syncing" if is_behind else "ready",
        "reason": vault.last_error if has_failed else None,
    }
