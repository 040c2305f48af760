"""Three patterns and a test of front matter in one search, against the three plain searches."""

import random
import sys

from bench.common import git, race, table

# The main pattern, one that a document must have, and one that it must lack.
TRIPLES = (
    ("lifetime", "trait", "unsafe"),
    ("file", "directory", "recursive"),
    ("the", "information", "example"),
    ("kubectl", "the", "file"),
    ("install", "package", "zzyzx"),
    ("error", "->", "::"),
)
WHERE = "status=final"


def suite(bench, out):
    service, final = bench.service, set()
    tree, chance = bench.fresh_folder("keyed"), random.Random(1)
    for file in sorted(bench.corpus.rglob("*.md")):
        status, path = chance.choice(["final", "draft", "idea"]), file.relative_to(bench.corpus)
        (tree / path).parent.mkdir(parents=True, exist_ok=True)
        front = f"---\nstatus: {status}\nnumber: {chance.randrange(9999)}\ntags: [a, b]\n---\n"
        (tree / path).write_bytes(front.encode() + file.read_bytes())
        final |= {str(path)} if status == "final" else set()
    bare = bench.fresh_folder("keyed.git")
    git("init", "-q", "--bare", "-b", "main", bare)
    there = (f"--git-dir={bare}", f"--work-tree={tree}")
    git(*there, "-c", "core.bigFileThreshold=1", "add", "-A", "-f", cwd=tree)
    git(*there, "commit", "-qm", "Corpus")
    bench.drop("keyed")
    service.add_vault("keyed", bare)
    bench.settle()

    def holding(pattern, **filters):
        events = service.stream(pattern, vault="keyed", files_with_matches=True, **filters)
        return {event["path"] for event in events if event["type"] == "file"}

    rows = []
    for main, having, lacking in TRIPLES:
        filters = {"having": having, "lacking": lacking, "where": WHERE}
        found = holding(main, **filters)
        if found != (holding(main) & holding(having) & final) - holding(lacking):
            sys.exit(f"The filters on {main!r} disagree with the plain searches.")
        runners = {"one": lambda m=main, f=filters: service.grep(m, vault="keyed", **f)}
        runners |= {p: lambda p=p: service.grep(p, vault="keyed") for p in (main, having, lacking)}
        one, *plain = race(runners, bench.runs).values()
        rows.append(
            [f"`{main}`, `{having}`, `{lacking}`", len(found), one, sum(plain), one / sum(plain)]
        )
    bench.drop("keyed")
    headings = ["Pattern, having, lacking", "Documents", "One search, ms", "Three plain ones, ms"]
    return table([*headings, "Ratio"], rows)
