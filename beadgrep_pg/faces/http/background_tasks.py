"""What a worker does between requests: polls, interrupted campaigns, limits and the audit log."""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from beadgrep_pg.access import sql_roles
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.http import metrics
from beadgrep_pg.faces.http.logs import log, log_fault
from beadgrep_pg.service import Service
from beadgrep_pg.service.polling import Claim, News

_AT_ONCE = 64
"""Each remote that hangs keeps one of these for a minute, and is then asked ever more rarely."""
_ROUND_SECONDS = 1.0
"""Finding what is due reads every vault's row, so between rounds only a request is looked for."""


class BackgroundTasks:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._stop = threading.Event()
        self._running: dict[int, Claim] = {}
        self._checked = False
        self._next_round = 0.0

    def start(self) -> None:
        for chore, seconds in (
            (self._claim, 0.25),
            (self._check, 2),
            (self._limit_tenants_sql, 30),
            (self._service.audit_log.flush, 0.5),
            (self._service.audit_log.forget_old, 600),
        ):
            threading.Thread(target=self._repeat, args=(chore, seconds), daemon=True).start()

    def stop(self) -> None:
        self._stop.set()
        with suppress(BeadGrepError):
            self._service.audit_log.flush()
        for claim in list(self._running.values()):
            self._service.polling.abandon(claim.vault)

    def _repeat(self, chore: Callable[[], None], seconds: float) -> None:
        while not self._stop.is_set():
            self._stop.wait(seconds if self._survived(chore) else max(seconds, 5))

    def _survived(self, chore: Callable[[], None]) -> bool:
        try:
            chore()
        except Exception as error:
            if not self._stop.is_set():
                log_fault(error)
            return False
        return True

    def _check(self) -> None:
        """The first round also sets the watches on folders."""
        is_first, self._checked = not self._checked, True
        _tell(self._service.polling.check(local=is_first))

    def _limit_tenants_sql(self) -> None:
        with self._service.database.connection() as conn:
            sql_roles.end_long_transactions(conn)

    def _claim(self) -> None:
        metrics.note_pool(self._service)
        polling, room = self._service.polling, _AT_ONCE - len(self._running)
        if time.monotonic() < self._next_round and not polling.is_asked():
            return
        if running := list(self._running.values()):
            polling.cancel_outdated(running)
        claims = polling.claim(room, [*self._running])
        self._next_round = time.monotonic() + (_ROUND_SECONDS if len(claims) < room else 0)
        for claim in claims:
            self._running[claim.vault.id] = claim
            threading.Thread(target=self._poll, args=(claim,), daemon=True).start()

    def _poll(self, claim: Claim) -> None:
        began = time.perf_counter()
        self._survived(lambda: _tell(filter(None, [self._service.polling.poll(claim)])))
        metrics.SYNCS.observe(time.perf_counter() - began)
        del self._running[claim.vault.id]


def _tell(happened: Iterable[News]) -> None:
    for news in happened:
        log.info("sync", extra={"fields": {"vault": news["name"], "failed": "error" in news}})
