import asyncio
import os
from types import SimpleNamespace

import pytest

from beadgrep_pg.faces import scheduler as module
from beadgrep_pg.faces.scheduler import Scheduler

CALLS = (os.cpu_count() or 1) + 3
CLOCK = SimpleNamespace(now=0.0)


@pytest.fixture(autouse=True)
def only_calls_take_time(monkeypatch):
    """By the real clock, a quick call is a slow one whenever the machine is busy."""
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: CLOCK.now))


def most_at_once(others, first=0.06, is_searching=bool, **options):
    """Of one user's slow calls, after a `first` one, and a quick one by each of these users."""

    async def main():
        scheduler, running, seen = Scheduler(**options), [], []

        async def call(user, seconds):
            async with scheduler.turn(user, is_searching):
                running.append(user)
                seen.append(running.count("heavy"))
                ends = CLOCK.now + seconds
                await asyncio.sleep(seconds)
                CLOCK.now = max(CLOCK.now, ends)
                running.remove(user)

        for user, seconds in [("heavy", first)] * (first is not None) + [(o, 0) for o in others]:
            await call(user, seconds)
        await asyncio.gather(*(call("heavy", 0.06) for _ in range(CALLS)))
        return max(seen)

    return asyncio.run(main())


def test_a_user_who_is_alone_is_not_held_back_from_a_database_elsewhere():
    assert most_at_once([]) == CALLS


def test_a_user_who_is_alone_beside_the_database_runs_a_slow_call_for_each_core():
    assert most_at_once([], shares_cores=True) == max(CALLS - 3, 2)


def test_slow_calls_leave_a_core_to_other_users():
    assert most_at_once(["light"]) == max(CALLS - 4, 1)


def test_a_burst_from_a_stranger_is_not_let_in_at_once():
    assert most_at_once(["light"], first=None) == max(CALLS - 4, 1)


def test_a_user_known_for_quick_calls_may_burst():
    assert most_at_once(["light"], first=0) == CALLS


@pytest.mark.parametrize("searches", [False, True])
def test_a_backlog_passes_calls_that_wait_but_not_long_searches(monkeypatch, searches):
    monkeypatch.setattr(module, "_LEASE_SECONDS", 0)
    most = most_at_once(["light"], is_searching=lambda: searches)
    assert most == (max(CALLS - 4, 1) + 1 if searches else CALLS)


@pytest.mark.parametrize("others", [[], ["light"]])
def test_calls_keep_to_one_core_only_in_a_full_lane_beside_other_users(others):
    async def main():
        scheduler = Scheduler()

        async def call(user):
            async with scheduler.turn(user) as is_full:
                await asyncio.sleep(0.001)
                return is_full

        for user in others:
            await call(user)
        return await asyncio.gather(*(call("heavy") for _ in range(CALLS)))

    said = asyncio.run(main())
    assert not said[0]
    assert any(said) == bool(others)
