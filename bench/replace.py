"""A large replace beside sed and git, and the planning of a large table."""

import csv
import re
from collections import Counter

from bench.common import BIN, IDENTITY, git, measured, race, run, table, timed

DOCUMENTS, LOOPED = 5000, 100
URL = re.compile(r"https?://[^\s<>()\[\]\"'`#]*[\w/]")


def suite(bench, out):
    tree = bench.tree()
    word, glob, paths = _word(bench)
    ours = (
        "-sFw",
        word,
        "-r",
        f"{word}x",
        "-g",
        glob,
        "--write",
        "--allow-breaking",  # As sed does, it changes the word in URLs too.
        "--max-replacements",
        len(paths),
        ".",
    )
    sed = ("sed", "-i", rf"s/\b{word}\b/{word}x/g")

    def loop():
        for path in paths[:: len(paths) // LOOPED][:LOOPED]:
            run(*sed, path, cwd=tree)
            git("commit", "-qm", "Replace", "--", path, cwd=tree)

    def at_once():
        pipeline = f"rg -0 -l -sFw {word} -g '{glob}' . | xargs -0 {sed[0]} {sed[1]} '{sed[2]}'"
        run("sh", "-c", f"{pipeline} && git {' '.join(IDENTITY)} commit -qam Replace", cwd=tree)

    def next_search():
        found = run(BIN / "bead-grep", "-sFwl", f"{word}x", "-g", glob, ".", cwd=tree)
        assert len(found.splitlines()) >= len(paths)

    looped = timed(loop) / LOOPED
    bench.tree()
    piped = timed(at_once)
    expected = git("rev-parse", "HEAD^{tree}", cwd=tree)
    figures = []
    for more in ((), ("--single-commit",)):
        bench.tree()
        bench.service.prune()  # Or the second run would find its new lines already stored.
        seconds, peak = measured(BIN / "bead-grep", *ours, *more, cwd=tree)
        waited = timed(next_search)
        figures.append((seconds, seconds + waited, peak))
        assert git("rev-parse", "HEAD^{tree}", cwd=tree) == expected
    bench.tree()
    (each, each_seen, each_peak), (single, single_seen, single_peak) = figures
    small, large = _planning(bench)
    return table(
        ["", bench.name],
        [
            ["Documents changed", len(paths)],
            ["A commit for each, s", each],
            ["The first search after it, s", each_seen - each],
            [
                f"A loop of `sed -i` and `git commit`, ms for each of {LOOPED} documents",
                looped * 1000,
            ],
            ["Times the speed of that loop, for each document", looped / (each / len(paths))],
            ["`--single-commit`, s", single],
            ["The first search after it, s", single_seen - single],
            ["`rg -l | xargs sed -i` and one commit, s", piped],
            ["`--single-commit`, times that", single / piped],
            ["The command's peak memory, MB", max(each_peak, single_peak)],
            ["Planning a table of the 200 commonest URLs, s", small / 1000],
            ["Planning one of the 2,000 commonest, s", large / 1000],
            ["The second, times the first", large / small],
        ],
    )


def _documents(bench):
    return (p for p in sorted(bench.corpus.rglob("*.md")) if p.is_file() and not p.is_symlink())


def _word(bench):
    """The word that is in the fewest Markdown files, of those in at least `DOCUMENTS`."""
    counts = Counter(
        w
        for p in _documents(bench)
        for w in set(re.findall(r"\b[a-z]{4,}\b", p.read_text(errors="replace")))
    )
    word = min((w for w, n in counts.items() if n >= DOCUMENTS), key=lambda w: (counts[w], w))
    events = bench.service.stream(
        word, word=True, case_sensitive=True, vault="tree", glob="*.md", count_only=True
    )
    return word, "*.md", [event["path"] for event in events if event["type"] == "file"]


def _planning(bench):
    urls = Counter(
        url for p in _documents(bench) for url in URL.findall(p.read_text(errors="replace"))
    )
    runners = {}
    for rows in (200, 2000):
        with open(bench.work / f"{rows}.csv", "w", newline="") as file:
            moved = [
                (url, f"https://moved.example/{n}")
                for n, (url, _) in enumerate(urls.most_common(rows))
            ]
            csv.writer(file).writerows([("old", "new"), *moved])
        campaign = bench.work / f"{rows}.toml"
        campaign.write_text(
            f'vaults = ["tree"]\n[[rule]]\ntable = "{rows}.csv"\nwhole_url = true\n'
        )
        runners[rows] = lambda campaign=campaign: bench.service.plan_campaign(campaign, on_diff=len)
    return race(runners, 3).values()
