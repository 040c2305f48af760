"""Whether ranked search finds a document from the words of its name, shuffled and with a typo."""

import random
import re
import statistics
import string
import time

from bench.common import table

QUERIES = 100


def suite(bench, out):
    folder = bench.corpus / "rfcs" if (bench.corpus / "rfcs").is_dir() else bench.corpus
    bench.service.add_vault("ranked", folder)
    chance = random.Random(1)
    named = {p: re.findall(r"[a-z]+", p.stem.lower()) for p in sorted(folder.rglob("*.md"))}
    usable = [p for p, words in named.items() if len(words) > 1 and max(map(len, words)) > 3]
    places, times = [], []
    for path in chance.sample(usable, QUERIES):
        began = time.perf_counter()
        results = bench.service.rank(_garbled(named[path], chance), vault="ranked", limit=5)[
            "results"
        ]
        times.append(time.perf_counter() - began)
        found = [folder / result["path"] for result in results]
        places.append(found.index(path) if path in found else None)
    bench.drop("ranked")
    return table(
        ["", folder.name],
        [
            [f"Right document in the first five, of {QUERIES}", QUERIES - places.count(None)],
            ["Right document first", places.count(0)],
            ["Median time, ms", statistics.median(times) * 1000],
        ],
    )


def _garbled(words, chance):
    words = chance.sample(words, len(words))
    index = chance.choice([n for n, word in enumerate(words) if len(word) > 3])
    word = words[index]
    while words[index] == word:
        at, letter = chance.randrange(len(word) - 1), chance.choice(string.ascii_lowercase)
        slips = ("", letter, letter + word[at])
        swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        words[index] = chance.choice(
            [swapped, *(word[:at] + slip + word[at + 1 :] for slip in slips)]
        )
    return " ".join(words)
