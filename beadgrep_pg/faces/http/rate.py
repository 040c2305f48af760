"""A limit on each user's calls a minute. `responses.py` makes its error a `Retry-After`."""

import math
import time

from beadgrep_pg.errors import BeadGrepError


class Rate:
    """A token bucket for each user: it holds a minute's calls, and refills evenly."""

    def __init__(self, per_minute: float) -> None:
        self._per_minute = per_minute
        self._full_again_at: dict[str, float] = {}

    def spend(self, user: str) -> None:
        if not self._per_minute:
            return
        now = time.monotonic()
        until = max(self._full_again_at.get(user, now), now) + 60 / self._per_minute
        bucket_seconds = 60 / min(self._per_minute, 1)  # It holds at least one call.
        early = until - now - bucket_seconds
        if early > 1e-6:
            seconds = math.ceil(early)
            cause = f"You may make {self._per_minute:g} calls a minute."
            raise BeadGrepError(
                "busy", cause, f"Try again in {seconds} s.", {"retry_after": seconds}
            )
        self._full_again_at[user] = until
