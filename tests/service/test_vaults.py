import shutil
import subprocess

import pytest

from beadgrep_pg import Service, Settings
from tests.remotes import PASSWORD, hosted
from tests.support import commit, git, hits, make_bare, make_repo, paths, refused, write


def test_a_branch_vault_follows_pushes_and_force_pushes(either_service, tmp_path):
    service = either_service
    bare, tree = make_bare(tmp_path / "r.git", {"a.md": "one\n"})
    service.add_vault("v", bare)
    commit(tree, {"b.md": "two\n"})
    git(tree, "push", "-q", "origin", "main")
    assert paths(service, "two") == ["b.md"]
    git(tree, "reset", "-q", "--hard", "HEAD~1")
    commit(tree, {"c.md": "two\n"})
    git(tree, "push", "-qf", "origin", "main")
    git(bare, "gc", "-q", "--prune=now")
    assert (paths(service, "two"), service.verify("v")) == (["c.md"], [])
    shutil.rmtree(bare)
    with refused("not_found", "is gone"):
        service.grep("two", vault="v")


def test_a_url_vault_is_as_fresh_as_its_last_fetch(service, tmp_path):
    bare, tree = make_bare(tmp_path / "r.git", {"a.md": "one\n"})
    service.add_vault("v", bare.as_uri())
    commit(tree, {"a.md": "two\n"})
    git(tree, "push", "-q", "origin", "main")
    assert paths(service, "two") == []
    assert service.sync_vault("v")["written"] == 1
    shutil.rmtree(bare)
    with refused("unavailable", "Cannot read"):
        service.sync_vault("v")
    reply = service.grep("two")
    assert (reply["total_docs"], "may be behind" in reply["warnings"][0]) == (1, True)


def test_a_secret_in_a_url_is_never_shown(bead_vault, tmp_path, monkeypatch):
    bare, _ = make_bare(tmp_path / "r.git", {"a.md": "one\n"})
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with hosted(bare) as url:
        ran = [bead_vault("add", "v", url)]
        shutil.rmtree(bare)
        ran += [bead_vault("sync"), bead_vault("list"), bead_vault("status", "v", "--json")]
    assert [each.code for each in ran] == [0, 1, 0, 0]
    assert PASSWORD not in str(ran)
    assert "http://***@127.0.0.1" in ran[2].out


def test_one_commit_that_touches_30000_files(service, tmp_path):
    bare, _ = make_bare(tmp_path / "r.git", {"a.md": "one\n"})
    service.add_vault("v", bare)
    files = "".join(
        f"M 644 inline d{n % 100}/{n}.md\ndata <<E\nmany {n}\nE\n" for n in range(30_000)
    )
    script = (
        f"commit refs/heads/main\ncommitter T <t@example.org> 0 +0000\ndata 0\nfrom "
        f"refs/heads/main^0\n{files}"
    )
    subprocess.run(["git", "fast-import", "--quiet"], cwd=bare, input=script.encode(), check=True)
    assert service.grep("many")["total_docs"] == 30_000


@pytest.mark.one_server
def test_a_vault_that_grows_moves_to_tables_of_its_own(database, tmp_path, sql):
    with Service(Settings(own_table_bytes=1000)) as service:
        service.add_vault("v", write(tmp_path, {"a.md": "word\n"}))
        write(tmp_path, {"b.md": "word\n" * 300})
        assert service.grep("word")["total_matches"] == 301
    assert sql("SELECT count(*) FROM ONLY blob_lines").fetchone() == (0,)
    assert sql("SELECT count(*) FROM beadgrep.lines").fetchone() == (301,)


def test_a_rename_loads_nothing_and_prune_collects_old_lines(service, add, sql):
    repo = add({"a.md": "one\ntwo\n"})
    (repo / "a.md").rename(repo / "b.md")
    assert paths(service, "one") == ["b.md"]
    assert sql("SELECT count(*) FROM blob_lines").fetchone() == (2,)
    write(repo, {"b.md": "three\n"})
    service.sync_vault("v")
    assert service.prune()["removed_blobs"] == 1
    assert sql("SELECT text FROM blob_lines").fetchall() == [("three",)]


def test_add_repeats_harmlessly_and_set_keeps_grants(service, add, token_for, tmp_path):
    repo = add({"a.md": "word\n", "b.rst": "word\n"})
    token = token_for("reader")
    service.add_vault("v", repo)
    with refused("conflict", "set"):
        service.add_vault("v", tmp_path)
    with refused("not_found"):
        service.set_vault("v", source=tmp_path / "none")
    with refused("invalid_argument"):
        service.add_vault("Bad--name", repo)
    service.set_vault("v", source=repo.rename(tmp_path / "moved"), documents=["*.rst"])
    assert paths(service.acting_as(service.authenticate(token)), "word") == ["b.rst"]


def test_remove_purges_everything_but_the_source(either_service, tmp_path, token_for, sql):
    service = either_service
    bare, _ = make_bare(tmp_path / "r.git", {"a.md": "word\n"})
    service.add_vault("v", bare.as_uri())
    service.grant("ann", "v", "owner")
    token = service.create_token("ann", vault="v")
    service.replace("word", "other")
    service.remove_vault("v")
    tables = sql(
        "SELECT table_name FROM information_schema.columns WHERE column_name = 'vault' AND "
        "table_schema = 'beadgrep_store'"
    )
    assert {
        name
        for (name,) in tables.fetchall()
        if sql(f"SELECT FROM {name} WHERE vault::text <> '0'").rowcount
    } == set()
    assert list((service.settings.home / "clones").iterdir()) == []
    service.add_vault("v", bare)
    with refused("unauthenticated"):
        service.authenticate(token)
    assert service.campaigns() == []


def test_verify_names_lost_lines_and_rebuild_restores_them(
    either_service, bead_vault, tmp_path, sql
):
    either_service.add_vault("v", write(tmp_path, {"a.md": "one\ntwo\n", "b.md": "three\n"}))
    sql("DELETE FROM blob_lines WHERE text = 'two'")
    ran = bead_vault("verify")
    assert (ran.code, ran.out) == (1, "v: a.md differs at line 2\n")
    assert bead_vault("sync", "--rebuild").code == bead_vault("verify").code == 0
    assert hits(either_service, "two") == [("a.md", 2)]


def test_verify_suggests_prune_only_for_an_automatic_vault(service, add, bead_vault, tmp_path):
    add({"a.md": "text\n"}).rename(tmp_path / "moved")
    ran = bead_vault("verify")
    assert (ran.code, ran.err) == (1, "")
    searched = make_repo(tmp_path / "searched", {"a.md": "text\n"})
    service.grep("text", paths=[searched])
    searched.rename(tmp_path / "gone")
    assert "`bead-vault prune`" in bead_vault("verify").err
