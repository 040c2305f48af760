"""Searching a history, against `git log -G`. The corpus is a git repository, bare or not."""

import statistics
import sys

from bench.common import git, race, table, timed

# Read alike by git's and PostgreSQL's regexes: absent, rare, common, and with no word to look up.
PATTERNS = (
    "zzyzx",
    "kubectl",
    "ffmpeg",
    "recursively",
    "More information",
    "github[.]com/[a-z]+/cli",
    "(podman|buildah) run",
    "--dry-run",
    "[0-9]{4}-[0-9]{2}-[0-9]{2}",
    "ファイル",
)


def suite(bench, out):
    service, repository = bench.service, bench.corpus
    asked = {"vault": "past", "history": True, "regex": True, "case_sensitive": True}
    asked["include_text_files"] = True

    def theirs(pattern):
        said = git("log", "--format=%H", f"-G{pattern}", cwd=repository)
        return said.decode().split()

    def is_own_change(merge, pattern):
        return git("show", "--remerge-diff", "--format=", f"-G{pattern}", merge, cwd=repository)

    def ours(pattern):
        changes = (event for event in service.stream(pattern, **asked) if "commit" in event)
        return list(dict.fromkeys(change["commit"] for change in changes))

    bench.drop("past")
    service.add_vault("past", repository)
    bench.settle()
    indexing = timed(lambda: service.grep(PATTERNS[0], **asked))
    bench.settle()
    rows, merges = [], set(git("rev-list", "--merges", "HEAD", cwd=repository).decode().split())
    for pattern in PATTERNS:
        # Git leaves out every merge, even one that changed a line itself.
        commits = ours(pattern)
        if set(commits) - merges != set(theirs(pattern)) or not all(
            is_own_change(merge, pattern) for merge in merges.intersection(commits)
        ):
            sys.exit(f"The commits for {pattern!r} are not git's.")
        runners = {
            "page": lambda p=pattern: service.grep(p, **asked),
            "all": lambda p=pattern: ours(p),
            "git": lambda p=pattern: theirs(p),
        }
        ms = race(runners, bench.runs)
        ratios = ms["git"] / ms["page"], ms["git"] / ms["all"]
        rows.append([f"`{pattern}`", len(commits), *ms.values(), *ratios])
    with service.database.connection() as conn:
        [(lines, size)] = conn.execute(
            "SELECT count(place), pg_total_relation_size('history_lines') FROM history_lines"
        )
    bench.drop("past")
    means = [statistics.geometric_mean(row[n] for row in rows) for n in (5, 6)]
    headings = ["Pattern", "Commits", "A page, ms", "Every line, ms", "git log -G, ms"]
    commits = int(git("rev-list", "--count", "HEAD", cwd=repository))
    once = statistics.median(row[4] for row in rows) / 1000
    return "\n".join(
        [
            table(
                [*headings, "A page, times git's speed", "Every line, times git's speed"],
                [*rows, ["Geometric mean", "", "", "", "", *means]],
            ),
            table(
                ["", bench.name],
                [
                    ["Commits", commits],
                    ["Changed lines", lines],
                    ["Their size in the database, MB", size / 1e6],
                    ["First indexing, s", indexing],
                    ["First indexing, in runs of `git log -G`", indexing / once],
                ],
            ),
            "The commits equal git's for every pattern, but for merges that changed such a line.\n",
        ]
    )
