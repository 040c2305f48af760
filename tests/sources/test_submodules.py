"""A folder's submodules are searched. A commit's are not, and a warning says so."""

import pytest

from beadgrep_pg.sources.problems import Problem
from tests.support import ROOT, commit, git, make_bare, make_repo, paths, refused, run

FILES = {"a.md": "old one\n", "sub/b.md": "old two\n"}


def with_submodule(tmp_path):
    """A bare repository and its work tree, whose second commit adds the submodule `sub/mod`."""
    bare, tree = make_bare(tmp_path / "r.git", FILES)
    inner = make_repo(tmp_path / "inner", {"c.md": "old three\n"})
    git(tree, "-c", "protocol.file.allow=always", "submodule", "add", "-q", inner, "sub/mod")
    commit(tree)
    git(tree, "push", "-q", "origin", "main")
    return {"folder": tree, "branch": bare, "url": bare.as_uri()}


def warned(service, **options):
    return [w.split(" (")[0] for w in service.grep("old", **options).get("warnings", ())]


@pytest.mark.parametrize("kind", ["folder", "branch", "url"])
def test_a_commits_submodule_is_named_as_not_searched(service, tmp_path, kind):
    service.add_vault("v", with_submodule(tmp_path)[kind])
    for options in ({}, {"at": "HEAD"}, {"history": True})[kind == "folder" :]:
        assert warned(service, **options) == ["Not searched in v: sub/mod"]
        assert warned(service, **options, glob="*.md") == ["Not searched in v: sub/mod"]
        assert warned(service, **options, glob="!mod") == []
    assert warned(service, at="HEAD~") == []
    listed = service.grep("", files=True, include_text_files=True, at="HEAD")["files"]
    names = [uri.rpartition("/")[2].partition("@")[0] for uri in listed]
    assert names == [".gitmodules", "a.md", "b.md"]
    if kind != "folder":
        replaced = service.replace("old", "new")
        assert (replaced["replaced_docs"], "sub/mod" in replaced["warnings"][0]) == (2, True)
    assert service.verify("v") == []


def test_a_submodule_is_named_only_if_it_could_hold_a_file_in_scope(service, tmp_path):
    service.add_vault("v", with_submodule(tmp_path)["branch"])
    could = [{"type": "md"}, {"collection": "sub/mod/d"}, {"kind": "notes"}]
    for options in (*could, {"glob": ["!*.md", "sub/mod/**"]}):
        assert warned(service, **options) == ["Not searched in v: sub/mod"], options
    for glob in ("!mod", "!mod/", "!sub/mod/**"):
        assert warned(service, glob=["*.md", glob]) == [], glob
    assert warned(service, collection="other") == warned(service, max_depth=2) == []


def test_a_folders_submodules_and_clones_are_searched_but_never_committed_to(service, tmp_path):
    tree = with_submodule(tmp_path)["folder"]
    make_repo(tree / "clone", {"d.md": "old four\n"})
    service.add_vault("v", tree)
    every = ["a.md", "clone/d.md", "sub/b.md", "sub/mod/c.md"]
    assert (paths(service, "old"), warned(service)) == (every, [])
    blamed = service.grep("three", blame=True)["results"][0]["matches"][0]
    assert blamed["commit"] == git(tree / "sub/mod", "rev-parse", "HEAD")
    with refused("conflict", "sub/mod/c.md"):
        service.replace("old", "new", glob="!clone")
    assert paths(service, "old") == every
    assert service.replace("old", "new", no_commit=True)["replaced_docs"] == 4
    assert (tree / "sub/mod/c.md").read_text() == "new three\n"


@pytest.mark.parametrize("history", [False, True])
def test_a_path_that_was_in_a_submodule_is_not_passed_over(service, tmp_path, history):
    tree = with_submodule(tmp_path)["folder"]
    git(tree, "rm", "-q", "sub/mod")
    commit(tree, {"sub/mod/c.md": "old three\n", "sub/mod/d/e.md": "old four\n"})
    then = {"at": "HEAD~", "history": history}
    for folder in ("sub/mod/d", "sub/mod"):
        with refused("invalid_argument", "is in a submodule"):
            service.grep("old", paths=[tree / folder], **then)
    service.add_vault("v", tree)
    for named in ("sub/mod", "sub/mod/d", "sub/mod/d/e.md", "a.md sub/mod/c.md"):
        places = [tree / path for path in named.split()]
        assert warned(service, paths=places, **then) == ["Not searched: sub/mod"], named
        assert warned(service, paths=places, at="HEAD", history=history) == []
    assert warned(service, paths=[tree / "sub/b.md"], **then) == []
    assert warned(service, paths=[tree / "sub"], **then) == ["Not searched: mod"]


def test_history_names_a_submodule_that_is_not_checked_out(service, tmp_path):
    git(tmp_path, "clone", "-q", with_submodule(tmp_path)["branch"], "plain")
    service.add_vault("v", tmp_path / "plain")
    assert warned(service, history=True) == ["Not searched in v: sub/mod"]
    assert warned(service, history=True, at="HEAD~") == []
    service.grant("ann", "v", "reader")
    token = service.create_token("ann", vault="v", collection="other")
    assert warned(service.acting_as(service.authenticate(token)), history=True) == []


@pytest.mark.parametrize("kind", ["folder", "branch"])
def test_a_submodule_is_no_document_and_takes_no_documents_link(service, tmp_path, kind):
    sources = with_submodule(tmp_path)
    tree, add = sources["folder"], ("-c", "protocol.file.allow=always", "submodule", "add", "-q")
    git(tree, *add, tmp_path / "inner", "vendor/reveal.js")
    links = "[[mod#Old]] [it](sub/mod#old) [code](vendor/reveal.js)\n"
    commit(tree, {"a.md": links, "sub/mod.md": "# Old\n"})
    git(tree, "push", "-q", "origin", "main")
    service.add_vault("v", sources[kind])
    assert service.status("v")["collections"] == (
        ["sub", "sub/mod", "vendor/reveal.js"] if kind == "folder" else ["sub"]
    )
    assert [(link["to_path"], link["broken"]) for link in service.links("v")["links"]] == [
        ("sub/mod.md", False),
        ("sub/mod.md", False),
        ("vendor/reveal.js", False),
    ]


def test_sql_and_python_agree_on_each_problem(sql):
    for problem in Problem:
        answer = sql("SELECT is_unentered(%s), problem_text(%s)", problem.value, problem.value)
        assert answer.fetchone() == (problem.is_unentered, problem.text)
    assert sql("SELECT is_unentered(NULL)").fetchone() == (False,)


@pytest.mark.parametrize("kind", ["branch", "url"])
def test_an_upgrade_finds_the_submodules_of_stored_commits(service, sql, tmp_path, kind):
    service.add_vault("v", with_submodule(tmp_path)[kind])
    service.grep("old", at="HEAD")
    for table in ("files", "revision_files"):
        sql(f"DELETE FROM {table} WHERE path = 'sub/mod'")
    sql("UPDATE alembic_version SET version_num = '0017'")
    done = run("alembic", "-c", ROOT / "migrations/alembic.ini", "upgrade", "0018")
    assert done.returncode == 0, done.stderr
    sql("UPDATE vaults SET synced_at = synced_at - interval '1 hour'")
    assert paths(service, "old", sync=False) == ["a.md", "sub/b.md"]
    list(service.sync_due())
    assert warned(service) == warned(service, at="HEAD") == ["Not searched in v: sub/mod"]
    assert service.verify("v") == []
