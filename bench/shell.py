"""The whole command in a git work tree, with freshness on and nothing started by hand."""

import os
import random
import re
import shutil
import time
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import geometric_mean, median

from beadgrep_pg import Service, Settings
from bench.common import BIN, race, run, table, timed

WORD, SMALL = "deprecated", "tldr/pages"
NAMED, DEEP = "tldr/pages/linux/*.md", "Documentation/admin-guide"
SPECIFICATIONS, MANY_PATTERNS = "rfcs", 1000


def suite(bench, out):
    tree = bench.tree()
    rows = []
    for name, regex, pattern in bench.queries:
        asked = _flags(regex, pattern)
        counted = _race(bench, tree, "-c", *asked, ".")
        printed = _race(bench, tree, "-n", *asked, ".")
        rows.append([f"`{name}`", *counted, *printed])
    summary = [
        ["Counting: geometric mean", geometric_mean(row[3] for row in rows)],
        ["Printing every hit: geometric mean", geometric_mean(row[6] for row in rows)],
        ["Printing every hit: the slowest query", min(row[6] for row in rows)],
    ]
    if (tree / SMALL).is_dir():
        named = [str(path.relative_to(tree)) for path in tree.glob(NAMED)]
        pieces = {
            f"A word in `{SMALL}` alone": ["archive", SMALL],
            f"A word in the {len(named):,} files `{NAMED}`": ["archive", *named],
            f"Printing `the` in `{DEEP}`": ["the", DEEP],
        }
        summary += [[name, _race(bench, tree, "-ni", *asked)[2]] for name, asked in pieces.items()]
    if (tree / SPECIFICATIONS).is_dir():
        words = _many_words(bench, tree / SPECIFICATIONS)
        ratio = _race(bench, tree, "-niF", "-f", words, SPECIFICATIONS)[2]
        summary.append([f"{MANY_PATTERNS:,} patterns with `-F -f`, in `{SPECIFICATIONS}`", ratio])
    idle, peak = _daemon_megabytes(bench)
    other = [["The daemon when idle, MB", idle], ["The daemon at its peak, MB", peak]]
    if not bench.is_large("tree"):
        other += _first_answer(bench, tree)
    headings = ["`-c`, ms", "ripgrep, ms", "Times its speed"]
    return "\n".join(
        [
            table(["Query", *headings, "Every hit, ms", *headings[1:]], rows),
            table(["Times ripgrep's speed", bench.name], summary),
            table(["", bench.name], other),
        ]
    )


def _many_words(bench, folder):
    """A file of words, drawn at random from the folder's Markdown."""
    text = " ".join(file.read_text("utf-8") for file in sorted(folder.rglob("*.md")))
    vocabulary = sorted(set(re.findall(r"[a-z]{4,}", text.lower())))
    file = bench.work / "words"
    file.write_text("\n".join(random.Random(0).sample(vocabulary, MANY_PATTERNS)) + "\n")
    return file


def _ours(tree, *arguments, **options):
    return run(BIN / "bead-grep", "--all", *arguments, cwd=tree, check=False, **options)


def _race(bench, tree, *arguments):
    runners = {
        "ours": partial(_ours, tree, *arguments),
        "rg": partial(_peer, tree, arguments),
    }
    _compare(runners["ours"](), runners["rg"](), arguments)
    times = race(runners, bench.runs)
    return times["ours"], times["rg"], times["rg"] / times["ours"]


def _compare(ours, theirs, arguments):
    """The defaults differ on tracked hidden files, on a line's CR, and on files not in UTF-8."""

    def lines(output):
        found = output.decode(errors="replace").replace("\r\n", "\n").split("\n")
        return {line for line in found if line.isascii() and "/." not in line.partition(":")[0]}

    if differing := lines(ours) ^ lines(theirs):
        raise SystemExit(f"{arguments}: {len(differing)} lines differ, such as {min(differing)!r}")


def _daemon_megabytes(bench):
    time.sleep(12)
    for socket in (bench.work / "home/run").glob("*.daemon"):
        process = run("pgrep", "-f", socket).split()[0].decode()
        status = dict(
            row.split(":") for row in Path(f"/proc/{process}/status").read_text().splitlines()
        )
    return [int(status[name].split()[0]) / 1024 for name in ("VmRSS", "VmHWM")]


def _first_answer(bench, tree):
    """In a new home folder, where the database must be made too, and then in one that has it."""
    peer = partial(run, "rg", "-n", "-i", WORD, ".", cwd=tree)
    firsts, peers = {"home": [], "folder": []}, []
    for turn in range(6):
        home, what_is_new = bench.fresh_folder("new-home"), ("home", "folder")[turn % 2]
        env = os.environ | {"BEAD_GREP_HOME": str(home)}
        if what_is_new == "folder":
            run(BIN / "bead-vault", "list", env=env)
        began = time.perf_counter()
        answer = _ours(tree, "-n", "-i", WORD, ".", env=env)
        firsts[what_is_new].append(time.perf_counter() - began)
        if turn == 5:
            meanwhile, seconds = _until_indexed(bench, tree, home, env)
        run(BIN / "bead-vault", "db", "stop", env=env)
        shutil.rmtree(home)
        os.sync()
        _compare(answer, peer(), WORD)
        peers += [timed(peer) for _ in range(3)]
    idle = {
        asked: median(timed(partial(_peer, tree, asked)) for _ in range(3))
        for asked, _ in meanwhile
    }
    ratios = [taken / idle[asked] for asked, taken in meanwhile]
    return [
        [
            "The first answer in a new folder, in ripgrep runs",
            median(firsts["folder"]) / median(peers),
        ],
        ["The same, when the database must be made too", median(firsts["home"]) / median(peers)],
        ["A search each second until the index is done, in ripgrep runs: median", median(ratios)],
        ["The same: the slowest", max(ratios)],
        ["Until the index is done, s", seconds],
    ]


def _until_indexed(bench, tree, home, env):
    """Each search's arguments and seconds, going round the queries; and the seconds of it all."""
    is_done = (
        "SELECT FROM vaults WHERE synced_at IS NOT NULL AND NOT lacks_trigram_index(own_tables)"
    )
    began, searches, answers = time.perf_counter(), [], {}
    with Service(Settings(home=home)) as service, service.database.connection() as conn:
        for _, regex, pattern in cycle(bench.queries):
            if conn.execute(is_done).rowcount:
                break
            asked, started = ("-n", *_flags(regex, pattern), "."), time.perf_counter()
            answers[asked] = _ours(tree, *asked, env=env)
            searches.append((asked, time.perf_counter() - started))
            time.sleep(1)
    seconds = time.perf_counter() - began
    for asked, answer in answers.items():
        _compare(answer, _peer(tree, asked), asked)
    return searches, seconds


def _peer(tree, arguments):
    return run("rg", *arguments, cwd=tree, check=False)


def _flags(regex, pattern):
    return ["-i", *([] if regex else ["-F"]), "-e", pattern]
