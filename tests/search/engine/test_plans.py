import random
import re
from contextlib import contextmanager

import pytest

from beadgrep_pg import Service, Settings
from beadgrep_pg.search.engine import find
from tests.support import eventually, hits, refused, write


@pytest.fixture
def loaded(either_service, tmp_path):
    chance = random.Random(0)
    files = {
        f"{n}.md": "".join(f"{chance.getrandbits(96):x} and more\n" for _ in range(1500))
        for n in range(20)
    }
    either_service.add_vault(
        "v", write(tmp_path, files | {"x.md": "A Kingfisher dives\n内核 zq\n"})
    )
    return either_service


@pytest.mark.one_server
def test_the_trigram_index_serves_literals_and_regexes_in_both_cases_on_every_call(loaded):
    def index_scans():
        with loaded.database.connection() as conn:
            conn.execute("SELECT pg_stat_force_next_flush()")
            statement = (
                "SELECT sum(idx_scan) FROM pg_stat_user_indexes WHERE indexrelname LIKE '%trigrams'"
            )
            return conn.execute(statement).fetchone()[0], conn.info.backend_pid

    for pattern, regex in (("Kingfisher", False), ("King.?fisher d[a-z]+", True)):
        for case_sensitive in (True, False):
            for _ in range(20):
                before, backend = index_scans()
                assert (
                    loaded.grep(pattern, regex=regex, case_sensitive=case_sensitive)[
                        "total_matches"
                    ]
                    == 1
                )
                assert eventually(lambda before=before: index_scans()[0] > before)
                assert index_scans()[1] == backend


def test_each_kind_of_pattern_gets_its_own_method(loaded):
    def method(pattern, **options):
        return loaded.grep(pattern, stats=True, **options)["stats"]["methods"]

    assert method("kingfisher") == ["trigrams"]
    assert (
        method("zq")
        == method("内核")
        == method("->")
        == method(r"\d+\.\d+", regex=True)
        == ["pairs"]
    )
    assert method("kingfisher", use_index=False) == method(".", regex=True) == ["scan"]


def test_many_alternatives_are_scanned_for_only_where_they_are_common(database, tmp_path):
    def search(pattern):
        found = service.grep(pattern, regex=True, stats=True)
        return *found["stats"]["methods"], found["total_matches"]

    common = [f"sk{n % 16:x}0 is set" for n in range(16_000)]
    others = ["SKF0", "ſ\N{KELVIN SIGN}a1", "skg0", "sk1", "0xA0", "0X0f", "0xg0", "is set 1399"]
    with Service(Settings(own_table_bytes=1)) as service:
        service.add_vault("v", write(tmp_path, {"a.md": "\n".join(common + others)}))
        assert search("sk[0-9a-f]{2}") == ("scan", 16_002)
        assert search("0x[0-9a-f]{2}") == ("trigrams", 2)
        assert search(f"is set ({'|'.join(map(str, range(1000, 1400)))})") == ("trigrams", 1)


@pytest.mark.one_server
def test_a_scan_of_many_small_vaults_can_find_their_lines_by_index(service, add, sql):
    add({f"{n}.md": f"{n} -> x\n" for n in range(200)})
    method, query = sql(
        "SELECT method, query FROM compile_pattern('{->}', false, false) c, matching_lines("
        "ARRAY(SELECT generate_series(0, 9) + min(id) FROM vaults), NULL, c.by_scan, c.by_trigrams,"
        " c.weak, c.by_pairs, c.ascii_skeletons, c.folds)"
    ).fetchone()
    assert method == "scan"
    assert "WHERE vault = ANY" in query


@pytest.mark.one_server
def test_the_operators_view_is_served_by_the_index(loaded, sql):
    plan = sql("EXPLAIN SELECT path FROM beadgrep.lines WHERE text ILIKE '%kingfisher%'").fetchall()
    assert "trigrams" in str(plan)


@pytest.mark.parametrize("is_counted", [True, False], ids=["new blocks", "an older release's"])
def test_a_pair_of_signs_is_counted_by_block(either_service, tmp_path, sql, is_counted):
    chance = random.Random(0)
    texts = {
        f"{n}.md": ["".join(chance.choices("->:[\\_%é 0a", k=n % 9)) for _ in range(n * 40)]
        for n in range(12)
    } | {"full.md": ["-->>"] * 300}
    files = {name: "".join(f"{line}\n" for line in lines) for name, lines in texts.items()}
    either_service.add_vault("v", write(tmp_path, files))
    assert sql("SELECT FROM line_blocks WHERE signs <> ''").rowcount
    if not is_counted:
        sql("UPDATE line_blocks SET signs = NULL")
    for pair in ("->", "--", ">-", "::", "[[", "\\\\", "_%", "%\\", "!!"):
        lines = [(p, n) for p in sorted(texts) for n, t in enumerate(texts[p], 1) if pair in t]
        assert either_service.grep(pair, count_only=True)["total_matches"] == len(lines), pair
        assert (
            hits(either_service, pair) == hits(either_service, re.escape(pair), regex=True) == lines
        )


def test_pairs_in_very_many_blocks_count_each_line_once(database, tmp_path):
    files = {f"{n}.txt": f"{n}\n" + "v1.2.3\n" * 2 * (n < 1010) for n in range(3200)}
    files["long.txt"] = "v1.2.3\nzq\nother\n" * 100
    with Service(Settings(own_table_bytes=1)) as service:
        service.add_vault("v", write(tmp_path, files))
        found = service.grep(r"\d\.\d\.\d|zq", regex=True, stats=True, include_text_files=True)
    assert found["stats"]["methods"] == ["pairs"]
    assert (found["total_docs"], found["total_matches"]) == (1011, 2220)


def _steps(plan):
    yield plan
    for child in plan.get("Plans", ()):
        yield from _steps(child)


@pytest.mark.one_server
@pytest.mark.parametrize("either_service", ["own tables"], indirect=True)
@pytest.mark.parametrize("name", ["found", "found_with_text", "anchors"])
def test_a_folder_that_the_planner_takes_for_one_file_is_searched_once(
    either_service, tmp_path, sql, monkeypatch, name
):
    monkeypatch.setattr(find, "_FEW_FILES", 1)
    # It tells paths apart only by their first few letters, and has sampled none in this folder.
    sizes = {"a": 1510, "documentation/guides": 9, "z": 1500}
    files = {
        f"{top}/{n}.md": f"{top}{n} kingfisher\n" * 4 for top in sizes for n in range(sizes[top])
    }
    either_service.add_vault("v", write(tmp_path, files))
    sql("ANALYZE")
    steps, matching = [], find._matching

    @contextmanager
    def explained(conn, scope, matcher, _, **more):
        more |= {"hit": "text", "text": "max(hit)", "entered": "true", "exited": "true"}
        with matching(conn, scope, matcher, name, **more) as (statement, _):
            ordered = f"EXPLAIN (ANALYZE, FORMAT json) SELECT * FROM ({statement}) f ORDER BY path"
            steps.extend(_steps(conn.execute(ordered).fetchone()[0][0]["Plan"]))
        with matching(conn, scope, matcher, "found", **more) as found:
            yield found

    monkeypatch.setattr(find, "_matching", explained)
    assert either_service.grep("kingfisher", collection="documentation/guides")["total_docs"] == 9
    assert {step["Actual Loops"] for step in steps if step["Node Type"] == "Aggregate"} == {1}
    assert not any(step.get("Rows Removed by Join Filter") for step in steps)


@pytest.mark.parametrize(
    ("files", "lines", "method"), [(9, 999, "scan"), (2, 999, "trigrams"), (9, 1, "trigrams")]
)
def test_a_folder_is_scanned_only_if_it_has_few_files_and_lines(
    database, tmp_path, monkeypatch, files, lines, method
):
    monkeypatch.setattr(find, "_FEW_FILES", files)
    monkeypatch.setattr(find, "_FEW_LINES", lines)
    monkeypatch.setattr(find, "_FEW_LINES_IF_HEAVY", lines)
    texts = {"a/1.md": "x\nkingfisher\n", "a/2.md": "x\nkingfisher\n", "a/3.md": "kingfisher\n"}
    with Service(Settings(own_table_bytes=1)) as service:
        service.add_vault("v", write(tmp_path, texts | {"b.md": "a kingfisher\n"}))
        found = service.grep("kingfisher", collection="a", stats=True)
        assert hits(service, "kingfisher", collection="a") == list(
            zip(texts, (2, 2, 1), strict=True)
        )
    assert (found["stats"]["methods"], found["total_matches"]) == ([method], 3)


def test_the_named_files_of_a_vault_are_searched_together(either_service, tmp_path, monkeypatch):
    names = [f"{folder}{n}.md" for folder in ("", "a/", "b/c/") for n in range(20)]
    root = write(tmp_path, {name: f"{name} word\n" for name in names} | {"a/other.md": "word\n"})
    either_service.add_vault("v", root)
    lookups, way = [], find._way
    monkeypatch.setattr(find, "_way", lambda *asked: lookups.append(asked) or way(*asked))
    found = either_service.grep("word", paths=[str(root / name) for name in names], limit=99)
    assert [result["matches"][0]["text"] for result in found["results"]] == [
        f"{name} word" for name in sorted(names)
    ]
    assert len(lookups) == 1


def test_files_on_disk_are_searched_by_folder_in_a_commons(service, tmp_path, monkeypatch):
    beads = [f".agents/{n}15840e8-6f1c-4c5e-9a57-3b2d0c4e7f11" for n in range(3)]
    names = [
        f"{folder}/{n}.md"
        for folder in (*(f"{b}/notes" for b in beads), "x", "y")
        for n in range(4)
    ]
    abouts = {f"{bead}/about.md": f"---\nslug: slug-{n}\n---\n" for n, bead in enumerate(beads)}
    root = write(tmp_path, {name: f"{name} word\n" for name in names} | abouts)
    asked = {"paths": [str(root / name) for name in names], "unindexed_from_disk": True}
    ways, way = [], find._way

    def counted(conn, *more):
        found = way(conn, *more)
        ways.append(conn.execute(found.lines).rowcount)
        return found

    monkeypatch.setattr(find, "_way", counted)
    results = service.grep("word", **asked)["results"]
    assert sorted(ways) == [4, 4, 4, 8]
    assert [each["matches"][0]["text"] for each in results] == [f"{name} word" for name in names]
    assert [each["bead"]["slug"] for each in results[:12:4]] == ["slug-0", "slug-1", "slug-2"]
    assert service.grep("word", collection=".", **asked)["total_docs"] == len(names)
    assert service.grep("word", collection="x", **asked)["total_docs"] == 0
    with refused("invalid_argument", "no revisions"):
        service.grep("word", at="HEAD", **asked)


def test_no_vault_is_said_to_list_the_skipped_files_on_disk(service, tmp_path):
    paths = list(map(str, write(tmp_path, {f"{n}.md": "a\0" for n in range(12)}).glob("*.md")))
    [warning] = service.grep("a", paths=paths, from_disk=True)["warnings"]
    assert warning.endswith("7.md (binary) and 2 more.")
