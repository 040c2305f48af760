"""Which connection a pool hands out."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from beadgrep_pg import Service
from beadgrep_pg.deadline import Deadline


def test_the_connection_used_last_is_used_next(database):
    with Service(pool_size=6) as service:
        with ExitStack() as stack:
            last, *_ = (stack.enter_context(service.database.connection()) for _ in range(6))
        assert service.database.usage() == (6, 0, 0)
        for _ in range(3):
            with service.database.connection() as conn:
                assert conn is last


def test_nobody_waits_for_a_connection_that_is_kept_at_hand(database):
    def ask(number):
        with service.database.connection() as conn:
            return conn.execute("SELECT %s", [number]).fetchone()[0]

    with Service(pool_size=1) as service, ThreadPoolExecutor(4) as threads:
        assert list(threads.map(ask, range(200))) == list(range(200))


def test_a_search_that_is_kept_to_one_core_leaves_the_next_its_workers(service):
    def workers(deadline):
        with deadline.enforced(), service.database.snapshot(5000) as conn:
            return conn.execute("SHOW max_parallel_workers_per_gather").fetchone()[0]

    usual, reined = workers(Deadline(30)), Deadline(30)
    reined.one_core = True
    assert workers(reined) == "0"
    assert workers(Deadline(30)) == usual
