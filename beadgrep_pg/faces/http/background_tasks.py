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

_MAX_POLLS = 64
"""Polls that may run at once. A remote that hangs holds one for a minute, then backs off."""
_ROUND_SECONDS = 1.0
"""How often to look for due polls, which reads every vault's row. In between, a cheaper query looks
only for syncs that were requested."""


class BackgroundTasks:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._stop = threading.Event()
        self._running: dict[int, Claim] = {}
        self._checked = False
        self._next_round = 0.0

    def start(self) -> None:
        for task, seconds in (
            (self._start_due_polls, 0.25),
            (self._check_vaults, 2),
            (self._limit_tenants_sql, 30),
            (self._service.audit_log.flush, 0.5),
            (self._service.audit_log.forget_old, 600),
        ):
            threading.Thread(target=self._repeat, args=(task, seconds), daemon=True).start()

    def stop(self) -> None:
        self._stop.set()
        with suppress(BeadGrepError):
            self._service.audit_log.flush()
        for claim in list(self._running.values()):
            self._service.polling.abandon(claim.vault)

    def _repeat(self, task: Callable[[], None], seconds: float) -> None:
        while not self._stop.is_set():
            self._stop.wait(seconds if self._run_logging_faults(task) else max(seconds, 5))

    def _run_logging_faults(self, task: Callable[[], None]) -> bool:
        try:
            task()
        except Exception as error:
            if not self._stop.is_set():
                log_fault(error)
            return False
        return True

    def _check_vaults(self) -> None:
        """The first round also sets the watches on folders."""
        is_first, self._checked = not self._checked, True
        _log_syncs(self._service.polling.check(local=is_first))

    def _limit_tenants_sql(self) -> None:
        with self._service.database.connection() as conn:
            sql_roles.end_long_transactions(conn)

    def _start_due_polls(self) -> None:
        metrics.note_pool(self._service)
        polling, free_slots = self._service.polling, _MAX_POLLS - len(self._running)
        if time.monotonic() < self._next_round and not polling.is_asked():
            return
        if running := list(self._running.values()):
            polling.cancel_outdated(running)
        claims = polling.claim(free_slots, [*self._running])
        self._next_round = time.monotonic() + (_ROUND_SECONDS if len(claims) < free_slots else 0)
        for claim in claims:
            self._running[claim.vault.id] = claim
            threading.Thread(target=self._poll, args=(claim,), daemon=True).start()

    def _poll(self, claim: Claim) -> None:
        began = time.perf_counter()
        self._run_logging_faults(
            lambda: _log_syncs(filter(None, [self._service.polling.poll(claim)]))
        )
        metrics.SYNCS.observe(time.perf_counter() - began)
        del self._running[claim.vault.id]


def _log_syncs(happened: Iterable[News]) -> None:
    for news in happened:
        log.info("sync", extra={"fields": {"vault": news["name"], "failed": "error" in news}})
