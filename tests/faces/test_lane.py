import asyncio
import os

from beadgrep_pg.faces.lane import SlowLane

CALLS = (os.cpu_count() or 1) + 3


def most_at_once(others):
    """Of one user's slow calls, after these users have each made a quick one."""

    async def main():
        lane, running, seen = SlowLane(), [], []

        async def call(user, seconds):
            async with lane.entered(user):
                running.append(user)
                seen.append(running.count("heavy"))
                await asyncio.sleep(seconds)
                running.remove(user)

        for user, seconds in [("heavy", 0.06), *((other, 0) for other in others)]:
            await call(user, seconds)
        await asyncio.gather(*(call("heavy", 0.06) for _ in range(CALLS)))
        return max(seen)

    return asyncio.run(main())


def test_a_user_who_is_alone_is_never_held_back():
    assert most_at_once([]) == CALLS


def test_slow_calls_leave_a_core_to_other_users():
    assert most_at_once(["light"]) == max(CALLS - 4, 1)
