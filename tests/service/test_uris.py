"""The short form of a URI, and the URIs of past versions."""

import pytest

from tests.support import GUID, commit, git, paths, refused

FILES = {"a.md": "root\n", "d/b.md": "# B\nold\n", "doc/c.md": "inner [b](../d/b.md)\n"}


def head(repo):
    return git(repo, "rev-parse", "HEAD")


@pytest.mark.parametrize(
    ("short", "whole"),
    [("d/b.md", "coll/d/doc/b.md"), ("doc/c.md", "coll/doc/doc/c.md"), ("a.md", "doc/a.md")],
)
def test_a_plain_path_is_taken_wherever_a_uri_is(service, add, short, whole):
    add(FILES)
    calls = [
        service.read,
        service.drill_down,
        service.history,
        lambda uri: service.diff(uri, "HEAD"),
        lambda uri: service.links("v", to=uri),
        lambda uri: service.grep(".", regex=True, files_from=[uri]),
        lambda uri: service.replace("o|i", "x", regex=True, files_from=[uri], dry_run=True)[
            "diffs"
        ],
        lambda uri: service.move(uri, "akb://v/e/new.md", dry_run=True),
        lambda uri: service.edit(uri, "\n", "\n", replace_all=True),
    ]
    for call in calls:
        assert call(f"akb://v/{short}") == call(f"akb://v/{whole}")
    assert paths(service, ".", regex=True, files_from=[f"akb://v/{short}"]) == [short]


def test_the_form_that_a_search_returns_wins(service, add):
    add(FILES | {"doc/a.md": "root of another\n"})
    assert service.read("akb://v/doc/a.md")["path"] == "a.md"
    assert paths(service, "root", files_from=["akb://v/doc/a.md"]) == ["a.md"]


def test_a_missing_heading_does_not_lead_to_another_file(service, add):
    add(FILES | {"doc/a.md": "# Other\n"})
    with refused("not_found", "no heading"):
        service.read("akb://v/doc/a.md", section="Other")


def test_a_folder_is_browsed_and_moved_by_either_form(service, add, serve, token_for):
    add(FILES)
    server, token = serve(), token_for()
    for uri in ("akb://v/d", "akb://v/coll/d"):
        assert server.tool(token, "akb_browse", uri=uri)["items"][0]["path"] == "d/b.md"
        assert service.move(uri, "akb://v/e", dry_run=True)["new"] == "e"
    with refused("invalid_argument", "one vault"):
        service.move("akb://v/a.md", "akb://w/a.md")


def test_the_uri_of_a_past_version_opens_it(service, add):
    repo = add(FILES)
    then = head(repo)
    commit(repo, {"d/b.md": "# B\nnew\n"})
    [result] = service.grep("old", at="HEAD~1", vault="v")["results"]
    assert result["uri"] == f"akb://v/coll/d/doc/b.md@{then}"
    assert service.grep("old", at=then, files_with_matches=True)["files"] == [result["uri"]]
    for uri in (result["uri"], f"akb://v/d/b.md@{then[:7]}"):
        assert service.read(uri)["content"] == FILES["d/b.md"]
        assert service.read(uri)["uri"] == result["uri"]
        assert service.drill_down(uri)["sections"][0]["content"] == FILES["d/b.md"]
        assert service.grep("old", files_from=[uri])["results"] == [result]
        assert service.read(uri, version="HEAD")["content"] == "# B\nnew\n"


def test_a_past_version_is_never_written(service, add):
    repo = add(FILES)
    uri = f"akb://v/d/b.md@{head(repo)}"
    assert "campaign_id" in service.edit(uri, "old", "older")
    with refused("conflict"):
        service.edit(uri, "old", "x")
    with refused("invalid_argument", "past version"):
        service.replace("old", "x", files_from=[uri])
    with refused("invalid_argument", "past version"):
        service.move(uri, "e.md")
    with refused("invalid_argument", "several versions"):
        service.grep("old", files_from=[uri, "akb://v/a.md"])


def test_each_uri_of_a_history_opens_the_version_with_its_line(service, add):
    text = "".join(f"line {n}\n" for n in range(20))
    repo = add({"a.md": text + "word one\n"})
    commit(repo, {"a.md": text + "word two\n"})
    git(repo, "mv", "a.md", "b.md")
    commit(repo, {"b.md": text + "word three\n"})
    git(repo, "rm", "b.md")
    commit(repo)
    changes = [c for each in service.grep("word", history=True)["commits"] for c in each["changes"]]
    assert len(changes) == 6
    for change in changes:
        line = change["line"]
        read = service.read(change["uri"], start_line=line, end_line=line)
        assert read["content"] == change["text"] + "\n"
    versions = [service.read(e["uri"]) for e in service.history("akb://v/b.md")["history"]]
    assert [each["content"].split()[-1] for each in versions] == ["three", "three", "two", "one"]


def test_a_name_that_looks_like_a_version_is_a_name(service, add):
    add({"logs/run@deadbeef": "word\n", "icon@2x.md": "word\n"})
    found = service.grep("word", include_text_files=True)["results"]
    assert [service.read(each["uri"])["path"] for each in found] == [
        "icon@2x.md",
        "logs/run@deadbeef",
    ]
    listed = [each["uri"] for each in found]
    assert len(paths(service, "word", include_text_files=True, files_from=listed)) == 2


def test_a_citation_of_a_past_version_names_its_commit(add, bead_grep):
    note = f".agents/{GUID}/notes/01-n.md"
    repo = add({note: "old\n"})
    then = head(repo)
    commit(repo, {note: "new\n"})
    assert f'notes/01@{then[:12]} · L1: "old"' in bead_grep("old", "--vault", "v", "--at", then).out
    assert 'notes/01 · L1: "new"' in bead_grep("new", "--vault", "v").out
