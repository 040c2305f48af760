"""Limits how many slow calls one user runs at once, so that other users' calls find a free core.

A call's cost is not known in advance, so users are judged by their recent calls. Those whose calls
have all been quick are not limited.
"""

import asyncio
import math
import os
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

_SLOW_SECONDS = 0.05
"""A call that takes longer is slow."""
_REMEMBERED_SECONDS = 5.0
"""How long a finished call counts towards the judgement of its user."""
_ACTIVE_SECONDS = 60.0
"""How long a user stays active after a call. People pause between searches, and their next one
should still find a free core."""
_LEASE_SECONDS = 3.0
"""An older call stops counting against its user. It is probably waiting for a lock or a remote,
and using no core."""
_RECHECK_SECONDS = 0.25
_NEVER = -math.inf


class _RunningCall(NamedTuple):
    began: float
    is_searching: Callable[[], bool]


@dataclass
class _UserState:
    """Times are from `time.monotonic`."""

    last_seen: float = 0.0
    last_slow_call: float = _NEVER
    last_quick_call: float = _NEVER
    calls: int = 0
    """Running or waiting."""
    running: list[_RunningCall] = field(default_factory=list)
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held by the first waiting call, so that calls start in order."""
    finished: asyncio.Event = field(default_factory=asyncio.Event)


class Scheduler:
    """A user's first call never waits. A user who has the server alone may take every core."""

    def __init__(self, *, shares_cores: bool = False) -> None:
        """`shares_cores` says that PostgreSQL runs on this machine too, so that running more calls
        than there are cores gains nothing."""
        self._shares_cores = shares_cores
        self._cores_per_user = max((os.cpu_count() or 1) - 1, 1)
        self._users: dict[str | None, _UserState] = {}

    @asynccontextmanager
    async def turn(
        self, name: str | None, is_searching: Callable[[], bool] = bool
    ) -> AsyncIterator[bool]:
        """Wait for the user's turn. Yields True if they have more calls than their limit, in which
        case this one should not use parallel workers."""
        user = self._users.setdefault(name, _UserState())
        user.calls += 1
        try:
            async with user.queue:
                while self._must_wait(user):
                    user.finished.clear()
                    # Leases expire without an event, so look again now and then.
                    with suppress(TimeoutError):
                        await asyncio.wait_for(user.finished.wait(), _RECHECK_SECONDS)
            call = _RunningCall(time.monotonic(), is_searching)
            user.running.append(call)
            try:
                yield user.calls > self._cores_per_user and user.calls > self._slow_call_limit()
            finally:
                user.running.remove(call)
                user.finished.set()
                now = time.monotonic()
                if now - call.began > _SLOW_SECONDS:
                    user.last_slow_call = now
                else:
                    user.last_quick_call = now
        finally:
            user.calls -= 1
            user.last_seen = time.monotonic()

    def _must_wait(self, user: _UserState) -> bool:
        now = time.monotonic()
        # A search past its lease lets one more call through. With a longer backlog it still counts,
        # since letting them all through would take every core and finish none sooner.
        has_backlog = user.calls > self._cores_per_user + 1
        ages = [
            now - call.began
            for call in user.running
            if now - call.began < _LEASE_SECONDS or (has_backlog and call.is_searching())
        ]
        if len(ages) < self._cores_per_user or len(ages) < self._slow_call_limit():
            return False
        # With no recent calls to judge by, assume that a burst is all slow ones.
        is_known_quick = user.last_slow_call < now - _REMEMBERED_SECONDS < user.last_quick_call
        return not is_known_quick or max(ages) > _SLOW_SECONDS

    def _slow_call_limit(self) -> float:
        """How many slow calls one user may run now. Also forgets users who are no longer active."""
        active_since = time.monotonic() - _ACTIVE_SECONDS
        self._users = {
            name: user
            for name, user in self._users.items()
            if user.calls or user.last_seen > active_since
        }
        if len(self._users) > 1:
            return self._cores_per_user
        # Cap a lone user too, so that a second user's first search does not start behind a backlog.
        return self._cores_per_user + 1 if self._shares_cores else math.inf
