"""Phrases and multi-line patterns beside `rg -U`."""

import re
import sys
from statistics import geometric_mean

from bench.common import race, run, table

PHRASES = (
    "standard library",
    "in order to",
    "backwards compatibility",
    "for more information",
    "memory barrier",
)
PATTERNS = (
    r"^#+ Summary\n\[summary\]",
    r"unsafe \{\n.*\n\s*\}",
    r"deprecated\s+in\s+favou?r",
    r"```rust\n.*fn main",
    r"(?s)<details>.*?</details>",
)
_OPTIONS = {"vault": "corpus", "include_text_files": True}


def suite(bench, out):
    bench.service.add_vault("corpus", bench.bare)
    bench.settle()
    rows = [_row(bench, text, re.sub(" ", r"\\s+", text), phrase=True) for text in PHRASES]
    for text in PATTERNS:  # To ripgrep, \n is no CRLF.
        rows.append(_row(bench, text, text.replace(r"\n", r"\r?\n"), regex=True, multiline=True))
    ratios = [row[-1] for row in rows]
    means = {"phrases": ratios[: len(PHRASES)], "`-U`": ratios[len(PHRASES) :], "all": ratios}
    headings = ["Query", "Matches", "Ripgrep's", "bead-grep, ms", "ripgrep, ms", "Times its speed"]
    summary = [[f"Geometric mean of {name}", geometric_mean(of)] for name, of in means.items()]
    return "\n".join(
        [table(headings, rows), table(["Times the speed of `rg -U`", bench.name], summary)]
    )


def _row(bench, pattern, for_ripgrep, **mode):
    """A phrase knows paragraphs and quote marks, so only a regex must agree with ripgrep."""

    def ripgrep():
        flags = ("-U", "-i", "--count-matches", "-I", "--hidden", "--no-ignore", "-g", "!.git")
        return run("rg", *flags, "-e", for_ripgrep, ".", cwd=bench.corpus, check=False)

    def ours(**more):
        return bench.service.grep(pattern, **_OPTIONS, **mode, **more)

    found, theirs = ours(count_matches=True)["total_matches"], sum(map(int, ripgrep().split()))
    if "multiline" in mode and found != theirs:
        sys.exit(f"{pattern} has {found} matches, but {theirs} in ripgrep.")
    ms = race({"ours": ours, "theirs": ripgrep}, bench.runs)
    label = f"`{'--phrase' if 'phrase' in mode else '-U'} {pattern}`"
    return [label, found, theirs, ms["ours"], ms["theirs"], ms["theirs"] / ms["ours"]]
