"""Run suites on a corpus folder, and put each one's table on the performance page."""

import argparse
import importlib
import re
import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from bench.common import Bench

SUITES = (
    "sync",
    "search",
    "shell",
    "serving",
    "throughput",
    "replace",
    "prose",
    "links",
    "ranked",
    "filters",
    "history",
    "tenants",
    "hosting",
    "citus",
)
HERE = Path(__file__).parent


def main():
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}")
    parser.add_argument("--queries", type=Path, default=HERE / "queries.tsv")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "bead-grep-bench"))
    parser.add_argument("--page", type=Path, default=HERE.parent / "docs" / "performance.md")
    options = parser.parse_args()
    suites = options.suites or ["search"]
    if not options.corpus.is_dir() or set(suites) - set(SUITES):
        parser.error(f"give a corpus folder, and suites from: {', '.join(SUITES)}")
    needed = ("rg", "cindex", "csearch") if {"sync", "search"} & set(suites) else ("rg",)
    if missing := [program for program in needed if not shutil.which(program)]:
        sys.exit(f"Install {', '.join(missing)} first: the packages are ripgrep and codesearch.")
    with closing(Bench(options.corpus, options.work, options.queries, options.runs)) as bench:
        for name in suites:
            text = importlib.import_module(f"bench.{name}").suite(bench, options.page.parent)
            print(text, flush=True)
            _publish(options.page, f"{name} {bench.name}", text)


def _publish(page, key, text):
    block = f"<!-- {key} -->\n{text}<!-- end -->\n"
    old = page.read_text("utf-8") if page.exists() else ""
    new, found = re.subn(rf"(?s)<!-- {re.escape(key)} -->\n.*?<!-- end -->\n", lambda _: block, old)
    page.write_text(new if found else f"{old}\n## {key.capitalize()}\n\n{block}", "utf-8")


main()
