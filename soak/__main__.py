"""`python -m soak`: see docs/soak.md."""

import json
import os
import secrets
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from itertools import groupby
from pathlib import Path

import click

from soak import databases, processes
from soak.kills import SERVER_CRASHES, VICTIMS
from soak.run import VAULTS, Run


def _isolate(root):
    """A home folder and so a PostgreSQL of our own, and none of the user's git settings."""
    kept = ("BEAD_GREP_PG_BIN", "BEAD_GREP_DAEMON")
    for name in [n for n in os.environ if n.startswith(("BEAD_GREP_", "GIT_")) and n not in kept]:
        del os.environ[name]
    root.chmod(0o755)  # For root, PostgreSQL runs as another user.
    (root / "tmp").mkdir()
    os.environ.update(
        BEAD_GREP_HOME=str(root / "home"),
        BEAD_GREP_DEBUG="1",
        GIT_CONFIG_GLOBAL=os.devnull,
        GIT_CONFIG_NOSYSTEM="1",
        TMPDIR=str(root / "tmp"),
    )


def _print(title, totals):
    print(title)
    for group, rows in groupby(sorted(totals.items()), lambda row: row[0][0]):
        counts = {kind: count for (_, kind), count in rows}
        parts = "; ".join(f"{kind} {count:,}" for kind, count in counts.items())
        print(f"  {group}: {sum(counts.values()):,} ({parts})")


def _add_up(file, seed, totals):
    """Append this run's totals to the file, and print those of all the seeds there."""
    with open(file, "a") as out:
        out.write(json.dumps([seed, [[*key, count] for key, count in totals.items()]]) + "\n")
    by_seed, together = dict(map(json.loads, file.read_text().splitlines())), Counter()
    for rows in by_seed.values():
        together.update({(group, kind): count for group, kind, count in rows})
    _print(f"Seeds {', '.join(map(str, by_seed))} together:", together)


@click.command()
@click.option("--seed", type=int, help="The default is a new one.")
@click.option("--kills", type=click.IntRange(0), default=2000, show_default=True)
@click.option("--queries", type=click.IntRange(0), default=200_000, show_default=True)
@click.option(
    "--victim",
    "victims",
    type=click.Choice(list(VICTIMS)),
    multiple=True,
    help="Kill only these; repeatable.",
)
@click.option(
    "--vault",
    "vaults",
    type=click.Choice(list(VAULTS)),
    multiple=True,
    help="Use only these; repeatable.",
)
@click.option("--citus", is_flag=True, help="Run on a cluster, whose servers are never killed.")
@click.option(
    "--totals",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A file in which the runs of several seeds add up.",
)
def main(seed, kills, queries, victims, vaults, citus, totals):
    """Change, search and replace in vaults at random, kill processes, and check every result."""
    victims = [name for name in victims or VICTIMS if not (citus and name in SERVER_CRASHES)]
    if kills and not victims:
        raise click.UsageError("Nothing would start a cluster's server again. Name another victim.")
    seed = secrets.randbelow(10**6) if seed is None else seed
    root = Path(tempfile.mkdtemp(prefix="bead-grep-soak-")).resolve()
    _isolate(root)
    processes.adopt_orphans()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    run, began = Run(seed, root, victims, vaults or list(VAULTS)), time.monotonic()
    print(f"Seed {seed}, in {root}", flush=True)
    try:
        run.start(databases.citus if citus else databases.private_server)
        reported = began
        for step in run.until(kills, queries):
            if time.monotonic() > reported + 30:
                reported = time.monotonic()
                counts = f"{run.count('kills'):,} kills, {run.count('queries'):,} queries"
                print(f"{reported - began:.0f} s: step {step:,}, {counts}", flush=True)
    except Exception:
        traceback.print_exc()
        _print("Until then:", run.totals)
        print(*run.story, f"FAILED with --seed {seed}. Its files are kept in {root}.", sep="\n")
        sys.exit(1)
    finally:
        run.stop()
    shutil.rmtree(root)
    run.totals["seconds", "elapsed"] = round(time.monotonic() - began)
    _print(f"Seed {seed} passed:", run.totals)
    if totals:
        _add_up(totals, seed, run.totals)


main()
