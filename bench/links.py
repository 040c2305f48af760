"""`bead-vault links --broken` on an indexed folder, beside `lychee --offline`."""

import json
import shutil
import sys

from bench.common import BIN, race, run, table

_NAMESAKES = (1000, 2000, 4000)


def suite(bench, out):
    if not shutil.which("lychee"):
        sys.exit("Install lychee first: it is on conda-forge.")
    rows = [_row(bench, bench.name, bench.tree())]
    for count in _NAMESAKES:
        rows.append(_row(bench, f"{count:,} × `index.md`", _namesakes(bench, count)))
        bench.drop(bench.service.vault_at(bench.work / "namesakes"))
    headings = ["Folder", "Broken", "Lychee's", "bead-vault, ms", "lychee, ms", "Times its speed"]
    return table(headings, rows)


def _row(bench, label, folder):
    def ours():
        return run(BIN / "bead-vault", "links", "--broken", "--json", cwd=folder, check=False)

    def lychee():
        flags = ("--offline", "--include-fragments", "--format", "json")
        return run("lychee", *flags, ".", cwd=folder, check=False)

    counts = len(json.loads(ours())), json.loads(lychee())["errors"]
    ms = race({"ours": ours, "theirs": lychee}, bench.runs)
    return [label, *counts, ms["ours"], ms["theirs"], ms["theirs"] / ms["ours"]]


def _namesakes(bench, count):
    """Documents that all have one name, and link to each other by path and as a wiki does."""
    folder = bench.fresh_folder("namesakes")
    for number in range(count):
        (folder / str(number)).mkdir(parents=True)
        links = f"[[index]] [[{number + 1}/index]] [next](../{number + 1}/index.md#page)"
        (folder / str(number) / "index.md").write_text(f"# Page\n\n{links}\n")
    return folder
