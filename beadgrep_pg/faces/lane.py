"""A narrow lane for one user's many slow calls, so that other users' quick ones find a core."""

import asyncio
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

_SLOW_SECONDS = 0.05
_REMEMBERED_SECONDS = 5.0
# A call that waits for a lock or a remote uses no core, so it must not hold the lane for long.
_LEASE_SECONDS = 3.0


@dataclass
class _User:
    seen: float = 0.0
    was_slow: float = float("-inf")
    present: int = 0
    running: list[float] = field(default_factory=list)
    """When each call began."""
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    finished: asyncio.Event = field(default_factory=asyncio.Event)


class SlowLane:
    """A user's first call never waits, and neither does a user who has the server alone."""

    def __init__(self) -> None:
        self._width = max((os.cpu_count() or 1) - 1, 1)
        self._users: dict[str | None, _User] = {}

    @asynccontextmanager
    async def entered(self, name: str | None) -> AsyncIterator[None]:
        user = self._users.setdefault(name, _User())
        user.present += 1
        try:
            async with user.queue:
                while self._must_wait(user):
                    user.finished.clear()
                    with suppress(TimeoutError):
                        await asyncio.wait_for(user.finished.wait(), 0.25)
            user.running.append(began := time.monotonic())
            try:
                yield
            finally:
                user.running.remove(began)
                user.finished.set()
                if time.monotonic() - began > _SLOW_SECONDS:
                    user.was_slow = time.monotonic()
        finally:
            user.present, user.seen = user.present - 1, time.monotonic()

    def _must_wait(self, user: _User) -> bool:
        now = time.monotonic()
        ages = [now - began for began in user.running if now - began < _LEASE_SECONDS]
        if len(ages) < self._width:
            return False
        recent = now - _REMEMBERED_SECONDS
        self._users = {name: u for name, u in self._users.items() if u.present or u.seen > recent}
        return len(self._users) > 1 and (user.was_slow > recent or max(ages) > _SLOW_SECONDS)
