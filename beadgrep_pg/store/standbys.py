"""Sending searches to streaming standbys, but never to one that is behind."""

import itertools
import time
from collections.abc import Iterator

from beadgrep_pg.settings import Settings
from beadgrep_pg.store.database import Database

_REST_SECONDS = 5.0


class Standbys:
    def __init__(self, settings: Settings) -> None:
        # No pool: one would wait for a dead standby, where a plain connection fails at once.
        self._all = [Database(settings, standby_url=url) for url in settings.standby_urls]
        self._resting: dict[Database, float] = {}
        self._turns = itertools.count()

    def in_turn(self) -> Iterator[Database]:
        first = next(self._turns) % max(len(self._all), 1)
        for standby in self._all[first:] + self._all[:first]:
            if self._resting.get(standby, 0) < time.monotonic():
                yield standby

    def failed(self, standby: Database) -> None:
        self._resting[standby] = time.monotonic() + _REST_SECONDS

    def close(self) -> None:
        for standby in self._all:
            standby.close()
