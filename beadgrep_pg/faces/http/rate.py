"""A limit on each user's calls a minute."""

import math
import time

from beadgrep_pg.errors import BeadGrepError


class Rate:
    """A user may spend a minute's calls at once, and earns them back evenly."""

    def __init__(self, per_minute: float) -> None:
        self._per_minute = per_minute
        self._paid_until: dict[str, float] = {}

    def spend(self, user: str) -> None:
        if not self._per_minute:
            return
        now = time.monotonic()
        until = max(self._paid_until.get(user, now), now) + 60 / self._per_minute
        if (early := until - now - 60 / min(self._per_minute, 1)) > 1e-6:
            seconds = math.ceil(early)
            cause = f"You may make {self._per_minute:g} calls a minute."
            raise BeadGrepError(
                "busy", cause, f"Try again in {seconds} s.", {"retry_after": seconds}
            )
        self._paid_until[user] = until
