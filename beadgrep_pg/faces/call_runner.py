"""Running the service for many callers at once, so that none can starve the rest."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar

import anyio

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.deadline import Deadline
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.scheduler import Scheduler
from beadgrep_pg.service import Service

_Result = TypeVar("_Result")
Dropped = Callable[[], Awaitable[object]]
"""Returns when the caller has hung up."""
# Watching for a hang-up costs a task, so it starts only for a call that takes this long.
_WATCH_AFTER_SECONDS = 0.03


class CallRunner:
    """Runs service calls in threads for the async faces, with a deadline and per-user limits."""

    def __init__(self, service: Service, waited: Callable[[float], object] = float) -> None:
        """`waited` is told the seconds for which each call stood in a queue."""
        self.service = service
        self._waited = waited
        self._limit = service.settings.caller_limit
        self._slots: dict[str | None, asyncio.Semaphore] = {}
        self._calls: Counter[str | None] = Counter()
        self._scheduler = Scheduler(shares_cores=not service.settings.database_url)
        self._threads = ThreadPoolExecutor(4 * service.settings.pool_size)

    async def in_thread(self, work: Callable[[], _Result]) -> _Result:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    async def call(
        self, caller: Caller, work: Callable[[Service], _Result], dropped: Dropped | None = None
    ) -> _Result:
        """Run `work` in a thread, in the caller's turn."""
        async with self.slot(caller):
            return await self.run(caller, work, dropped)

    @asynccontextmanager
    async def slot(self, caller: Caller) -> AsyncIterator[None]:
        """Hold one of the user's `caller_limit` slots. Further calls wait briefly, without a
        database connection, and then fail with `busy`."""
        user = caller.user
        slots = self._slots.setdefault(user, asyncio.Semaphore(self._limit))
        self._calls[user] += 1
        try:
            if slots.locked():
                await self._wait(slots, is_queue_full=self._calls[user] > 3 * self._limit)
            else:
                await slots.acquire()
            try:
                yield
            finally:
                slots.release()
        finally:
            self._calls[user] -= 1
            if not self._calls[user]:
                del self._calls[user], self._slots[user]

    async def _wait(self, slots: asyncio.Semaphore, *, is_queue_full: bool) -> None:
        with suppress(TimeoutError):
            if not is_queue_full:
                await asyncio.wait_for(slots.acquire(), self.service.settings.timeout / 3)
                return
        raise BeadGrepError(
            "busy",
            f"You already have {self._limit} calls running.",
            "Try again when one has finished.",
        )

    async def run(
        self, caller: Caller, work: Callable[[Service], _Result], dropped: Dropped | None
    ) -> _Result:
        """Like `call`, for a caller who already holds a slot. A hang-up cancels the work's
        deadline, and this still waits for its thread to end."""
        timeout = caller.timeout or self.service.settings.timeout
        deadline, arrived = Deadline(timeout), time.perf_counter()

        def in_turn() -> _Result:
            self._waited(time.perf_counter() - arrived)
            return work(self.service.acting_as(replace(caller, is_remote=True), deadline))

        async with self._scheduler.turn(caller.user, deadline.is_running) as is_over_limit:
            deadline.one_core = is_over_limit
            running = asyncio.get_running_loop().run_in_executor(self._threads, in_turn)
            try:
                await _until_done_or_dropped(running, dropped)
            finally:
                if not running.done():
                    deadline.cancel()
                    await _until_ended(running)
            return running.result()

    def close(self) -> None:
        self._threads.shutdown()
        self.service.close()


async def _until_done_or_dropped(running: asyncio.Future[Any], dropped: Dropped | None) -> None:
    await asyncio.wait([running], timeout=_WATCH_AFTER_SECONDS if dropped else None)
    if running.done() or not dropped:
        return
    hang_up = asyncio.ensure_future(dropped())
    try:
        await asyncio.wait([running, hang_up], return_when="FIRST_COMPLETED")
    finally:
        hang_up.cancel()


async def _until_ended(running: asyncio.Future[Any]) -> None:
    """Wait even if this task is cancelled, so that a slot is never freed while its work runs."""
    with anyio.CancelScope(shield=True):
        await asyncio.wait([running])
    running.exception()  # Marks it as retrieved, or asyncio would log it.
