"""A folder vault with freshness on: the server, alone and under load."""

import statistics
import threading
import time
from contextlib import closing, suppress
from functools import partial
from itertools import count

from bench.common import git, race, ripgrep, table, timed
from bench.served import Client, server

CLIENTS, SECONDS, FLIPPED = 16, 60, 20
IDENTIFIER = "CONFIG_PREEMPT_RT"
HEAVY = {
    "scans": {"pattern": r"\w{30}", "regex": True},
    "of `q=the&limit=1000`": {"pattern": "the", "limit": 1000},
}


def suite(bench, out):
    tree = bench.tree()
    peer = partial(ripgrep, IDENTIFIER, False, tree)
    bench.service.grant("bench", "tree", "writer")
    token = bench.service.create_token("bench")
    with server(bench) as (port, _), closing(Client(port, token)) as client:
        ratios = []
        for _, regex, pattern in bench.queries:
            times = race(
                {
                    "ours": partial(client.grep, pattern, regex),
                    "rg": partial(ripgrep, pattern, regex, tree),
                },
                bench.runs,
            )
            ratios.append(times["rg"] / times["ours"])
        numbers = count()

        def save_and_search():
            word = f"saved{next(numbers)}zebra"
            (tree / "saved.md").write_text(f"{word}\n")
            assert client.grep(word)["total_matches"] == 1

        saved = race({"ours": save_and_search, "rg": peer}, bench.runs * 3)
        load = _fairness(bench, client, port) + _load(bench, tree, port)
    return table(
        ["", bench.name],
        [
            [
                "Over HTTP, geometric mean, times the speed of ripgrep",
                statistics.geometric_mean(ratios),
            ],
            ["Over HTTP, the slowest query", min(ratios)],
            ["From saving a file to a reply that shows it, ms", saved["ours"]],
            ["The same, in ripgrep runs", saved["ours"] / saved["rg"]],
            *load,
        ],
    )


def _fairness(bench, client, port):
    """One tenant asks for a rare word, while another keeps 16 heavy calls going."""
    bench.service.grant("heavy", "tree", "reader")
    token, rows = bench.service.create_token("heavy"), []

    def sample():
        times = []
        for _ in range(300):
            times.append(timed(partial(client.grep, IDENTIFIER)))
            time.sleep(0.02)
        return times

    def keep_asking(asked, stop):
        with closing(Client(port, token)) as heavy:
            while not stop.is_set():
                with suppress(AssertionError):  # It may be told that it is busy.
                    heavy.grep(**asked)

    idle = statistics.median(sample())
    for name, asked in HEAVY.items():
        stop = threading.Event()
        threads = [threading.Thread(target=keep_asking, args=(asked, stop)) for _ in range(CLIENTS)]
        for thread in threads:
            thread.start()
        time.sleep(2)
        times = sample()
        stop.set()
        for thread in threads:
            thread.join()
        lead = f"A rare word beside another tenant's {CLIENTS} {name}, times its idle median"
        rows.append([f"{lead}: median", statistics.median(times) / idle])
        rows.append(["The same: 99th percentile", statistics.quantiles(times, n=100)[98] / idle])
    return rows


def _load(bench, tree, port):
    """Readers check every total, while one writer saves files and another flips a word."""
    (tree / "flip").mkdir()
    for number in range(FLIPPED):
        (tree / "flip" / f"{number}.md").write_text("qflipa\n")
    git("add", "flip", cwd=tree)
    git("commit", "-qm", "Add files to flip", cwd=tree)
    clients = []
    for number in range(CLIENTS + 1):
        bench.service.grant(f"user{number}", "tree", "writer")
        clients.append(Client(port, bench.service.create_token(f"user{number}")))
    asked = [
        (p, regex, {clients[0].grep(p, regex)["total_matches"]}) for _, regex, p in bench.queries
    ]
    asked += [("qflipa", False, {0, FLIPPED}), ("qflip", False, {FLIPPED})]
    end, times, faults, replaces = time.monotonic() + SECONDS, [], [], []

    def read(turn, client):
        pattern, regex, right = asked[(turn + clients.index(client)) % len(asked)]
        began = time.perf_counter()
        assert client.grep(pattern, regex)["total_matches"] in right, pattern
        times.append(time.perf_counter() - began)

    def replace(turn, client):
        old, new = ("qflipa", "qflipb")[:: -1 if turn % 2 else 1]
        replaces.append(client.call("POST", "/api/v1/replace", {"pattern": old, "replace": new}))
        time.sleep(2)

    def save(turn, _):
        (tree / "saved.md").write_text("x" * turn)
        time.sleep(0.5)

    def repeat(step, client):
        for turn in count():
            if time.monotonic() > end:
                return
            try:
                step(turn, client)
            except Exception as error:
                faults.append(error)

    jobs = [(replace, clients[0]), (save, None), *((read, client) for client in clients[1:])]
    threads = [threading.Thread(target=repeat, args=job) for job in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if faults:
        print(faults[:3])
    return [
        [
            f"{CLIENTS} clients for {SECONDS} s, during saves and replaces: searches a second",
            len(times) / SECONDS,
        ],
        ["Their median, ms", statistics.median(times) * 1000],
        ["Their 99th percentile, ms", statistics.quantiles(times, n=100)[98] * 1000],
        ["Replaces applied meanwhile", len(replaces)],
        ["Errors and wrong totals", len(faults)],
    ]
