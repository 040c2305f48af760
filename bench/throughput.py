"""Searches a second in a tenant's small vault: alone, and then among many vaults like it.

The peer is only the starting of ripgrep for each search, with no server around it. Each pattern is
a different word of the vault, and every total is checked against ripgrep's.
"""

import json
import os
import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import median

from beadgrep_pg import Service, Settings
from bench.common import run, table
from bench.served import Client, server
from bench.tenants import add_vaults, as_bare_repository

DOCUMENTS, VAULTS = 100, 1000
CLIENTS, SEARCHES, WARM_UP = 4, 600, 200


def suite(bench, out):
    folders = [_folder(bench, number) for number in range(VAULTS)]
    alone = _rates(bench, "alone", folders[:1])
    among = _rates(bench, "among", folders)
    return table(
        ["", "bead-grep", "ripgrep", "Times its rate"],
        [
            ["Searches a second, in one vault", *alone],
            [f"Spread over {VAULTS:,} such vaults", *among],
            ["The second, times the first", among[0] / alone[0], among[1] / alone[1], ""],
        ],
    )


def _folder(bench, number):
    """Documents drawn at random: from `rfcs`, if the corpus has that."""
    folder = bench.work / "small" / f"s{number:04}"
    if not folder.exists():
        source = bench.corpus / "rfcs" if (bench.corpus / "rfcs").is_dir() else bench.corpus
        files = sorted(file for file in source.rglob("[!.]*.md") if not file.is_symlink())
        folder.mkdir(parents=True)
        for index, file in enumerate(random.Random(number).sample(files, DOCUMENTS)):
            (folder / f"{index:02}-{file.name}").write_bytes(file.read_bytes())
    return folder


def _rates(bench, database, folders):
    """Ours and ripgrep's searches a second, and their ratio: each the median of the runs."""
    url = _database(bench, database)
    with Service(Settings(database_url=url)) as service:
        known = set(service.vault_names())
        add_vaults(
            url, {f.name: as_bare_repository(bench, f) for f in folders if f.name not in known}
        )
        for folder in folders:
            service.grant("tenant", folder.name, "reader")
        with service.database.connection() as conn:
            conn.execute("VACUUM (ANALYZE)")
            conn.execute("CHECKPOINT")
        # A tenant's token is for their own vault.
        tokens = {f: service.create_token("tenant", vault=f.name) for f in folders}
    searches = _searches(folders, WARM_UP + SEARCHES * bench.runs)
    environment = os.environ | {"BEAD_GREP_DATABASE_URL": url}
    with server(bench, "--workers", str(os.cpu_count()), env=environment) as (port, _):

        def ours(some):
            with closing(Client(port, "")) as client:
                return [_total(client, tokens[folder], folder, word) for folder, word in some]

        def ripgrep(some):
            return [_ripgrep_total(folder, word) for folder, word in some]

        _in_parallel(ours, [(folder, "warm") for folder in folders] + searches[:WARM_UP])
        rates = []
        for start in range(WARM_UP, len(searches), SEARCHES):
            some = searches[start : start + SEARCHES]
            (our_totals, our_rate), (totals, rate) = (
                _in_parallel(f, some) for f in (ours, ripgrep)
            )
            assert our_totals == totals
            rates.append((our_rate, rate, our_rate / rate))
    return [median(column) for column in zip(*rates, strict=True)]


def _database(bench, name):
    with bench.service.database.connection() as conn:
        if not conn.execute("SELECT FROM pg_database WHERE datname = %s", [name]).rowcount:
            conn.execute(f"CREATE DATABASE {name} TEMPLATE template0")
    return bench.service.database.url().replace("/postgres?", f"/{name}?")


def _searches(folders, count):
    """Pairs of a folder and one of its words. No word comes twice."""
    chance, searches, used = random.Random(0), [], set()
    vocabularies = {}
    while len(searches) < count:
        folder = chance.choice(folders)
        if folder not in vocabularies:
            text = " ".join(file.read_text("utf-8") for file in sorted(folder.iterdir()))
            vocabularies[folder] = sorted(set(re.findall(r"[a-z]{3,}", text.lower())))
        word = chance.choice(vocabularies[folder])
        if word not in used:
            used.add(word)
            searches.append((folder, word))
    # The words that are left towards the end would otherwise be the rarer ones.
    chance.shuffle(searches)
    return searches


def _in_parallel(search, searches):
    """The results of `search` over several clients, and the searches a second."""
    began = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        results = list(pool.map(search, [searches[n::CLIENTS] for n in range(CLIENTS)]))
    return results, len(searches) / (time.perf_counter() - began)


def _total(client, token, folder, word):
    client.use_token(token)
    return client.call("GET", f"/api/v1/grep?vault={folder.name}&q={word}")["total_matches"]


def _ripgrep_total(folder, word):
    output = run("rg", "-j1", "-i", "--json", "-F", word, folder, check=False)
    return json.loads(output.splitlines()[-1])["data"]["stats"]["matched_lines"]
