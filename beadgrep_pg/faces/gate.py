"""Running the service for many callers at once, so that none can starve the rest."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import anyio

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.lane import SlowLane
from beadgrep_pg.service import Service
from beadgrep_pg.store.database import Cancellation

_Result = TypeVar("_Result")
Dropped = Callable[[], Awaitable[object]]
"""Returns when the caller has hung up."""
# Most calls are over before it would pay to watch for that.
_UNWATCHED_SECONDS = 0.03


class Gate:
    def __init__(self, service: Service, waited: Callable[[float], object] = float) -> None:
        """`waited` is told the seconds for which each call stood in a queue."""
        self.service = service
        self._waited = waited
        self._limit = service.settings.caller_limit
        self._slots: dict[str | None, asyncio.Semaphore] = {}
        self._present: Counter[str | None] = Counter()
        self._lane = SlowLane(shares_cores=not service.settings.database_url)
        self._threads = ThreadPoolExecutor(4 * service.settings.pool_size)

    async def in_thread(self, work: Callable[[], _Result]) -> _Result:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    async def call(
        self, caller: Caller, work: Callable[[Service], _Result], dropped: Dropped | None = None
    ) -> _Result:
        cancel, arrived = Cancellation(), time.perf_counter()

        def in_turn() -> _Result:
            self._waited(time.perf_counter() - arrived)
            return work(self.service.acting_as(caller, cancel))

        async with self.slot(caller):
            return await self.step(in_turn, caller, cancel, dropped)

    @asynccontextmanager
    async def slot(self, caller: Caller) -> AsyncIterator[None]:
        """A user's calls past the limit wait briefly, and hold no connection while they do."""
        user = caller.user
        slots = self._slots.setdefault(user, asyncio.Semaphore(self._limit))
        self._present[user] += 1
        try:
            if slots.locked():
                await self._wait(slots, is_crowded=self._present[user] > 3 * self._limit)
            else:
                await slots.acquire()
            try:
                yield
            finally:
                slots.release()
        finally:
            self._present[user] -= 1
            if not self._present[user]:
                del self._present[user], self._slots[user]

    async def _wait(self, slots: asyncio.Semaphore, *, is_crowded: bool) -> None:
        with suppress(TimeoutError):
            if not is_crowded:
                await asyncio.wait_for(slots.acquire(), self.service.settings.timeout / 3)
                return
        raise BeadGrepError(
            "busy",
            f"You already have {self._limit} calls running.",
            "Try again when one has finished.",
        )

    async def step(
        self,
        work: Callable[[], _Result],
        caller: Caller,
        cancel: Cancellation,
        dropped: Dropped | None,
    ) -> _Result:
        """Cancels the query on a timeout or a hang-up, but always lets the work itself end."""
        async with self._lane.entered(caller.user, cancel.is_searching) as is_full:
            cancel.one_core = is_full
            running = asyncio.get_running_loop().run_in_executor(self._threads, work)
            try:
                await _watch(running, caller.timeout or self.service.settings.timeout, dropped)
            finally:
                await _end(running, cancel)
            return running.result()

    def close(self) -> None:
        self._threads.shutdown()
        self.service.close()


async def _watch(running: asyncio.Future[Any], timeout: float, dropped: Dropped | None) -> None:
    """Returns when the work is done, its time is up or its caller has gone."""
    await asyncio.wait([running], timeout=min(timeout, _UNWATCHED_SECONDS))
    if running.done() or (left := timeout - _UNWATCHED_SECONDS) <= 0:
        return
    watching = [asyncio.ensure_future(dropped())] if dropped else []
    try:
        await asyncio.wait([running, *watching], timeout=left, return_when="FIRST_COMPLETED")
    finally:
        for task in watching:
            task.cancel()


async def _end(running: asyncio.Future[Any], cancel: Cancellation) -> None:
    # Again and again, since a cancel that falls between two statements is lost.
    while not running.done():
        with anyio.CancelScope(shield=True):
            await asyncio.get_running_loop().run_in_executor(None, cancel.cancel)
            await asyncio.wait([running], timeout=0.25)
    running.exception()
