"""A 1 MB vault alone, and then among 1,000 others and the corpus."""

import os
import random
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from statistics import geometric_mean

from beadgrep_pg import Service, Settings
from bench.common import git, race, ripgrep, table

VAULTS = 1000
RARE = "memfd_secret"


def suite(bench, out):
    bench.service.add_vault("corpus", bench.bare)
    sources = small_vaults(bench, VAULTS + 1)
    url = bench.service.database.url()
    with bench.service.database.connection() as conn:
        conn.execute("DROP DATABASE IF EXISTS alone")
        conn.execute("CREATE DATABASE alone TEMPLATE template0")
    add_vaults(url, sources)
    names = list(sources)
    with Service(Settings(database_url=url.replace("/postgres?", "/alone?"))) as alone:
        alone.add_vault(names[0], sources[names[0]])
        with alone.database.connection() as conn:
            conn.execute("VACUUM (ANALYZE)")
        bench.settle()
        times = {
            name: _race(bench, alone, names[0], regex, pattern)
            for name, regex, pattern in bench.queries
        }

    def everywhere():
        return bench.service.grep(RARE, vault=names[1:], include_text_files=True)

    others = bench.work / "tenants"
    expected = sum(
        int(line.rpartition(b":")[2])
        for line in ripgrep(RARE, False, others, "--no-ignore").splitlines()
    )
    assert everywhere()["total_matches"] == expected
    rare = race({"ours": everywhere, "rg": lambda: ripgrep(RARE, False, others)}, bench.runs)
    ratios = {name: t["among"] / t["alone"] for name, t in times.items()}
    worst = max(ratios, key=ratios.get)
    return table(
        ["", bench.name],
        [
            [
                "One vault alone, geometric mean, ms",
                geometric_mean(t["alone"] for t in times.values()),
            ],
            [
                "Among the others, times its time alone, geometric mean",
                geometric_mean(ratios.values()),
            ],
            [f"The same, on the worst query (`{worst}`)", ratios[worst]],
            ["A rare word in all 1,000 vaults, ms", rare["ours"]],
            ["The same, times the speed of ripgrep", rare["rg"] / rare["ours"]],
        ],
    )


def _race(bench, alone, vault, regex, pattern):
    def search(service):
        return lambda: service.grep(pattern, regex=regex, vault=vault, include_text_files=True)

    assert search(alone)() == search(bench.service)()
    return race({"alone": search(alone), "among": search(bench.service)}, bench.runs * 3)


def small_vaults(bench, count):
    """Bare repositories by name. Each holds 1 MB of the corpus's files, drawn at random."""
    files = sorted(
        p
        for p in bench.corpus.rglob("[!.]*")
        if p.is_file() and not p.is_symlink() and p.stat().st_size < 100_000
    )
    folders = [
        bench.work / ("tenants" if number else "tenant") / f"t{number:04}"
        for number in range(count)
    ]
    for number, folder in enumerate(folders):
        if not folder.exists():
            folder.mkdir(parents=True)
            chance, size = random.Random(number), 0
            while size < 1e6:
                file = chance.choice(files)
                size += (folder / f"{size}-{file.name}").write_bytes(file.read_bytes())
    return {folder.name: as_bare_repository(bench, folder) for folder in folders}


def add_vaults(url, sources):
    """Add vaults by name, on every core."""
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        list(pool.map(partial(_add_vault, url), sources, sources.values()))


@cache
def _service(url):
    return Service(Settings(database_url=url))


def _add_vault(url, name, source):
    _service(url).add_vault(name, source)


def as_bare_repository(bench, folder):
    bare = bench.work / "tenant-repositories" / folder.name
    if not bare.exists():
        os.makedirs(bare)
        git("init", "-q", "--bare", "--template=", "-b", "main", bare)
        git(
            f"--git-dir={bare}",
            f"--work-tree={folder}",
            "-c",
            "core.bigFileThreshold=1",
            "add",
            "-Af",
        )
        git(f"--git-dir={bare}", f"--work-tree={folder}", "commit", "-qm", "Start")
    return bare
