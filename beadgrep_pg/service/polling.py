"""Syncing the vaults whose time has come, or for which a webhook or an administrator has asked."""

import math
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.deadline import Deadline, OutOfTime
from beadgrep_pg.errors import BeadGrepError, DatabaseError
from beadgrep_pg.replies import Failed, Synced
from beadgrep_pg.service import retention
from beadgrep_pg.service.freshness import Freshness, SourceError
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.sources import remote
from beadgrep_pg.store import vaults
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync.source import prefetch

# Many remotes may be waited for at once, but loading takes a connection and a core.
_loading = threading.Semaphore(3)
News = Synced | Failed
"""A vault that has changed, or that has begun to fail."""


class Claim(NamedTuple):
    """A vault that one worker has taken from the schedule, so that no other syncs it."""

    vault: VaultRow
    is_asked: bool
    """A webhook or an administrator asked for the sync, so it fetches without checking first."""
    waiting: Deadline
    """Cancelling this ends the wait for the remote."""


class Polling:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller
        self._freshness = Freshness(runtime, caller)

    def round(self, local: bool, names: Sequence[str]) -> Iterator[News]:
        """One vault after another. A server polls many at once, by `claim` and `poll`."""
        done: set[int] = set()
        while claimed := self.claim(1, done, names):
            [claim] = claimed
            done.add(claim.vault.id)
            if news := self.poll(claim):
                yield news
        yield from self.check(local, names)

    def check(self, local: bool, names: Sequence[str] = ()) -> Iterator[News]:
        """Settle interrupted campaigns, and with `local` sync every vault on this machine."""
        self._caller.must("sees_host")
        retention.sweep_if_due(self._runtime)
        with self._runtime.connection() as conn:
            ids = [vault for (vault,) in conn.execute(queries("tenants")["to_check"], [local])]
            registered = vaults.registered(conn, ids) if ids else []
            if self._runtime.watcher:
                self._runtime.watcher.keep_only(registered + vaults.automatic(conn))
        for vault in (vault for vault in registered if not names or vault.name in names):
            if vault.unsettled or (local and vault.kind != "url"):
                news: News | None
                try:
                    news = _changed(vault, self._freshness.fresh(vault))
                except SourceError as error:
                    news = _failed(vault, error)
                if news:
                    yield news

    def is_asked(self) -> bool:
        """Whether a sync that was asked for waits. This costs far less than a `claim`."""
        with self._runtime.connection() as conn:
            return bool(conn.execute(queries("tenants")["is_asked"]).rowcount)

    def claim(self, limit: int, busy: Collection[int], names: Sequence[str] = ()) -> list[Claim]:
        """Take up to `limit` vaults that are due, other than those whose ids are in `busy`."""
        self._caller.must("sees_host")
        parameters = {"limit": limit, "busy": list(busy), "names": list(names)}
        with self._runtime.connection() as conn:
            was_asked = dict(conn.execute(queries("tenants")["claim"], parameters).fetchall())
            claimed = vaults.registered(conn, list(was_asked)) if was_asked else []
        return [Claim(vault, was_asked[vault.id], Deadline(math.inf)) for vault in claimed]

    def poll(self, claim: Claim) -> News | None:
        """Sync a claimed vault. It holds no connection and no row while it waits for the remote."""
        vault = claim.vault
        outcome = "failed"
        ending = "release"  # The name of the statement that gives the claim back.
        try:
            try:
                with claim.waiting.enforced():
                    if not claim.is_asked and self._is_unchanged(vault):
                        outcome = "unchanged"
                        return None
                    with self._freshness.reporting(vault):
                        fetched = prefetch(vault, self._runtime.settings.home)
            except OutOfTime:  # Its source has changed, so the new one is tried at once.
                ending = "abandon"
                return None
            with _loading:
                synced = self._freshness.sync(vault, fetched=fetched, insist=True)
            outcome = "synced"
            return _changed(vault, synced.vault)
        except SourceError as error:
            return _failed(vault, error)
        except DatabaseError:
            # Try again soon: the failure could not be recorded, so no search would warn of it.
            ending = "postpone"
            raise
        finally:
            with suppress(BeadGrepError), self._runtime.connection() as conn:
                conn.execute(queries("tenants")[ending], {"outcome": outcome, "vault": vault.id})

    def abandon(self, vault: VaultRow) -> None:
        """Let the next worker take the claim over at once."""
        with suppress(BeadGrepError), self._runtime.connection() as conn:
            conn.execute(queries("tenants")["abandon"], {"vault": vault.id})

    def cancel_outdated(self, claims: Collection[Claim]) -> None:
        """Stop waiting for the remotes of vaults that are gone, or are getting another source."""
        ids = [claim.vault.id for claim in claims]
        with self._runtime.connection() as conn:
            current = vaults.registered(conn, ids)
            interrupted = {key for (key,) in conn.execute(queries("tenants")["interrupted"], [ids])}
        sources = {vault.id: vault.source for vault in current}
        for claim in claims:
            if claim.vault.id in interrupted or sources.get(claim.vault.id) != claim.vault.source:
                claim.waiting.cancel()

    def _is_unchanged(self, vault: VaultRow) -> bool:
        """Compare the remote's branch with ours, without fetching. Nearly every poll ends here."""
        if vault.kind != "url" or not vault.state or vault.last_error or vault.unsettled:
            return False
        with self._freshness.reporting(vault):
            if _remote_tip(vault) != (vault.branch, vault.state):
                return False
        with self._runtime.connection() as conn:
            noted = conn.execute(queries("tenants")["unchanged"], [vault.id, vault.state])
            return bool(noted.rowcount)


def _remote_tip(vault: VaultRow) -> tuple[str | None, str] | None:
    """The branch that the vault should have, and its commit. None if a sync must decide."""
    if vault.follows_default is not False and (head := remote.head(vault.source)):
        if vault.follows_default:
            return head
        if head.branch == vault.branch:
            return None
    return vault.branch, remote.branch_tip(vault.source, str(vault.branch))


def _changed(before: VaultRow, now: VaultRow) -> Synced | None:
    is_same = now.generation == before.generation
    return None if is_same else {"name": now.name, "commit": now.commit}


def _failed(vault: VaultRow, error: SourceError) -> Failed | None:
    if error.message == vault.last_error:  # It has been reported already.
        return None
    return {"name": vault.name, "error": str(error)}
