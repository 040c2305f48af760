"""What a token may name as a revision, and what a diff says of a commit."""

import pytest

from tests.support import commit, git, refused

URI = "akb://v/coll/pub/doc/a.md"


@pytest.fixture
def repo(add):
    repo = add({"pub/a.md": "first\n"})
    git(repo, "tag", "v1.0")
    commit(repo, {"pub/a.md": "second\n"})
    commit(repo, {"sec/plan.md": "secret\n"})
    return repo


@pytest.fixture
def acting(service, token_for):
    return lambda **options: service.acting_as(service.authenticate(token_for(**options)))


def test_a_token_names_a_ref_a_hash_a_date_or_an_ancestor(repo, acting):
    reader, second = acting(collection="pub"), git(repo, "rev-parse", "HEAD~1")
    for revision in (
        "v1.0",
        "refs/tags/v1.0",
        "HEAD~2",
        "main~1~1",
        f"{second[:8]}~",
        f"{second}^",
    ):
        assert reader.read(URI, version=revision)["content"] == "first\n"
    for revision in ("HEAD", "@", second, "2999-01-01", "2999-01-01 12:00:00+02:00"):
        assert reader.read(URI, version=revision)["content"] == "second\n"


def test_the_rest_of_gits_syntax_is_for_the_operator(service, repo, acting):
    owner = acting()
    for revision in ("HEAD^{/Change}", "HEAD@{0}", "HEAD^{commit}", "HEAD^1", "HEAD~1^{/Change}"):
        assert service.read(URI, version=revision)["content"] == "second\n"
        with refused("invalid_argument", "is not a ref, a hash or a date"):
            owner.read(URI, version=revision)
    for revision in (":/Change", "HEAD:sec", "2024-01-01 1^{/Change}", "2024-01-01T1:sec", "--all"):
        with refused("invalid_argument"):
            owner.read(URI, version=revision)


def test_a_diff_describes_only_commits_that_the_caller_may_know(service, repo, acting):
    def described(caller, uri, revision):
        reply = caller.diff(uri, revision)
        return reply["type"], reply["author"], reply["subject"], bool(reply["date"])

    service.add_vault("part", repo / "pub")
    for caller, uri in (
        (acting(collection="pub"), URI),
        (acting(vault="part"), "akb://part/doc/a.md"),
    ):
        assert described(caller, uri, "HEAD") == ("unchanged", "", "", False)
        assert described(caller, uri, "HEAD~1") == ("modified", "Test", "Change", True)
    assert described(acting(), URI, "HEAD") == ("unchanged", "Test", "Change", True)
