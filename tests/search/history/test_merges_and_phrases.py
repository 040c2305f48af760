"""Who is credited with a line that came by a merge, or with a sentence that is wrapped."""

import time
from dataclasses import replace

import pytest

from beadgrep_pg import BeadGrepError, Service, Settings
from beadgrep_pg.sync import history
from tests.gits import once_before
from tests.support import commit, git, make_repo, paths, refused, write


def found(service, pattern, **options):
    events = service.stream(pattern, history=True, **options)
    changes = (event for event in events if event["type"] == "change")
    return [(each["commit"], each["change"], each["text"]) for each in changes]


def test_a_merge_counts_for_what_it_changed_itself(service, add, tmp_path):
    repo = add({"a.md": "fee 1\n", ".gitattributes": "*.md merge=own\n"})
    root = git(repo, "rev-parse", "HEAD")
    git(repo, "switch", "-qc", "side")
    side = commit(repo, {"a.md": "fee 2\n", "b.md": "kept\n", "c.md": "dropped\n"})
    git(repo, "switch", "-q", "main")
    main = commit(repo, {"a.md": "fee 3\n"})
    assert "CONFLICT" in git(repo, "merge", "side", check=False)
    (repo / "c.md").unlink()
    merge = commit(repo, {"a.md": "fee 3\nand more\n"})
    settings = {"merge.own.driver": f"touch {tmp_path}/ran", "diff.noprefix": "true"}
    for name, value in (settings | {"color.ui": "always", "merge.conflictStyle": "diff3"}).items():
        git(repo, "config", name, value)
    assert found(service, "kept") == [(side, "added", "kept")]
    assert [each for each in found(service, ".", regex=True) if each[0] == merge] == [
        (merge, "removed", "fee 2"),
        (merge, "added", "and more"),
        (merge, "removed", "dropped"),
    ]
    assert not (tmp_path / "ran").exists()
    assert {each[0] for each in found(service, "fee", at=side)} == {root, side}
    assert {each[0] for each in found(service, "fee", at=main)} == {root, main}


def test_a_phrase_is_found_in_each_commit_that_wrote_a_line_of_it(service, add, sql, bead_grep):
    repo = add(
        {"a.md": "Intro.\n\nThe gas limit\nis low today.\nMore.\n\nThe gas limit\n\nis high\n"}
    )
    raised = commit(repo, {"a.md": (repo / "a.md").read_text().replace("low", "high")})
    commit(repo, {"a.md": (repo / "a.md").read_text().replace("More", "Less")})
    root = git(repo, "rev-parse", "HEAD~2")
    assert "phrase" in service.grep("gas limit is high", history=True)["hint"]
    assert "--phrase" in bead_grep("gas limit is high", "--history", "--vault", "v").err
    for use_index in (True, False):
        options = {"phrase": True, "use_index": use_index}
        assert found(service, "gas limit is high", **options) == [
            (raised, "added", "is high today.")
        ]
        assert found(service, "gas limit is low", **options) == [
            (raised, "removed", "is low today."),
            (root, "added", "The gas limit"),
            (root, "added", "is low today."),
        ]
    change, *_ = service.stream("limit is high", history=True, phrase=True)
    assert change["spans"] == [(0, 7)]
    # The lines that are kept beside a change are no changes.
    assert {each[0] for each in found(service, "gas")} == {root}
    assert sql("SELECT count(*) FROM beadgrep.changes WHERE text ~ 'gas'").fetchone() == (2,)


def test_blame_of_a_wrapped_match_is_the_newest_of_its_lines(service, add, monkeypatch):
    repo = add({"a.md": "The gas limit\nis low.\n"})
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2090-01-01T00:00:00Z")
    raised = commit(repo, {"a.md": "The gas limit\nis high.\n"})

    def blamed(phrase):
        return service.grep(phrase, phrase=True, blame=True)["results"][0]["matches"][0]["commit"]

    assert blamed("limit is high") == raised != blamed("gas limit")
    write(repo, {"a.md": "The gas limit\nis gone.\n"})
    assert blamed("limit is gone") is None


def test_each_line_of_a_wrapped_match_is_printed_with_its_blame(add, bead_grep):
    add({"a.md": "The gas limit\nis low.\n"})
    out = bead_grep("limit is", "--blame", "--phrase", "-I", "--vault", "v").out
    first, second = out.splitlines()
    assert first.startswith("1:") and first.endswith(":The gas limit")
    assert second == first.replace("1:", "2:", 1).replace("The gas limit", "is low.")


def test_a_date_holds_for_all_vaults(service, tmp_path, monkeypatch):
    for name, year in (("old", 2020), ("older", 2019), ("new", 2024)):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{year}-01-01T00:00:00Z")
        service.add_vault(name, make_repo(tmp_path / name, {f"{name}.md": "word\n"}))
    service.add_vault("plain", write(tmp_path / "plain", {"plain.md": "word\n"}))
    assert paths(service, "word", at="2021-01-01") == ["old.md", "older.md"]
    [warning] = service.grep("word", at="2021-01-01")["warnings"]
    assert warning.code == "vault_left_out"
    assert service.grep("word", at="2021-01-01", history=True)["total_commits"] == 2
    with refused("invalid_argument", "one vault"):
        service.grep("word", at="HEAD")


def test_a_remote_caller_is_told_how_far_a_long_indexing_is(
    service, add, sql, monkeypatch, tmp_path
):
    repo = add({"a.md": "word\n"})
    for number in range(9):
        commit(repo, {"a.md": f"word {number}\n"})
    service.grep("word")
    monkeypatch.setattr(history, "BATCH", 1)
    once_before(monkeypatch, tmp_path, "diff-tree", "sleep 0.6")
    with Service(Settings(timeout=5)) as server:
        remote = server.acting_as(replace(server.caller, is_remote=True))
        with pytest.raises(BeadGrepError, match="is being indexed") as caught:
            remote.grep("word", history=True)
        error = caught.value
        assert (error.code, error.reason, error.details["total"]) == (
            "busy",
            "indexing_history",
            10,
        )
        assert error.details["percent"] == 10 * error.details["done"] > 0
        # It goes on with nobody asking.
        given_up = time.monotonic() + 30
        while not sql("SELECT state FROM histories").fetchone()[0]:
            assert time.monotonic() < given_up
            time.sleep(0.05)
        assert remote.grep("word", history=True)["total_commits"] == 10
