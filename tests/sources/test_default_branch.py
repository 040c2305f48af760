"""A vault that names no branch follows its source's default one."""

import pytest

from tests.support import commit, git, make_bare, paths


@pytest.fixture
def bare(tmp_path):
    bare, tree = make_bare(tmp_path / "r.git", {"a.md": "word\n"})
    commit(tree, {"b.md": "word\n"})
    git(tree, "push", "-q", "origin", "main:next")
    return bare


def failing(service):
    return [
        check["name"] for check in service.doctor() if "vault" in check["name"] and not check["ok"]
    ]


@pytest.mark.parametrize("is_url", [False, True])
def test_only_a_vault_with_no_named_branch_follows(service, sql, bare, is_url):
    source = bare.as_uri() if is_url else bare
    service.add_vault("follows", source)
    service.add_vault("named", source, branch="main")
    git(bare, "symbolic-ref", "HEAD", "refs/heads/next")
    if is_url:
        assert failing(service) == ["vault follows"]
        sql("UPDATE vaults SET synced_at = synced_at - interval '1 hour'")
        list(service.sync_due())
    assert paths(service, "word", vault="follows") == ["a.md", "b.md"]
    assert paths(service, "word", vault="named") == ["a.md"]
    assert failing(service) == []
    service.replace("word", "new", vault="follows")
    assert git(bare, "show", "next:a.md", "main:a.md").split() == ["new", "word"]
    service.set_vault("named", branch="HEAD")
    assert paths(service, "new", vault="named") == ["a.md", "b.md"]


def test_a_vault_of_an_earlier_release_follows_if_it_is_on_the_default(service, sql, bare):
    service.add_vault("main", bare.as_uri())
    service.add_vault("other", bare.as_uri(), branch="next")
    sql("UPDATE vaults SET follows_default = NULL, synced_at = synced_at - interval '1 hour'")
    list(service.sync_due())
    assert paths(service, "word", vault="other") == ["a.md", "b.md"]
    assert failing(service) == ["vault other"]
    git(bare, "symbolic-ref", "HEAD", "refs/heads/next")
    service.sync_vault("main")
    assert paths(service, "word", vault="main") == ["a.md", "b.md"]
