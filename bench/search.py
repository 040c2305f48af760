"""A branch vault beside ripgrep, codesearch and a plain pg_trgm table."""

import os
import re
import sys
from statistics import geometric_mean

from beadgrep_pg.sources.text import decode
from bench.common import BIN, measured, race, ripgrep, run, table

_PER_FILE = (
    "SELECT count(*), count(DISTINCT path) FROM per_file, string_to_table(body, E'\\n') line"
    " WHERE body {0} %(pattern)s AND line {0} %(pattern)s"
)
_SEARCH_ALL = """
import sys; from beadgrep_pg import Service
for mode, pattern in zip(sys.argv[1::2], sys.argv[2::2]):
    Service().grep(pattern, regex=mode == "True", vault="corpus", include_text_files=True)
"""


def suite(bench, out):
    bench.service.add_vault("corpus", bench.bare)
    if not os.path.exists(os.environ["CSEARCHINDEX"]):
        run("cindex", bench.corpus)
    notes = [note for query in bench.queries for note in _check(bench, *query)]
    # On a large corpus, the table of whole files takes longer than everything else together.
    peers = ("ripgrep", "codesearch", "row per file")[: 2 if bench.is_large("corpus") else 3]
    with bench.service.database.connection() as conn:
        if "row per file" in peers:
            _per_file_table(bench, conn)
        bench.settle()
        times = {name: _race(bench, conn, peers, *asked) for name, *asked in bench.queries}
        conn.execute("DROP TABLE IF EXISTS public.per_file")
    rows = [
        [f"`{name}`", t["bead-grep"], *(t[p] for p in peers), t["ripgrep"] / t["bead-grep"]]
        for name, t in times.items()
    ]
    means = {p: geometric_mean(t[p] / t["bead-grep"] for t in times.values()) for p in peers}
    arguments = [part for _, regex, pattern in bench.queries for part in (regex, pattern)]
    peak = measured(sys.executable, "-c", _SEARCH_ALL, *arguments)[1]
    streamed = measured(
        "env", "BEAD_GREP_DAEMON=0", BIN / "bead-grep", "--vault", "corpus", "--all", "-i", "the"
    )[1]
    summary = [
        *([f"Geometric mean, times the speed of {peer}", mean] for peer, mean in means.items()),
        ["Slowest query, times the speed of ripgrep", min(row[-1] for row in rows)],
        ["Peak memory of a search, MB", peak],
        ["Peak memory while printing every line with `the`, MB", streamed],
    ]
    _chart(bench.name, times, out / f"search-{bench.name}.svg")
    return "\n".join(
        [
            table(
                ["Query", "bead-grep, ms", *(f"{p}, ms" for p in peers), "Times ripgrep's speed"],
                rows,
            ),
            table(["", bench.name], summary),
            "".join(f"- {note}\n" for note in notes)
            or "Every file's count equals ripgrep's, on every query.\n",
        ]
    )


def _check(bench, name, regex, pattern):
    """Stops on a count that differs from ripgrep's, unless the file is not plain UTF-8 text."""
    listed = ripgrep(
        pattern, regex, bench.corpus, "-0", "--hidden", "--no-ignore", "-g", "!.git"
    ).decode()
    theirs = {path[2:]: int(count) for path, count in re.findall(r"([^\0]+)\0(\d+)\n", listed)}
    options = {"regex": regex, "vault": "corpus", "include_text_files": True}
    ours = {
        e["path"]: e["matches"]
        for e in bench.service.stream(pattern, count_only=True, **options)
        if e["type"] == "file"
    }
    if bench.service.grep(pattern, **options)["total_matches"] != sum(ours.values()):
        sys.exit(f"{name}: the total is not the sum of the files' counts.")
    for path in sorted(ours.keys() | theirs.keys()):
        if ours.get(path) != theirs.get(path):
            data = (bench.corpus / path).read_bytes()
            decoded = decode(data)
            if decoded and decoded.encoding == "utf-8" and len(data) <= 32 * 2**20:
                sys.exit(
                    f"{name}: {path} has {ours.get(path)} lines, but {theirs.get(path)} in ripgrep."
                )
            yield f"`{name}` differs in `{path}`, which is binary, too large or not UTF-8."


def _per_file_table(bench, conn):
    conn.execute("DROP TABLE IF EXISTS public.per_file")
    conn.execute(
        "CREATE UNLOGGED TABLE public.per_file AS SELECT path, string_agg(text, E'\\n' "
        "ORDER BY line) AS body"
        " FROM beadgrep.lines WHERE vault = 'corpus' GROUP BY path"
    )
    conn.execute("CREATE INDEX ON public.per_file USING gin (body gin_trgm_ops)")


def _race(bench, conn, peers, regex, pattern):
    statement = _PER_FILE.format("~*" if regex else "ILIKE").replace("per_file", "public.per_file")
    like = f"(?n){pattern}" if regex else "%" + re.sub(r"[\\%_]", r"\\\g<0>", pattern) + "%"
    quoted = pattern if regex else re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", pattern)
    runners = {
        "bead-grep": lambda: bench.service.grep(
            pattern, regex=regex, vault="corpus", include_text_files=True
        ),
        "ripgrep": lambda: ripgrep(pattern, regex, bench.corpus),
        "codesearch": lambda: run("csearch", "-i", "-c", "--", quoted, check=False),
        "row per file": lambda: conn.execute(
            statement, {"pattern": like}, prepare=False
        ).fetchall(),
    }
    return race({name: runners[name] for name in ("bead-grep", *peers)}, bench.runs)


def _chart(corpus, times, path):
    import matplotlib

    matplotlib.use("svg")
    from matplotlib import pyplot

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "bead-grep"})
    figure, axes = pyplot.subplots(figsize=(8, 5), layout="constrained")
    for tool, marker in zip(next(iter(times.values())), "osD^", strict=False):
        axes.plot([t[tool] for t in times.values()], list(times), marker, label=tool)
    axes.set(
        xscale="log",
        xlabel="Milliseconds (log scale; left is faster)",
        title=f"One search of {corpus}",
    )
    axes.invert_yaxis()
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(path, metadata={"Date": None})
