"""The whole command in a git work tree, with freshness on and nothing started by hand."""

import os
import shutil
import time
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

from bench.common import BIN, race, run, table, timed

WORD, SMALL = "deprecated", "tldr/pages"
NAMED, DEEP = "tldr/pages/linux/*.md", "Documentation/admin-guide"


def suite(bench, out):
    tree = bench.tree()
    rows = []
    for name, regex, pattern in bench.queries:
        asked = ["-i", *([] if regex else ["-F"]), "-e", pattern]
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


def _ours(tree, *arguments, **options):
    return run(BIN / "bead-grep", "--all", *arguments, cwd=tree, check=False, **options)


def _race(bench, tree, *arguments):
    runners = {
        "ours": partial(_ours, tree, *arguments),
        "rg": partial(run, "rg", *arguments, cwd=tree, check=False),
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
    firsts, peers, peer = [], [], partial(run, "rg", "-n", "-i", WORD, ".", cwd=tree)
    for _ in range(3):
        home = bench.fresh_folder("new-home")
        env = os.environ | {"BEAD_GREP_HOME": str(home)}
        began = time.perf_counter()
        answer = _ours(tree, "-n", "-i", WORD, ".", env=env)
        firsts.append(time.perf_counter() - began)
        run(BIN / "bead-vault", "db", "stop", env=env)
        shutil.rmtree(home)
        os.sync()
        _compare(answer, peer(), WORD)
        peers += [timed(peer) for _ in range(3)]
    return [
        ["The first answer in a new `BEAD_GREP_HOME`, s", median(firsts)],
        ["The same, in ripgrep runs", median(firsts) / median(peers)],
    ]
