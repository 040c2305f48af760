"""`max_bytes` also bounds a vault's past."""

from tests.support import commit, paths, refused

CAP = 1000


def count(sql, table):
    return sql(f"SELECT count(*) FROM {table}").fetchone()[0]


def nearly_full(number):
    return {"a.md": f"word {number:04}\n" * 95}


def test_a_revision_over_the_cap_is_not_loaded(service, add, sql):
    repo = add({"a.md": "word\n"}, max_bytes=CAP)
    commit(repo, {"a.md": "word\n" * CAP})
    commit(repo, {"a.md": "other\n"})
    with refused("too_large", "revision"):
        service.grep("word", vault="v", at="HEAD~1")
    assert (count(sql, "revisions"), count(sql, "blob_lines")) == (0, 2)
    assert paths(service, "word", vault="v", at="HEAD~2") == ["a.md"]


def test_idle_revisions_make_way_and_those_in_use_do_not(service, add, sql):
    repo = add({}, max_bytes=CAP)
    commits = [commit(repo, nearly_full(number)) for number in range(11)]
    for number in range(9):
        assert paths(service, f"{number:04}", vault="v", at=commits[number]) == ["a.md"]
    with refused("busy", "max_bytes"):
        service.grep("word", vault="v", at=commits[9])
    sql("UPDATE revisions SET loaded_at = now() - interval '6 minutes'")
    sql("UPDATE blobs SET released_at = now() - interval '6 minutes' WHERE released_at IS NOT NULL")
    assert paths(service, "0003", vault="v", at=commits[3]) == ["a.md"]
    assert paths(service, "0009", vault="v", at=commits[9]) == ["a.md"]
    assert paths(service, "0003", vault="v", at=commits[3]) == ["a.md"]
    assert (count(sql, "revisions"), count(sql, "blobs")) == (2, 3)


def test_a_history_that_outgrows_the_cap_is_dropped_until_that_is_raised(service, add, sql):
    repo = add({"a.md": "first\n"}, max_bytes=CAP)
    for number in range(6):  # Each sync adds one commit, and none is too large by itself.
        if number < 2:
            assert service.grep("first", history=True)["total_commits"] == number + 1
        commit(repo, nearly_full(number))
        service.sync_vault("v")
    assert count(sql, "history_lines") == count(sql, "history_commits") == 0
    with refused("too_large", "history"):
        service.grep("first", history=True)
    assert paths(service, "0005") == ["a.md"]
    service.set_vault("v", max_bytes=100 * CAP)
    assert service.grep("first", history=True)["total_commits"] == 2


def test_a_large_history_is_given_up_early_and_tried_once(service, add, sql):
    repo = add({}, max_bytes=CAP)
    commit(repo, {"a.md": "word\n" * 200_000})
    commit(repo, {"a.md": "word\n"})
    sizes = []
    for _ in range(3):
        with refused("too_large", "history"):
            service.grep("word", history=True)
        sizes += sql("SELECT pg_total_relation_size('history_lines')").fetchone()
    assert sizes[2] <= sizes[0] < 2**20
