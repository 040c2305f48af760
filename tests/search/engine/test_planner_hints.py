"""Each test explains a search's statement as it is, and again without one hint to the planner.

The first plan shows that the hint works, and the second that this version of PostgreSQL needs it.
"""

import json
import random

import pytest
from psycopg import Cursor

from beadgrep_pg import Service, Settings
from beadgrep_pg.search.engine import find
from tests.support import write

pytestmark = pytest.mark.one_server


@pytest.fixture
def plans(monkeypatch):
    """Runs a search, and gives its plans as JSON text: with `hint`, and with `plain` for it."""

    def explain(search, hint, plain):
        found, run = [], find.run

        def explaining(conn, statement):
            if "WITH found AS" in statement:
                assert hint in statement
                for each in (statement, statement.replace(hint, plain)):
                    [(plan,)] = conn.execute(f"EXPLAIN (FORMAT json) {each}", prepare=False)
                    found.append(json.dumps(plan))
            return run(conn, statement)

        with monkeypatch.context() as patch:
            patch.setattr(find, "run", explaining)
            search()
        return found

    return explain


@pytest.fixture
def large(database, tmp_path, sql):
    chance = random.Random(0)
    files = {
        f"{folder}/{n}.md": "".join(f"{chance.getrandbits(48):x} common\n" for _ in range(100))
        for folder, count in (("a", 3), ("b", 300))
        for n in range(count)
    }
    with Service(Settings(own_table_bytes=1)) as service:
        service.add_vault("v", write(tmp_path, files))
        sql("ANALYZE")
        yield service


def test_a_large_vaults_lines_are_grouped_by_blob_alone(large, plans, sql):
    hinted, plain = plans(lambda: large.grep("common"), "GROUP BY blob", "GROUP BY vault, blob")
    assert '"Group Key": ["l.blob"]' in hinted
    is_needed = int(sql("SHOW server_version_num").fetchone()[0]) < 160000
    assert ('"Group Key": ["l.blob"]' not in plain) == is_needed


def test_a_folders_blobs_do_not_displace_the_trigram_index(large, plans, monkeypatch):
    monkeypatch.setattr(find, "_FEW_LINES", 1)
    monkeypatch.setattr(find, "_FEW_LINES_IF_HEAVY", 1)
    hinted, plain = plans(lambda: large.grep("common", collection="a"), "blob + 0", "blob")
    assert '"Index Cond": "(blob = ANY' not in hinted
    assert '"Index Cond": "(blob = ANY' in plain


def test_a_rare_word_is_estimated_at_fewer_lines_than_the_planner_would_guess(large, plans):
    def lines_expected(plan):
        def steps(step):
            yield step
            for child in step.get("Plans", ()):
                yield from steps(child)

        scans = steps(json.loads(plan)[0]["Plan"])
        return max(s["Plan Rows"] for s in scans if "blob_lines" in s.get("Relation Name", ""))

    hinted, plain = plans(lambda: large.grep("abc"), " AND (line > 0)::int = 1", "")
    assert lines_expected(hinted) < lines_expected(plain)


@pytest.mark.parametrize("is_hinted", [True, False])
def test_a_scan_that_prints_every_hit_does_not_go_through_an_index(large, monkeypatch, is_hinted):
    found, stream = [], Cursor.stream

    def explaining(cursor, statement, **options):
        found.extend(row[0] for row in cursor.connection.execute(f"EXPLAIN {statement}"))
        return stream(cursor, statement, **options)

    monkeypatch.setattr(Cursor, "stream", explaining)
    if not is_hinted:
        monkeypatch.setattr(find, "set_everywhere", lambda conn, settings: None)
    list(large.batches(r"\w\s\w", regex=True))
    assert ("Seq Scan on blob_lines" in "".join(found)) == is_hinted


def test_a_small_vaults_blocks_are_read_without_the_pairs_index(service, add, plans, sql):
    add({"a.md": "a -> b\n"})
    hinted, _ = plans(lambda: service.grep("->"), " IS TRUE", "")
    assert "IS TRUE" in hinted
    assert '"Index Cond": "(pairs' not in hinted
