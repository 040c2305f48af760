"""One vault's searches on a coordinator with two workers, beside the same on one server."""

import os
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

import psycopg

from beadgrep_pg import Service, Settings
from beadgrep_pg.store.private import PrivateServer
from bench.common import race, table, timed
from bench.tenants import small_vaults
from tests.citus import Cluster, is_installed

NEIGHBOURS = 32
_FILLED = ("blob_lines", "line_blocks", "blobs", "files", "passages", "words")


def suite(bench, out):
    small = small_vaults(bench, NEIGHBOURS)
    sources = {"corpus": bench.bare} | small
    for name, source in sources.items():
        bench.service.add_vault(name, source)
    programs = PrivateServer(bench.service.settings.home).program("postgres").parent
    if not is_installed(programs):
        raise SystemExit(f"The PostgreSQL in {programs} has no Citus. See docs/citus.md.")
    bench.settle()
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder), programs) as cluster:
        url = cluster.join("postgres")
        with Service(Settings(database_url=url)) as spread:
            local = timed(lambda: spread.add_vault("corpus", bench.bare))
            moving = timed(spread.distribute)
            spread.remove_vault("corpus")
            _settle(spread, "VACUUM FULL " + ", ".join(f"beadgrep_store.{t}" for t in _FILLED))
            loading = timed(lambda: spread.add_vault("corpus", bench.bare))
            _settle(spread, "VACUUM (ANALYZE)")
            size = _bytes(spread) / spread.status("corpus")["bytes"]
            for name, source in small.items():
                spread.add_vault(name, source)
            _settle(spread, "VACUUM (ANALYZE)")
            vaults = {bench.name: "corpus", "1 MB": next(iter(small))}
            found = [_compare(bench, spread, cluster, vault) for vault in vaults.values()]
            everywhere = _race(bench, spread, list(small), False, "memfd_secret")
    searches = [[label, *figures] for label, *figures in zip(_ROWS, *found, strict=True)]
    others = [
        [f"A rare word in {NEIGHBOURS} small vaults, times its time on one server", everywhere[0]],
        ["First sync on one server, s", local],
        ["`db distribute` of that, s", moving],
        ["First sync on Citus, s", loading],
        ["The workers' tables, times the text", size],
    ]
    return "\n".join(
        [table(["A search in one vault", *vaults], searches), table(["", bench.name], others)]
    )


_ROWS = (
    "On one server, geometric mean, ms",
    "On Citus, times that",
    "The same, on the worst query",
    "Workers that were asked, at most",
    "The coordinator's CPU for a search, mean, ms",
    "The same, on the worst query",
)


def _compare(bench, spread, cluster, vault):
    timings = [_race(bench, spread, vault, *asked) for _, *asked in bench.queries]
    ratios = [ratio for ratio, _ in timings]
    costs = [_cost(bench, spread, cluster, vault, *asked) for _, *asked in bench.queries]
    cpu = [milliseconds for _, milliseconds in costs]
    return (
        geometric_mean(plain for _, plain in timings),
        geometric_mean(ratios),
        max(ratios),
        max(workers for workers, _ in costs),
        sum(cpu) / len(cpu),
        max(cpu),
    )


def _search(service, vault, regex, pattern):
    return lambda: service.grep(pattern, regex=regex, vault=vault, include_text_files=True)


def _race(bench, spread, *asked):
    """Citus's time as a multiple of one server's, and that time."""
    searches = {"plain": _search(bench.service, *asked), "citus": _search(spread, *asked)}
    if searches["plain"]() != searches["citus"]():
        raise SystemExit(f"Citus answers {asked} differently.")
    times = race(searches, bench.runs * 3)
    return times["citus"] / times["plain"], times["plain"]


def _cost(bench, spread, cluster, *asked):
    """How many workers' sessions a search gives a statement, and the coordinator's CPU for it."""
    search = _search(spread, *asked)
    with spread.database.connection() as conn:
        backend = conn.info.backend_pid
        [(session,)] = conn.execute("SELECT citus_backend_gpid()")

    def last_statements():
        statement = "SELECT max(query_start) FROM pg_stat_activity WHERE application_name ~ %s"
        for worker in cluster.workers:
            with psycopg.connect(worker.url()) as conn:
                yield conn.execute(statement, [f"gpid={session}$"]).fetchone()

    before, began = list(last_statements()), _cpu(backend)
    for _ in range(bench.runs):
        search()
    spent = (_cpu(backend) - began) / bench.runs
    return sum(old != new for old, new in zip(before, last_statements(), strict=True)), spent


def _cpu(pid):
    """Milliseconds for which a process has run."""
    time.sleep(0.01)  # The count is brought up when the process next waits.
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e6


def _settle(service, statement):
    with service.database.connection() as conn:
        conn.execute_alone(statement)
        conn.execute("SELECT run_command_on_all_nodes('CHECKPOINT')")
    os.sync()


def _bytes(service):
    with service.database.connection() as conn:
        total = "SELECT sum(citus_total_relation_size(logicalrelid)) FROM pg_dist_partition"
        return float(conn.execute(total).fetchone()[0])
