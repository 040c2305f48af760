"""A branch vault's first sync, beside codesearch's."""

from bench.common import BIN, measured, run, table


def suite(bench, out):
    return table(["", bench.name], _load(bench))


def _load(bench):
    bare = bench.bare
    had_one = "corpus" in bench.service.vault_names()
    bench.drop("corpus")

    def index():
        run("cindex", "-reset")
        return measured("cindex", bench.corpus)[0]

    cindex = [index(), index()]
    with bench.service.database.connection() as conn:
        if had_one:  # Or the new rows would fill its gaps, and seem to take no room.
            conn.execute("VACUUM FULL")
        bench.settle()
        before = _bytes(conn)
        seconds, peak = measured(BIN / "bead-vault", "add", "corpus", bare)
        total, ranked = (now - was for now, was in zip(_bytes(conn), before, strict=True))
    cindex.append(index())
    text = bench.service.status("corpus")["bytes"]
    return [
        ["Text, MB", text / 1e6],
        ["First sync, s", seconds],
        ["First sync, s for each 100 MB", seconds / text * 1e8],
        ["First sync, times `cindex`'s time", seconds / sorted(cindex)[1]],
        ["Database size, times the text", total / text],
        ["Database size without ranked search, times the text", (total - ranked) / text],
        ["Peak memory of the sync, MB", peak],
    ]


def _bytes(conn):
    return conn.execute(
        "SELECT pg_database_size(current_database()), pg_total_relation_size('passages') + "
        "pg_total_relation_size('words')"
    ).fetchone()
