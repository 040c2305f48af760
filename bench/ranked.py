"""Whether ranked search mends real misspellings to the word that was meant.

The misspellings are the list of the codespell project (CC BY-SA 3.0), read from its package.
"""

import random
import re
import statistics
import time
from importlib.resources import files

from bench.common import table

QUERIES = 500


def suite(bench, out):
    bench.service.add_vault("ranked", bench.bare)
    bench.settle()
    pairs = misspellings(bench.corpus)
    outcomes, times = [], []
    for typed, meant in random.Random(1).sample(pairs, QUERIES):
        began = time.perf_counter()
        reply = bench.service.rank(typed, vault="ranked", limit=5)
        times.append(time.perf_counter() - began)
        chosen = reply.get("corrections", {}).get(typed)
        outcomes.append(chosen and chosen == meant)
    bench.drop("ranked")
    return table(
        ["", bench.name],
        [
            ["Listed misspellings of words in the corpus", len(pairs)],
            [f"Mended to the intended word, of {QUERIES}", outcomes.count(True)],
            ["Mended to another word", outcomes.count(False)],
            ["Not mended", outcomes.count(None)],
            ["Median time, ms", statistics.median(times) * 1000],
        ],
    )


def misspellings(corpus):
    """Each with its one correction, which some Markdown file of the corpus holds as a word."""
    known = set()
    for file in corpus.rglob("*.md"):
        known.update(re.findall(r"[^\W_]+", file.read_text("utf-8", "replace").lower()))
    listed = (files("codespell_lib") / "data" / "dictionary.txt").read_text("utf-8")
    return [pair for pair in re.findall(r"(?m)^([a-z]+)->([a-z]+)$", listed) if pair[1] in known]
