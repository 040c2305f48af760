"""A narrow lane for one user's many slow calls, so that other users' quick ones find a core."""

import asyncio
import math
import os
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

_SLOW_SECONDS = 0.05
_REMEMBERED_SECONDS = 5.0
# People pause between searches, and the next should not find every core taken.
_COMPANY_SECONDS = 60.0
# A call that waits for a lock or a remote uses no core, so it must not hold the lane for long.
_LEASE_SECONDS = 3.0
_NEVER = -math.inf


class _Call(NamedTuple):
    began: float
    is_searching: Callable[[], bool]


@dataclass
class _User:
    seen: float = 0.0
    was_slow: float = _NEVER
    was_quick: float = _NEVER
    present: int = 0
    running: list[_Call] = field(default_factory=list)
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    finished: asyncio.Event = field(default_factory=asyncio.Event)


class Scheduler:
    """A user's first call never waits. One who has the server alone may take every core."""

    def __init__(self, *, shares_cores: bool = False) -> None:
        """With `shares_cores` the database runs here, so more calls than cores gain nothing."""
        self._shares_cores = shares_cores
        self._width = max((os.cpu_count() or 1) - 1, 1)
        self._users: dict[str | None, _User] = {}

    @asynccontextmanager
    async def entered(
        self, name: str | None, is_searching: Callable[[], bool] = bool
    ) -> AsyncIterator[bool]:
        """Gives whether the lane is full, so that the call should keep to one core."""
        user = self._users.setdefault(name, _User())
        user.present += 1
        try:
            async with user.queue:
                while self._must_wait(user):
                    user.finished.clear()
                    with suppress(TimeoutError):
                        await asyncio.wait_for(user.finished.wait(), 0.25)
            user.running.append(call := _Call(time.monotonic(), is_searching))
            try:
                yield user.present > self._width and user.present > self._room()
            finally:
                user.running.remove(call)
                user.finished.set()
                if (now := time.monotonic()) - call.began > _SLOW_SECONDS:
                    user.was_slow = now
                else:
                    user.was_quick = now
        finally:
            user.present, user.seen = user.present - 1, time.monotonic()

    def _must_wait(self, user: _User) -> bool:
        now = time.monotonic()
        # One call may pass a long search. Several would take every core, and end no sooner.
        has_backlog = user.present > self._width + 1
        ages = [
            now - call.began
            for call in user.running
            if now - call.began < _LEASE_SECONDS or (has_backlog and call.is_searching())
        ]
        if len(ages) < self._width or len(ages) < self._room():
            return False
        recent = now - _REMEMBERED_SECONDS
        # A burst from a user who is not known for quick calls may be all slow ones.
        return not user.was_slow < recent < user.was_quick or max(ages) > _SLOW_SECONDS

    def _room(self) -> float:
        """How many slow calls one user may run now."""
        recent = time.monotonic() - _COMPANY_SECONDS
        self._users = {name: u for name, u in self._users.items() if u.present or u.seen > recent}
        if len(self._users) > 1:
            return self._width
        # Whoever comes next should not find a crowd.
        return self._width + 1 if self._shares_cores else math.inf
